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

// The platformer of games/bodies.py. `grid` is its cave, and `starts` holds each foe's [x, y, vx, seconds to a jump].
window.startPlatformer = (grid, starts) =>
  new Promise((resolve) => {
    const [GRAVITY, JUMP, STEP] = [600, -260, 1000 / 60], jumpers = [];
    let label, score = 0, now = 0;

    function strip(scene, key, width, height, count) {
      const texture = scene.textures.createCanvas(key, width * count, height);
      texture.context.fillRect(0, 0, width * count, height);
      texture.refresh();
      for (let n = 0; n < count; n++) texture.add(n, 0, n * width, 0, width, height);
    }

    function create() {
      strip(this, "tiles", 16, 16, 8);
      strip(this, "jumper", 14, 20, 6);
      for (const [key, start, end] of [["run", 0, 3], ["jump", 4, 5]])
        this.anims.create({ key, frames: this.anims.generateFrameNumbers("jumper", { start, end }), frameRate: 10, repeat: -1 });
      const map = this.make.tilemap({ data: grid, tileWidth: 16, tileHeight: 16 });
      const ground = map.createLayer(0, map.addTilesetImage("tiles")).setCollisionByExclusion([-1]);
      for (const [x, y, vx, wait] of [[90 * 16, 100, 90, 0], ...starts]) {
        const jumper = this.physics.add.sprite(x, y, "jumper", 0).setOrigin(0.5, 1).setBounce(1, 0).setVelocityX(vx);
        jumpers.push(Object.assign(jumper, { wait }));
      }
      this.physics.add.collider(jumpers, ground);
      this.physics.add.overlap(jumpers[0], jumpers.slice(1), () => score++);
      this.cameras.main.setBounds(0, 0, map.widthInPixels, map.heightInPixels).startFollow(jumpers[0]);
      label = this.add.text(8, 8, "").setScrollFactor(0);
      window.playFrame = () => game.step((now += STEP), STEP);
      setTimeout(() => {
        game.loop.stop();
        for (let frame = 0; frame < 60; frame++) playFrame();
        resolve();
      });
    }

    function update() {
      for (const jumper of jumpers) {
        const { blocked, velocity } = jumper.body;
        if ((jumper.wait -= STEP / 1000) < 0 && blocked.down) [velocity.y, jumper.wait] = [JUMP, 3];
        jumper.flipX = velocity.x < 0;
        jumper.anims.play(blocked.down ? "run" : "jump", true);
      }
      label.text = `Score ${score + Math.floor(now / 100)}`;
    }

    // Its tree of bodies is rebuilt in each step, which Phaser's manual advises against for so many.
    const physics = { default: "arcade", arcade: { gravity: { y: GRAVITY }, useTree: false, fixedStep: false } };
    const game = new Phaser.Game({ type: Phaser.WEBGL, width: 640, height: 360, physics, audio: { noAudio: true }, scene: { create, update } });
    const waking = setInterval(() => (label ? clearInterval(waking) : step()), 10);
  });
