// Marking spans in one tweet: select words by mouse, touch or keyboard, then choose a label.

import { attempt, button, element } from "./page.js";
import { colourOf, directionOf, drawWords, tweet } from "./tweet.js";

// The editor last used takes the keys wherever the focus is, unless they are typed in a field.
let active = null;
addEventListener("keydown", (event) => active?.root.isConnected && !event.target.matches("input") && active.press(event));

export class Editor {
  // `spans` is null until there is an answer; an empty list is an explicit "no entities".
  // `history` holds earlier answers, for undo. `onDone` is called only with an answer.
  constructor({ labels, words, spans = null, history = [], doneText, onChange, onDone }) {
    Object.assign(this, { labels, words, spans, history, onChange });
    this.anchor = this.head = null;
    this.cursor = -1;
    this.text = Object.assign(tweet(), { tabIndex: 0, dir: directionOf(words.flat().join("")) });
    this.status = element("p", { className: "quiet status", role: "status" });
    this.labelButtons = labels.map((label, index) => this.labelButton(label, index));
    this.remove = button("Remove", () => this.label(null));
    this.undoButton = button("Undo", () => this.undo());
    this.none = button("No entities", () => this.change([]));
    this.done = button(doneText, () => this.spans && onDone(this.spans), { className: "primary" });
    this.root = element(
      "div",
      { className: "editor" },
      this.text,
      this.status,
      element("div", { className: "row" }, this.labelButtons),
      element("div", { className: "row actions" }, this.undoButton, this.remove, this.none, this.done),
    );
    this.root.addEventListener("focusin", () => (active = this));
    this.followPointer();
    this.draw();
  }

  labelButton(label, index) {
    const key = index < 9 && element("kbd", { className: "for-keyboard", ariaHidden: "true" }, `${index + 1}`);
    const className = `label ${colourOf(this.labels, label.name)}`;
    return button([key, label.title], () => this.label(label.name), { className, title: label.hint });
  }

  focus() {
    active = this;
    this.text.focus({ preventScroll: true });
  }

  get range() {
    if (this.anchor === null) return null;
    return [Math.min(this.anchor, this.head), Math.max(this.anchor, this.head) + 1];
  }

  // The spans that the selection touches, or those that it doesn't.
  spansWhere(touched) {
    const [from, to] = this.range ?? [0, 0];
    return (this.spans ?? []).filter(([start, end]) => (start < to && from < end) === touched);
  }

  select(anchor, head = anchor) {
    [this.anchor, this.head] = [anchor, head];
    this.cursor = head ?? this.cursor;
    this.showSelection();
  }

  // Label the selection, replacing what it touches. With no label, only remove that.
  label(name) {
    if (!this.range || (!name && !this.spansWhere(true).length)) return;
    const spans = [...this.spansWhere(false), ...(name ? [[...this.range, name]] : [])];
    this.change(spans.length ? spans.sort((a, b) => a[0] - b[0]) : null);
  }

  change(spans) {
    if (JSON.stringify(spans) !== JSON.stringify(this.spans)) this.history.push(this.spans);
    this.settle(spans);
  }

  undo() {
    if (this.history.length) this.settle(this.history.pop());
  }

  settle(spans) {
    this.spans = spans;
    this.anchor = this.head = null;
    this.draw();
    this.focus();
    this.onChange?.(spans);
  }

  // A first tap selects a word, or the span that it is in. A second reaches to another word.
  tap(index) {
    const span = this.spans?.find(([start, end]) => start <= index && index < end);
    if (this.range && this.head === index && this.anchor === index) this.select(null);
    else if (this.range && this.anchor === this.head && !this.spansWhere(true).length) this.select(this.anchor, index);
    else if (span) this.select(span[0], span[1] - 1);
    else this.select(index);
  }

  followPointer() {
    let first = null;
    let dragged = false;
    // By position, since a touch keeps the element that it began on as its target.
    const wordAt = ({ clientX, clientY }) => {
      const word = document.elementFromPoint(clientX, clientY)?.closest(".word");
      return word && this.text.contains(word) ? Number(word.dataset.index) : null;
    };
    this.text.onpointerdown = (event) => ([first, dragged] = [wordAt(event), false]);
    this.text.onpointermove = (event) => {
      const index = event.buttons ? wordAt(event) : null;
      first ??= index;
      if (index === null || (index === first && !dragged)) return;
      dragged = true;
      this.select(first, index);
    };
    // A click, unlike a touch, is moved to the nearest word by a phone's browser.
    this.text.onclick = ({ target }) => {
      const word = target.closest(".word") ?? target.closest("mark")?.firstChild;
      if (word && !dragged) this.tap(Number(word.dataset.index));
    };
  }

  move(step, extending) {
    const forward = getComputedStyle(this.text).direction === "rtl" ? -step : step;
    const index = Math.min(Math.max(this.cursor + forward, 0), this.words.length - 1);
    this.select(extending && this.range ? this.anchor : index, index);
  }

  press(event) {
    // By position too, as some layouts need Shift for their digits.
    const digit = /^Digit(\d)$/.exec(event.code)?.[1];
    const command = event.ctrlKey || event.metaKey;
    const key = command ? `Ctrl+${event.key}` : (digit ?? event.key);
    const actions = {
      ArrowRight: () => this.move(1, event.shiftKey),
      ArrowLeft: () => this.move(-1, event.shiftKey),
      Escape: () => this.select(null),
      Delete: () => this.label(null),
      Backspace: () => this.label(null),
      "Ctrl+z": () => this.undo(),
      u: () => this.undo(),
      0: () => this.change([]),
      ...(!event.target.matches("button, summary, a") && { Enter: () => this.done.click() }),
    };
    const label = /^[1-9]$/.test(key) && this.labels[key - 1];
    const action = label ? () => this.label(label.name) : actions[key];
    if (!action || event.altKey) return;
    event.preventDefault();
    this.focus();
    attempt(action)();
  }

  draw() {
    this.text.replaceChildren(...drawWords(this.labels, this.words, this.spans ?? []));
    this.none.ariaPressed = String(this.spans?.length === 0);
    this.undoButton.disabled = !this.history.length;
    this.done.disabled = !this.spans;
    this.showSelection();
  }

  showSelection() {
    const [from, to] = this.range ?? [0, 0];
    this.text.querySelectorAll(".word").forEach((word, index) => {
      word.classList.toggle("selected", from <= index && index < to);
    });
    for (const each of this.labelButtons) each.disabled = !this.range;
    this.remove.disabled = !this.spansWhere(true).length;
    const chosen = this.words.slice(from, to).flat().slice(1).join("");
    const hint = chosen ? ["Choose a label for “", element("bdi", {}, chosen), "”"] : [this.summary()];
    this.status.replaceChildren(...hint);
  }

  summary() {
    if (!this.spans) return "Select a name, or choose “No entities”.";
    return this.spans.length ? `${this.spans.length} marked.` : "No entities in this tweet.";
  }
}
