// The preview: the player, where it lies in its panel, and its buttons.

import { Camera } from "../camera.js";
import { $, onDrag, onToggle } from "../dom.js";
import { announce, choosePlace, on, state } from "../store.js";
import { outline } from "./sheet.js";

const BORDER = 8;
const GHOSTS = [
  [-2, 0.12],
  [1, 0.18],
  [-1, 0.32],
];

const player = new FlipcelPlayer($("player"));
/** Whether the user wants it still. A finite clip also stops by itself, but then plays again when it changes. */
let paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
/** The view whose clip is in the player. It trails `state.view` while images load. */
let shown = null;
let onion = false;
const camera = new Camera($("preview"), BORDER, arrange);

/** Baked angles turn about the pivot, so there it is the pivot that stays still, and not the frame. */
const turns = () => state.look.angles > 1;
const inPanel = (point) => camera.inPanel(point.map((at, axis) => at - (turns() ? player.clip.origin[axis] : 0)));

export const playingPlace = () => shown?.preview.places[player.at % shown.preview.places.length];

/** The playing frame, with `corner` where its top left lies in the panel, or null. */
export function playingFrame() {
  if (!shown) return null;
  const { clip, rects, preview } = shown;
  const place = clip.places[playingPlace()];
  const [corner, origin] = [preview.corners[playingPlace()], player.clip.origin].map(inPanel);
  return { ...place, corner, origin, size: rects[place.frame].slice(2), zoom: camera.zoom, turned: preview.turn > 0 };
}

export function pause() {
  paused = true;
  if (!shown) return;
  player.pause();
  choosePlace(playingPlace());
}

export function showPlace(place) {
  [paused, player.playing] = [true, false];
  choosePlace(place);
  if (shown) player.seek(Math.max(shown.preview.places.indexOf(place), 0));
}

function arrange() {
  if (!shown) return;
  player.zoom = camera.zoom;
  const [left, top] = inPanel([0, 0]).map((each) => `${each}px`);
  Object.assign(player.canvas.style, { left, top, imageRendering: camera.shrinks ? "auto" : "pixelated" });
  announce("step");
}

/** How far a corner of any frame lies from its pivot. */
function reach({ clip, rects }) {
  return clip.places.reduce((most, { frame, pivot }) => {
    return Math.max(most, Math.hypot(...pivot.map((at, axis) => Math.max(at, rects[frame][axis + 2] - at))));
  }, 1);
}

player.draw = () => {
  for (const [steps, alpha] of onion ? GHOSTS : []) {
    const step = player.at + steps;
    player.context.globalAlpha = alpha;
    if (player.clip.length === null || (step >= 0 && step < player.clip.length)) player.drawStep(step);
  }
  player.context.globalAlpha = 1;
  player.drawStep(player.at);
};

async function load({ view, picture }) {
  if (view === shown) return;
  const [before, step] = [shown, player.at];
  if (before) player.pause();
  shown = null;
  player.canvas.hidden = !view?.preview;
  if (!view?.preview) return announce("step");
  const { images, clips } = view.preview;
  await player.load({ images: images.length ? images : [picture.shown], clips });
  shown = view;
  const radius = turns() && reach(view);
  camera.show(radius ? [-radius, -radius, 2 * radius, 2 * radius] : [0, 0, ...player.clip.size]);
  if (paused) return showPlace(state.place);
  player.playing = true;
  player.seek(before?.clip.name === view.clip.name && player.clip.length === null ? step : 0);
}

function step(by) {
  if (!shown) return;
  player.step(by);
  pause();
}

function showStep() {
  const icon = $("play").querySelector("use");
  const wanted = shown && player.playing ? "#i-pause" : "#i-play";
  if (icon.getAttribute("href") !== wanted) icon.setAttribute("href", wanted);
  outline($("sheet-now"), shown?.rects[playingFrame().frame]);
}

let loading = Promise.resolve();
on("view", () => (loading = loading.then(() => load(state))));
on("step", showStep);
on("camera", showStep);
player.onchange = () => shown && announce("step");
on("opening", () => (camera.fitted = true));
$("preview").ondblclick = () => camera.fit();
onDrag(
  $("preview"),
  ({ target, pointerType }) => pointerType === "mouse" && !target.closest("#pivot, .box") && camera.panning(),
);

$("play").onclick = () => {
  if (!shown || player.playing) return pause();
  paused = false;
  player.play();
};
$("step-back").onclick = () => step(-1);
$("step-on").onclick = () => step(1);
onToggle($("onion"), (pressed) => {
  onion = pressed;
  if (shown) player.seek(player.at);
});
