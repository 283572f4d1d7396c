// Drawing where there is no WebGL2, with the same methods as webgl.js: the steps of sprites.glsl, into an ImageData.
// drawImage cannot tint, and each browser samples turned pictures in its own way.

const SIDE = 2048, ALPHA = 255 << 24;
// Four bytes are read as one number.
const ARRAYS = { int32: Int32Array, float32: Float32Array, uint8: Int32Array, bool: Uint8Array };

export class Canvas2d {
  shaded = false;

  constructor(canvas) {
    this.screen = canvas.getContext("2d", { alpha: false });
  }

  start(columns) {
    this.columns = JSON.parse(columns);
    this.atlases = new Map();
    this.layers = [];
  }

  allocate(key, unit, height, layers) {
    if (!this.atlases.has(key)) this.atlases.set(key, []);
    this.atlases.get(key)[unit] = new Int32Array(SIDE * height * layers * (unit ? 4 : 1));
  }

  write(key, unit, layer, top, width, height, address) {
    const size = unit ? 16 : 4, heap = this.heap(), memory = new Uint8Array(this.atlases.get(key)[unit].buffer);
    for (let row = 0; row < height; row++) {
      const bytes = new Uint8Array(heap, address + row * width * size, width * size);
      memory.set(bytes, size * SIDE * (layer * SIDE + top + row));
    }
  }

  free(key) {
    this.atlases.delete(key);
  }

  begin(layer, key, width, height, smooth, red, green, blue, alpha) {
    const kept = this.layers[layer]?.image;
    if (kept?.width !== width || kept?.height !== height) this.layers[layer] = new Picture(width, height);
    Object.assign(this, { layer, smooth, opaque: alpha === 255, memory: this.atlases.get(key) });
    this.picture = this.layers[layer];
    const [r, g, b] = [red, green, blue].map((channel) => Math.round((channel * alpha) / 255));
    this.picture.pixels.fill(r | (g << 8) | (b << 16) | (alpha << 24));
  }

  batch(variant, frontFirst, rows, ...addresses) {
    const list = { smooth: this.smooth };
    for (const [index, { name, type, width }] of this.columns.entries()) {
      const length = type === "uint8" ? rows : rows * width;
      list[name] = addresses[index] ? new ARRAYS[type](this.heap(), addresses[index], length) : null;
    }
    for (let row = 0; row < rows; row++) this.#sprite(list, row);
  }

  present(...rectangle) {
    const { screen, picture } = this;
    if (!this.layer) screen.clearRect(0, 0, screen.canvas.width, screen.canvas.height);
    // A canvas cannot hold light that hides nothing, so a translucent picture first darkens and then adds.
    if (!this.opaque) picture.stretch(screen, rectangle, this.smooth, "source-over", ALPHA, 0);
    picture.stretch(screen, rectangle, this.smooth, this.opaque ? "source-over" : "lighter", -1, ALPHA);
  }

  #sprite({ frame, x, y, warp, color, additive, overlay, smooth }, row) {
    const [texels, frames] = this.memory, { pixels, image } = this.picture, stride = image.width, at = 8 * frame[row];
    const address = frames[at], right = frames[at + 1], down = frames[at + 2];
    const width = frames[at + 6], height = frames[at + 7];
    if (!width || !height) return;
    const w = 6 * row, warped = warp && (warp[w] || warp[w + 1] || warp[w + 2] || warp[w + 3]);
    const a = warped ? warp[w] : 1, b = warped ? warp[w + 1] : 0;
    const c = warped ? warp[w + 2] : 0, d = warped ? warp[w + 3] : 1;
    const left = x[row] + (warped ? warp[w + 4] : frames[at + 4]);
    const top = y[row] + (warped ? warp[w + 5] : frames[at + 5]);
    const tint = color ? color[row] : -1, hides = additive?.[row] ? 0 : 1, fades = smooth && (b || c) ? 1 : 0;
    const laid = overlay ? overlay[row] : 0, plain = tint === -1 && hides && !(laid >>> 24);
    const fadeU = fades && Math.hypot(a, b), fadeV = fades && Math.hypot(c, d), scale = 1 / (a * d - b * c);
    const [firstX, endX] = span(left, a * width, c * height, fades, stride);
    const [firstY, endY] = span(top, b * width, d * height, fades, image.height);

    for (let py = firstY; py < endY; py++) {
      for (let px = firstX, to = py * stride + px; px < endX; px++, to++) {
        const dx = px + 0.5 - left, dy = py + 0.5 - top;
        const u = (d * dx - c * dy) * scale, v = (a * dy - b * dx) * scale;
        if (!fades && !(u >= 0 && u < width && v >= 0 && v < height)) continue;
        if (smooth && warped) {
          const cover = fades ? edge(u, width, fadeU) * edge(v, height, fadeV) : 1;
          const texel = blendOfFour(texels, address, right, down, width, height, u - 0.5, v - 0.5);
          pixels[to] = over(pixels[to], texel, cover / 255, cover * (texel >>> 24), tint, laid, hides);
        } else {
          const texel = texels[address + (u | 0) * right + (v | 0) * down], alpha = texel >>> 24;
          if (alpha === 255 && plain) pixels[to] = texel;
          else if (alpha) pixels[to] = over(pixels[to], texel, alpha / 255 / 255, alpha, tint, laid, hides);
        }
      }
    }
  }
}

// One layer's premultiplied pixels, and the canvases that take them to the screen.
class Picture {
  constructor(width, height) {
    this.pixels = new Int32Array(width * height);
    this.image = new ImageData(width, height);
    [this.small, this.large] = [0, 1].map(() => document.createElement("canvas").getContext("2d"));
    Object.assign(this.small.canvas, { width, height });
  }

  // Of each pixel, the bits in `kept` are kept and those in `set` are set.
  stretch(screen, [left, top, width, height], smooth, operation, kept, set) {
    const { pixels, image, small, large } = this, words = new Int32Array(image.data.buffer);
    for (let at = 0; at < words.length; at++) words[at] = (pixels[at] & kept) | set;
    small.putImageData(image, 0, 0);
    // To stay sharp, enlarge to the next whole multiple without filtering, and filter only on the way down.
    const whole = [[width, image.width], [height, image.height]].map(([to, from]) => Math.ceil(to / from) * from);
    const exact = whole[0] === width && whole[1] === height;
    let source = small.canvas;
    if (!smooth && !exact) {
      if (large.canvas.width !== whole[0]) large.canvas.width = whole[0];
      if (large.canvas.height !== whole[1]) large.canvas.height = whole[1];
      Object.assign(large, { imageSmoothingEnabled: false, globalCompositeOperation: "copy" });
      large.drawImage(source, 0, 0, ...whole);
      source = large.canvas;
    }
    Object.assign(screen, { imageSmoothingEnabled: smooth || !exact, globalCompositeOperation: operation });
    screen.drawImage(source, left, top, width, height);
  }
}

const clamp = (value, most) => Math.min(Math.max(value, 0), most);
const edge = (at, size, fade) => clamp(Math.min(at, size - at) * fade + 0.5, 1);

// The pixels, along one axis, of the box around a parallelogram.
function span(origin, across, down, margin, size) {
  const low = origin + Math.min(across, 0) + Math.min(down, 0), high = origin + Math.max(across, 0) + Math.max(down, 0);
  return [clamp(Math.floor(low - margin), size) | 0, clamp(Math.ceil(high + margin), size) | 0];
}

// Premultiplied.
function blendOfFour(texels, address, right, down, width, height, u, v) {
  const column = Math.floor(u), row = Math.floor(v);
  let red = 0.5, green = 0.5, blue = 0.5, alpha = 0.5;
  for (let corner = 0; corner < 4; corner++) {
    const x = column + (corner & 1), y = row + (corner >> 1);
    const texel = texels[address + clamp(x, width - 1) * right + clamp(y, height - 1) * down];
    const weight = ((1 - Math.abs(u - x)) * (1 - Math.abs(v - y)) * (texel >>> 24)) / 255;
    red += (texel & 255) * weight;
    green += ((texel >> 8) & 255) * weight;
    blue += ((texel >> 16) & 255) * weight;
    alpha += 255 * weight;
  }
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

// `gain` takes the texel's colour, times the tint's, to premultiplied levels. `alpha` is out of 255.
function over(under, texel, gain, alpha, tint, laid, hides) {
  const opacity = (tint >>> 24) / 255, strength = (laid >>> 24) / 255, hidden = hides * alpha * opacity;
  const shown = gain * opacity * (1 - strength), added = (alpha * opacity * strength) / 255, kept = 1 - hidden / 255;
  let result = (hidden + (under >>> 24) * kept + 0.5) << 24;
  for (let shift = 0; shift < 24; shift += 8) {
    const own = ((texel >> shift) & 255) * ((tint >> shift) & 255) * shown + ((laid >> shift) & 255) * added;
    result |= Math.min((own + ((under >> shift) & 255) * kept + 0.5) | 0, 255) << shift;
  }
  return result;
}
