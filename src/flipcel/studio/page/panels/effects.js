// The built-in effects that the preview tries, with a slider for each number.

import { $, list } from "../dom.js";

/** Each argument's [first value, least, most, step]. A colour is its `#rrggbb` and its opacity. */
const EFFECTS = {
  outline: { width: [1, 0, 8, 1], color: ["#ffffff", 1] },
  shadow: { "offset x": [2, -16, 16, 1], "offset y": [2, -16, 16, 1], color: ["#000000", 0.53] },
  dissolve: { amount: [0.5, 0, 1, 0.01], edge: ["#ffb14e", 0] },
  grey: { amount: [1, 0, 1, 0.01] },
  wave: { height: [2, 0, 16, 0.5], length: [16, 2, 64, 1] },
  pixelate: { size: [4, 1, 16, 1] },
  blur: { radius: [2, 0, 16, 0.5] },
  bloom: { strength: [1, 0, 4, 0.05], radius: [7, 0, 32, 1] },
  vignette: { strength: [0.5, 0, 1, 0.01] },
};

const cards = $("effects");

function showSlider(row, effect, [name, settings]) {
  const [label, color, slider, shown] = row.children;
  const isColor = typeof settings[0] === "string";
  const [value, min, max, step] = isColor ? [settings[1], 0, 1, 0.01] : settings;
  label.textContent = name;
  if (isColor) Object.assign(color, { ariaLabel: `${effect} ${name}`, value: settings[0] });
  color.hidden = !isColor;
  Object.assign(slider, { min, max, step, value, ariaLabel: `${effect} ${name}${isColor ? " opacity" : ""}` });
  (slider.oninput = () => (shown.textContent = slider.value))();
}

function argumentOf({ children: [label, color, slider] }) {
  const alpha = Math.round(slider.value * 255).toString(16);
  return [label.textContent, color.hidden ? Number(slider.value) : color.value + alpha.padStart(2, "0")];
}

/** The effects in order, each as its name and its arguments. */
export function chosenEffects() {
  return [...cards.children].map(({ dataset, lastElementChild: sliders }) => {
    const { "offset x": x, "offset y": y, ...rest } = Object.fromEntries([...sliders.children].map(argumentOf));
    return [dataset.effect, x === undefined ? rest : { ...rest, offset: [x, y] }];
  });
}

export const clearEffects = () => cards.replaceChildren();

/** Call `changed` whenever the user adds, adjusts or removes an effect. */
export function onEffects(changed) {
  cards.oninput = changed;
  $("add-effect").onchange = ({ target }) => {
    const effect = target.value;
    const card = cards.appendChild($("effect-template").content.firstElementChild.cloneNode(true));
    const [title, remove] = card.firstElementChild.children;
    card.dataset.effect = title.textContent = effect;
    Object.assign(remove, { ariaLabel: `Remove ${effect}`, onclick: () => (card.remove(), changed()) });
    list(card.lastElementChild, "slider-template", Object.entries(EFFECTS[effect]), (row, argument) =>
      showSlider(row, effect, argument),
    );
    target.value = "";
    card.scrollIntoView({ block: "nearest" });
    changed();
  };
}

$("add-effect").append(...Object.keys(EFFECTS).map((name) => new Option(name)));
