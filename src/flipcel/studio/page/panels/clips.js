// The list of clips, and the fields of the chosen one.

import { $, fill, list, onValue, plural, rounded, toast } from "../dom.js";
import { addFrames, removeClip, renameClip, setClip, startClip } from "../edits.js";
import { thumbnail } from "../pictures.js";
import { on, schedule, state } from "../store.js";
import { run, useTool } from "./tools.js";

const THUMBNAIL = 36;
const FEW_CLIPS = 8;

$("new-clip").onclick = async () => {
  useTool("pick");
  await startClip();
  $("clip-name").select();
};
$("remove-clip").onclick = removeClip;
onValue($("clip-name"), (name) => renameClip(name.trim()));
onValue($("fps"), (fps) => fps && setClip({ fps, ms: undefined }, "fps"));
onValue($("direction"), (direction) => setClip({ direction }));
onValue($("repeat"), (repeat) => setClip({ repeat }, "repeat"));
$("find-clip").oninput = () => showList(state);
onValue($("add-frames"), (text) => {
  const frames = [...text.matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, from, to]) =>
    run(Number(from), Number(to ?? from)),
  );
  const count = state.view.rects.length;
  if (frames.some((frame) => frame >= count)) return toast(`The frames run from 0 to ${count - 1}.`, true);
  $("add-frames").value = "";
  if (frames.length) addFrames(() => frames);
});

function entries({ view, chosen }) {
  const working = view.clips.filter((clip) => !view.broken.includes(clip.name));
  const broken = view.broken.map((name) => ({ name }));
  const all = [
    ...broken,
    ...working.map((clip) => ({ ...clip, about: `${plural(clip.count, "frame")}, ${rounded(clip.seconds, 2)} s` })),
  ].map((clip) => (view.mending.includes(clip.name) ? { ...clip, broken: true, about: "Needs mending" } : clip));
  return all.some((clip) => clip.name === chosen) ? all : [{ name: chosen, about: "No frames yet" }, ...all];
}

function showEntry(button, clip) {
  const [canvas, name, about] = button.children;
  thumbnail(canvas, THUMBNAIL, state.picture, state.view.rects[clip.first], clip.bounds);
  // Long names are paths, which differ at their ends, so the last part has a line of its own.
  const [folder, last] = name.children;
  [, folder.textContent, last.textContent] = (clip.name || "All frames").match(/(.*\/(?=.)|)(.*)/s);
  about.textContent = clip.about;
  for (const kind of ["inferred", "broken"]) button.classList.toggle(kind, Boolean(clip[kind]));
  button.ariaCurrent = String(clip.name === state.chosen);
  button.onclick = () => schedule(() => Object.assign(state, { chosen: clip.name, place: 0 }), "choose");
}

/** The clips whose names have every word that the user seeks. */
function showList({ view }) {
  const all = view ? entries(state) : [];
  $("find-clip").hidden = all.length <= FEW_CLIPS && !$("find-clip").value;
  const words = $("find-clip").value.toLowerCase().split(" ");
  const found = all.filter((clip) => words.every((word) => (clip.name ?? "").toLowerCase().includes(word)));
  list($("clips"), "clip-template", found, showEntry);
}

on("opening", () => ($("find-clip").value = ""));
on("view", ({ view, edits, chosen }) => {
  showList(state);
  const clip = view?.clip;
  const times = new Set(clip?.places.map((place) => place.ms));
  const [isOwn, isEdited] = [view?.own.clips.includes(chosen), edits?.clips.some((call) => call.name === chosen)];
  for (const id of ["new-clip", "clip-name", "add-frames"]) $(id).disabled = !view;
  $("clip-fields").disabled = !clip;
  $("remove-clip").textContent = isOwn ? "Revert clip" : "Delete clip";
  $("remove-clip").disabled = !view || Boolean(clip && !isEdited);
  fill($("clip-name"), chosen);
  $("clip-name").title = chosen ?? "";
  if (document.activeElement !== $("clip-name")) $("clip-name").scrollLeft = $("clip-name").scrollWidth;
  fill($("fps"), times.size === 1 ? rounded(1000 / clip.places[0].ms, 2) : null);
  $("fps").placeholder = times.size > 1 ? "mixed" : "";
  fill($("direction"), clip?.direction ?? "forward");
  fill($("repeat"), clip?.repeat);
});
