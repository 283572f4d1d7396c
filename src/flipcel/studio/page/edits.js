// How a gesture becomes arguments of `load`, `add_clip` and `add_box`.

import { rounded, toast, unused } from "./dom.js";
import { edit, schedule, state } from "./store.js";

const CLIP_DEFAULTS = { direction: "forward", repeat: null, offset: [0, 0], marks: {} };
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const allSame = (values) => values.every((value) => same(value, values[0]));
const clipNames = (view) => [...view.clips.map((clip) => clip.name), ...view.broken];
const frameKey = (frame, view) => view.names[frame] ?? frame;

export const NO_CUTS = { cell: null, grid: null, rects: null };
export const NO_GAPS = { margin: null, spacing: null, order: null };

/** Set some of `load`'s options. Null or 0 leaves one out. */
export function setOptions(edits, options) {
  edits.load = Object.fromEntries(Object.entries({ ...edits.load, ...options }).filter(([, value]) => value));
}

/** Remove a rectangle. The frames after it move down by one, in clips and boxes too. */
export function removeRect(number) {
  edit((edits, view) => {
    if (edits.load.rects.length < 2) return toast("A sheet needs at least one rectangle.", true);
    edits.load.rects.splice(number, 1);
    for (const call of [...edits.clips, ...edits.boxes].filter((each) => Array.isArray(each.frames))) {
      const kept = [...call.frames.keys()].filter((place) => call.frames[place] !== number);
      const pick = (values) => kept.map((place) => values[place]);
      call.frames = pick(call.frames).map((frame) => frame - (frame > number));
      if (Array.isArray(call.ms)) call.ms = pick(call.ms);
      if (Array.isArray(call.offset?.[0])) call.offset = pick(call.offset);
      for (const [mark, at] of Object.entries(call.marks ?? {})) {
        call.marks[mark] = [at]
          .flat()
          .map((place) => kept.indexOf(place))
          .filter((place) => place >= 0);
      }
    }
    for (const calls of ["clips", "boxes"]) edits[calls] = edits[calls].filter((call) => call.frames?.length !== 0);
    if (view.clip?.places.every((place) => place.frame === number)) state.chosen = null;
  });
}

/** Drop the calls that the server could not make. It numbers the clips first, and then the boxes. */
export function dropFailed() {
  edit((edits, { failed, broken }) => {
    edits.boxes = edits.boxes.filter((_, index) => !failed.includes(edits.clips.length + index));
    edits.clips = edits.clips.filter((_, index) => !failed.includes(index));
    if (broken.includes(state.chosen)) state.chosen = null;
  });
}

export function startClip() {
  return schedule(() => (state.chosen = unused("clip", clipNames(state.view))));
}

/** Set arguments of the chosen clip's `add_clip` call. A clip that the art lacks is written out in full. */
function setArguments(edits, view, changes) {
  const name = (state.chosen ||= unused("clip", clipNames(view)));
  const isOwn = view.own.clips.includes(name);
  let call = edits.clips.find((each) => each.name === name);
  if (!call) edits.clips.push((call = { name, ...(view.clip && !isOwn && placeArguments(view.clip.places, view)) }));
  Object.assign(call, changes);
  for (const [key, value] of Object.entries(call)) {
    // The art's own clip keeps whatever is left out, so there a default must be spelled out.
    const isNeedless = same(value, CLIP_DEFAULTS[key]) && !(isOwn && overrides(key, view.clip));
    if (value === undefined || isNeedless) delete call[key];
  }
}

/** Whether the art has, or may have, something other than the default for an argument. */
function overrides(key, clip) {
  const call = state.edits.clips.find((each) => each.name === clip?.name);
  if (!clip || (call && key in call)) return true;
  return !same({ ...clip, ...placeArguments(clip.places, state.view) }[key], CLIP_DEFAULTS[key]);
}

function placeArguments(places, view) {
  const marks = new Map();
  places.forEach((place, at) => place.marks.forEach((mark) => marks.set(mark, [...(marks.get(mark) ?? []), at])));
  const offsets = places.map((place) => place.offset);
  return {
    frames: places.map((place) => frameKey(place.frame, view)),
    ...timing(places.map((place) => place.ms)),
    offset: allSame(offsets) ? offsets[0] : offsets,
    marks: Object.fromEntries(marks),
  };
}

/** 12 fps has no exact number of milliseconds, so it stays a rate. */
function timing(times) {
  const ms = times.map((each) => rounded(each));
  if (!allSame(ms)) return { ms, fps: undefined };
  const fps = rounded(1000 / times[0], 4);
  return !Number.isInteger(ms[0]) && fps === rounded(fps, 2) ? { fps, ms: undefined } : { ms: ms[0], fps: undefined };
}

export function setClip(changes, kind) {
  edit((edits, view) => view.clip && setArguments(edits, view, changes), kind);
}

/** Let `change(places, view)` alter a copy of the chosen clip's places: `{ frame, ms, offset, marks }`. */
export function changePlaces(change, kind) {
  edit((edits, view) => writePlaces(edits, view, change), kind);
}

function writePlaces(edits, view, change) {
  const places = structuredClone(view.clip?.places ?? []);
  change(places, view);
  if (places.length) setArguments(edits, view, placeArguments(places, view));
  else edits.clips = edits.clips.filter((call) => call.name !== state.chosen);
}

/** Add `framesAfter(last, view)` to the chosen clip. A clip that was only inferred stays, and a new one starts. */
export function addFrames(framesAfter) {
  edit((edits, view) => {
    if (view.broken.includes(state.chosen)) return toast("Mend the cuts or delete this clip first.", true);
    const isNew = view.clip?.inferred;
    if (isNew) state.chosen = "";
    writePlaces(edits, isNew ? { ...view, clip: null } : view, (places) => {
      for (const frame of framesAfter(places.at(-1)?.frame, view)) {
        places.push({ frame, ms: view.durations[frame] ?? places.at(-1)?.ms ?? 100, offset: [0, 0], marks: [] });
      }
      state.place = places.length - 1;
    });
  });
}

export function renameClip(name) {
  edit((edits, view) => {
    if (!name || name === state.chosen) return;
    if (clipNames(view).includes(name)) return toast(`There is already a clip named ${name}.`, true);
    const call = edits.clips.find((each) => each.name === state.chosen);
    const isCopy = view.clip && (!call || view.own.clips.includes(state.chosen));
    state.chosen = name;
    if (isCopy) setArguments(edits, view, { direction: view.clip.direction, repeat: view.clip.repeat });
    else if (call) call.name = name;
  });
}

/** Delete the chosen clip or, if it is the art's own, the changes to it. */
export function removeClip() {
  edit((edits, view) => {
    edits.clips = edits.clips.filter((call) => call.name !== state.chosen);
    if (!view.own.clips.includes(state.chosen)) state.chosen = null;
  });
}

/** Move every frame's pivot to these pixels of one frame. Frames of other sizes follow in proportion. */
export function setPivot(point, frame, kind) {
  edit((edits, view) => {
    const inPixels = allSame(view.rects.map((rect) => rect.slice(2)));
    const fractions = point.map((pixels, axis) => rounded(pixels / view.rects[frame][axis + 2], 6));
    setOptions(edits, inPixels ? { pivot_px: point, pivot: null } : { pivot: fractions, pivot_px: null });
  }, kind);
}

/** Put a box on these frames, or with null on all. With no `box`, take back what was put on them. */
export function setBox(name, box, frames, kind) {
  edit((edits, view) => {
    const keys = frames && [...new Set(frames)].map((frame) => frameKey(frame, view));
    edits.boxes = edits.boxes.flatMap((call) => {
      if (call.name !== name || (keys && box && !call.frames)) return [call];
      const left = keys ? [call.frames ?? view.rects.map((_, frame) => frameKey(frame, view))].flat() : [];
      const kept = left.filter((key) => !keys.includes(key));
      return kept.length ? [{ ...call, frames: kept }] : [];
    });
    if (box) edits.boxes.push({ name, box, ...(keys && { frames: keys }) });
  }, kind);
}

export function renameBox(old, name) {
  edit((edits) => edits.boxes.filter((call) => name && call.name === old).forEach((call) => (call.name = name)));
}
