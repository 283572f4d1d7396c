// Zoom and pan, for the sheet and for the preview.

const ZOOMS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const LARGEST_FIT = 16;
const WHEEL_STEP = 50;

/** A zoom that shows art evenly: whole device pixels, unless it must shrink. */
const crisp = (zoom) => (zoom * devicePixelRatio < 1 ? zoom : Math.floor(zoom * devicePixelRatio) / devicePixelRatio);

export class Camera {
  /** CSS pixels for each of the art's, and where the art's (0, 0) lies in the panel. */
  zoom = 1;
  corner = [0, 0];
  /** It keeps the subject in view until the user moves it. */
  fitted = true;
  #subject = [0, 0, 1, 1];
  #wheeled = 0;

  constructor(panel, border, onchange) {
    Object.assign(this, { panel, border, onchange });
    panel.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => this.show(this.#subject)).observe(panel);
  }

  get #room() {
    return [this.panel.clientWidth, this.panel.clientHeight];
  }

  get shrinks() {
    return this.zoom * devicePixelRatio < 1;
  }

  /** Take a rectangle of the art as the subject. */
  show(subject) {
    this.#subject = subject;
    if (this.fitted) this.fit();
    else this.onchange();
  }

  fit() {
    const [start, size] = [this.#subject.slice(0, 2), this.#subject.slice(2)];
    const zooms = this.#room.map((room, axis) => Math.max(room - 2 * this.border, 1) / size[axis]);
    const zoom = crisp(Math.min(...zooms, LARGEST_FIT));
    this.#move(
      zoom,
      this.#room.map((room, axis) => room / 2 - (start[axis] + size[axis] / 2) * zoom),
      true,
    );
  }

  /** Go a step in (1) or out (-1), about a place in the panel. */
  zoomBy(way, about = this.#room.map((room) => room / 2)) {
    const zooms = ZOOMS.map(crisp);
    const zoom = way > 0 ? zooms.find((each) => each > this.zoom) : zooms.findLast((each) => each < this.zoom);
    if (zoom)
      this.#move(
        zoom,
        about.map((at, axis) => at - ((at - this.corner[axis]) * zoom) / this.zoom),
      );
  }

  /** A drag that pans. */
  panning() {
    const [x, y] = this.corner;
    return { move: (dx, dy) => this.#move(this.zoom, [x + dx, y + dy]) };
  }

  /** A pointer's place in the art's pixels. */
  pointOf(event) {
    return this.#placeOf(event).map((at, axis) => (at - this.corner[axis]) / this.zoom);
  }

  /** Where a point or a rectangle of the art lies in the panel. */
  inPanel(rect) {
    return rect.map((each, index) => each * this.zoom + (this.corner[index] ?? 0));
  }

  #placeOf({ clientX, clientY }) {
    const { left, top } = this.panel.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #move(zoom, corner, fitted = false) {
    Object.assign(this, {
      zoom,
      fitted,
      corner: corner.map((at) => Math.round(at * devicePixelRatio) / devicePixelRatio),
    });
    this.onchange();
  }

  #wheel(event) {
    event.preventDefault();
    // A touchpad sends many small steps, and marks those of a pinch with the control key.
    this.#wheeled += event.deltaY * (event.ctrlKey ? 4 : 1);
    if (Math.abs(this.#wheeled) < WHEEL_STEP) return;
    this.zoomBy(-Math.sign(this.#wheeled), this.#placeOf(event));
    this.#wheeled = 0;
  }
}
