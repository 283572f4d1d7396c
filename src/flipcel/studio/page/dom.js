// Small tools that the panels share.

export const $ = (id) => document.getElementById(id);

/** Give `parent` one copy of a template for each item. Copies are reused, so that the keyboard's focus stays. */
export function list(parent, template, items, update) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append($(template).content.firstElementChild.cloneNode(true));
  items.forEach((item, index) => update(parent.children[index], item, index));
}

let typingIn = null;
addEventListener("input", (event) => (typingIn = event.target), true);
for (const type of ["change", "focusout"]) addEventListener(type, () => (typingIn = null), true);

export const isTyping = () => typingIn !== null;

/** Show a value, unless the user is halfway through typing another. */
export function fill(input, value) {
  if (input !== typingIn) input.value = typeof value === "number" ? rounded(value) : (value ?? "");
}

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const rounded = (number, places = 3) => Number(number.toFixed(places));
export const plural = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** Call `use` with each valid value that the user enters. An empty number is null. */
export function onValue(input, use) {
  input.onchange = () => {
    if (!input.reportValidity()) return;
    const isNumber = input.type === "number" || input.type === "range";
    use(input.type === "checkbox" ? input.checked : !isNumber ? input.value : input.value ? Number(input.value) : null);
  };
}

/** A button that stays down. */
export function onToggle(button, use) {
  button.onclick = () => use((button.ariaPressed = String(button.ariaPressed !== "true")) === "true");
}

/** `begin(event)` may return `{ move(dx, dy, event), drop(), click(event), end() }`. Steps are in CSS pixels. */
export function onDrag(element, begin) {
  element.addEventListener("pointerdown", (down) => {
    const drag = down.button < 2 && down.isPrimary && begin(down);
    if (!drag) return;
    const done = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { signal: done.signal });
    const end = () => (done.abort(), drag.end?.());
    let moved = false;
    listen("pointermove", (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      moved ||= Math.hypot(dx, dy) > (drag.click ? 4 : 0);
      if (moved) drag.move(dx, dy, event);
    });
    listen("pointerup", (event) => (end(), moved ? drag.drop?.() : drag.click?.(event)));
    listen("pointercancel", end);
  });
}

/** Put an element on a rectangle of its parent, in CSS pixels, or hide it. */
export function lay(element, rect) {
  element.hidden = !rect;
  rect?.forEach((value, index) => (element.style[["left", "top", "width", "height"][index]] = `${value}px`));
}

/**
 * A rectangle with a corner or a side moved by whole pixels: "10" is the top right, and "1-" the right side.
 * With no corner, all of it moves.
 */
export function dragged(rect, corner, steps) {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const ends = [rect[axis], rect[axis] + rect[axis + 2]];
    const [a, b] = ends.map((end, side) =>
      !corner || Number(corner[axis]) === side ? end + Math.round(steps[axis]) : end,
    );
    return [Math.min(a, b), Math.abs(b - a)];
  });
  return [x, y, width, height];
}

/** `name`, or `name2` if that is taken, and so on. */
export function unused(name, taken) {
  for (let count = 1; ; count++) {
    const candidate = count > 1 ? name + count : name;
    if (!taken.includes(candidate)) return candidate;
  }
}

let toastTimer;

export function toast(message, bad = false) {
  Object.assign($("toast"), { textContent: message, className: bad ? "bad" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), 2000 + 50 * message.length);
}

/** Show a dialog, and give the value of the button that closed it. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
