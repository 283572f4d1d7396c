// Starting Python with NumPy and flipcel imported. That is most of a start, so a copy of Python's memory is kept in the
// browser's cache, and later visits begin from it.
import { bytesOf, filesIn, forgiveSpelling, install } from "./loading.js";
import { keepSnapshot, keptSnapshot } from "./snapshots.js";

const SITE_PACKAGES = "/lib/python3.14/site-packages";
const ARCHIVES = ["stdlib.zip.gz", "numpy.zip.gz", "flipcel.zip.gz"];
// A snapshot must not give every visit the same random numbers. Making one needs a stand-in for `js`, which now goes.
const REFRESH = `
import sys
for name in "random", "numpy.random":
    if name in sys.modules:
        sys.modules[name].seed()
sys.modules.pop("js", None)
`;

// `name` changes whenever the runtime or the list of `modules` does.
export async function startPython(responses, { name, modules }) {
  const scripts = Promise.all([import("./pyodide.js"), import("./pyodide.asm.js")]);
  const runtime = { scripts, modules, wasm: responses["pyodide.asm.wasm"].then(compile) };
  const starting = async () => {
    const kept = await keptSnapshot(name);
    const restored = kept && (await restore(runtime, kept).catch((error) => console.warn("Starting afresh:", error)));
    return restored || startAfresh(runtime, name, await Promise.all(ARCHIVES.map((file) => responses[file].then(bytesOf))));
  };
  const [pyodide] = await Promise.all([starting(), scripts, runtime.wasm, ...ARCHIVES.map((file) => responses[file])]);
  forgiveSpelling(pyodide.FS);
  pyodide.registerJsModule("js", globalThis);
  pyodide.runPython(REFRESH, { globals: pyodide.toPy({}) });
  return pyodide;
}

async function startAfresh(runtime, name, archives) {
  let layout;
  const pyodide = await boot(runtime, archives, { _makeSnapshot: true }, (_, found) => (layout = found));
  const { wasmTable } = pyodide._module, functions = wasmTable.length;
  pyodide.runPython(`exec('import ${runtime.modules}', {})`);
  // Code that was loaded meanwhile would be missing from a later visit.
  const added = Array.from({ length: wasmTable.length - functions }, (_, at) => wasmTable.get(functions + at));
  if (!added.some(Boolean)) keepSnapshot(name, pyodide, archives, layout);
  return pyodide;
}

function restore(runtime, kept) {
  return boot(runtime, kept.archives, { _loadSnapshot: kept.header }, (module, layout) => {
    if (layout !== kept.layout) throw new Error("NumPy's libraries lie elsewhere in memory than they did");
    return kept.fill(module);
  });
}

async function compile(response) {
  const isTyped = response.headers.get("Content-Type") === "application/wasm";
  const typed = isTyped ? response : new Response(response.body, { headers: { "Content-Type": "application/wasm" } });
  return WebAssembly.compileStreaming(typed).catch((error) => {
    throw new Error(`pyodide.asm.wasm could not start: ${error.message}`);
  });
}

// Pyodide fetches its two files itself, and waits for ever if that fails. So it is handed ours, and watched.
async function boot({ scripts, wasm, modules }, [stdlib, ...packages], options, whenLoaded) {
  const [{ loadPyodide }, { default: createModule }] = await scripts;
  const files = new Map((await Promise.all(packages.map((each) => filesIn(each, SITE_PACKAGES)))).flat());
  const { fetch } = globalThis, { instantiateStreaming } = WebAssembly;
  return new Promise((resolve, reject) => {
    globalThis.fetch = async () => ({ ok: true, arrayBuffer: async () => stdlib });
    WebAssembly.instantiateStreaming = (_, imports) => {
      globalThis.fetch = fetch;
      WebAssembly.instantiateStreaming = instantiateStreaming;
      const started = wasm.then(async (module) => ({ module, instance: await WebAssembly.instantiate(module, imports) }));
      started.catch(reject);
      return started;
    };
    const createPyodideModule = async (module) => {
      let layout;
      module.onRuntimeInitialized = () => {
        install(module, files);
        layout = loadLibraries(module, [...files.keys()], modules);
      };
      await createModule(module);
      await whenLoaded(module, layout);
      return module;
    };
    const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
    loadPyodide({ indexURL: "./", createPyodideModule, lockFileContents, ...options }).then(resolve, reject);
  });
}

// A snapshot holds no code. Loaded before Python starts, NumPy's libraries get the same addresses on every visit.
function loadLibraries(module, paths, modules) {
  const wanted = ["numpy._core", "numpy.linalg", ...modules].map((name) => `${SITE_PACKAGES}/${name.replace(".", "/")}/`);
  for (const path of paths.filter((each) => each.endsWith(".so"))) {
    if (wanted.includes(path.replace(/[^/]+$/, ""))) module.loadDynamicLibrary(path, { nodelete: true }, {});
  }
  return `${module.wasmTable.length} ${module._malloc(1 << 16)}`;
}
