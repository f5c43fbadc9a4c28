// A worker's page: guidelines, then one HIT after another.

import { Editor } from "./editor.js";
import { attempt, button, byId, element, plural, recall, remember, request } from "./page.js";
import { mark, tweet } from "./tweet.js";

// How the usual panels name a participant in the link.
const ID_NAMES = ["participant", "PROLIFIC_PID", "participantId", "workerId"];
const MESSAGES = {
  waiting: ["Nothing to label just now", "Thank you. More tweets may be added later."],
  paused: ["Your work is paused", "Your answers are saved. The project's owner can let you go on."],
  finished: ["All done", "Thank you for taking part."],
};

let secret = location.hash.slice(1);
let labels = [];

const show = (...children) => byId("work").replaceChildren(element("section", { className: "card" }, ...children));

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
  const saved = recall(`draft ${secret}`);
  const answers = saved?.hit === hit ? saved.answers : {};
  const histories = tweets.map(() => []);
  const firstOpen = () => tweets.findIndex(({ position }) => !answers[position]);

  async function submit() {
    await request(secret, "submit", { hit, answers });
    await advance();
  }

  function showTweet(index) {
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
        answers[position] = spans ?? undefined;
        remember(`draft ${secret}`, { hit, answers });
        steps[index].classList.toggle("answered", Boolean(spans));
      },
      onDone() {
        const next = isLast ? firstOpen() : index + 1;
        return next < 0 ? submit() : showTweet(next);
      },
    });
    show(element("nav", { className: "row" }, steps), editor.root);
    editor.focus();
  }

  showTweet(firstOpen() < 0 ? tweets.length - 1 : firstOpen());
}

function showMessage({ state, completion_code: code }) {
  const [title, text] = MESSAGES[state];
  show(
    element("h2", {}, title),
    element("p", {}, text),
    code && element("p", {}, "Your completion code is ", element("code", { id: "code" }, code)),
    !code && button("Check again", advance),
  );
}

async function advance() {
  const step = await request(secret, "next", {});
  byId("tally").textContent = step.goal ? `${step.done} of ${step.goal} HITs done` : `${plural(step.done, "HIT")} done`;
  (step.state === "hit" ? showHit : showMessage)(step);
}

// No HIT is taken until the guidelines have been read, so that its clock doesn't run meanwhile.
async function start() {
  const guide = await request(secret, "guide");
  labels = guide.labels;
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

async function join(study, participant) {
  const key = `joined ${study} ${participant}`;
  secret = recall(key) ?? (await request(study, "join", { participant })).secret;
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
  return participant ? join(study, participant) : askForId(study);
})();
