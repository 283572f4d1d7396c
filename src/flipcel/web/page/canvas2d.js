// Drawing where there is no WebGL2: the steps of sprites.glsl, into an ImageData.
// drawImage cannot tint, and each browser samples turned pictures in its own way.

const SIDE = 2048;

export class Canvas2d {
  constructor(canvas) {
    this.screen = canvas.getContext("2d", { alpha: false });
    this.stage = document.createElement("canvas").getContext("2d", { alpha: false });
    this.memory = [];
  }

  allocate(unit, height, layers) {
    this.memory[unit] = new Int32Array(SIDE * height * layers * (unit ? 4 : 1));
  }

  write(heap, unit, layer, top, width, height, address) {
    const size = unit ? 4 : 1;
    const bytes = new Uint8Array(heap, address, 4 * size * width * height);
    new Uint8Array(this.memory[unit].buffer).set(bytes, 4 * size * SIDE * (layer * SIDE + top));
  }

  paint(list) {
    const { width, height } = list;
    if (this.image?.width !== width || this.image?.height !== height) {
      Object.assign(this.stage.canvas, { width, height });
      this.image = new ImageData(width, height);
      this.pixels = new Int32Array(this.image.data.buffer);
    }
    this.image.data.set([...list.background, 255]);
    this.pixels.fill(this.pixels[0]);
    this.smooth = list.smooth;
    for (let row = 0; row < list.count; row++) this.#sprite(list, row);
    this.stage.putImageData(this.image, 0, 0);
  }

  show(left, top, width, height) {
    const { screen } = this;
    screen.clearRect(0, 0, screen.canvas.width, screen.canvas.height);
    screen.imageSmoothingEnabled = this.smooth;
    screen.drawImage(this.stage.canvas, left, top, width, height);
  }

  #sprite({ frame, x, y, warp, color, additive, smooth }, row) {
    const [texels, frames] = this.memory, { pixels } = this, stride = this.image.width, at = 8 * frame[row];
    const address = frames[at], right = frames[at + 1], down = frames[at + 2];
    const width = frames[at + 6], height = frames[at + 7];
    if (!width || !height) return;
    const w = 6 * row, warped = warp && (warp[w] || warp[w + 1] || warp[w + 2] || warp[w + 3]);
    const a = warped ? warp[w] : 1, b = warped ? warp[w + 1] : 0;
    const c = warped ? warp[w + 2] : 0, d = warped ? warp[w + 3] : 1;
    const left = x[row] + (warped ? warp[w + 4] : frames[at + 4]);
    const top = y[row] + (warped ? warp[w + 5] : frames[at + 5]);
    const tint = color ? color[row] : -1, hides = additive?.[row] ? 0 : 1, fades = smooth && (b || c) ? 1 : 0;
    const fadeU = fades && Math.hypot(a, b), fadeV = fades && Math.hypot(c, d), scale = 1 / (a * d - b * c);
    const [firstX, endX] = span(left, a * width, c * height, fades, stride);
    const [firstY, endY] = span(top, b * width, d * height, fades, this.image.height);

    for (let py = firstY; py < endY; py++) {
      for (let px = firstX, to = py * stride + px; px < endX; px++, to++) {
        const dx = px + 0.5 - left, dy = py + 0.5 - top;
        const u = (d * dx - c * dy) * scale, v = (a * dy - b * dx) * scale;
        if (!fades && !(u >= 0 && u < width && v >= 0 && v < height)) continue;
        if (smooth && warped) {
          const cover = fades ? edge(u, width, fadeU) * edge(v, height, fadeV) : 1;
          const texel = blendOfFour(texels, address, right, down, width, height, u - 0.5, v - 0.5);
          pixels[to] = over(pixels[to], texel, cover / 255, cover * (texel >>> 24), tint, hides);
        } else {
          const texel = texels[address + (u | 0) * right + (v | 0) * down], alpha = texel >>> 24;
          if (alpha === 255 && tint === -1 && hides) pixels[to] = texel;
          else if (alpha) pixels[to] = over(pixels[to], texel, alpha / 255 / 255, alpha, tint, hides);
        }
      }
    }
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
function over(under, texel, gain, alpha, tint, hides) {
  const opacity = (tint >>> 24) / 255, shown = gain * opacity, kept = 1 - (hides * alpha * opacity) / 255;
  let result = 255 << 24;
  for (let shift = 0; shift < 24; shift += 8) {
    const level = ((texel >> shift) & 255) * ((tint >> shift) & 255) * shown + ((under >> shift) & 255) * kept;
    result |= Math.min((level + 0.5) | 0, 255) << shift;
  }
  return result;
}
