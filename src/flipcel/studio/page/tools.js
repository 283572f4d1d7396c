// What the pointer does on the sheet: add frames, drag rectangles or pick the key colour.

import { $, dragged, onDrag, plural, toast } from "./dom.js";
import { NO_CUTS, NO_GAPS, addFrames, removeRect, setOptions } from "./edits.js";
import { colorAt } from "./pictures.js";
import { camera, outline } from "./sheet.js";
import { announce, edit, on, state } from "./store.js";

const GRIP = 7;
const sheet = $("sheet");
let chosenRect = null;

export const tool = () => sheet.dataset.tool;

export function useTool(name) {
  sheet.dataset.tool = name;
  chosenRect = null;
  for (const button of $("tools").children) button.ariaPressed = String(button.id === `tool-${name}`);
  announce("tool");
}

/** The number of the rectangle under the pointer, or -1. */
function under(event, rects) {
  const [x, y] = camera.pointOf(event);
  return rects.findLastIndex(
    ([left, top, width, height]) => x >= left && y >= top && x < left + width && y < top + height,
  );
}

/** The frames from one to another, either way. */
export const run = (from, to) =>
  Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => from + step * Math.sign(to - from));

function pick(event) {
  const frame = under(event, state.view.rects);
  if (frame < 0) return;
  addFrames((last, view) => {
    if (!event.shiftKey || last === undefined) return [frame];
    const empty = new Set(view.empty);
    return run(last, frame)
      .slice(1)
      .filter((each) => !empty.has(each));
  });
}

function pickKey(event) {
  const key = colorAt(state.picture, ...camera.pointOf(event));
  if (!key) return toast("That pixel is transparent already.");
  edit((edits) => setOptions(edits, { key }));
  useTool("pick");
}

/** Resize the chosen rectangle by its grip, move the one under the pointer, or else draw another. */
function dragRect(event) {
  const [point, rects] = [camera.pointOf(event), state.edits.load.rects ?? []];
  const chosen = rects[chosenRect];
  const gripped =
    chosen && [0, 1].every((axis) => Math.abs(chosen[axis] + chosen[axis + 2] - point[axis]) * camera.zoom < GRIP);
  const number = gripped ? chosenRect : under(event, rects);
  const [start, corner] = [rects[number] ?? [...point.map(Math.round), 0, 0], gripped || number < 0 ? "11" : null];
  let rect;
  chosenRect = number;
  show();
  return {
    click() {},
    move(dx, dy) {
      rect = withinPicture(dragged(start, corner, [dx / camera.zoom, dy / camera.zoom]), !corner);
      outline($("sheet-rect"), rect);
    },
    drop: () =>
      edit((edits) => {
        if (rect[2] < 1 || rect[3] < 1) return;
        const all = edits.load.rects ?? [];
        all[(chosenRect = number < 0 ? all.length : number)] = rect;
        setOptions(edits, { ...NO_CUTS, ...NO_GAPS, rects: all });
      }),
  };
}

function withinPicture(rect, keepSize) {
  const [[x, width], [y, height]] = [state.picture.shown.width, state.picture.shown.height].map((limit, axis) => {
    const [start, length] = [rect[axis], rect[axis + 2]];
    const first = Math.max(keepSize ? Math.min(start, limit - length) : start, 0);
    return [first, keepSize ? length : Math.min(start + length, limit) - first];
  });
  return [x, y, width, height];
}

function hint({ view, chosen }) {
  if (tool() === "key") return "Click the colour that should be transparent.";
  if (tool() === "rect") return "Drag round each frame. Drag a rectangle to move it, or its corner to resize it.";
  if (view.clip?.inferred) return "Click frames to make a clip. Scroll to zoom.";
  return `Click frames to add them to ${chosen}. Shift-click adds a run.`;
}

function show() {
  const { view, edits, picture } = state;
  const rect = tool() === "rect" ? edits?.load.rects?.[chosenRect] : null;
  outline($("sheet-rect"), rect);
  $("remove-rect").disabled = !rect;
  $("tools").hidden = !view?.slicing;
  $("hint").textContent = view ? hint(state) : "";
  const size = view?.slicing ? `${picture.shown.width} × ${picture.shown.height} px, ` : "";
  $("facts").textContent = view ? size + plural(view.rects.length, "frame") : "";
}

onDrag(sheet, (event) => {
  if (!state.view) return null;
  if (event.button === 1) return camera.panning();
  return tool() === "rect" ? dragRect(event) : { ...camera.panning(), click: tool() === "key" ? pickKey : pick };
});

sheet.onpointermove = (event) => {
  const frame = state.view && tool() === "pick" && !event.buttons ? under(event, state.view.rects) : -1;
  outline($("sheet-hover"), state.view?.rects[frame]);
  sheet.title = state.view?.names[frame] ?? "";
};
sheet.onpointerleave = () => outline($("sheet-hover"), null);
on("camera", sheet.onpointerleave);

for (const button of $("tools").children) button.onclick = () => useTool(button.id.replace("tool-", ""));
$("remove-rect").onclick = () => (removeRect(chosenRect), (chosenRect = null));
for (const type of ["view", "tool", "camera"]) on(type, show);
on("opening", () => useTool("pick"));
