"use strict";

/** Plays timelines that Python has worked out (see timelines.py) on a canvas. */
class FlipcelPlayer {
  /** Steps are numbered on through the cycles. `row` is the current step's row of `clip.steps`. */
  at = 0;
  playing = false;
  /** Called after each change of picture or state. */
  onchange = () => {};
  #zoom = 1;
  #due = 0;
  #request = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    canvas.style.imageRendering = "pixelated";
  }

  /** Take a description and show its first clip. Images are URLs, or things that a canvas can draw. */
  async load({ images, clips }) {
    const loaded = (src) => new Promise((resolve, onerror) => {
      const image = Object.assign(new Image(), { src, onerror, onload: () => resolve(image) });
    });
    this.images = await Promise.all(images.map((each) => (typeof each === "string" ? loaded(each) : each)));
    this.clips = clips;
    this.choose(0);
  }

  choose(index) {
    this.clip = this.clips[index];
    [this.canvas.width, this.canvas.height] = this.clip.size;
    this.zoom = this.#zoom;
    this.seek(0);
  }

  get zoom() {
    return this.#zoom;
  }

  /** Rounded to whole device pixels, so that the art stays even on a scaled display. */
  set zoom(zoom) {
    this.#zoom = zoom;
    const scale = zoom < 1 ? zoom : Math.max(Math.round(zoom * devicePixelRatio), 1) / devicePixelRatio;
    this.canvas.style.width = `${this.canvas.width * scale}px`;
    this.canvas.style.height = `${this.canvas.height * scale}px`;
  }

  /** The steps in one cycle, or in the whole of a finite clip. */
  get count() {
    return this.clip.length ?? this.clip.steps.length;
  }

  get row() {
    return this.#rowOf(this.at);
  }

  play() {
    this.playing = true;
    this.seek(this.at + 1 === this.clip.length ? 0 : this.at);
  }

  pause() {
    this.playing = false;
    this.seek(this.at);
  }

  /** Pause, and move by this many steps, round the ends. */
  step(by = 1) {
    this.playing = false;
    this.seek((((this.at + by) % this.count) + this.count) % this.count);
  }

  seek(step) {
    cancelAnimationFrame(this.#request);
    this.at = step;
    this.#due = this.#lengthOf(step);
    if (this.playing) this.#request = requestAnimationFrame((now) => this.#tick(now, now));
    this.#show();
  }

  /** Paint the canvas. Replace this to add to the picture, such as an onion skin made with `drawStep`. */
  draw() {
    this.drawStep(this.at);
  }

  drawStep(step, context = this.context) {
    const [, , image, left, top, width, height, x, y] = this.#rowOf(step);
    if (width && height) context.drawImage(this.images[image], left, top, width, height, x, y, width, height);
  }

  #show() {
    this.context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.draw();
    this.onchange();
  }

  #tick(now, before) {
    const shown = this.at;
    // A hidden tab gets no frames, and carries on from where it was.
    this.#due -= Math.min(now - before, 1000) * 1000;
    while (this.#due <= 0 && this.playing) {
      if (this.at + 1 === this.clip.length) this.playing = false;
      else this.#due += this.#lengthOf(++this.at);
    }
    if (this.playing) this.#request = requestAnimationFrame((next) => this.#tick(next, now));
    if (this.at !== shown || !this.playing) this.#show();
  }

  #rowOf(step) {
    return this.clip.steps.at(step % this.clip.steps.length);
  }

  #lengthOf(step) {
    const last = (step + 1) % this.clip.steps.length === 0;
    return (last ? this.clip.cycle : this.#rowOf(step + 1)[0]) - this.#rowOf(step)[0];
  }
}
