// Forwarding keys, text, the mouse, fingers and gamepads to the host. The kinds are those of input/devices.py.

const MOUSE_BUTTONS = { left: 1, right: 2, middle: 4 };
const WHEEL_STEP = [110, 3, 1]; // By deltaMode. A notch is 100 to 120 pixels, 3 lines or a page.

export class Input {
  #host;
  #canvas = document.querySelector("canvas");
  #field = document.querySelector("input");
  #pads = new Map();

  constructor(host) {
    this.#host = host;
    addEventListener("blur", () => host.input("blur"));
    document.addEventListener("visibilitychange", () => host.input("blur"));
    this.#forwardKeys();
    this.#forwardPointers();
  }

  // Input methods, accents and a phone's keyboard all need a text field, so an unseen one takes the focus.
  setTyping(typing) {
    this.#field.hidden = !typing;
    if (document.hasFocus()) this.#focus();
  }

  #focus() {
    (this.#field.hidden ? this.#canvas : this.#field).focus({ preventScroll: true });
  }

  #forwardKeys() {
    const host = this.#host, field = this.#field, down = new Set();
    addEventListener("keydown", (event) => {
      if (event.metaKey || event.isComposing || document.body.dataset.state !== "running") return;
      down.add(placeOf(event));
      const isGames = host.key_down(placeOf(event), event.key, event.ctrlKey, event.altKey);
      if (!field.hidden && (event.key.length === 1 || event.key === "Dead")) this.#focus();
      else if (isGames) event.preventDefault();
    });
    addEventListener("keyup", (event) => {
      // While Command is down, macOS reports no other key's release.
      for (const place of event.key === "Meta" ? down : [placeOf(event)]) {
        host.input("key", "", place, 0);
        down.delete(place);
      }
    });
    const takeText = (event) => {
      if (event.isComposing) return;
      host.input("text", field.value);
      field.value = "";
    };
    for (const type of ["input", "compositionend"]) field.addEventListener(type, takeText);
  }

  #forwardPointers() {
    const host = this.#host, canvas = this.#canvas;
    const point = (event) => {
      const box = canvas.getBoundingClientRect();
      const place = [(event.clientX - box.left) * devicePixelRatio, (event.clientY - box.top) * devicePixelRatio];
      const cancelled = event.type === "pointercancel", lifted = cancelled || event.type === "pointerup";
      if (event.pointerType === "touch") return host.input("touch", "", event.pointerId, lifted ? 0 : 1, ...place);
      if (!cancelled) host.input("move", "", 0, 0, ...place);
      const buttons = cancelled ? 0 : event.buttons;
      for (const [name, bit] of Object.entries(MOUSE_BUTTONS)) host.input("button", name, 0, buttons & bit ? 1 : 0);
    };
    for (const type of ["down", "move", "up", "cancel"]) canvas.addEventListener(`pointer${type}`, point);
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#focus(); // In an iframe, keys arrive only after this.
    });
    // A phone shows its keyboard only for a field that gains the focus within a tap.
    canvas.addEventListener("click", () => {
      this.#field.blur();
      this.#focus();
    });
    for (const type of ["mousedown", "contextmenu"]) canvas.addEventListener(type, (event) => event.preventDefault());
    const scroll = (event) => {
      if (event.ctrlKey) return; // It zooms the page.
      const steps = -event.deltaY / WHEEL_STEP[event.deltaMode];
      if (host.wheel(Math.abs(steps) < 0.4 ? steps : Math.sign(steps) * Math.max(Math.round(Math.abs(steps)), 1))) {
        event.preventDefault();
      }
    };
    canvas.addEventListener("wheel", scroll, { passive: false });
  }

  // Gamepads send no events for their buttons, so each frame they are compared with what was last sent.
  pollPads() {
    const host = this.#host, pads = connectedPads();
    for (const index of this.#pads.keys()) {
      if (pads.some((pad) => pad.index === index)) continue;
      this.#pads.delete(index);
      host.input("pad", "", index, 0);
    }
    for (const { index, id, buttons, axes } of pads.map(understood)) {
      const sent = this.#pads.get(index), now = { buttons: buttons.map((button) => button.value), axes: [...axes] };
      if (!sent) host.input("pad", id, index, 1);
      now.buttons.forEach((value, at) => value !== (sent?.buttons[at] ?? 0) && host.pad_button(index, at, value));
      for (const [side, at] of [["left", 0], ["right", 2]]) {
        const [x = 0, y = 0] = now.axes.slice(at), [oldX = 0, oldY = 0] = sent?.axes.slice(at) ?? [];
        if (x !== oldX || y !== oldY) host.input("stick", side, index, 0, x, y);
      }
      this.#pads.set(index, now);
    }
  }

  // A game that starts anew has heard of none.
  forgetPads() {
    this.#pads.clear();
  }
}

// A phone's keys have no places.
const placeOf = (event) => event.code || event.key;

// A pad with no mapping numbers its controls as it likes. Only its first stick and four buttons are much the same on all.
function understood(pad) {
  const { index, id, buttons, axes } = pad;
  return pad.mapping === "" ? { index, id, buttons: buttons.slice(0, 4), axes: axes.slice(0, 2) } : pad;
}

function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad?.connected);
  } catch {
    return []; // The page is not a secure one, or its iframe does not allow gamepads.
  }
}
