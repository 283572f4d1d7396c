// What is wrong with the art or the edits, and the buttons that mend it.

import { $, list } from "../dom.js";
import { dropFailed, replaceFrame } from "../edits.js";
import { on } from "../store.js";
import { choose } from "./files.js";
import { askForFrame } from "./tools.js";

const MOST_SHOWN = 50;

/** Each as a message, and what its buttons do by their labels. */
function problemsOf({ view, error }) {
  if (error) return [[error, {}]];
  const mending = (lost) => ({
    "Choose another frame": () => askForFrame((frame) => replaceFrame(lost, frame)),
    "Leave it out": () => replaceFrame(lost, null),
  });
  return [
    ...view.problems.map((message) => [message, {}]),
    ...view.faults.map(({ file, message }) => [message, { [`Cut ${file.split("/").at(-1)}`]: () => choose(file) }]),
    ...view.losses.map(({ frame, message }) => [message, mending(frame)]),
  ];
}

function showProblem(line, [message, actions]) {
  line.firstElementChild.textContent = message;
  list(line.lastElementChild, "choice-template", Object.entries(actions), (button, [textContent, onclick]) => {
    Object.assign(button, { textContent, onclick });
  });
}

$("drop-failed").onclick = dropFailed;

on("view", (state) => {
  const problems = problemsOf(state);
  list($("problem-list"), "problem-template", problems.slice(0, MOST_SHOWN), showProblem);
  $("problems").hidden = !problems.length;
  $("drop-failed").hidden = !state.view?.failed.length && !state.view?.losses.length;
});
