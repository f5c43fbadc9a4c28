// What both pages need: elements, requests and showing what went wrong.

export const byId = (id) => document.getElementById(id);

// Children that are strings become text nodes, so no tweet or name is ever read as HTML.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function complain(error) {
  const problem = byId("problem");
  problem.textContent = error?.message ?? "";
  problem.hidden = !error;
}

// A handler that shows its failure at the top of the page.
export const attempt = (action) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  complain(null);
  try {
    await action(event);
  } catch (error) {
    complain(error);
  }
};

export const button = (text, action, properties = {}) =>
  element("button", { type: "button", onclick: attempt(action), ...properties }, text);

export async function request(secret, path, body) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(secret)}`, "Content-Type": "application/json" };
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/api/${path}`, { headers, ...sent }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  throw new Error(reply?.detail ?? "The server can't be reached. Keep this page open and try again.");
}

// A browser may refuse storage. The page then works, but forgets a draft on reload.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // As above.
  }
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Only the fragment differs between two people's links, and that alone loads nothing.
addEventListener("hashchange", () => location.reload());
