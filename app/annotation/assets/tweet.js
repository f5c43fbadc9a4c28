// Showing a tweet with its spans. A tweet is a list of [gap, word], and a span counts words, so
// nothing here depends on how JavaScript counts emoji, or on which way the text runs.

import { element } from "./page.js";

const COLOURS = 8;
// These are in Latin letters whatever the tweet's language.
const LATIN_ANYWAY = /^(@\w|https?:\/\/|RT$)/;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

// By most of its words. A browser goes by the first letter, which is often a mention's.
export function directionOf(text) {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word) && !LATIN_ANYWAY.test(word));
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= Math.max(words.length, 1) ? "rtl" : "ltr";
}

export const colourOf = (labels, name) =>
  `colour-${Math.max(labels.findIndex((label) => label.name === name), 0) % COLOURS}`;

export function mark(labels, name, ...children) {
  const made = element("mark", { className: colourOf(labels, name) }, ...children);
  made.dataset.title = labels.find((label) => label.name === name)?.title ?? name;
  return made;
}

export function drawWords(labels, words, spans) {
  const nodes = [];
  let open = null;
  words.forEach(([gap, word], index) => {
    const span = spans.find(([start, end]) => start <= index && index < end);
    const node = element("span", { className: "word" }, word);
    node.dataset.index = index;
    if (LATIN_ANYWAY.test(word)) node.dir = "ltr"; // Or the @ would follow the name.
    if (!span) nodes.push(gap, node);
    else if (span[0] === index) nodes.push(gap, (open = mark(labels, span[2], node)));
    else open.append(gap, node);
  });
  return nodes;
}

export function tweet(...children) {
  const made = element("p", { className: "tweet" }, ...children);
  return Object.assign(made, { dir: directionOf(made.textContent) });
}
