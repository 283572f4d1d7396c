// Going to full screen and back as the game asks, and telling it when the player does.

export class Fullscreen {
  #wanted = false;
  #changed;

  constructor(changed) {
    this.#changed = changed;
    document.addEventListener("fullscreenchange", () => changed((this.#wanted = Boolean(document.fullscreenElement))));
    // Browsers allow it only just after a click or a key, so a request that came without one waits for the next.
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => this.#wanted && this.set(true));
  }

  set(wanted) {
    this.#wanted = wanted && Boolean(document.fullscreenEnabled);
    if (wanted !== this.#wanted) this.#changed(false);
    if (this.#wanted === Boolean(document.fullscreenElement)) return;
    (wanted ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(() => {});
  }
}
