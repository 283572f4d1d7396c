// node bytecode.mjs RUNTIME_FOLDER ARCHIVE...: run bytecode.py in Pyodide on each archive, in place.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, ...archives] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide({ lockFileContents: { info: { abi_version: "2026_0" }, packages: {} } });
pyodide.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
const compiled = pyodide.runPython("lambda archive: compiled(archive.to_bytes())");
for (const archive of archives) writeFileSync(archive, compiled(new Uint8Array(readFileSync(archive))).toJs());
