// Under `flipcel run --web`: following the server's rebuilds without starting Python again.
import { download, install, unzip } from "./loading.js";

const same = (a, b) => a?.length === b.length && a.every((byte, at) => byte === b[at]);

export async function follow({ pyodide, host, speaker, files, report, sounds }) {
  let seen = { build: 0 };
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    const state = await download("flipcel-web/state.json").then((response) => response.json(), () => seen);
    if (state.build === seen.build) continue;
    if (state.fault) {
      report("failed", state.fault);
    } else {
      const fresh = await unzip(await download("flipcel-web/game.zip"));
      const saved = new Map([...fresh].filter(([path, bytes]) => !same(files.get(path), bytes)));
      const gone = [...files.keys()].filter((path) => !fresh.has(path));
      for (const path of gone) pyodide.FS.unlink(path);
      install(pyodide, saved);
      await speaker.preload(saved, sounds);
      files = fresh;
      if (seen.fault) host.start();
      else if (saved.size || gone.length) host.saved([...saved.keys(), ...gone]);
    }
    seen = state;
  }
}
