// The menu of files, and files that are dropped on the page.

import { request } from "../api.js";
import { open } from "../disk.js";
import { $, toast } from "../dom.js";
import { isDirty, on, settled, state } from "../store.js";

const LISTING_MS = 2000;
const MOST_DROPPED_BYTES = 256 * 2 ** 20;

const menu = $("file");
let listed = null;
/** The dropped files that are kept apart from the folder. */
let copies = [];

/** Bring the menu up to date, and give the files in it, the first to open first. */
async function refresh() {
  const { first, folder, files, apart } = await request("files");
  const all = [first, ...files, ...apart];
  if (all.join("\n") === listed) return all;
  [listed, copies] = [all.join("\n"), apart];
  $("adopt").textContent = `Add to ${folder}`;
  const nameOf = (file) => (file === "." || file.endsWith("/") ? `All of ${file.split("/").at(-2) ?? folder}` : file);
  menu.hidden = all.length < 2;
  menu.replaceChildren(new Option(nameOf(first), first));
  for (const [start, inside] of Map.groupBy(files, (file) => file.replace(/[^/]*$/, ""))) {
    const group = menu.appendChild(Object.assign(document.createElement("optgroup"), { label: `${folder}/${start}` }));
    group.append(...inside.map((file) => new Option(nameOf(file.slice(start.length) || file), file)));
  }
  if (apart.length) {
    const group = menu.appendChild(Object.assign(document.createElement("optgroup"), { label: "Dropped copies" }));
    group.append(...apart.map((file) => new Option(nameOf(file.replace(/^.*?\//, "")), file)));
  }
  menu.value = state.file;
  return all;
}

export function choose(file) {
  history.replaceState(null, "", `?${new URLSearchParams({ file })}`);
  return open((menu.value = file));
}

export async function openFirst() {
  const [files, wanted] = [await refresh(), new URLSearchParams(location.search).get("file")];
  await open((menu.value = files.includes(wanted) ? wanted : files[0]));
  // `watch` tells the user if the studio has stopped.
  setInterval(() => document.hidden || refresh().catch(() => {}), LISTING_MS);
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const onload = ({ target }) => resolve(target.result.split(",")[1] ?? "");
    const onerror = () => reject(new Error(`${file.name} cannot be read. Drop files, not a folder.`));
    Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(file);
  });
}

async function drop(dropped) {
  if (dropped.reduce((bytes, file) => bytes + file.size, 0) > MOST_DROPPED_BYTES) {
    return toast("That is over 256 MB, too much to drop. Run flipcel studio on it.", true);
  }
  const contents = await Promise.all(dropped.map(async (file) => [file.name, await base64Of(file)]));
  const { file, copied } = await request("drop", { files: Object.fromEntries(contents) });
  await refresh();
  await choose(file);
  if (copied) toast(`Opened a copy, ${file}. It is no part of the folder unless you add it.`);
}

$("adopt").onclick = async () => {
  await settled();
  if (isDirty()) return toast("Save your edits first, so that they go with it.", true);
  const { file } = await request("adopt", { file: state.file });
  await choose(file);
  await refresh();
  toast(`Added to the folder, as ${file}`);
};
on("opening", ({ file }) => ($("adopt").hidden = !copies.includes(file)));

menu.onchange = () => choose(menu.value);
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") drop([...event.dataTransfer.files]);
  });
}
