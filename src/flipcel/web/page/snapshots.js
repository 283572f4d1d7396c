// Keeping a copy of Python's memory in the browser's cache, with the archives that Python reads, already inflated.
// Where the cache is forbidden, full or damaged, a game only starts more slowly.

const KEPT = 3; // One host may serve many games.
const PAGE = 1 << 16;
const pageOf = (memory, number) => memory.subarray(number * PAGE, (number + 1) * PAGE);

// Python reads the time zone only once.
const keyOf = (name) => `/flipcel-python-${name}-${new Date().getTimezoneOffset()}`;

// `layout` is any text that says where things lie in that memory.
export async function keepSnapshot(name, pyodide, archives, layout) {
  try {
    const opening = caches.open("flipcel"), whole = pyodide.makeMemorySnapshot(), size = pyodide._module.HEAPU8.length;
    const header = whole.subarray(0, whole.length - size), memory = whole.subarray(header.length);
    const cache = await opening, page = (number) => pageOf(memory, number);
    const used = [...Array(size / PAGE).keys()].filter((number) => !isBlank(page(number)));
    const about = { layout, size, used, lengths: [header, ...archives].map((part) => part.length) };
    const body = new Blob([header, ...archives, ...used.map(page)]);
    await cache.put(keyOf(name), new Response(body, { headers: { About: JSON.stringify(about) } }));
    for (const old of (await cache.keys()).slice(0, -KEPT)) await cache.delete(old);
  } catch (error) {
    console.info("Python's memory is not kept for the next visit:", error.message);
  }
}

// What keepSnapshot was given, or nothing. `header` is Pyodide's snapshot less its memory, which `fill` puts in place.
export async function keptSnapshot(name) {
  try {
    const response = await caches.match(keyOf(name), { cacheName: "flipcel" });
    const { layout, size, used, lengths } = JSON.parse(response.headers.get("About")), body = await response.blob();
    let at = 0;
    const next = async (length) => new Uint8Array(await body.slice(at, (at += length)).arrayBuffer());
    const [header, ...archives] = await Promise.all(lengths.map(next)), reading = next(used.length * PAGE);
    const fill = async (module) => {
      const pages = await reading, before = module.HEAPU8.length;
      if (pages.length !== used.length * PAGE) throw new Error("the snapshot is cut off");
      if (before < size) module._emscripten_resize_heap(size);
      for (let number = 0; number * PAGE < before; number++) {
        if (!used.includes(number) && !isBlank(pageOf(module.HEAPU8, number))) pageOf(module.HEAPU8, number).fill(0);
      }
      used.forEach((number, place) => module.HEAPU8.set(pageOf(pages, place), number * PAGE));
    };
    return { layout, header, archives, fill };
  } catch {}
}

function isBlank(page) {
  const words = new Int32Array(page.buffer, page.byteOffset, PAGE / 4);
  for (let at = 0; at < words.length; at++) if (words[at]) return false;
  return true;
}
