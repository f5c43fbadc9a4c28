// The owner's page: progress, workers' standing and links, disputes and gold.

import { Editor } from "./editor.js";
import { attempt, button, byId, complain, element, plural, request } from "./page.js";
import { drawWords, tweet } from "./tweet.js";

const REFRESH_MS = 2000;
const STATES = {
  disputed: ["Disputed", "Settle", "Workers disagree on these. Your answer settles one."],
  open: ["Waiting", "Make gold", "These await workers. Label one yourself to make it a gold item."],
  agreed: ["Agreed", "Make gold", "Workers agree on these. Confirm one to make it a gold item."],
  settled: ["Settled", "Edit", "Disputes that you have settled. They are never used as tests."],
  gold: ["Gold", "Edit", "Hidden in HITs to test workers. Those with entities test best."],
};

const ask = (path, body) => request(location.hash.slice(1), `owner/${path}`, body);
const tabs = {};
let labels = [];
let shown = null;
let lastProgress = "";

function linkBox(id, text, path) {
  const value = location.origin + path;
  const input = element("input", { id, value, readOnly: true, onfocus: () => input.select() });
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(value);
    copy.textContent = "Copied";
  });
  const row = element("div", { className: "row" }, input, navigator.clipboard && copy);
  return [element("label", { htmlFor: id }, text), row];
}

function showLink({ name, secret }) {
  byId("link").replaceChildren(...linkBox("worker-link", `Link for ${name}`, `/#${secret}`));
  byId("worker-link").focus();
}

function workerRow(worker) {
  const paused = worker.state === "paused";
  const toggle = async () => {
    await ask(`workers/${worker.worker}`, { paused: !paused });
    await refresh();
  };
  const small = (text) => text && element("small", { className: "quiet" }, text);
  const cell = (title, ...children) => {
    const made = element("td", {}, ...children);
    if (title) made.dataset.title = title;
    return made;
  };
  const goldRight = `${Math.round(worker.gold_accuracy * worker.gold_items)} of ${worker.gold_items}`;
  const standing = { active: "Active", paused: "Paused", cleared: "Resumed by you" }[worker.state];
  const panel = worker.participant && `${worker.participant}, code ${worker.completion_code}`;
  return element(
    "tr",
    { className: worker.state },
    cell("", element("bdi", {}, worker.name), small(panel)),
    cell("HITs", `${worker.hits}`),
    cell("Agreement", worker.agreement?.toFixed(2) ?? "–"),
    cell("Gold right", worker.gold_items ? goldRight : "–"),
    cell("", standing, small(worker.reason)),
    cell("", button("Link", () => showLink(worker)), " ", button(paused ? "Resume" : "Pause", toggle)),
  );
}

function notesOn({ states, workers, queued, label_budget: budget, loop_note: loop, unusable_gold: unusable }) {
  const finished = states.agreed + states.settled;
  const paused = workers.filter(({ state }) => state === "paused").length;
  return [
    `${plural(finished, "tweet")} finished, ${states.disputed} disputed and ${states.open} waiting. ` +
      `${queued.toLocaleString("en")} queued so far, of a budget of ${budget.toLocaleString("en")}.`,
    paused && `${plural(paused, "worker")} paused.`,
    loop && `Last round: ${loop}`,
    !states.open && !loop.startsWith("Stopped") && "To train and queue more, run: fieldmarks crowd loop",
    !states.gold && "There are no gold items, so workers are judged only by agreement. Make some below.",
    unusable && `Not in use, for having labels that annotation.toml lacks: ${plural(unusable, "gold item")}.`,
  ];
}

async function refresh() {
  const progress = await ask("progress");
  // Redrawing for nothing would take the focus from under the owner's hands.
  if (lastProgress === JSON.stringify(progress)) return progress;
  lastProgress = JSON.stringify(progress);
  byId("tally").textContent = plural(progress.answers, "answer");
  byId("notes").replaceChildren(...notesOn(progress).filter(Boolean).map((note) => element("p", {}, note)));
  byId("workers").replaceChildren(...progress.workers.map(workerRow));
  for (const part of byId("bar").children) part.style.flexGrow = progress.states[part.className];
  for (const [state, [title]] of Object.entries(STATES)) {
    tabs[state].textContent = `${title} ${progress.states[state].toLocaleString("en")}`;
  }
  return progress;
}

function itemView(item, state) {
  const view = element("article");
  const line = (who, spans, action, verb) =>
    element(
      "div",
      { className: "answer" },
      element("div", {}, who && element("bdi", { className: "quiet" }, who), tweet(drawWords(labels, item.words, spans))),
      button(verb, action),
    );

  function edit(spans) {
    const onDone = async (known) => {
      await ask(`items/${item.item}`, { spans: known });
      const became = ["disputed", "settled"].includes(state) ? "settled" : "gold";
      view.replaceWith(itemView({ ...item, known }, became));
      await refresh();
    };
    const editor = new Editor({ labels, words: item.words, spans, doneText: "Save", onDone });
    editor.done.before(button("Cancel", () => view.replaceWith(itemView(item, state))));
    view.replaceChildren(editor.root);
    editor.focus();
  }

  const verb = STATES[state][1];
  const answers = item.known ? [{ worker: STATES[state][0], spans: item.known }] : item.answers;
  const lines = answers.map(({ worker, spans }) => line(worker, spans, () => edit(spans), verb));
  view.append(...(lines.length ? lines : [line("", [], () => edit(null), verb)]));
  return view;
}

async function showItems(state, before) {
  shown = state;
  const items = await ask(`items?state=${state}${before ? `&before=${before}` : ""}`);
  if (shown !== state) return;
  for (const [each, tab] of Object.entries(tabs)) tab.ariaPressed = String(each === state);
  byId("about").textContent = items.length || before ? STATES[state][2] : "There are none.";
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
    showLink(await ask("workers", { name: byId("name").value }));
    byId("invite").reset();
    await refresh();
  });
  const { states, study_secret: study } = await refresh();
  const text = "Study link for a panel: add each participant's id, or they are asked for it";
  byId("study").append(...linkBox("study-link", text, `/study/${study}?participant=`));
  await showItems(states.disputed ? "disputed" : "open");
  byId("owned").hidden = false;
  keepRefreshing();
}

attempt(start)();
