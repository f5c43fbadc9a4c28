// The owner's page: progress, workers' standing and links, disputes and gold.

import { Editor } from "./editor.js";
import { attempt, button, byId, complain, element, plural, request } from "./page.js";
import { drawWords, tweet } from "./tweet.js";

const REFRESH_MS = 2000;
// For each tab: its title, the button beside a tweet, the kind of answer that this stores, and a note.
const STATES = {
  disputed: ["Disputed", "Settle", "settled", "Workers disagree on these. Your answer settles one."],
  open: ["Waiting", "Make gold", "gold", "These await workers. Label one yourself to make it a gold item."],
  agreed: ["Agreed", "Make gold", "gold", "Workers agree on these. Confirm one to make it a gold item."],
  settled: ["Settled", "Edit", "settled", "Disputes that you have settled. They never count as tests."],
  gold: ["Gold", "Edit", "gold", "Hidden in HITs to test workers. Those with entities test best."],
};
const STANDINGS = { active: "Active", paused: "Paused", cleared: "Resumed by you" };
const ENDINGS = { goal: "Finished", dry: "Finished early: no tweets were left", paused: "Finished early: paused" };

const ask = (path, body) => request(location.hash.slice(1), `owner/${path}`, body);
const tabs = {};
const rows = new Map(); // by worker, the function that updates their row
let labels = [];
let shown = null;

// Writing the same text again would drop the owner's selection of it.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function copyBox(id, text, value) {
  const input = element("input", { id, value, readOnly: true, onfocus: () => input.select() });
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(value);
    copy.textContent = "Copied";
  });
  const row = element("div", { className: "row" }, input, navigator.clipboard && copy);
  return [element("label", { htmlFor: id }, text), row];
}

function showLink({ name, secret }) {
  byId("link").replaceChildren(...copyBox("worker-link", `Link for ${name}`, `${location.origin}/#${secret}`));
  byId("worker-link").focus();
}

// A row is made once and then updated, so that a refresh leaves the focus where it is.
function addRow(first) {
  const cell = (title, ...children) => {
    const made = element("td", {}, ...children);
    if (title) made.dataset.title = title;
    return made;
  };
  const small = (text) => element("small", { className: "quiet" }, text);
  const toggle = button("", async () => {
    await ask(`workers/${first.worker}`, { paused: row.className !== "paused" });
    await refresh();
  });
  const panel = [first.participant, first.completion_code].filter(Boolean).join(", code ");
  const [hits, agreement, gold] = ["HITs", "Agreement", "Gold right"].map((title) => cell(title));
  const [standing, reason, ending] = [element("span"), small(), small()];
  const row = element(
    "tr",
    {},
    cell("", element("bdi", {}, first.name), small(panel)),
    hits,
    agreement,
    gold,
    cell("", standing, reason, ending),
    cell("", button("Link", () => showLink(first)), " ", toggle),
  );
  byId("workers").append(row);
  return (worker) => {
    const right = Math.round(worker.gold_accuracy * worker.gold_items);
    row.className = worker.state;
    setText(hits, `${worker.hits}`);
    setText(agreement, worker.agreement?.toFixed(2) ?? "–");
    setText(gold, worker.gold_items ? `${right} of ${worker.gold_items}` : "–");
    setText(standing, STANDINGS[worker.state]);
    setText(reason, worker.reason);
    setText(ending, ENDINGS[worker.ending] ?? "");
    setText(toggle, worker.state === "paused" ? "Resume" : "Pause");
  };
}

function notesOn({ states, workers, queued, label_budget: budget, loop_note: loop, unusable_gold: unusable }) {
  const finished = states.agreed + states.settled;
  const paused = workers.filter(({ state }) => state === "paused").length;
  const participants = workers.filter(({ participant }) => participant);
  return [
    `${plural(finished, "tweet")} finished, ${states.disputed} disputed and ${states.open} waiting. ` +
      `${queued.toLocaleString("en")} queued so far, of a budget of ${budget.toLocaleString("en")}.`,
    participants.length &&
      `${participants.filter(({ ending }) => ending).length} of ${plural(participants.length, "participant")} finished.`,
    paused && `${plural(paused, "worker")} paused.`,
    loop && `Last round: ${loop}`,
    !states.open && !loop.startsWith("Stopped") && "To train and queue more, run: fieldmarks crowd loop",
    !states.gold && "There are no gold items, so workers are judged only by agreement. Make some below.",
    unusable && `Not in use, for having labels that annotation.toml lacks: ${plural(unusable, "gold item")}.`,
  ];
}

async function refresh() {
  const progress = await ask("progress");
  byId("tally").textContent = plural(progress.answers, "answer");
  notesOn(progress).forEach((note, index) => {
    setText(byId("notes").children[index] ?? byId("notes").appendChild(element("p")), note || "");
  });
  for (const worker of progress.workers) {
    if (!rows.has(worker.worker)) rows.set(worker.worker, addRow(worker));
    rows.get(worker.worker)(worker);
  }
  for (const part of byId("bar").children) part.style.flexGrow = progress.states[part.className];
  for (const [state, [title]] of Object.entries(STATES)) {
    setText(tabs[state], `${title} ${progress.states[state].toLocaleString("en")}`);
  }
  return progress;
}

function itemView(item, state) {
  const [, verb, kind] = STATES[state];
  const view = element("article");
  let known = item.known;
  let removed = null; // the known answer, while it can be put back

  const line = (who, spans, ...buttons) =>
    element(
      "div",
      { className: "answer" },
      element("div", {}, who && element("bdi", { className: "quiet" }, who), tweet(drawWords(labels, item.words, spans))),
      buttons,
    );

  function lines() {
    if (removed) return [line("Removed", [], button("Put back", () => store(removed)))];
    if (known) return [line(STATES[kind][0], known, button("Edit", () => edit(known)), button("Remove", () => store(null)))];
    const answers = item.answers.length ? item.answers : [{ worker: "", spans: null }];
    return answers.map(({ worker, spans }) => line(worker, spans ?? [], button(verb, () => edit(spans))));
  }

  function close() {
    view.replaceChildren(...lines());
    view.querySelector("button").focus();
  }

  async function store(spans) {
    await ask(`items/${item.item}`, { kind, spans });
    [known, removed] = [spans, spans ? null : (known ?? removed)];
    close();
    await refresh();
  }

  function edit(spans) {
    const editor = new Editor({ labels, words: item.words, spans, doneText: "Save", onDone: store });
    editor.done.before(button("Cancel", close));
    view.replaceChildren(editor.root);
    editor.focus();
  }

  view.append(...lines());
  return view;
}

async function showItems(state, before) {
  shown = state;
  const items = await ask(`items?state=${state}${before ? `&before=${before}` : ""}`);
  if (shown !== state) return;
  for (const [each, tab] of Object.entries(tabs)) tab.ariaPressed = String(each === state);
  byId("about").textContent = items.length || before ? STATES[state].at(-1) : "There are none.";
  byId("items")[before ? "append" : "replaceChildren"](...items.map((item) => itemView(item, state)));
  const more = button("Show more", () => showItems(state, items.at(-1).item));
  byId("more").replaceChildren(...(items.length >= 20 ? [more] : []));
}

// It clears only its own complaint, so that another action's stays to be read.
async function keepRefreshing(failedBefore = false) {
  const error = await refresh().then(() => null, (failure) => failure);
  if (error || failedBefore) complain(error);
  setTimeout(() => keepRefreshing(Boolean(error)), REFRESH_MS);
}

async function start() {
  ({ labels } = await ask("guide"));
  for (const state of Object.keys(STATES)) tabs[state] = button("", () => showItems(state));
  byId("states").append(...Object.values(tabs));
  byId("bar").append(...["agreed", "settled", "disputed", "open"].map((className) => element("span", { className })));
  byId("invite").onsubmit = attempt(async () => {
    byId("link").replaceChildren(); // If the name is refused, no other link may pass for its own.
    showLink(await ask("workers", { name: byId("name").value }));
    byId("invite").reset();
    await refresh();
  });
  const { states, study_secret: secret, completion_code: code } = await refresh();
  const study = `${location.origin}/study/${secret}`;
  byId("study").append(
    ...copyBox("prolific-link", "Study link for Prolific", `${study}?PROLIFIC_PID={{%PROLIFIC_PID%}}`),
    ...copyBox("study-link", "For another panel: add each participant's id, or they are asked for it", `${study}?participant=`),
    ...copyBox("study-code", "Completion code: enter it on the panel, or put the panel's own in annotation.toml", code),
  );
  await showItems(states.disputed ? "disputed" : "open");
  byId("owned").hidden = false;
  keepRefreshing();
}

attempt(start)();
