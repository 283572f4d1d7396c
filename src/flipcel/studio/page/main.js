// Start the page, and run its header.

import { Refusal, request } from "./api.js";
import "./clips.js";
import "./cuts.js";
import { open, watch } from "./disk.js";
import { $, list, toast } from "./dom.js";
import { dropFailed } from "./edits.js";
import "./handles.js";
import "./look.js";
import "./sharing.js";
import "./shortcuts.js";
import { on, travel } from "./store.js";
import "./timeline.js";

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
$("drop-failed").onclick = dropFailed;

on("view", ({ view, error, undo, redo }) => {
  const problems = error ? [error] : view.problems;
  list($("problem-list"), "problem-template", problems, (line, text) => (line.textContent = text));
  $("problems").hidden = !problems.length;
  $("drop-failed").hidden = !view?.failed.length;
  $("undo").disabled = !undo.length;
  $("redo").disabled = !redo.length;
  for (const id of ["save", "export", "copy-python"]) $(id).disabled = !view;
});

const { first, folder, files } = await request("files");
const wanted = new URLSearchParams(location.search).get("file");
$("file").hidden = !files.length;
$("file").append(new Option(`All of ${folder}`, first));
for (const [label, inside] of Map.groupBy(files, (file) => `${folder}/${file.replace(/[^/]*$/, "")}`)) {
  const group = $("file").appendChild(Object.assign(document.createElement("optgroup"), { label }));
  const nameOf = (file) => file.split("/").at(-1) || `All of ${file.split("/").at(-2)}`;
  group.append(...inside.map((file) => new Option(nameOf(file), file)));
}
$("file").value = files.includes(wanted) ? wanted : first;
$("file").onchange = () => {
  history.replaceState(null, "", `?${new URLSearchParams({ file: $("file").value })}`);
  open($("file").value);
};
await open($("file").value);
watch();
