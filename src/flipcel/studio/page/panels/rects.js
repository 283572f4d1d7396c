// The rectangle tool: drawing, moving, resizing and fitting the rectangles that cut a still image.

import { $, dragged, fill, onValue } from "../dom.js";
import { cellsToRects, fitRects, removeRect } from "../edits.js";
import { edit, on, state } from "../store.js";
import { camera, holds, outline, under } from "./sheet.js";

const FIELDS = ["x", "y", "w", "h"].map((name) => $(`rect-${name}`));

/** The number of the chosen rectangle, or -1. */
let chosen = -1;

/** The rectangles that were a grid's cells and have not been touched. A drag that starts on one draws over it. */
let cells = new Set();

/** Replace a rectangle, or with -1 add one. A new one takes the place of the cell under its middle, if there is one. */
function setRect(number, rect, kind) {
  edit((edits, view) => {
    if (rect[2] < 1 || rect[3] < 1) return;
    if (!edits.load.rects) {
      cellsToRects(edits, view, state.picture.shown);
      cells = new Set(edits.load.rects.map(String));
    }
    const { rects } = edits.load;
    const middle = [rect[0] + rect[2] / 2, rect[1] + rect[3] / 2];
    const cell = rects.findIndex((each) => cells.has(String(each)) && holds(each, middle));
    chosen = [number, cell, rects.length].find((each) => each >= 0);
    cells.delete(String(rects[chosen]));
    rects[chosen] = rect;
  }, kind);
}

/** Resize the chosen rectangle by a handle, move the one under the pointer, or else draw another. */
export function dragRect(event) {
  const [rects, handle] = [state.edits.load.rects ?? [], event.target.dataset.corner];
  const pressed = handle ? chosen : under(event, rects);
  const number = pressed !== chosen && cells.has(String(rects[pressed])) ? -1 : pressed;
  chosen = pressed;
  const start = rects[number] ?? [...camera.pointOf(event).map(Math.round), 0, 0];
  const corner = number < 0 ? "11" : handle;
  let rect;
  show(state);
  return {
    click() {},
    move(dx, dy) {
      rect = withinPicture(dragged(start, corner, [dx / camera.zoom, dy / camera.zoom]), !corner);
      outline($("sheet-rect"), rect);
    },
    drop: () => setRect(number, rect),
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

function show({ edits }) {
  const rect = edits?.load.rects?.[chosen];
  outline($("sheet-rect"), rect);
  FIELDS.forEach((field, index) => fill(field, rect?.[index]));
  for (const control of [...FIELDS, $("remove-rect"), $("fit-rect")]) control.disabled = !rect;
  $("fit-rects").disabled = !edits?.load.rects;
}

FIELDS.forEach((field, index) =>
  onValue(field, () => {
    const typed = FIELDS.map((each) => Number(each.value));
    setRect(chosen, withinPicture(typed, index < 2), `rect ${chosen} ${index}`);
  }),
);
$("fit-rect").onclick = () => edit((edits, view) => fitRects(edits, view, chosen));
$("fit-rects").onclick = () => edit(fitRects);
$("remove-rect").onclick = () => (removeRect(chosen), (chosen = -1), show(state));
on("opening", () => cells.clear());
on("tool", () => ((chosen = -1), show(state)));
for (const type of ["view", "camera"]) on(type, show);
