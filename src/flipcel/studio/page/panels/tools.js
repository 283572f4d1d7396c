// What the pointer does on the sheet: add frames, drag rectangles, pick the key colour or choose a frame.

import { $, onDrag, plural, toast } from "../dom.js";
import { addFrames, setOptions } from "../edits.js";
import { colorAt } from "../pictures.js";
import { announce, edit, on, state } from "../store.js";
import { dragRect } from "./rects.js";
import { camera, outline, under } from "./sheet.js";

const sheet = $("sheet");
/** Takes the next frame that is clicked, in place of the clip. */
let takeFrame = null;

export const tool = () => sheet.dataset.tool;

export function useTool(name) {
  sheet.dataset.tool = name;
  takeFrame = null;
  for (const button of $("tools").children) button.ariaPressed = String(button.id === `tool-${name}`);
  announce("tool");
}

/** Call `use` with the next frame that the user clicks. */
export function askForFrame(use) {
  useTool("pick");
  takeFrame = use;
  show();
  toast("Click the frame that takes its place.");
}

/** The frames from one to another, either way. */
export const run = (from, to) =>
  Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => from + step * Math.sign(to - from));

function pick(event) {
  const frame = under(event, state.view.rects);
  if (frame < 0) return;
  if (takeFrame) return (takeFrame(frame), useTool("pick"));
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

function hint({ view, chosen }) {
  if (tool() === "key") return "Click the colour that should be transparent.";
  if (tool() === "rect") return "Drag round each frame. Drag a rectangle to move it, or a handle to resize it.";
  if (takeFrame) return "Click the frame that takes its place.";
  if (view.clip?.inferred) return "Click frames to make a clip. Scroll to zoom.";
  return `Click frames to add them to ${chosen}. Shift-click adds a run.`;
}

function show() {
  const { view, picture } = state;
  // Delete belongs to the rectangles here, even when none is chosen.
  $("remove-place").toggleAttribute("data-no-keys", tool() === "rect");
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
addEventListener("keydown", ({ key }) => key === "Escape" && takeFrame && useTool("pick"));
for (const type of ["view", "tool"]) on(type, show);
on("opening", () => useTool("pick"));
