// Showing a tweet with its spans. A tweet is a list of [gap, word], and a span counts words, so
// nothing here depends on how JavaScript counts emoji, or on which way the text runs.

import { element } from "./page.js";

const COLOURS = 8;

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
    if (!span) nodes.push(gap, node);
    else if (span[0] === index) nodes.push(gap, (open = mark(labels, span[2], node)));
    else open.append(gap, node);
  });
  return nodes;
}

export const tweet = (...children) => element("p", { className: "tweet", dir: "auto" }, ...children);
