// A game in an iframe gets keys only while it has the focus. This says when it has not, and pauses one that loses it.

export class FocusSign {
  #sign = document.querySelector("output");
  #hadFocus = false;
  #needsKeys;

  constructor(needsKeys) {
    this.#needsKeys = needsKeys;
  }

  // Show or hide the sign. True means that the game is to wait.
  update() {
    if (window === top) return false;
    const hasFocus = document.hasFocus();
    const isMissed = !hasFocus && document.body.dataset.state === "running" && this.#needsKeys();
    this.#hadFocus ||= hasFocus;
    const text = !isMissed ? "" : this.#hadFocus ? "Paused. Click to play on." : "Click to play";
    if (this.#sign.textContent !== text) this.#sign.textContent = text;
    return isMissed && this.#hadFocus;
  }
}
