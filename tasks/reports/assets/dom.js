"use strict";

const SVG_TAGS = new Set(["svg", "g", "text", "line", "circle", "title"]);

/** An element. Children that are strings become text nodes, so users' text is never markup. */
function el(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const squash = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}\p{M}+]/gu, "");
const hint = (text) => el("p", { class: "hint" }, text);
const address = (kind, value) => `#${kind}=${encodeURIComponent(value)}`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const bar = (share) => el("span", { class: "bar" }, el("i", { style: `width: ${100 * share}%` }));

/** The JSON that page.py packed into the element with this id. */
async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
