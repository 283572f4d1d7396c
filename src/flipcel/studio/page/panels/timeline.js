// The chosen clip's frames as cards, to reorder and retime.

import { $, fill, list, onDrag, onValue, rounded } from "../dom.js";
import { changePlaces, lineUp } from "../edits.js";
import { thumbnail, union } from "../pictures.js";
import { on, state } from "../store.js";
import { playingPlace, showPlace } from "./preview.js";

const THUMBNAIL = 72;
const CARDS_A_PAGE = 128;
const SCROLLING_EDGE = 40;

const cards = $("places");
const firstShown = () => state.place - (state.place % CARDS_A_PAGE);

function move(from, to) {
  changePlaces((places) => {
    const start = from ?? state.place;
    state.place = Math.max(Math.min(to(start), places.length - 1), 0);
    places.splice(state.place, 0, ...places.splice(start, 1));
  });
}

/** Change the chosen place: the one that is chosen now, whichever is by the time the edit has its turn. */
function changePlace(change, kind) {
  const at = state.place;
  changePlaces((places) => places[at] && change(places[at]), `${kind} ${at}`);
}

$("earlier").onclick = () => move(null, (from) => from - 1);
$("later").onclick = () => move(null, (from) => from + 1);
$("duplicate").onclick = () =>
  changePlaces((places) => places.splice(state.place + 1, 0, { ...places[state.place++], marks: [] }));
$("remove-place").onclick = () => changePlaces((places) => places.splice(state.place, 1));
$("earlier-page").onclick = () => showPlace(firstShown() - 1);
$("later-page").onclick = () => showPlace(firstShown() + CARDS_A_PAGE);
onValue($("marks"), (text) => {
  const marks = new Set(
    text
      .split(",")
      .map((mark) => mark.trim())
      .filter(Boolean),
  );
  changePlace((place) => (place.marks = [...marks]), "marks");
});
["offset-x", "offset-y"].forEach((id, axis) =>
  onValue($(id), (value) => changePlace((place) => (place.offset[axis] = value ?? 0), id)),
);
onValue($("line-up"), (point) => {
  $("line-up").value = "";
  lineUp(point.split(",").map(Number));
});

onDrag(cards, (event) => {
  const card = event.target.closest(".thumb")?.parentElement;
  if (!card) return null;
  const [all, scrolled] = [[...cards.children], $("strip").scrollLeft];
  const [from, pitch] = [all.indexOf(card), cards.offsetWidth / all.length];
  let to = from;
  const mark = (target) =>
    all.forEach((each, index) => {
      each.classList.toggle("before", index === target && target < from);
      each.classList.toggle("after", index === target && target > from);
    });
  return {
    click: () => showPlace(firstShown() + from),
    move(dx, _, { clientX }) {
      const { left, right } = $("strip").getBoundingClientRect();
      $("strip").scrollLeft +=
        Math.min(clientX - left - SCROLLING_EDGE, 0) + Math.max(clientX - right + SCROLLING_EDGE, 0);
      const travelled = dx + $("strip").scrollLeft - scrolled;
      const slots = Math.max(Math.min(travelled / pitch, all.length - 1 - from), -from);
      mark((to = from + Math.round(slots)));
      card.classList.add("lifted");
      card.style.translate = `${slots * pitch}px -4px`;
    },
    end() {
      mark(null);
      card.classList.remove("lifted");
      card.style.translate = "";
    },
    drop: () => to !== from && move(firstShown() + from, (start) => start + to - from),
  };
});

/** A rectangle, moved from a place's frame to where it lies about the pivot (1), or back (-1). */
function aboutPivot([x, y, ...size], { pivot }, way) {
  return [x - way * Math.round(pivot[0]), y - way * Math.round(pivot[1]), ...size];
}

function showCard(card, place, index, part) {
  const at = firstShown() + index;
  const [button, input] = card.querySelectorAll("button, input");
  const [canvas, number, marks] = button.children;
  thumbnail(canvas, THUMBNAIL, state.picture, state.view.rects[place.frame], aboutPivot(part, place, -1));
  number.textContent = place.frame;
  marks.textContent = place.marks.join(", ");
  card.classList.toggle("chosen", at === state.place);
  button.ariaLabel = `Place ${at}: frame ${place.frame}`;
  // This is for the keyboard. A pointer also clicks at the end of a drag, so its clicks are told apart there.
  button.onclick = ({ detail }) => detail || showPlace(at);
  input.ariaLabel = `Milliseconds at place ${at}`;
  fill(input, rounded(place.ms, 1));
  onValue(input, (ms) => changePlaces((places) => (places[at].ms = ms), `ms ${at}`));
}

let lastPlace = 0;

function show({ view, place: at }) {
  const places = view?.clip?.places ?? [];
  const page = places.slice(firstShown(), firstShown() + CARDS_A_PAGE);
  const part = union(page.map((place) => aboutPivot(place.bounds, place, 1)));
  list(cards, "place-template", page, (card, place, index) => showCard(card, place, index, part));
  $("earlier-page").hidden = !firstShown();
  $("later-page").hidden = firstShown() + CARDS_A_PAGE >= places.length;
  $("no-places").hidden = !view || places.length > 0 || view.broken.includes(state.chosen);
  const place = places[at];
  $("place-fields").disabled = !place;
  $("place-title").textContent = place ? `Frame ${place.frame}, place ${at}` : "No frame";
  fill($("marks"), place?.marks.join(", "));
  fill($("offset-x"), place?.offset[0]);
  fill($("offset-y"), place?.offset[1]);
  if (at !== lastPlace) reveal(cards.children[at - firstShown()]);
  lastPlace = at;
}

/** Scroll the strip alone: `scrollIntoView` would move a narrow page too. */
function reveal(card) {
  if (!card) return;
  const [inner, outer] = [card, $("strip")].map((element) => element.getBoundingClientRect());
  $("strip").scrollLeft += Math.min(inner.left - outer.left - 12, 0) + Math.max(inner.right - outer.right + 12, 0);
}

on("view", show);
on("place", show);
on("step", () => {
  cards.querySelector(".now")?.classList.remove("now");
  cards.children[playingPlace() - firstShown()]?.classList.add("now");
});
