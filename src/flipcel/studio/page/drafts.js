// Unsaved edits, kept in the browser. Each tab has its own, and takes over those of a tab that has closed.

const RELOAD_MS = 300;

/** Hold a lock for as long as the page lives, so that other tabs can tell that it does. */
function claim(name) {
  return new Promise((resolve) => {
    const hold = () => (resolve(name), new Promise(() => {}));
    navigator.locks.request(name, { signal: AbortSignal.timeout(RELOAD_MS) }, hold).catch(() => resolve(null));
  });
}

// A reloaded tab keeps its name. A duplicated tab is handed the same one, but finds it held.
let tab = sessionStorage.getItem("flipcel tab");
while (!tab || !(await claim(tab))) tab = crypto.randomUUID();
sessionStorage.setItem("flipcel tab", tab);

const keyOf = (id) => `flipcel draft ${id}`;
const ownKey = (id) => `${keyOf(id)}\n${tab}`;

/** Store this tab's draft for a saved file, or with null remove it. */
export function keepDraft(id, draft) {
  if (draft) localStorage.setItem(ownKey(id), JSON.stringify({ ...draft, at: Date.now() }));
  else localStorage.removeItem(ownKey(id));
}

/** This tab's draft, or else the latest that no open tab has, or null. */
export async function takeDraft(id) {
  const living = (await navigator.locks.query()).held.map((lock) => lock.name);
  const read = (key) => JSON.parse(localStorage.getItem(key));
  if (read(ownKey(id))) return read(ownKey(id));
  const [orphan] = Object.keys(localStorage)
    .filter((key) => key.split("\n")[0] === keyOf(id) && !living.includes(key.split("\n")[1]))
    .sort((a, b) => read(b).at - read(a).at);
  if (!orphan) return null;
  const draft = read(orphan);
  keepDraft(id, draft);
  localStorage.removeItem(orphan);
  return draft;
}
