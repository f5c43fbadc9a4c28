const LISTED = 60;
const [overview, view, finder] = ["overview", "view", "find"].map((id) => document.getElementById(id));

const everyone = unpack("index").then((rows) => new Map(
  rows.map(([id, handle, community, tags, keys], number) =>
    [id, { id, handle, community, tags, keys, number }])));

function listView(title, users) {
  const tiles = el("div", { class: "tiles" }), more = el("button", { class: "more" }, "Show more");
  more.onclick = () => {
    const next = users.slice(tiles.children.length, tiles.children.length + LISTED);
    tiles.append(...next.map(({ id, handle, tags }) =>
      el("a", { class: "tile", href: address("user", id) },
        el("b", {}, `@${handle}`),
        el("span", { class: "hint" }, tags.slice(0, 6).join(" · ") || "No interests"))));
    if (tiles.children.length === users.length) more.remove();
  };
  const parts = el("div", {}, el("h1", {}, title), el("p", { class: "lede" }, counted(users.length, "user")), tiles, more);
  more.onclick();
  return [parts];
}

/** The users for whom `place` is not negative, lowest first. */
function ranked(users, place) {
  const placed = [...users.values()].map((user) => [place(user), user]);
  return placed.filter(([at]) => at >= 0).sort((a, b) => a[0] - b[0]).map(([, user]) => user);
}

const VIEWS = {
  async user(id, users) {
    const user = users.get(id), size = +document.getElementById("index").dataset.block;
    if (!user) return listView("No such user in this report", []);
    const pages = await unpack(`block${Math.floor(user.number / size)}`);
    return userView(user, pages[user.number % size], users);
  },

  community(number, users) {
    const name = overview.querySelector(`[href="#community=${+number}"] b`)?.textContent;
    const members = [...users.values()].filter((user) => user.community === +number);
    return listView(name ?? `Community ${number}`, members);
  },

  tag(tag, users) {
    const example = ranked(users, (user) => user.tags.indexOf(tag))[0];
    const key = example?.keys[example.tags.indexOf(tag)];
    return listView(`Interested in ${tag}`, ranked(users, (user) => user.keys.indexOf(key)));
  },

  /** The handle itself, then handles that start with it or hold it, then interests by rank. */
  find(typed, users) {
    const wanted = squash(typed);
    const place = (user) => {
      const [handle, ...tags] = (user.squashed ??= [user.handle, ...user.tags].map(squash));
      if (!wanted || handle === wanted || user.id === typed.trim()) return 0;
      if (handle.includes(wanted)) return handle.startsWith(wanted) ? 1 : 2;
      const rank = tags.findIndex((tag) => tag.includes(wanted));
      return rank < 0 ? -1 : 3 + rank;
    };
    return listView(wanted ? `Matches for “${typed.trim()}”` : "All users", ranked(users, place));
  },
};

async function route() {
  const hash = location.hash;
  const [kind, value] = [...new URLSearchParams(hash.slice(1))][0] ?? [];
  const parts = Object.hasOwn(VIEWS, kind) ? await VIEWS[kind](value, await everyone) : null;
  if (hash !== location.hash) return;
  if (kind !== "find" || document.activeElement !== finder) finder.value = kind === "find" ? value : "";
  view.replaceChildren(...(parts ?? []).filter(Boolean));
  [overview.hidden, view.hidden] = [Boolean(parts), !parts];
  scrollTo(0, 0);
}

// One entry in the browser's history for a search, not one for each letter.
finder.oninput = () =>
  location[location.hash.startsWith("#find=") ? "replace" : "assign"](address("find", finder.value));
finder.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" || event.isComposing || !finder.value) return;
  // A fast typist's Enter can come before the matches for their last letter.
  await route();
  view.querySelector("a.tile")?.click();
});
addEventListener("hashchange", route);
route();
