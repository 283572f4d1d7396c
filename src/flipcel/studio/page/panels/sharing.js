// Export, and "copy as Python".

import { request, requestFile } from "../api.js";
import { $, ask, toast } from "../dom.js";
import { settled, state } from "../store.js";
import { ground } from "./look.js";

const isAtlas = () => $("format").selectedOptions[0].parentElement.id === "atlases";

function showOptions() {
  for (const id of ["scale", "on-ground", "export-ground"]) $(id).disabled = isAtlas();
  // MP4 has no transparency, so it always has a background.
  const isOpaque = $("format").value === "mp4";
  $("on-ground").checked = isOpaque;
  $("on-ground").disabled ||= isOpaque;
  showWarnings();
}

/** Say what the format would leave out. Download waits for that. */
async function showWarnings() {
  const format = $("format").value;
  [$("export-warnings").textContent, $("download").disabled] = ["", true];
  await settled();
  const { file, edits, look, chosen } = state;
  // An export that cannot be made says why when it is asked for.
  const warnings = await request("warnings", { file, edits, look, format, clip: chosen || null }).catch(() => []);
  if (format === $("format").value) [$("export-warnings").textContent, $("download").disabled] = [warnings.join(" "), false];
}

$("format").onchange = showOptions;
$("export-ground").oninput = () => ($("on-ground").checked = true);

$("export").onclick = async () => {
  $("export-ground").value = ground() || "#000000";
  showOptions();
  if ((await ask($("export-dialog"))) !== "export") return;
  await settled();
  const { file, edits, look, chosen, view } = state;
  if (!isAtlas() && !view.clip) return toast(`The clip ${chosen} has no frames. Click some on the sheet first.`, true);
  const [scale, background] = [Number($("scale").value), $("on-ground").checked ? $("export-ground").value : null];
  const animation = isAtlas() ? {} : { clip: chosen || null, scale: scale === 1 ? null : scale, background };
  toast("Exporting…");
  const { blob, name, notes } = await requestFile("export", {
    file,
    edits,
    look,
    format: $("format").value,
    ...animation,
  });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  toast([`Exported ${name}.`, ...notes].join(" "));
};

$("copy-python").onclick = async () => {
  await settled();
  $("python").textContent = state.view.python;
  $("copied").textContent = "";
  ask($("python-dialog"));
  const copied = await navigator.clipboard.writeText(state.view.python).then(
    () => true,
    () => false,
  );
  $("copied").textContent = copied ? "Copied to the clipboard." : "Select the text to copy it.";
};
