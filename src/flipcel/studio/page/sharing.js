// Export, and "copy as Python".

import { requestFile } from "./api.js";
import { $, ask, toast } from "./dom.js";
import { settled, state } from "./store.js";

const isAtlas = () => $("format").selectedOptions[0].parentElement.id === "atlases";

$("format").onchange = () => ($("scale").disabled = isAtlas());

$("export").onclick = async () => {
  if ((await ask($("export-dialog"))) !== "export") return;
  await settled();
  const { file, edits, look, chosen } = state;
  const scale = Number($("scale").value);
  const animation = isAtlas() ? {} : { clip: chosen || null, scale: scale === 1 ? null : scale };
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
