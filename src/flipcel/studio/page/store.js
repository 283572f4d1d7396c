// The edits, their history, and the server's view of them. Panels change the first and draw the last.

import { request } from "./api.js";
import { pictureFor } from "./pictures.js";

const UNDO_STEPS = 500;
const MERGE_MS = 800;

export const state = {
  /** A path from the studio's folder. */
  file: null,
  /** The content of the saved file, as it would be now. */
  edits: null,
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
      state.error = null;
    } catch (error) {
      state.error = error.message;
    }
    announce("view");
  }
  working = null;
  document.body.ariaBusy = "false";
}

async function fetchView() {
  const { file, edits, chosen, look } = state;
  if (!edits) throw new Error(state.error);
  const view = await request("view", { file, edits, clip: chosen, look });
  const picture = await pictureFor(file, view.pictures);
  // "All frames" is listed only while no clip is declared.
  if (chosen === "" && !view.clip) return ((state.chosen = null), fetchView());
  const place = Math.max(Math.min(state.place, (view.clip?.count ?? 0) - 1), 0);
  Object.assign(state, { view, picture, place, edits: view.edits, chosen: view.clip?.name ?? chosen });
}

const moment = () => ({ edits: state.edits, chosen: state.chosen, place: state.place });
let lastEdit = {};

/** Let `change(edits, view)` alter a copy of the edits. A quick run of one `kind` is undone as one. */
export function edit(change, kind = null) {
  return schedule(() => {
    const [before, edits] = [moment(), structuredClone(state.edits)];
    change(edits, state.view);
    if (JSON.stringify(edits) === JSON.stringify(before.edits)) return;
    const merges = kind && kind === lastEdit.kind && performance.now() - lastEdit.at < MERGE_MS;
    if (!merges) state.undo = [...state.undo.slice(-UNDO_STEPS), before];
    Object.assign(state, { edits, redo: [] });
    lastEdit = { kind, at: performance.now() };
  }, kind);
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
