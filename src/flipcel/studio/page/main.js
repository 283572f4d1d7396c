// Start the page, and run its header.

import { Refusal } from "./api.js";
import { watch } from "./disk.js";
import { $, toast } from "./dom.js";
import "./panels/clips.js";
import "./panels/cuts.js";
import { openFirst } from "./panels/files.js";
import "./panels/handles.js";
import "./panels/layers.js";
import "./panels/look.js";
import "./panels/problems.js";
import "./panels/sharing.js";
import "./panels/timeline.js";
import "./shortcuts.js";
import { on, travel } from "./store.js";

addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message, true);
  if (event.reason instanceof Refusal) event.preventDefault();
});

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("flipcel theme") ?? "";
$("theme").onclick = () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("flipcel theme", (root.dataset.theme = isDark ? "light" : "dark"));
};

$("undo").onclick = () => travel("undo", "redo");
$("redo").onclick = () => travel("redo", "undo");

/** What works on a view, and so is out of use while a file opens, or if it cannot. */
const panels = document.querySelectorAll("[inert]");

function enableControls({ view, undo, redo }) {
  $("undo").disabled = !undo.length;
  $("redo").disabled = !redo.length;
  for (const id of ["save", "export", "copy-python"]) $(id).disabled = !view;
  for (const panel of panels) panel.inert = !view;
}

on("opening", enableControls);
on("view", enableControls);

await openFirst();
watch();
