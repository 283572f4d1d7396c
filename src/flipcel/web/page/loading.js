// Downloading a site's files behind the progress bar, and starting Python on them.
import { loadPyodide } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

const SITE_PACKAGES = "/lib/python3.14/site-packages";

export async function download(url, options) {
  const response = await fetch(url, options).catch((error) => ({ status: error.message }));
  if (!response.ok) throw new Error(`${url.split("?")[0]} did not load (${response.status}). Was it uploaded?`);
  return response;
}

// A promise of each file's Response, by name.
export function downloadAll(downloads, bar) {
  bar.max = Object.values(downloads).reduce((sum, [, size]) => sum + size, 0);
  const counted = async (url) => {
    const response = await download(url);
    const counter = new WritableStream({ write: (chunk) => void (bar.value += chunk.length) });
    response.clone().body.pipeTo(counter).catch(() => {}); // Whoever reads the response reports its faults.
    return response;
  };
  return Object.fromEntries(Object.entries(downloads).map(([name, [url]]) => [name, counted(url)]));
}

async function inflate(bytes, format) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream(format));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Some hosts declare .gz as an encoding, and the browser has then undone it already.
async function bytesOf(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const plain = bytes[0] === 0x1f ? await inflate(bytes, "gzip").catch(() => []) : bytes;
  if (plain[0] !== 0x50 || plain.at(-22) !== 0x50) throw new Error(`${response.url} is damaged. Upload it again.`);
  return plain;
}

// A Map from each path to its bytes, for archives as library.py writes them.
export async function unzip(response, folder = "") {
  const bytes = await bytesOf(response), view = new DataView(bytes.buffer), files = [];
  for (let at = 0; view.getUint32(at, true) === 0x04034b50; ) {
    const nameEnd = at + 30 + view.getUint16(at + 26, true), start = nameEnd + view.getUint16(at + 28, true);
    const path = `${folder}/${new TextDecoder().decode(bytes.subarray(at + 30, nameEnd))}`;
    const data = bytes.subarray(start, start + view.getUint32(at + 18, true));
    const deflated = view.getUint16(at + 8, true);
    files.push(deflated ? inflate(data, "deflate-raw").then((plain) => [path, plain]) : [path, data]);
    at = start + data.length;
  }
  return new Map(await Promise.all(files));
}

export function install({ FS }, files) {
  FS.exactNames = true; // Two of a game's files may differ in case alone.
  for (const [path, bytes] of files) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes);
  }
  FS.exactNames = false;
}

// A game that was made on Windows or macOS may spell its files' names as only those systems allow.
function forgiveSpelling(FS) {
  const { lookupPath, lookupNode } = FS, folded = (name) => name.normalize().toLowerCase();
  const isTheGames = (node) => node.parent !== node && (node.parent === FS.root ? node.name === "game" : isTheGames(node.parent));
  FS.lookupPath = (path, ...rest) => lookupPath(FS.exactNames ? path : path?.replaceAll("\\", "/"), ...rest);
  FS.lookupNode = (folder, name) => {
    if (FS.exactNames || !FS.isDir(folder.mode) || !isTheGames(folder) || name in folder.contents) return lookupNode(folder, name);
    return lookupNode(folder, Object.keys(folder.contents).find((each) => folded(each) === folded(name)) ?? name);
  };
}

export async function startPython(responses) {
  const stdlib = responses["stdlib.zip.gz"].then(bytesOf);
  const packages = ["numpy.zip.gz", "flipcel.zip.gz"].map(async (name) => unzip(await responses[name], SITE_PACKAGES));
  const [pyodide, ...files] = await Promise.all([
    boot(responses["pyodide.asm.wasm"], stdlib), ...packages, stdlib.then(() => []),
  ]);
  for (const each of files) install(pyodide, each);
  forgiveSpelling(pyodide.FS);
  return pyodide;
}

// Pyodide fetches its two files itself, and waits for ever if that fails. So it is handed ours, and watched.
function boot(wasm, stdlib) {
  const { fetch } = globalThis;
  const typed = wasm.then((response) => {
    const headers = { "Content-Type": "application/wasm" };
    const isTyped = response.headers.get("Content-Type") === "application/wasm";
    return isTyped ? response : new Response(response.body, { headers });
  });
  globalThis.fetch = async (url) => (String(url).endsWith(".wasm") ? typed : new Response(await stdlib));
  const { instantiateStreaming } = WebAssembly;
  return new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (...parts) => {
      globalThis.fetch = fetch;
      WebAssembly.instantiateStreaming = instantiateStreaming;
      const started = instantiateStreaming(...parts);
      started.catch((error) => reject(new Error(`pyodide.asm.wasm could not start: ${error.message}`)));
      return started;
    };
    const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
    loadPyodide({ indexURL: "./", createPyodideModule, lockFileContents }).then(resolve, reject);
  });
}
