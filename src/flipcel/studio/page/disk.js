// Opening and saving, following changes on disk, and keeping unsaved edits in the browser.

import { request } from "./api.js";
import { $, ask, toast } from "./dom.js";
import { announce, edit, on, schedule, settled, state } from "./store.js";

const POLL_MS = 400;
const CONFLICT = 409;

/** What `open` said of the file. `version` is that of the saved file which the edits started from. */
let opened = null;
/** The edits, as text, while there is nothing to save. */
let clean = null;
/** Whether this tab has written the draft. Another tab's is left alone. */
let hasDraft = false;
let saving = null;
let lastSeen = null;

const isDirty = () => clean !== null && JSON.stringify(state.edits) !== clean;
const draftKey = () => `flipcel draft ${opened.id}`;

export function open(file) {
  return schedule(async () => {
    [opened, clean, hasDraft] = [null, null, false];
    Object.assign(state, { file, edits: null, view: null, picture: null, chosen: null, place: 0, undo: [], redo: [] });
    announce("opening");
    opened = await request("open", { file });
    state.edits = opened.edits;
    if (opened.version) clean = JSON.stringify(opened.saved);
    const draft = JSON.parse(localStorage.getItem(draftKey()));
    if (draft) restore(draft);
  });
}

function restore({ edits, chosen, version }) {
  state.undo.push({ edits: state.edits, chosen: null, place: 0 });
  Object.assign(state, { edits, chosen });
  clean = JSON.stringify(opened.saved);
  [opened.version, hasDraft] = [version, true];
  toast("Your unsaved edits are back. Undo drops them.");
}

function keepDraft({ edits, chosen }) {
  if (isDirty()) localStorage.setItem(draftKey(), JSON.stringify({ edits, chosen, version: opened.version }));
  else if (hasDraft) localStorage.removeItem(draftKey());
  hasDraft = isDirty();
}

function showState() {
  // Cuts that were only detected are not yet the user's work.
  if (state.view) clean ??= JSON.stringify(state.edits);
  const title = opened?.title ?? state.file;
  $("title").textContent = $("file").hidden ? title : "flipcel";
  document.title = `${isDirty() ? "• " : ""}${title} – flipcel studio`;
  $("saved-state").textContent = isDirty() ? "Unsaved edits" : opened?.version ? `Saved in ${opened.savedName}` : "";
  if (opened) keepDraft(state);
}

/** Take the saved file's edits, as a step that can be undone. */
async function loadSaved() {
  const fresh = await request("open", { file: state.file });
  [opened, clean] = [fresh, JSON.stringify(fresh.saved)];
  await edit((edits) => {
    Object.assign(edits, fresh.saved);
    state.chosen = null;
  });
}

async function save() {
  await settled();
  const { file, edits } = state;
  try {
    opened.version = (await request("save", { file, edits, version: opened.version })).version;
  } catch (error) {
    if (error.status !== CONFLICT) throw error;
    return resolve(error.message);
  }
  clean = JSON.stringify(edits);
  showState();
  toast(`Saved. fc.load opens ${opened.savedName}`);
}

async function resolve(conflict) {
  const { version } = await request("state", { file: state.file });
  $("conflict").textContent = conflict;
  const choice = await ask($("conflict-dialog"));
  if (choice === "theirs") await loadSaved();
  if (choice !== "mine") return;
  opened.version = version;
  await save();
}

async function follow() {
  const [file, version] = [state.file, opened?.version];
  const now = await request("state", { file });
  if (settled() || saving || file !== state.file || version !== opened?.version) return;
  const isNews = JSON.stringify(now) !== lastSeen;
  lastSeen = JSON.stringify(now);
  if (!isNews) return;
  if (!opened) return open(file);
  if (now.stamp !== state.view?.stamp || state.error) await schedule();
  if (now.version && now.version !== opened.version && !isDirty()) await loadSaved();
}

export async function watch() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    await follow().catch((error) => {
      if (error.status !== 0) return opened && toast(error.message, true);
      lastSeen = null;
      if (!state.error) schedule();
    });
  }
}

$("save").onclick = () => (saving ??= save().finally(() => (saving = null)));
on("view", showState);
