// Drawing where there is no WebGL2, with the same methods as webgl.js: the steps of sprites.glsl, into an ImageData.
// drawImage cannot tint, and each browser samples turned pictures in its own way.

const SIDE = 2048, ALPHA = 255 << 24;
const ARRAYS = { int32: Int32Array, float32: Float32Array, uint8: Uint8Array };
const ADD = 1; // As in render/blends.py.
const ONE = 1, ONE_MINUS_ALPHA = 0x303; // As glBlendFunc takes them.

export class Canvas2d {
  shaded = false;

  constructor(canvas) {
    this.screen = canvas.getContext("2d", { alpha: false });
  }

  start(columns) {
    this.columns = JSON.parse(columns);
    this.atlases = new Map();
    this.layers = [];
    this.work = { pixels: new Int32Array(0), stride: 0 };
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

  begin(layer, width, height, smooth, opaque, workWidth, workHeight) {
    const kept = this.layers[layer]?.image;
    if (kept?.width !== width || kept?.height !== height) this.layers[layer] = new Picture(width, height);
    Object.assign(this, { layer, smooth, opaque, picture: this.layers[layer] });
    if (this.work.pixels.length < workWidth * workHeight) this.work.pixels = new Int32Array(workWidth * workHeight);
    this.work.stride = workWidth;
  }

  aim(key, offscreen, left, top, width, height, lightLeft, lightTop, ...clear) {
    const { pixels, stride } = offscreen ? this.work : this.picture, origin = top * stride + left;
    this.aimed = { pixels, stride, origin, width, height };
    this.memory = this.atlases.get(key);
    if (!clear.length) return;
    const color = clear.reduce((word, channel, index) => word | (Math.round(channel * 255) << (8 * index)), 0);
    for (let row = 0, at = origin; row < height; row++, at += stride) pixels.fill(color, at, at + width);
  }

  // In place of a program, it is told whether to filter.
  batch(smooth, frontFirst, ownFactor, underFactor, rows, ...addresses) {
    const normal = ownFactor === ONE && underFactor === ONE_MINUS_ALPHA;
    const list = { smooth, factors: normal ? null : [ownFactor, underFactor] };
    for (const [index, { name, type, width }] of this.columns.entries()) {
      const [Type, length] = type === "uint8" && width === 4 ? [Int32Array, rows] : [ARRAYS[type], rows * width];
      list[name] = addresses[index] ? new Type(this.heap(), addresses[index], length) : null;
    }
    for (let row = 0; row < rows; row++) this.#sprite(list, row);
  }

  // The work target is read where it lies.
  keep() {}

  present(...rectangle) {
    const { screen, picture } = this;
    if (!this.layer) screen.clearRect(0, 0, screen.canvas.width, screen.canvas.height);
    // A canvas cannot hold light that hides nothing, so a translucent picture first darkens and then adds.
    if (!this.opaque) picture.stretch(screen, rectangle, this.smooth, "source-over", ALPHA, 0);
    picture.stretch(screen, rectangle, this.smooth, this.opaque ? "source-over" : "lighter", -1, ALPHA);
  }

  // An offscreen frame as a row of the frame table.
  #offscreenFrame([left, top, width, height]) {
    return Int32Array.of(top * this.work.stride + left, 1, this.work.stride, 0, 0, 0, width, height);
  }

  #sprite({ frame, x, y, warp, color, blend, overlay, canvas, smooth, factors }, row) {
    const { aimed } = this, { pixels, stride, origin } = aimed, straight = frame[row] >= 0;
    const texels = straight ? this.memory[0] : this.work.pixels, at = straight ? 8 * frame[row] : 0;
    const frames = straight ? this.memory[1] : this.#offscreenFrame(canvas.subarray(4 * row, 4 * row + 4));
    const address = frames[at], right = frames[at + 1], down = frames[at + 2];
    const width = frames[at + 6], height = frames[at + 7];
    if (!width || !height) return;
    const w = 6 * row, warped = warp && (warp[w] || warp[w + 1] || warp[w + 2] || warp[w + 3]);
    const a = warped ? warp[w] : 1, b = warped ? warp[w + 1] : 0;
    const c = warped ? warp[w + 2] : 0, d = warped ? warp[w + 3] : 1;
    const left = x[row] + (warped ? warp[w + 4] : frames[at + 4]);
    const top = y[row] + (warped ? warp[w + 5] : frames[at + 5]);
    const tint = color ? color[row] : -1, hides = blend?.[row] === ADD ? 0 : 1, fades = smooth && (b || c) ? 1 : 0;
    const laid = overlay ? overlay[row] : 0, plain = tint === -1 && hides && !factors && !(laid >>> 24);
    const fadeU = fades && Math.hypot(a, b), fadeV = fades && Math.hypot(c, d), scale = 1 / (a * d - b * c);
    const [firstX, endX] = span(left, a * width, c * height, fades, aimed.width);
    const [firstY, endY] = span(top, b * width, d * height, fades, aimed.height);

    for (let py = firstY; py < endY; py++) {
      for (let px = firstX, to = origin + py * stride + px; px < endX; px++, to++) {
        const dx = px + 0.5 - left, dy = py + 0.5 - top;
        const u = (d * dx - c * dy) * scale, v = (a * dy - b * dx) * scale;
        if (!fades && !(u >= 0 && u < width && v >= 0 && v < height)) continue;
        let shown = factors ? 0 : pixels[to];
        if (smooth && warped) {
          const cover = fades ? edge(u, width, fadeU) * edge(v, height, fadeV) : 1;
          const texel = blendOfFour(texels, address, right, down, width, height, u - 0.5, v - 0.5, straight);
          shown = over(shown, texel, cover / 255, cover * (texel >>> 24), tint, laid, hides);
        } else {
          const texel = texels[address + (u | 0) * right + (v | 0) * down], alpha = texel >>> 24;
          if (alpha === 255 && plain) shown = texel;
          else if (!straight) shown = over(shown, texel, 1 / 255, alpha, tint, laid, hides);
          else if (alpha) shown = over(shown, texel, alpha / 255 / 255, alpha, tint, laid, hides);
        }
        pixels[to] = factors ? blended(pixels[to], shown, factors) : shown;
      }
    }
  }
}

// One layer's premultiplied pixels, and the canvases that take them to the screen.
class Picture {
  constructor(width, height) {
    this.pixels = new Int32Array(width * height);
    this.stride = width;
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
function blendOfFour(texels, address, right, down, width, height, u, v, straight) {
  const column = Math.floor(u), row = Math.floor(v);
  let red = 0.5, green = 0.5, blue = 0.5, alpha = 0.5;
  for (let corner = 0; corner < 4; corner++) {
    const x = column + (corner & 1), y = row + (corner >> 1);
    const texel = texels[address + clamp(x, width - 1) * right + clamp(y, height - 1) * down];
    const share = (1 - Math.abs(u - x)) * (1 - Math.abs(v - y));
    const weight = straight ? (share * (texel >>> 24)) / 255 : share;
    red += (texel & 255) * weight;
    green += ((texel >> 8) & 255) * weight;
    blue += ((texel >> 16) & 255) * weight;
    alpha += (texel >>> 24) * share;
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

// Two premultiplied pixels, by the two arguments of glBlendFunc.
function blended(under, own, [ownFactor, underFactor]) {
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const mine = (own >> shift) & 255, theirs = (under >> shift) & 255, alpha = own >>> 24;
    const sum = mine * factor(ownFactor, mine, alpha, theirs) + theirs * factor(underFactor, mine, alpha, theirs);
    result |= Math.min((sum / 255 + 0.5) | 0, 255) << shift;
  }
  return result;
}

// OpenGL's names come in pairs, of which the odd one is 1 minus the even one.
function factor(name, color, alpha, under) {
  const even = name & ~1, level = even === 0x300 ? color : even === 0x302 ? alpha : even === 0x306 ? under : 0;
  return name & 1 ? 255 - level : level;
}
