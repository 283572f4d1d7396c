// The sheet's picture. It is fetched once, and a key colour comes as a mask for it.

import { requestFile } from "./api.js";

let held = new Map();
let latest = { id: "" };

/** `{ id, original, shown }` for the pictures that a view names. */
export async function pictureFor(file, names) {
  const id = names.join();
  if (id === latest.id) return latest;
  const bitmaps = await Promise.all(names.map((name) => held.get(name) ?? fetched(file, name)));
  held = new Map(names.map((name, index) => [name, bitmaps[index]]));
  const [original, mask] = bitmaps;
  return (latest = { id, original, shown: mask ? masked(original, mask) : original });
}

async function fetched(file, name) {
  const { blob } = await requestFile("picture", { file, name });
  return createImageBitmap(blob, { colorSpaceConversion: "none" });
}

function masked(original, mask) {
  const context = new OffscreenCanvas(original.width, original.height).getContext("2d");
  context.drawImage(original, 0, 0);
  context.globalCompositeOperation = "destination-in";
  context.drawImage(mask, 0, 0);
  return context.canvas.transferToImageBitmap();
}

/** The colour of one pixel before any is cleared, as `#rrggbb`, or null if it is transparent. */
export function colorAt(picture, x, y) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.drawImage(picture.original, -Math.floor(x), -Math.floor(y));
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return alpha ? `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}` : null;
}

/** The least rectangle that holds all these, leaving out the empty ones. */
export function union(rects) {
  const filled = rects.filter(([, , width]) => width);
  const [x, y] = [0, 1].map((axis) => Math.min(...filled.map((rect) => rect[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...filled.map((rect) => rect[axis] + rect[axis + 2])));
  return [x, y, right - x, bottom - y];
}

/**
 * Draw a `part` of a frame of the picture in the middle of a small square canvas, `side` CSS pixels wide.
 * The part sets the scale, and may reach outside the frame.
 */
export function thumbnail(canvas, side, picture, frame, part) {
  const id = `${picture?.id} ${frame} ${part}`;
  if (canvas.dataset.id === id) return;
  canvas.dataset.id = id;
  const pixels = (canvas.width = canvas.height = Math.round(side * devicePixelRatio));
  if (!frame || !(part[2] > 0)) return;
  const fit = pixels / Math.max(part[2], part[3]);
  const scale = Math.floor(fit) || fit;
  const corner = [0, 1].map((axis) => Math.round((pixels - part[axis + 2] * scale) / 2 - part[axis] * scale));
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: fit < 1 });
  context.drawImage(picture.shown, ...frame, ...corner, frame[2] * scale, frame[3] * scale);
}
