// A worker's unsent answers, by HIT and position. Their tabs share these through the browser's
// storage, so a tab writes only the answer that it changed, and hears of the others' changes.

import { recall, remember } from "./page.js";

export class Drafts {
  constructor(secret, labels) {
    this.key = `drafts ${secret}`;
    this.names = new Map(labels.flatMap(({ name, was }) => [name, ...was].map((each) => [each, name])));
  }

  get all() {
    return recall(this.key) ?? {};
  }

  get hits() {
    return Object.keys(this.all).map(Number);
  }

  // Under today's label names. An answer with a label that has since gone must be given again.
  answer(hit, position) {
    const spans = this.all[hit]?.[position]?.map(([start, end, label]) => [start, end, this.names.get(label)]);
    return spans?.every(([, , label]) => label) ? spans : null;
  }

  save(hit, position, spans) {
    const { all } = this;
    remember(this.key, { ...all, [hit]: { ...all[hit], [position]: spans } });
  }

  drop(hit) {
    remember(this.key, { ...this.all, [hit]: undefined });
  }

  // Hear what other tabs do to this HIT.
  follow(hit, { onChange, onSubmit }) {
    window.onstorage = ({ key, oldValue, newValue }) => {
      if (key !== this.key || !newValue) return;
      const [before, after] = [oldValue, newValue].map((value) => JSON.parse(value)?.[hit]);
      if (after) onChange();
      else if (before) onSubmit();
    };
  }

  stopFollowing() {
    window.onstorage = null;
  }
}
