// How a gesture becomes arguments of `load`, `add_clip` and `add_box`.

import { rounded, same, toast, unused } from "./dom.js";
import { edit, schedule, state } from "./store.js";

const allSame = (values) => values.every((value) => same(value, values[0]));
const clipNames = (view) => [...view.clips.map((clip) => clip.name), ...view.broken];

export const NO_CUTS = { cell: null, grid: null, rects: null, layout: null };
export const NO_GAPS = { margin: null, spacing: null, order: null };

/** Set some of `load`'s options. Null or 0 leaves one out. */
export function setOptions(edits, options) {
  edits.load = Object.fromEntries(Object.entries({ ...edits.load, ...options }).filter(([, value]) => value));
}

/** Give each frame of every clip and box the address `change(address)`. The server leaves out those that are null. */
function changeFrames(edits, change) {
  for (const call of [...edits.clips, ...edits.boxes]) {
    if (call.frames) call.frames = call.frames.map(change);
    // A mark is at a place in its clip, unless its frame is lost.
    for (const places of Object.values(call.marks ?? {}).filter(Array.isArray)) {
      places.forEach((at, index) => (places[index] = typeof at === "number" ? at : change(at)));
    }
  }
  const isEmpty = (call) => call.frames?.every((frame) => frame === null);
  if (edits.clips.some((call) => call.name === state.chosen && isEmpty(call))) state.chosen = null;
  for (const calls of ["clips", "boxes"]) edits[calls] = edits[calls].filter((call) => !isEmpty(call));
}

/** Put a frame of the sheet, or with null nothing, wherever a lost one was used. */
export function replaceFrame(lost, frame) {
  edit((edits, view) => changeFrames(edits, (each) => (same(each, lost) ? (view.addresses[frame] ?? null) : each)));
}

/** Remove a rectangle. The frames after it move down by one, in clips and boxes too. */
export function removeRect(number) {
  edit((edits) => {
    if (edits.load.rects.length < 2) return toast("A sheet needs at least one rectangle.", true);
    edits.load.rects.splice(number, 1);
    changeFrames(edits, (frame) => (frame === number ? null : frame > number ? frame - 1 : frame));
    edits.checksums = {};
  });
}

/** Cut by rectangles, which are at first the cells that there were. Each edit stays on its frame. */
export function cellsToRects(edits, view, { width, height }) {
  const numbers = new Map(view.addresses.map((address, number) => [JSON.stringify(address), number]));
  changeFrames(edits, (frame) => numbers.get(JSON.stringify(frame)) ?? frame);
  edits.checksums = {};
  const rects = view.rects.map(([x, y, w, h]) => [x, y, Math.min(w, width - x), Math.min(h, height - y)]);
  setOptions(edits, { ...NO_CUTS, ...NO_GAPS, rects });
}

/** Shrink one rectangle, or all, to the art in it. Boxes stay where they are on the art. */
export function fitRects(edits, view, only) {
  const parts = view.bounds.map((bounds, number) => {
    return bounds[2] && (only ?? number) === number ? bounds : [0, 0, ...view.rects[number].slice(2)];
  });
  edits.load.rects = parts.map(([x, y, ...size], at) => [view.rects[at][0] + x, view.rects[at][1] + y, ...size]);
  edits.boxes = edits.boxes.flatMap((call) => {
    const byShift = Map.groupBy(call.frames ?? view.addresses, (frame) => parts[frame]?.slice(0, 2).join() ?? "0,0");
    return [...byShift].map(([shift, frames]) => {
      const box = call.box.map((value, index) => value - (shift.split(",")[index] ?? 0));
      return byShift.size > 1 ? { ...call, box, frames } : { ...call, box };
    });
  });
}

/** Drop lost frames, and the calls that the server could not make. It numbers the clips first, then the boxes. */
export function dropFailed() {
  edit((edits, { failed, broken, losses }) => {
    edits.boxes = edits.boxes.filter((_, index) => !failed.includes(edits.clips.length + index));
    edits.clips = edits.clips.filter((_, index) => !failed.includes(index));
    changeFrames(edits, (frame) => (losses.some((loss) => same(loss.frame, frame)) ? null : frame));
    if (broken.includes(state.chosen)) state.chosen = null;
  });
}

export function startClip() {
  return schedule(() => (state.chosen = unused("clip", clipNames(state.view))));
}

/** Set arguments of the chosen clip's `add_clip` call. The server drops those that change nothing. */
function setArguments(edits, view, changes) {
  const name = (state.chosen ||= unused("clip", clipNames(view)));
  let call = edits.clips.find((each) => each.name === name);
  if (!call) edits.clips.push((call = { name, ...(view.clip && placeArguments(view.clip.places, view)) }));
  Object.assign(call, changes);
}

function placeArguments(places, view) {
  const marks = new Map();
  places.forEach((place, at) => place.marks.forEach((mark) => marks.set(mark, [...(marks.get(mark) ?? []), at])));
  const offsets = places.map((place) => place.offset);
  return {
    frames: places.map((place) => view.addresses[place.frame]),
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
  if (view.mending.includes(state.chosen)) return toast("Mend this clip first, with the buttons above.", true);
  const places = structuredClone(view.clip?.places ?? []);
  change(places, view);
  // With no call of its own, such a clip would have all its frames again.
  const comesBack = view.clip?.inferred || [...view.own.clips, ...view.own.rows].includes(state.chosen);
  if (places.length) setArguments(edits, view, placeArguments(places, view));
  else if (comesBack) toast("This clip comes from the art, so it keeps at least one frame.", true);
  else edits.clips = edits.clips.filter((call) => call.name !== state.chosen);
}

/** Add `framesAfter(last, view)` to the chosen clip. A clip that was only inferred stays, and a new one starts. */
export function addFrames(framesAfter) {
  edit((edits, view) => {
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
    const [call, namesake] = [state.chosen, name].map((wanted) => edits.clips.find((each) => each.name === wanted));
    // Changes to a clip that the art has lost can be given to another of the art's.
    const isGiven = call && !call.frames && !view.clip && !namesake && view.own.clips.includes(name);
    if (clipNames(view).includes(name) && !isGiven) return toast(`There is already a clip named ${name}.`, true);
    if (call && !call.frames && !view.clip && !isGiven) return toast(`The art has no clip named ${name}.`, true);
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

/** Offset the chosen clip's frames, so that the same point of each one's art lies where the chosen frame has it. */
export function lineUp(fractions) {
  const pointOf = ({ bounds, pivot }, axis) =>
    Math.floor(0.5 - pivot[axis]) + bounds[axis] + Math.floor(bounds[axis + 2] * fractions[axis]);
  changePlaces((places) => {
    const drawn = places.filter((place) => place.bounds[2]);
    const model = structuredClone(drawn.includes(places[state.place]) ? places[state.place] : drawn[0]);
    for (const place of drawn) {
      place.offset = model.offset.map((at, axis) => at + pointOf(model, axis) - pointOf(place, axis));
    }
  });
}

/** Move every frame's pivot to these pixels of one frame. Frames of other sizes follow in proportion. */
export const setPivot = (point, frame, kind) => edit((edits, view) => movePivot(edits, view, point, frame), kind);

export function movePivot(edits, view, point, frame) {
  const inPixels = allSame(view.rects.map((rect) => rect.slice(2)));
  const fractions = point.map((pixels, axis) => rounded(pixels / view.rects[frame][axis + 2], 6));
  setOptions(edits, inPixels ? { pivot_px: point, pivot: null } : { pivot: fractions, pivot_px: null });
}

/** Put a box on these frames, or with null on all. With no `box`, take back what was put on them. */
export function setBox(name, box, frames, kind) {
  edit((edits, view) => {
    const addresses = frames && [...new Set(frames)].map((frame) => view.addresses[frame]);
    const taken = new Set(addresses?.map((address) => JSON.stringify(address)));
    edits.boxes = edits.boxes.flatMap((call) => {
      if (call.name !== name || (frames && box && !call.frames)) return [call];
      const kept = (frames ? (call.frames ?? view.addresses) : []).filter((each) => !taken.has(JSON.stringify(each)));
      return kept.length ? [{ ...call, frames: kept }] : [];
    });
    if (box) edits.boxes.push({ name, box, ...(frames && { frames: addresses }) });
  }, kind);
}

/** A box may take the name of one on other frames, which makes the two one box. */
export function renameBox(old, name) {
  edit((edits, view) => {
    if (!name || name === old) return;
    const [mine, theirs] = [old, name].map((wanted) =>
      edits.boxes
        .filter((call) => call.name === wanted)
        .flatMap((call) => (call.frames ?? view.addresses).map((address) => JSON.stringify(address))),
    );
    if (view.own.boxes.includes(name) || !new Set(mine).isDisjointFrom(new Set(theirs))) {
      return toast(`There is already a box named ${name}. Choose another name.`, true);
    }
    for (const call of edits.boxes) if (call.name === old) call.name = name;
    if (theirs.length) toast(`There was already a box named ${name} on other frames. The two are one box now.`);
  });
}
