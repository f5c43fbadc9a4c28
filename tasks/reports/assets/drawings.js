const ruler = document.createElement("canvas").getContext("2d");
const isNarrow = () => matchMedia("(max-width: 760px)").matches;

function textWidth(text, style, family) {
  ruler.font = `${style} ${getComputedStyle(document.body).getPropertyValue(family)}`;
  return ruler.measureText(text).width;
}

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

/** Move each box along a spiral from where it is, until it is clear of those before it. */
function spreadOut(boxes) {
  boxes.forEach((box, i) => {
    const { x, y } = box, placed = boxes.slice(0, i);
    for (let turn = 0; placed.some((other) => overlap(box, other)); turn += 0.1) {
      box.x = x + 2.2 * turn * Math.cos(turn + i);
      box.y = y + (isNarrow() ? 3 : 1.7) * turn * Math.sin(turn + i);
    }
  });
}

/** A picture that holds all the boxes, and is at least `least` wide. */
function picture(boxes, least, label, children) {
  const [[left, right], [top, bottom]] = [["x", "width"], ["y", "height"]].map(([at, size]) => [
    Math.min(...boxes.map((box) => box[at] - box[size] / 2)),
    Math.max(...boxes.map((box) => box[at] + box[size] / 2)),
  ]);
  const width = Math.max(right - left, least);
  const viewBox = [(left + right - width) / 2, top, width, bottom - top].join(" ");
  return el("svg", { viewBox, role: "img", "aria-label": label }, children);
}

/** Words sized by `share`, their score as a share of their method's best. */
function drawCloud(tags) {
  const boxes = tags.map((tag) => {
    const size = 16 + 26 * tag.share ** 1.5;
    const width = textWidth(tag.tag, `700 ${size}px`, "--serif") + 14;
    return { ...tag, size, width, height: 1.12 * size, x: 0, y: 0 };
  });
  spreadOut(boxes.sort((a, b) => b.size - a.size));
  const words = boxes.map(({ tag, x, y, size, method }) =>
    el("text", { x, y, "font-size": size, class: method }, tag));
  return picture(boxes, 380, "Cloud of tags", words);
}

/** Fruchterman and Reingold's layout, from a circle, so that it is the same each time. */
function layOut(nodes, edges) {
  nodes.forEach((node, i) => Object.assign(node, { x: 150 * Math.cos(i), y: 150 * Math.sin(i) }));
  for (let heat = 30; heat > 0.2; heat *= 0.975) {
    for (const node of nodes) {
      let dx = -0.9 * node.x, dy = -1.2 * node.y;
      for (const other of nodes.filter((other) => other !== node)) {
        const x = node.x - other.x, y = node.y - other.y, distance = Math.hypot(x, y) || 1;
        const isLinked = edges.some(({ ends }) => ends.includes(node) && ends.includes(other));
        const push = (68 / distance) ** 2 - (isLinked ? distance / 200 : 0);
        dx += x * push;
        dy += y * push;
      }
      const step = Math.min(1, heat / Math.hypot(dx, dy));
      node.x += dx * step;
      node.y += dy * step;
    }
  }
}

/** `links` are [tweets, word, other word], heaviest first; `ranked` are the TextRank tags. */
function drawGraph(links, ranked) {
  const size = isNarrow() ? 16 : 13;
  const nodes = [...new Set(links.flatMap((link) => link.slice(1)))].map((word) => ({
    word,
    share: ranked.find(({ tag }) => tag.toLowerCase() === word.toLowerCase())?.share,
    width: textWidth(word, `${size}px`, "--sans") + 10,
    height: 42,
  }));
  const edges = links.map(([tweets, ...words]) => ({
    weight: tweets / links[0][0],
    ends: nodes.filter((node) => words.includes(node.word)),
  }));
  layOut(nodes, edges);
  spreadOut(nodes);
  const lines = edges.map(({ weight, ends: [a, b] }) =>
    el("line", { x1: a.x, y1: a.y - 8, x2: b.x, y2: b.y - 8, "stroke-width": 0.7 + 3.5 * weight }));
  const dots = nodes.map(({ x, y, word, share }) =>
    el("g", { class: share ? "textrank" : "tfidf" },
      el("circle", { cx: x, cy: y - 8, r: 4 + 6 * (share ?? 0) }),
      el("text", { x, y: y + 15 }, word)));
  return picture(nodes, 480, "Word graph", [...lines, ...dots]);
}

/** A tick for each day, on a line from `first` to `last`. */
function drawDays(days, first, last) {
  const ticks = days.map((day) => `${1 + (98 * (day - first)) / (last - first || 1)}%`);
  return el("svg", { "aria-hidden": true }, ticks.map((x) => el("line", { x1: x, x2: x, y2: 14 })));
}
