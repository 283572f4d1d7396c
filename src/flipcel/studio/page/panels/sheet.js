// The sheet and its cuts, on three canvases: the art is drawn again only when it or the camera changes.

import { Camera } from "../camera.js";
import { $, lay } from "../dom.js";
import { announce, on, state } from "../store.js";

const BORDER = 16;
const CUT = "#8f86e8";
const IN_CLIP = "#6d5ef0";

let drawn = null;

export const camera = new Camera($("sheet"), BORDER, () => {
  $("zoom").textContent = `${Math.round(camera.zoom * 100)}%`;
  drawArt();
  drawCuts();
  announce("camera");
});

/** Lay an element over a rectangle of the sheet, or hide it. */
export const outline = (element, rect) => lay(element, rect && camera.inPanel(rect));

export const holds = ([left, top, width, height], [x, y]) =>
  x >= left && y >= top && x < left + width && y < top + height;

/** The number of the rectangle under the pointer, or -1. */
export function under(event, rects) {
  const point = camera.pointOf(event);
  return rects.findLastIndex((rect) => holds(rect, point));
}

/** A cleared canvas with a pixel for each of the device's. */
function cleared(canvas) {
  canvas.width = Math.round($("sheet").clientWidth * devicePixelRatio);
  canvas.height = Math.round($("sheet").clientHeight * devicePixelRatio);
  return canvas.getContext("2d");
}

function inDevicePixels(rect) {
  const [x, y, width, height] = camera.inPanel(rect).map((each) => each * devicePixelRatio);
  return [Math.round(x), Math.round(y), Math.round(x + width) - Math.round(x), Math.round(y + height) - Math.round(y)];
}

function drawArt() {
  const context = cleared($("sheet-art"));
  drawn = state.picture?.shown;
  const whole = drawn && [0, 0, drawn.width, drawn.height];
  outline($("sheet-paper"), whole);
  Object.assign(context, { imageSmoothingEnabled: camera.shrinks, imageSmoothingQuality: "medium" });
  if (drawn) context.drawImage(drawn, ...inDevicePixels(whole));
}

function drawCuts() {
  const [under, over] = [cleared($("sheet-wash")), cleared($("sheet-cuts"))];
  if (!state.view) return;
  const { rects, empty, clip, slicing } = state.view;
  const [blank, inClip] = [new Set(empty), new Set(clip?.places.map((place) => place.frame))];
  Object.assign(under, { globalAlpha: 0.25, fillStyle: IN_CLIP });
  for (const number of inClip) under.fillRect(...inDevicePixels(rects[number]));

  const sideOf = (rect) => Math.min(rect[2], rect[3]) * camera.zoom;
  // Small cells get faint lines, which would otherwise hide the art.
  Object.assign(over, {
    globalAlpha: slicing?.grid ? Math.min(0.2 + sideOf(rects[0]) / 60, 0.8) : 0.8,
    fillStyle: CUT,
  });
  for (const rect of slicing?.grid ? bands(rects) : rects) drawEdges(over, ...inDevicePixels(rect));

  over.font = `${10 * devicePixelRatio}px system-ui, sans-serif`;
  const roomForNumber = 12 + 6 * String(rects.length).length;
  rects.forEach((rect, number) => {
    if (sideOf(rect) < roomForNumber) return;
    const [x, y, width, height] = inDevicePixels(rect);
    const isSeen = x < over.canvas.width && y < over.canvas.height && x + width > 0 && y + height > 0;
    if (isSeen) drawNumber(over, number, x, y, blank.has(number), inClip.has(number));
  });
}

/** A grid's columns and rows, which are far fewer to draw than its cells. */
function bands(cells) {
  const [[left, top], [x, y, width, height]] = [cells[0], cells.at(-1)];
  const columns = cells.filter((cell) => cell[1] === top).map((cell) => [cell[0], top, cell[2], y + height - top]);
  const rows = cells.filter((cell) => cell[0] === left).map((cell) => [left, cell[1], x + width - left, cell[3]]);
  return [...columns, ...rows];
}

function drawEdges(context, x, y, width, height) {
  const line = Math.round(devicePixelRatio);
  for (const left of [x, x + width]) context.fillRect(left, y, line, height);
  for (const top of [y, y + height]) context.fillRect(x, top, width, line);
}

function drawNumber(context, number, x, y, isEmpty, isInClip) {
  const unit = devicePixelRatio;
  Object.assign(context, { globalAlpha: isEmpty ? 0.35 : 1, fillStyle: isInClip ? IN_CLIP : "#20202ca0" });
  context.fillRect(x, y, Math.round(context.measureText(number).width + 4 * unit), 12 * unit);
  context.fillStyle = "#fff";
  context.fillText(number, x + 2 * unit, y + 10 * unit);
}

$("zoom-in").onclick = () => camera.zoomBy(1);
$("zoom-out").onclick = () => camera.zoomBy(-1);
$("zoom-fit").onclick = () => camera.fit();

on("opening", () => (camera.fitted = true));
on("view", ({ picture }) => {
  if (picture?.shown === drawn) drawCuts();
  else camera.show([0, 0, picture?.shown.width ?? 1, picture?.shown.height ?? 1]);
});
