// The Layers panel: which of an Aseprite or Piskel file's layers are drawn.

import { $, list, toast } from "../dom.js";
import { setOptions } from "../edits.js";
import { edit, on } from "../store.js";

/** The layers that hold pictures, from the top down, each with whether it is drawn and whether the file shows it. */
function layersOf(edits, view) {
  const named = edits.load.layers && [edits.load.layers].flat();
  const isNamed = (path) => named.includes(path) || named.includes(path.split("/").at(-1));
  const inNamedGroup = (path) => named.some((group) => path.startsWith(`${group}/`));
  const isDrawn = (path, visible) => isNamed(path) || (visible && inNamedGroup(path));
  return view.layers
    .filter(([path]) => !view.layers.some(([other]) => other.startsWith(`${path}/`)))
    .map(([path, visible]) => ({ path, visible, drawn: named ? isDrawn(path, visible) : visible }))
    .reverse();
}

function setDrawn(path, drawn) {
  edit((edits, view) => {
    const layers = layersOf(edits, view).map((layer) => (layer.path === path ? { ...layer, drawn } : layer));
    const paths = layers.filter((layer) => layer.drawn).map((layer) => layer.path);
    if (!paths.length) return toast("At least one layer must be drawn.", true);
    setOptions(edits, { layers: layers.some((layer) => layer.drawn !== layer.visible) && paths });
  });
}

on("view", ({ edits, view }) => {
  const layers = view ? layersOf(edits, view) : [];
  $("layers").hidden = layers.length < 2 && !(layers.length && edits.load.layers);
  list($("layer-list"), "layer-template", layers, ({ children: [box, name] }, { path, drawn }) => {
    name.textContent = path;
    Object.assign(box, { checked: drawn, onchange: () => setDrawn(path, box.checked) });
  });
});
