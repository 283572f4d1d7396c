// The pivot and the boxes: handles on the preview, and their fields.

import { request } from "../api.js";
import { $, dragged, fill, lay, list, onDrag, onToggle, onValue, same, toast, unused } from "../dom.js";
import { fitRects, movePivot, renameBox, setBox, setOptions, setPivot } from "../edits.js";
import { edit, on, state } from "../store.js";
import { pause, playingFrame } from "./preview.js";

const BOX_COLORS = ["#2fd6a6", "#ffb14e", "#ff6f9c", "#5cc0ff", "#c9a0ff", "#d7e34c"];

const flips = () => [state.look.flip_x, state.look.flip_y];
const chosenPlace = () => state.view?.clip?.places[state.place];

/** Every box of the clip, in an order that gives each the same colour on all its frames. */
let boxNames = [];
const colorOf = (name) => BOX_COLORS[boxNames.indexOf(name) % BOX_COLORS.length];

/** Where a rectangle of the frame lies in the preview, which may be flipped. */
function inPanel(frame, rect) {
  const [x, y] = flips().map((flip, axis) => (flip ? frame.size[axis] - rect[axis] - rect[axis + 2] : rect[axis]));
  return [
    frame.corner[0] + x * frame.zoom,
    frame.corner[1] + y * frame.zoom,
    rect[2] * frame.zoom,
    rect[3] * frame.zoom,
  ];
}

function layPivot(frame, pivot) {
  lay($("pivot"), frame.turned ? frame.origin : inPanel(frame, [...pivot, 0, 0]).slice(0, 2));
}

function showHandles() {
  const frame = playingFrame();
  $("handles").hidden = !frame || $("show-handles").ariaPressed === "false";
  if (!frame) return;
  $("handles").classList.toggle("fixed", frame.turned);
  lay($("frame-edge"), frame.turned ? null : inPanel(frame, [0, 0, ...frame.size]));
  layPivot(frame, frame.pivot);
  // Small boxes come last, so that they can be reached inside large ones.
  const boxes = frame.turned ? [] : frame.boxes.toSorted(([, a], [, b]) => b[2] * b[3] - a[2] * a[3]);
  list($("box-handles"), "handle-template", boxes, (handle, [name, box]) => {
    handle.firstElementChild.textContent = name;
    handle.style.setProperty("--box", colorOf(name));
    lay(handle, inPanel(frame, box));
  });
}

/** The frames that a change to a box is for, or null for all. */
function scope() {
  const frames = { frame: [chosenPlace().frame], clip: state.view.clip.places.map((place) => place.frame) };
  return frames[$("box-scope").value] ?? null;
}

onDrag($("handles"), ({ target }) => {
  const handle = target.closest("#pivot, .box");
  if (!handle) return null;
  pause();
  const frame = playingFrame();
  const inFrame = (...steps) => steps.map((step, axis) => (flips()[axis] ? -step : step) / frame.zoom);
  return handle.id === "pivot" ? dragPivot(frame, inFrame) : dragBox(frame, inFrame, handle, target.dataset.corner);
});

function dragPivot(frame, inFrame) {
  let pivot;
  return {
    move(dx, dy, { shiftKey }) {
      const grain = shiftKey ? 2 : 1;
      pivot = inFrame(dx, dy).map((step, axis) => Math.round((frame.pivot[axis] + step) * grain) / grain);
      layPivot(frame, pivot);
      pivot.forEach((value, axis) => fill($(`pivot-${"xy"[axis]}`), value));
    },
    drop: () => setPivot(pivot, frame.frame),
  };
}

function dragBox(frame, inFrame, handle, seenCorner) {
  const [name, start] = frame.boxes.find(([each]) => each === handle.firstElementChild.textContent);
  const corner = seenCorner && flips().map((flip, axis) => Number(seenCorner[axis]) ^ Boolean(flip));
  let box;
  return {
    move: (dx, dy) => lay(handle, inPanel(frame, (box = dragged(start, corner, inFrame(dx, dy))))),
    drop: () => setBox(name, box, scope()),
  };
}

function showBox(row, [name, box]) {
  const [nameInput, ...numbers] = row.querySelectorAll("input");
  const isOwn = state.view.own.boxes.includes(name);
  row.style.setProperty("--box", colorOf(name));
  Object.assign(nameInput, { ariaLabel: `Name of box ${name}`, readOnly: isOwn });
  fill(nameInput, name);
  onValue(nameInput, (text) => renameBox(name, text.trim()));
  numbers.forEach((input, index) => {
    input.ariaLabel = input.title = `${name} ${["x", "y", "width", "height"][index]}`;
    fill(input, box[index]);
    onValue(input, () =>
      setBox(
        name,
        numbers.map((each) => Number(each.value)),
        scope(),
        `box ${name}`,
      ),
    );
  });
  const button = row.querySelector("button");
  button.ariaLabel = button.title = `${isOwn ? "Revert" : "Delete"} box ${name}`;
  button.disabled = !state.edits.boxes.some((call) => call.name === name);
  button.onclick = () => setBox(name, null, scope());
}

function showFields({ view, edits }) {
  if (view && !$("box-scope").value) {
    // Boxes that already follow the art from frame to frame must not be levelled by a stray drag.
    $("box-scope").value = view.own.boxes.length || edits.boxes.some((call) => call.frames) ? "frame" : "all";
  }
  const place = chosenPlace();
  boxNames = [...new Set(view?.clip?.places.flatMap((each) => each.boxes.map(([name]) => name)))].sort();
  $("marking").disabled = !place;
  ["pivot-x", "pivot-y"].forEach((id, axis) => fill($(id), place?.pivot[axis]));
  list($("boxes"), "box-template", place?.boxes.toSorted(([a], [b]) => a.localeCompare(b)) ?? [], showBox);
}

for (const id of ["pivot-x", "pivot-y"]) {
  onValue($(id), () =>
    setPivot(
      [$("pivot-x"), $("pivot-y")].map((input) => Number(input.value)),
      chosenPlace().frame,
      "pivot",
    ),
  );
}
onValue($("pivot-preset"), (preset) => {
  $("pivot-preset").value = "";
  const point = { "0.5,1": "feet", "0.5,0": "top" }[preset];
  if (point && !state.edits.load.rects) return pivotOnFigure(point);
  edit((edits, view) => {
    setOptions(edits, { pivot: preset !== "own" && preset.split(",").map(Number), pivot_px: null });
    // The edges of a rectangle that was drawn by hand say nothing of where the art's are.
    if (!edits.load.rects || !preset.startsWith("0.5")) return;
    fitRects(edits, view);
    if (!same(edits.load.rects, view.rects)) toast("The rectangles now fit their art, so that the frames line up.");
  });
});

/** Put the pivot at the "feet" or the "top" of the chosen frame's figure. */
function pivotOnFigure(point) {
  edit(async (edits, view) => {
    const { frame } = chosenPlace();
    const stance = await request("stance", { file: state.file, edits, frame }).catch(({ message }) => toast(message, true));
    if (stance) movePivot(edits, view, stance[point], frame);
  });
}

$("new-box").onclick = () => {
  pause();
  const [width, height] = state.view.rects[chosenPlace().frame].slice(2);
  const box = [width / 4, height / 4, width / 2, height / 2].map(Math.round);
  setBox(
    unused(
      "box",
      chosenPlace().boxes.map(([name]) => name),
    ),
    box,
    scope(),
  );
};
onToggle($("show-handles"), showHandles);
on("opening", () => ($("box-scope").value = ""));
on("step", showHandles);
on("view", showFields);
on("place", showFields);
