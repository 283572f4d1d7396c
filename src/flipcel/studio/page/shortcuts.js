// The keyboard. A button's `data-keys` lists the keys that press it.

import { $, ask, isTyping } from "./dom.js";

const buttons = [...document.querySelectorAll("[data-keys]")];
const isApple = /Mac|iPhone|iPad/.test(navigator.platform);

const nameOf = (button) => button.ariaLabel ?? button.textContent;
const keysOf = (button) => button.dataset.keys.split(" ");
const isUsable = (button) => button.checkVisibility() && !button.matches(":disabled, [inert] *, [data-no-keys]");
const written = (keys) =>
  keys
    .replace("Ctrl+", isApple ? "⌘" : "Ctrl+")
    .replace("ArrowLeft", "←")
    .replace("ArrowRight", "→");

function pressed({ key = "", ctrlKey, metaKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Shift is part of typing a sign such as "?", and no modifier of it.
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && /^[A-Z]/.test(name) ? "Shift+" : ""}${name}`;
}

/** Whether the control that has the focus needs these keys for itself. */
function isTaken(keys, target) {
  if (keys.startsWith("Ctrl+")) return isTyping() && /[ZY]$/.test(keys);
  if (target.matches("input:is([type=checkbox], [type=color])")) return keys === "Space";
  return target.matches("input") || (keys === "Space" && target.matches("button, select") && !clicked);
}

/** After a click, Space plays; after a Tab, it presses the button that has the focus. */
let clicked = false;
addEventListener("pointerdown", () => (clicked = true));

addEventListener("keydown", (event) => {
  const [keys, { target }] = [pressed(event), event];
  if (event.key === "Tab") clicked = false;
  if (event.altKey || document.querySelector("dialog[open]")) return;
  if (keys === "Escape") target.blur();
  const button = buttons.find((each) => keysOf(each).includes(keys) && isUsable(each));
  // A closed dropdown would take these as a new choice. Up, Down and Enter still work it.
  if (target.matches("select") && /^(Shift\+)?(.|ArrowLeft|ArrowRight)$/.test(keys)) event.preventDefault();
  if (!button || isTaken(keys, target)) return;
  event.preventDefault();
  if (isTyping() || keys === "Space") target.blur(); // Which enters what was typed.
  button.click();
});

for (const button of document.querySelectorAll("button[aria-label]")) button.title = button.ariaLabel;
for (const button of buttons) {
  const keys = written(keysOf(button)[0]);
  const make = (tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });
  const [row, definition] = [make("div"), make("dd")];
  definition.append(make("kbd", keys));
  row.append(make("dt", nameOf(button)), definition);
  $("shortcuts").append(row);
  button.title = `${nameOf(button)} (${keys})`;
}
$("help").onclick = () => ask($("help-dialog"));
