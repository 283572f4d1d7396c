// Trying the clip out: flips, baked angles, team colours, effects and the background.

import { $, fill, list, onToggle, onValue } from "../dom.js";
import { on, schedule, state } from "../store.js";
import { chosenEffects, clearEffects, onEffects } from "./effects.js";

/** Old colour to new. */
const swaps = new Map();

function apply() {
  const angles = Number($("angles").value);
  Object.assign($("angle"), { disabled: angles === 1, step: 360 / angles, max: 360 - 360 / angles });
  const [flip_x, flip_y] = ["flip-x", "flip-y"].map((id) => $(id).ariaPressed === "true");
  const look = {
    flip_x,
    flip_y,
    angles,
    angle: Number($("angle").value),
    swaps: [...swaps],
    shades: $("shades").checked,
    effects: chosenEffects(),
  };
  schedule(() => (state.look = look), "look");
}

/** Put the controls back, without fetching a view. */
function resetLook() {
  swaps.clear();
  clearEffects();
  for (const id of ["flip-x", "flip-y"]) $(id).ariaPressed = "false";
  $("angles").value = "1";
  Object.assign($("angle"), { value: 0, disabled: true });
  state.look = {};
}

function showColor(input, old) {
  input.ariaLabel = input.title = `Swap ${old}`;
  input.classList.toggle("swapped", swaps.has(old));
  input.style.setProperty("--old", old);
  fill(input, swaps.get(old) ?? old);
  input.oninput = () => {
    if (input.value === old) swaps.delete(old);
    else swaps.set(old, input.value);
    apply();
  };
}

/** The preview's background colour, or "" for checks. */
export const ground = () => ($("ground").value === "own" ? $("ground-color").value : $("ground").value);
const showGround = () => ($("preview").style.background = ground());

for (const id of ["flip-x", "flip-y"]) onToggle($(id), apply);
for (const id of ["angles", "shades"]) onValue($(id), apply);
$("angle").oninput = apply;
onEffects(apply);
$("plain").onclick = () => schedule(resetLook);
$("ground").onchange = showGround;
$("ground-color").oninput = () => {
  $("ground").value = "own";
  showGround();
};
on("opening", resetLook);
on("view", ({ view }) => {
  list($("colors"), "color-template", [...new Set([...(view?.preview?.colors ?? []), ...swaps.keys()])], showColor);
});
