// The Cuts panel: `load`'s options for a still image.

import { $, fill, list, onValue, plural } from "../dom.js";
import { NO_CUTS, NO_GAPS, setOptions } from "../edits.js";
import { edit, on, state } from "../store.js";
import { tool, useTool } from "./tools.js";

const TYPING_PAUSE_MS = 350;

const cutBy = ({ load }) => (load.layout ?? (load.rects ? "rects" : load.grid ? "grid" : "cell"));
const sizeOf = (kind, edits, view) => edits.load[kind] ?? view.slicing[kind] ?? [1, 1];

/** Change `load`'s options, and keep a grid if there was none: margins mean nothing without one. */
function setGrid(options, kind) {
  edit((edits, view) => {
    const by = cutBy(edits) === "grid" ? "grid" : "cell";
    setOptions(edits, { ...NO_CUTS, [by]: sizeOf(by, edits, view), ...options(edits, view) });
  }, kind);
}

/** Like `onValue`, but a pause in typing counts too, so that the cuts follow at once. */
function onTyped(input, use) {
  let timer;
  onValue(input, (value) => (clearTimeout(timer), use(value)));
  input.oninput = () => {
    clearTimeout(timer);
    if (input.checkValidity()) timer = setTimeout(input.onchange, TYPING_PAUSE_MS);
  };
}

for (const kind of ["cell", "grid"]) {
  ["w", "h"].forEach((side, axis) => {
    const id = `${kind}-${side}`;
    onTyped($(id), (value) =>
      setGrid((...now) => ({ ...NO_CUTS, [kind]: sizeOf(kind, ...now).with(axis, value) }), id),
    );
  });
}
for (const gap of ["margin", "spacing"]) {
  for (const id of [gap, `${gap}-y`]) {
    onTyped($(id), () => {
      const [x, y] = [$(gap).value, $(`${gap}-y`).value || $(gap).value].map(Number);
      setGrid(() => ({ [gap]: $(`${gap}-y`).value ? [x, y] : x }), gap);
    });
  }
}
onValue($("by-columns"), (checked) => setGrid(() => ({ order: checked && "columns" })));
onValue($("cut-by"), (kind) => {
  useTool(kind === "rects" ? "rect" : "pick");
  if (["cell", "grid"].includes(kind)) setGrid((...now) => ({ ...NO_CUTS, [kind]: sizeOf(kind, ...now) }));
  else if (kind !== "rects") recut({ layout: kind });
});

const setKey = (key) => edit((edits) => setOptions(edits, { key }), "key");
onValue($("key"), setKey);
onValue($("keyed"), (checked) => setKey(checked ? $("key").value : "transparent"));

function recut(options) {
  useTool("pick");
  edit((edits) => setOptions(edits, { ...NO_CUTS, ...NO_GAPS, ...options }));
}
$("detect").onclick = () => recut({});

function described({ cell, grid, rects, layout, margin, spacing }, { width, height }) {
  if (layout) return [...$("cut-by").options].find((option) => option.value === layout).label;
  if (rects) return plural(rects.length, "loose sprite");
  if (cell ? cell[0] === width && cell[1] === height : grid[0] * grid[1] === 1) return "One picture";
  const size = cell ? `Cells of ${cell.join(" × ")} px` : `${plural(grid[0], "column")}, ${plural(grid[1], "row")}`;
  return [size, margin && `margin ${margin}`, spacing && `spacing ${spacing}`].filter(Boolean).join(", ");
}

function show() {
  const { edits, view, picture } = state;
  $("cuts").hidden = !view?.slicing;
  list($("guesses"), "choice-template", view?.slicing?.guesses ?? [], (button, guess) => {
    Object.assign(button, { textContent: described(guess, picture.shown), onclick: () => recut(guess) });
  });
  if (!view?.slicing) return;
  const by = tool() === "rect" ? "rects" : cutBy(edits);
  fill($("cut-by"), by);
  for (const field of $("cuts").querySelectorAll("[data-for]")) field.hidden = !field.dataset.for.split(" ").includes(by);
  for (const kind of ["cell", "grid"])
    sizeOf(kind, edits, view).forEach((value, axis) => fill($(`${kind}-${"wh"[axis]}`), value));
  for (const gap of ["margin", "spacing"]) {
    const [x, y] = [edits.load[gap] ?? 0].flat();
    fill($(gap), x);
    fill($(`${gap}-y`), y);
  }
  $("by-columns").checked = edits.load.order === "columns";
  // A key with an alpha of its own is "transparent", which clears nothing.
  $("keyed").checked = view.slicing.key?.length === "#rrggbb".length;
  fill($("key"), $("keyed").checked ? view.slicing.key : (view.slicing.ground ?? "#ff00ff"));
}

on("view", show);
on("tool", show);
