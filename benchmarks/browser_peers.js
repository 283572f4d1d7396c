// The peers of bench_browser.py. Each takes a count and the coin strip, and returns a function that plays one frame.
const [WIDTH, HEIGHT, CELL, CELLS] = [1280, 720, 16, 10];

// Calls `place(index, x, y, frame)` for each sprite, a step further each time.
function crowd(count) {
  const random = (most) => Float32Array.from({ length: count }, () => Math.random() * most);
  const [x, y, dx, dy, phase] = [random(WIDTH), random(HEIGHT), random(1), random(1), random(CELLS)];
  let ticks = 0;
  return (place) => {
    const way = ticks++ % 2 ? 1 : -1, shown = ticks / 6;
    for (let i = 0; i < count; i++) {
      place(i, (x[i] += way * dx[i]), (y[i] += way * dy[i]), ((phase[i] + shown) | 0) % CELLS);
    }
  };
}

async function pixi(strip) {
  const renderer = await PIXI.autoDetectRenderer({ width: WIDTH, height: HEIGHT, preference: "webgl" });
  const { source } = PIXI.Texture.from(strip);
  const cell = (_, n) => new PIXI.Texture({ source, frame: new PIXI.Rectangle(n * CELL, 0, CELL, CELL) });
  return [renderer, Array.from({ length: CELLS }, cell)];
}

const peers = {
  async "PixiJS AnimatedSprite"(count, strip) {
    const [renderer, textures] = await pixi(strip), stage = new PIXI.Container(), step = crowd(count);
    const make = () => stage.addChild(new PIXI.AnimatedSprite({ textures, autoUpdate: false, animationSpeed: 1 / 6 }));
    const sprites = Array.from({ length: count }, make), ticker = { deltaTime: 1 };
    for (const sprite of sprites) sprite.gotoAndPlay(Math.random() * (CELLS - 1));
    const place = (i, x, y) => {
      sprites[i].position.set(x, y);
      sprites[i].update(ticker);
    };
    return () => (step(place), renderer.render(stage));
  },

  async "PixiJS ParticleContainer"(count, strip) {
    const [renderer, textures] = await pixi(strip), step = crowd(count);
    const particles = Array.from({ length: count }, () => new PIXI.Particle(textures[0]));
    const stage = new PIXI.ParticleContainer({ dynamicProperties: { position: true, uvs: true } });
    for (const particle of particles) stage.addParticle(particle);
    const place = (i, x, y, frame) => {
      particles[i].x = x;
      particles[i].y = y;
      particles[i].texture = textures[frame];
    };
    return () => (step(place), renderer.render(stage));
  },

  async "Canvas drawImage"(count, strip) {
    const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { alpha: false }), step = crowd(count);
    const place = (_, x, y, frame) => context.drawImage(strip, frame * CELL, 0, CELL, CELL, x | 0, y | 0, CELL, CELL);
    return () => (context.clearRect(0, 0, WIDTH, HEIGHT), step(place));
  },
};

window.startPeer = async (name, count) => {
  const strip = await createImageBitmap(await (await fetch("coin.png")).blob());
  window.playFrame = await peers[name](count, strip);
};
