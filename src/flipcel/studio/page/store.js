// The edits, their history, and the server's view of them. Panels change the first and draw the last.

import { request } from "./api.js";
import { same, toast } from "./dom.js";
import { pictureFor } from "./pictures.js";

const UNDO_STEPS = 500;
const MERGE_MS = 800;

export const state = {
  /** A path from the studio's folder. */
  file: null,
  /** The content of the saved file as it would be now, with the addresses of today's art. */
  edits: null,
  /**
   * The edits that the server is sent, and those that need no saving. `sent` keeps the addresses and checksums of the
   * last change to a clip or a box. So cuts that are wrong for a while, or art that is half done, move no edit for good.
   */
  sent: null,
  saved: null,
  /** What `saved` gives as `edits`, as text. */
  clean: null,
  /** What view.py made of the edits, and the picture that it names. They outlast a failed request. */
  view: null,
  picture: null,
  error: null,
  /** The clip's name, which may be a new one with no frames yet, and a place in that clip. */
  chosen: null,
  place: 0,
  /** look.py's `Look`. */
  look: {},
  undo: [],
  redo: [],
};

const events = new EventTarget();
/**
 * The types are a file "opening", a new "view", another chosen "place" or "tool", a "step" of the player,
 * and a move of the sheet's "camera".
 */
export const on = (type, listener) => events.addEventListener(type, () => listener(state));
export const announce = (type) => events.dispatchEvent(new Event(type));

const waiting = [];
let working = null;

/** Run `step` and then fetch a view. Steps take turns, so each sees the view of the one before. */
export function schedule(step = () => {}, kind = null) {
  if (kind && waiting.at(-1)?.kind === kind) waiting.pop();
  waiting.push({ step, kind });
  return (working ??= work());
}

/** Resolves when the view shows every edit so far. */
export const settled = () => working;

async function work() {
  document.body.ariaBusy = "true";
  while (waiting.length) {
    try {
      await waiting.shift().step();
      await fetchView();
      if (takeBackFailure()) await fetchView();
      state.error = null;
    } catch (error) {
      [state.error, beforeTrial] = [error.message, null];
    }
    announce("view");
  }
  working = null;
  document.body.ariaBusy = "false";
}

/** False from a change to a clip or a box until the server has given its checksums. */
let isAddressed = true;

async function fetchView() {
  const { file, sent, chosen, look } = state;
  if (!sent) throw new Error(state.error);
  const view = await request("view", { file, edits: sent, clip: chosen, look });
  const picture = await pictureFor(file, view.pictures);
  // "All frames" is listed only while no clip is declared.
  if (chosen === "" && !view.clip) return ((state.chosen = null), fetchView());
  const place = Math.max(Math.min(state.place, (view.clip?.count ?? 0) - 1), 0);
  if (sent === state.saved) state.clean = JSON.stringify(view.edits);
  else state.sent = isAddressed ? { ...sent, load: view.edits.load } : view.edits;
  isAddressed = true;
  Object.assign(state, { view, picture, place, edits: view.edits, chosen: view.clip?.name ?? chosen });
}

export const hasChecksums = (edits) => Object.keys(edits?.checksums ?? {}).length > 0;
export const isDirty = () => state.sent !== state.saved && JSON.stringify(state.edits) !== state.clean;

const moment = () => ({ edits: state.edits, sent: state.sent, chosen: state.chosen, place: state.place });
let lastEdit = {};
/** The state before an edit to clips or boxes, until the server has tried that edit. */
let beforeTrial = null;

/** Let `change(edits, view)` alter a copy of the edits. A quick run of one `kind` is undone as one. */
export function edit(change, kind = null) {
  return schedule(async () => {
    const [before, edits] = [moment(), structuredClone(state.edits)];
    await change(edits, state.view);
    if (same(edits, before.edits)) return;
    const { undo, redo, view } = state;
    if (same(edits.load, before.edits.load)) beforeTrial = { ...before, undo, redo, view };
    const merges = kind && kind === lastEdit.kind && performance.now() - lastEdit.at < MERGE_MS;
    if (!merges) remember(before);
    // A file of an earlier version may have no checksums to keep.
    isAddressed = same({ ...edits, load: 0 }, { ...before.edits, load: 0 }) && hasChecksums(state.sent);
    Object.assign(state, { edits, sent: isAddressed ? { ...state.sent, load: edits.load } : edits, redo: [] });
    lastEdit = { kind, at: performance.now() };
  }, kind);
}

/** Make a moment, or the present one, the next that Undo goes back to. */
export function remember(before = moment()) {
  state.undo = [...state.undo.slice(-UNDO_STEPS), before];
}

/** Refuse a value that no clip or box can have, such as too many repeats, so that the clip stays editable. */
function takeBackFailure() {
  const [before, { failed, problems }] = [beforeTrial, state.view];
  beforeTrial = null;
  if (!before || failed.length <= before.view.failed.length) return false;
  toast(`Not changed: ${problems.find((each) => !before.view.problems.includes(each))}.`, true);
  Object.assign(state, before);
  lastEdit = {};
  return true;
}

/** Go a step along the history: `travel("undo", "redo")` or the reverse. */
export function travel(from, to) {
  return schedule(() => {
    if (!state[from].length) return;
    state[to].push(moment());
    Object.assign(state, state[from].pop());
    lastEdit = {};
  });
}

export function choosePlace(place) {
  state.place = place;
  announce("place");
}
