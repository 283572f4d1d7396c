// Opening and saving, following changes on disk, and keeping unsaved edits in the browser.

import { request } from "./api.js";
import { $, ask, same, toast } from "./dom.js";
import { keepDraft, takeDraft } from "./drafts.js";
import { announce, isDirty, on, remember, schedule, settled, state } from "./store.js";

const POLL_MS = 400;
const CONFLICT = 409;

/** What `open` said of the file. `version` is that of the saved file which the edits started from. */
let opened = null;
/** The saved file's version when it was last looked at; null if there was no such file. */
let onDisk = null;
let saving = null;
let lastSeen = null;

const isUnsaved = () => isDirty() || Boolean(opened?.version && onDisk !== opened.version);

export async function open(file) {
  await schedule(async () => {
    opened = null;
    Object.assign(state, { edits: null, sent: null, saved: null, clean: null, view: null, picture: null });
    Object.assign(state, { file, chosen: null, place: 0, undo: [], redo: [] });
    announce("opening");
    const fresh = await request("open", { file });
    const draft = await takeDraft(fresh.id);
    [opened, onDisk] = [fresh, fresh.version];
    // Options from the command line are unsaved edits only where they differ from a saved file.
    state.saved = fresh.version && !same(fresh.saved, fresh.edits) ? fresh.saved : fresh.edits;
    state.edits = state.sent = fresh.edits;
    if (draft) restore(draft);
  });
  const hasChecksums = (edits) => Object.keys(edits?.checksums ?? {}).length > 0;
  if (opened?.version && !isDirty() && !hasChecksums(opened.saved) && hasChecksums(state.edits)) {
    toast("Save once, so that these edits stay on their pictures when the art changes.");
  }
}

function restore({ edits, chosen, version }) {
  remember();
  Object.assign(state, { edits, sent: edits, chosen });
  opened.version &&= version;
  toast("Your unsaved edits are back. Undo drops them.");
}

function showState() {
  const title = opened?.title ?? state.file;
  $("title").textContent = $("file").hidden ? title : "flipcel";
  document.title = `${isUnsaved() ? "• " : ""}${title} – flipcel studio`;
  $("saved-state").textContent = isUnsaved() ? "Unsaved edits" : opened?.version ? `Saved in ${opened.savedName}` : "";
  if (opened) keepDraft(opened.id, isUnsaved() && { edits: state.sent, chosen: state.chosen, version: opened.version });
}

/** Take the saved file's edits, as a step that can be undone. */
async function loadSaved() {
  const file = state.file;
  const fresh = await request("open", { file });
  await schedule(() => {
    if (file !== state.file) return;
    remember();
    [opened, onDisk] = [fresh, fresh.version];
    Object.assign(state, { sent: fresh.saved, saved: fresh.saved, chosen: null, redo: [] });
  });
}

async function save() {
  const { file } = state;
  await settled();
  if (file !== state.file) return toast(`${file} was not saved, since another file opened first.`, true);
  const [{ edits }, about] = [state, opened];
  let answer;
  try {
    answer = await request("save", { file, edits, version: about.version });
  } catch (error) {
    if (error.status !== CONFLICT) throw error;
    return resolve(error.message);
  }
  await schedule(() => {
    if (opened !== about) return;
    opened.version = onDisk = answer.version;
    Object.assign(state, { saved: answer.saved, clean: null });
    if (same(state.edits, edits)) state.sent = answer.saved;
  });
  toast(`Saved. fc.load opens ${about.savedName}`);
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
  if (same([now, onDisk, isDirty()], lastSeen)) return;
  lastSeen = [now, onDisk, isDirty()];
  if (!opened) return open(file);
  if (onDisk && !now.version) toast(`${opened.savedName} is gone. Save writes it again.`, true);
  onDisk = now.version;
  showState();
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
