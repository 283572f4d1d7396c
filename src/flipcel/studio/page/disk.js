// Opening and saving, following changes on disk, and keeping unsaved edits in the browser.

import { request } from "./api.js";
import { $, ask, same, toast } from "./dom.js";
import { keepDraft, takeDraft } from "./drafts.js";
import { announce, hasChecksums, isDirty, on, remember, schedule, settled, state } from "./store.js";

const POLL_MS = 400;
const CONFLICT = 409;

/** What `open` said of the file. `saved` and its `version` are the saved file that the edits started from. */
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
  if (opened?.version && !isDirty() && !hasChecksums(opened.saved) && hasChecksums(state.edits)) {
    toast("Save once, so that these edits stay on their pictures when the art changes.");
  }
}

function restore({ edits, chosen, version, base }) {
  remember();
  Object.assign(state, { edits, sent: edits, chosen });
  // A draft that does not say what it started from counts as all new, so that a merge loses nothing.
  if (opened.version && opened.version !== version) {
    Object.assign(opened, { version, saved: base ?? { flipcel_studio: edits.flipcel_studio, art: edits.art } });
  }
  toast("Your unsaved edits are back. Undo drops them.");
}

function showState() {
  const title = opened?.title ?? state.file;
  $("title").textContent = $("file").hidden ? title : "flipcel";
  document.title = `${isUnsaved() ? "• " : ""}${title} – flipcel studio`;
  $("saved-state").textContent = isUnsaved() ? "Unsaved edits" : opened?.version ? `Saved in ${opened.savedName}` : "";
  if (!opened) return;
  const draft = { edits: state.sent, chosen: state.chosen, version: opened.version, base: opened.saved };
  keepDraft(opened.id, isUnsaved() && draft);
}

/** What differs between two sets of edits, such as "clip walk is gone". */
function changes(before, after) {
  const found = Object.entries({ clip: "clips", box: "boxes" }).flatMap(([kind, calls]) => {
    const [old, now] = [before, after].map((edits) => Map.groupBy(edits[calls], (call) => call.name));
    return [...new Set([...old.keys(), ...now.keys()])]
      .filter((name) => !same(old.get(name), now.get(name)))
      .map((name) => `${kind} ${name} ${!old.has(name) ? "is new" : now.has(name) ? "has changed" : "is gone"}`);
  });
  return same(before.load, after.load) ? found : [...found, "the cuts or the pivot have changed"];
}

/** Take the saved file's edits, as a step that can be undone. */
async function loadSaved() {
  const { file, edits } = state;
  const fresh = await request("open", { file });
  let isTaken;
  await schedule(() => {
    if (!(isTaken = file === state.file && !isDirty())) return;
    remember();
    [opened, onDisk] = [fresh, fresh.version];
    const chosen = fresh.saved.clips.some((call) => call.name === state.chosen) ? state.chosen : null;
    Object.assign(state, { sent: fresh.saved, saved: fresh.saved, chosen, redo: [] });
  });
  const news = isTaken && state.edits ? changes(edits, state.edits) : [];
  if (news.length) toast(`${fresh.savedName} was saved elsewhere: ${news.join(", ")}. Undo takes that back.`);
}

/** `settling` has the `version` of the saved file whose clashes were shown, and whose edits to `keep`. */
async function save(settling = {}) {
  const { file } = state;
  await settled();
  if (file !== state.file) return toast(`${file} was not saved, since another file opened first.`, true);
  let answer, failure;
  // Edits that are made meanwhile wait their turn, so that they build on what a merge gives.
  await schedule(async () => {
    if (file !== state.file) return;
    try {
      answer = await request("save", { file, edits: state.edits, version: opened.version, base: opened.saved, ...settling });
    } catch (error) {
      return (failure = error);
    }
    if (answer.merged) remember();
    Object.assign(opened, { version: (onDisk = answer.version), saved: answer.saved });
    Object.assign(state, { sent: answer.saved, saved: answer.saved, clean: null });
  });
  if (failure?.status === CONFLICT) return resolve(failure);
  if (failure) throw failure;
  const others = answer?.merged ? ", together with what was saved elsewhere" : "";
  if (answer) toast(`Saved${others}. fc.load opens ${opened.savedName}`);
}

async function resolve({ message, clashes }) {
  const { version } = await request("state", { file: state.file });
  $("conflict").textContent = message;
  $("keep-theirs").hidden = !clashes.length;
  $("keep-both").hidden = !clashes.some((clash) => /^(the .* of )?clip /.test(clash));
  const keep = await ask($("conflict-dialog"));
  if (keep) await save({ version, keep });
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
