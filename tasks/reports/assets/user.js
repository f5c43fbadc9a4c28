const METHODS = { interests: "Interests", tfidf: "TF-IDF", textrank: "TextRank" };

const card = (id, title, ...children) => el("section", { id }, el("h2", {}, title), children.flat());
const isoDay = (day) => new Date(day * 864e5).toISOString().slice(0, 10);

/** Each method's tags in rank order. */
function byMethod(rows) {
  const lists = Object.keys(METHODS).map((method) => {
    const own = rows.filter((row) => row[0] === method).sort((a, b) => a[1] - b[1]);
    const best = Math.max(...own.map((row) => row[3]));
    return [method, own.map(([, , tag, score]) => ({ method, tag, score: +score, share: score / best }))];
  });
  return Object.fromEntries(lists);
}

function cloudCard(tags) {
  const all = Object.values(tags).flat();
  const isFirst = ({ tag }, i) => all.findIndex((other) => squash(other.tag) === squash(tag)) === i;
  const drawing = el("div", { class: "drawing cloud" });
  const tabs = Object.entries({ all: "All", ...METHODS })
    .filter(([method]) => (tags[method] ?? all).length)
    .map(([method, name]) => {
      const tab = el("button", { class: method }, name);
      tab.onclick = () => {
        for (const other of tabs) other.setAttribute("aria-pressed", other === tab);
        drawing.replaceChildren(drawCloud(tags[method] ?? all.filter(isFirst)));
      };
      return tab;
    });
  tabs[0].onclick();
  const about = hint("Sized by score, against each method’s best.");
  return card("cloud", "In a few words", about, el("div", { class: "tabs" }, tabs), drawing);
}

function methodsCard(tags) {
  const columns = Object.entries(METHODS).map(([method, name]) =>
    el("div", { class: method },
      el("h3", {}, name),
      !tags[method].length && hint("No tags."),
      tags[method].flatMap(({ tag, score, share }) => [
        el("p", {}, el("span", {}, tag), el("small", {}, score.toFixed(method === "tfidf" ? 3 : 2))),
        bar(share),
      ])));
  const about = hint("Beside each interest is the chance that it is right.");
  return card("methods", "Three methods", about, el("div", { class: "methods" }, columns));
}

function graphCard(links, ranked) {
  if (!links.length) return card("graph", "Word graph", hint("No two top words share a tweet."));
  const about = hint("Top words of TextRank (blue) and TF-IDF, joined by shared tweets.");
  return card("graph", "Word graph", about, el("div", { class: "drawing graph" }, drawGraph(links, ranked)));
}

function similarCard(alike, users) {
  const rows = alike.map(({ id, handle, by, shared }) => {
    const other = users.get(id), theirs = other?.tags.slice(0, 3).join(" · ");
    return el(other ? "a" : "div", { class: "row", ...(other && { href: address("user", id) }) },
      el("span", { class: "size" }, bar(by), by.toFixed(2)),
      el("span", { class: "name" }, `@${handle}`),
      el("span", { class: "hint" }, shared.join(" · ") || `None shared${theirs ? `. Theirs: ${theirs}` : ""}`));
  });
  const about = rows.length ? "And the interests that they share." : "Nobody here is alike.";
  return card("similar", "Similar users", hint(about), rows);
}

function evidenceCard(evidence, interests) {
  const days = evidence.flatMap((item) => item.days).sort((a, b) => a - b);
  const [first, last] = [days[0], days.at(-1)];
  const rows = evidence.map(({ rank, tweets, days, quotes }) => {
    const { tag } = interests[rank - 1];
    return el("div", { class: "row evidence" },
      el("div", {},
        el("a", { class: "name", href: address("tag", tag) }, tag),
        hint(counted(tweets, "tweet")),
        days.length > 0 && drawDays(days, first, last)),
      el("div", {},
        !quotes.length && hint("Not quoted: each of its tweets holds a withheld or blocked word."),
        quotes.map(({ text, day, repost }) =>
          el("blockquote", {}, el("bdi", {}, text), el("small", {}, day, repost && " repost")))));
  });
  const span = days.length ? ` Ticks mark their days, from ${isoDay(first)} to ${isoDay(last)}.` : "";
  const section = card("evidence", "Supporting tweets", hint(`The newest that can be quoted for each interest.${span}`), rows);
  section.className = "wide";
  return section;
}

function userView(user, page, users) {
  const tags = byMethod(page.tags);
  const facts = [
    page.platform === "x" ? "X" : page.platform,
    page.tweets === null ? "not tagged yet" : counted(page.tweets, "usable tweet"),
    page.entropy !== null && `entropy ${page.entropy.toFixed(2)}`,
    page.deviation !== null && `σ ${page.deviation.toFixed(2)}`,
  ].filter(Boolean);
  const community = user.community &&
    [" · ", el("a", { href: address("community", user.community) }, `community ${user.community}`)];
  return [
    el("h1", {}, `@${user.handle}`),
    el("p", { class: "lede" }, facts.join(" · "), community),
    page.note && el("p", { class: "note" }, page.note),
    page.tags.length > 0 && el("div", { class: "grid" },
      cloudCard(tags),
      methodsCard(tags),
      graphCard(page.graph, tags.textrank),
      similarCard(page.alike, users),
      page.evidence.length > 0 && evidenceCard(page.evidence, tags.interests)),
  ];
}
