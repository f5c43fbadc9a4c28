// A worker's page: guidelines, then one HIT after another.

import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { attempt, button, byId, element, plural, recall, remember, request } from "./page.js";
import { mark, tweet } from "./tweet.js";

// How the usual panels name a participant in the link.
const ID_NAMES = ["participant", "PROLIFIC_PID", "participantId", "workerId"];
const MESSAGES = {
  waiting: ["Nothing to label just now", "Thank you. More tweets may be added later."],
  paused: ["Your work is paused", "Your answers are saved. The project's owner can let you go on."],
};
const ENDINGS = {
  goal: "Thank you for taking part.",
  dry: "There are no more tweets for you. Thank you for taking part.",
  paused: "Your work was paused, so your part in the study ends here. Your answers are saved.",
};
const ALREADY_IN = "That HIT was already submitted, perhaps in another tab. The answers sent first are kept.";
const RETURN_MS = 3000; // long enough to see the code

let secret = location.hash.slice(1);
let labels = [];
let drafts = null;

const show = (...children) => byId("work").replaceChildren(element("section", { className: "card" }, ...children));
const tell = (notice) => Object.assign(byId("notice"), { textContent: notice, hidden: !notice });

function showGuide(guide) {
  const paragraphs = guide.guidelines.split(/\n\s*\n/).map((text) => element("p", {}, text));
  const meanings = labels.map(({ name, title, hint }) => element("li", {}, mark(labels, name, title), " ", hint));
  const examples = guide.examples.map((pieces) =>
    tweet(
      pieces.map(([text, name]) => (name ? mark(labels, name, text) : text)),
      pieces.every(([, name]) => !name) && element("small", { className: "quiet" }, " (no entities)"),
    ),
  );
  byId("guidelines").replaceChildren(
    ...paragraphs,
    element("ul", { className: "meanings" }, meanings),
    ...(examples.length ? [element("h3", {}, "Examples"), ...examples] : []),
  );
  byId("guide").hidden = false;
}

function showHit({ hit, tweets }) {
  const fromDraft = () => Object.fromEntries(tweets.map(({ position }) => [position, drafts.answer(hit, position)]));
  const histories = tweets.map(() => []);
  const firstOpen = () => tweets.findIndex(({ position }) => !answers[position]);
  let answers = fromDraft();
  let shown = firstOpen() < 0 ? tweets.length - 1 : firstOpen();
  let sending = null;

  async function submit() {
    const { saved } = await request(secret, "submit", { hit, answers });
    drafts.drop(hit);
    tell(saved ? "" : ALREADY_IN);
    const { completion_url: url } = await advance();
    // Only now, and not on a later visit, so that the code can always be read again.
    if (url) setTimeout(() => location.assign(url), RETURN_MS);
  }

  function showTweet(index) {
    shown = index;
    const { position, words } = tweets[index];
    const isLast = index === tweets.length - 1;
    const steps = tweets.map((each, number) =>
      button(`${number + 1}`, () => showTweet(number), {
        className: answers[each.position] ? "step answered" : "step",
        ariaLabel: `Tweet ${number + 1}`,
        ariaCurrent: String(number === index),
      }),
    );
    const editor = new Editor({
      labels,
      words,
      spans: answers[position],
      history: histories[index],
      doneText: isLast ? "Submit" : "Next",
      onChange(spans) {
        answers[position] = spans;
        drafts.save(hit, position, spans);
        steps[index].classList.toggle("answered", Boolean(spans));
      },
      onDone() {
        const next = isLast ? firstOpen() : index + 1;
        if (next >= 0) return showTweet(next);
        // A double click is one submission.
        return (sending ??= submit().finally(() => (sending = null)));
      },
    });
    show(element("nav", { className: "row" }, steps), editor.root);
    editor.focus();
  }

  drafts.follow(hit, {
    onChange() {
      answers = fromDraft();
      showTweet(shown);
    },
    onSubmit: attempt(() => {
      tell(ALREADY_IN);
      return advance();
    }),
  });
  showTweet(shown);
}

function showMessage({ state }) {
  const [title, text] = MESSAGES[state];
  show(element("h2", {}, title), element("p", {}, text), button("Check again", advance));
}

function showEnding({ ending, completion_code: code, completion_url: href }) {
  show(
    element("h2", {}, "All done"),
    element("p", {}, ENDINGS[ending]),
    element("p", {}, "Your completion code is ", element("code", { id: "code" }, code)),
    href && element("p", {}, element("a", { href }, `Return to ${new URL(href).hostname}`)),
  );
}

async function advance() {
  const step = await request(secret, "next", { started: drafts.hits });
  byId("tally").textContent = step.goal ? `${step.done} of ${step.goal} HITs done` : `${plural(step.done, "HIT")} done`;
  drafts.stopFollowing();
  ({ hit: showHit, finished: showEnding }[step.state] ?? showMessage)(step);
  return step;
}

// No HIT is taken until the guidelines have been read, so that its clock doesn't run meanwhile.
async function start() {
  const guide = await request(secret, "guide");
  labels = guide.labels;
  drafts = new Drafts(secret, labels);
  showGuide(guide);
  if (recall(`read ${secret}`)) return advance();
  byId("work").replaceChildren();
  byId("guide").open = true;
  const begin = async () => {
    await advance();
    remember(`read ${secret}`, true);
    byId("guide").open = false;
    byId("start").replaceChildren();
  };
  byId("start").append(button("Start labelling", begin, { className: "primary" }));
}

async function join(study, participant, fromProlific = false) {
  const key = `joined ${study} ${participant}`;
  secret = recall(key) ?? (await request(study, "join", { participant, from_prolific: fromProlific })).secret;
  remember(key, secret);
  history.replaceState(null, "", `/#${secret}`);
  await start();
}

function askForId(study) {
  const input = element("input", { id: "participant", required: true, maxLength: 100 });
  show(
    element(
      "form",
      { onsubmit: attempt(() => join(study, input.value.trim())) },
      element("label", { htmlFor: input.id }, "Your participant id"),
      element("div", { className: "row" }, input, element("button", { className: "primary" }, "Continue")),
    ),
  );
}

attempt(() => {
  const study = /^\/study\/([^/]+)/.exec(location.pathname)?.[1];
  if (!study) return start();
  const query = new URLSearchParams(location.search);
  const participant = ID_NAMES.map((name) => query.get(name)).find(Boolean);
  return participant ? join(study, participant, query.has("PROLIFIC_PID")) : askForId(study);
})();
