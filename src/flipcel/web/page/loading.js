// Downloading a site's files behind the progress bar, and putting them where Python finds them.

export async function download(url, options) {
  const response = await fetch(url, options).catch((error) => ({ status: error.message }));
  if (!response.ok) throw new Error(`${url.split("?")[0]} did not load (${response.status}). Was it uploaded?`);
  return response;
}

// The bytes at once, for Python's `import`, which cannot wait for a promise. Such a request can only give text.
export function downloadNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200) throw new Error(`${url.split("?")[0]} did not load (${request.status}). Was it uploaded?`);
  return Uint8Array.from(request.responseText, (letter) => letter.charCodeAt(0));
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
export async function bytesOf(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const plain = bytes[0] === 0x1f ? await inflate(bytes, "gzip").catch(() => []) : bytes;
  if (plain[0] !== 0x50 || plain.at(-22) !== 0x50) throw new Error(`${response.url} is damaged. Upload it again.`);
  return plain;
}

// A Map from each path to its bytes.
export async function unzip(response) {
  return new Map(await filesIn(await bytesOf(response), ""));
}

// Each path with its bytes, for archives as library.py writes them.
export function filesIn(bytes, folder) {
  const view = new DataView(bytes.buffer, bytes.byteOffset), files = [];
  for (let at = 0; view.getUint32(at, true) === 0x04034b50; ) {
    const nameEnd = at + 30 + view.getUint16(at + 26, true), start = nameEnd + view.getUint16(at + 28, true);
    const path = `${folder}/${new TextDecoder().decode(bytes.subarray(at + 30, nameEnd))}`;
    const data = bytes.subarray(start, start + view.getUint32(at + 18, true));
    const deflated = view.getUint16(at + 8, true);
    files.push(deflated ? inflate(data, "deflate-raw").then((plain) => [path, plain]) : [path, data]);
    at = start + data.length;
  }
  return Promise.all(files);
}

export function install({ FS }, files) {
  FS.exactNames = true; // Two of a game's files may differ in case alone.
  for (const [path, bytes] of files) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: !path.startsWith("/game/") }); // A game may write to its own.
  }
  FS.exactNames = false;
}

// A game that was made on Windows or macOS may spell its files' names as only those systems allow.
export function forgiveSpelling(FS) {
  const { lookupPath, lookupNode } = FS, folded = (name) => name.normalize().toLowerCase();
  const isTheGames = (node) => node.parent !== node && (node.parent === FS.root ? node.name === "game" : isTheGames(node.parent));
  FS.lookupPath = (path, ...rest) => lookupPath(FS.exactNames ? path : path?.replaceAll("\\", "/"), ...rest);
  FS.lookupNode = (folder, name) => {
    if (FS.exactNames || !FS.isDir(folder.mode) || !isTheGames(folder) || name in folder.contents) return lookupNode(folder, name);
    return lookupNode(folder, Object.keys(folder.contents).find((each) => folded(each) === folded(name)) ?? name);
  };
}
