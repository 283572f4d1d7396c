// Under `flipcel run --web`: following the server's rebuilds without starting Python again.
import { download, downloadNow, install, unzip } from "./loading.js";

const GONE = "The server has gone, so saved files no longer show. Start `flipcel run --web` again.";
const NOTICE = "position: fixed; inset: auto 0 0; margin: 0; padding: 0.5rem 1rem; background: #3b1020ee; font: 14px monospace";

const STATE = "flipcel-web/state.json", SIGINT = 2, ASK_MS = 1000, PATIENCE_MS = 15000;
let runningBuild, wasOutdated = false;

// While Python runs, the page does nothing else. But Pyodide often reads this "buffer" to see whether it should stop.
// A call that has not returned is stopped as soon as there is a newer build, or else when it has run for too long.
export async function interruptEndlessLoops(pyodide) {
  let started, asked;
  runningBuild = (await (await download(STATE)).json()).build;
  function isOutdated() {
    try {
      return JSON.parse(new TextDecoder().decode(downloadNow(STATE))).build !== runningBuild;
    } catch {} // The server has gone.
  }
  pyodide.setInterruptBuffer({
    set 0(_) {},
    get 0() {
      const now = performance.now();
      if (started === undefined) {
        started = asked = now;
        queueMicrotask(() => (started = undefined)); // It runs once the call has returned.
      }
      if (now - asked < ASK_MS) return 0;
      wasOutdated = isOutdated();
      asked = performance.now();
      if (!wasOutdated && now - started < PATIENCE_MS) return 0;
      started = asked; // Reporting it takes time too.
      return SIGINT;
    },
  });
}

const same = (a, b) => a?.length === b.length && a.every((byte, at) => byte === b[at]);

export async function follow({ pyodide, host, preload, files, report }) {
  // A line under the game, which goes on running.
  const notice = Object.assign(document.createElement("p"), { role: "status", hidden: true, style: NOTICE });
  document.body.append(notice);
  let seen = { build: 0 }, brokenArt = "";

  async function take(fresh) {
    const saved = new Map([...fresh].filter(([path, bytes]) => !same(files.get(path), bytes)));
    const gone = [...files.keys()].filter((path) => !fresh.has(path));
    for (const path of gone) pyodide.FS.unlink(path);
    install(pyodide, saved);
    await preload(saved);
    files = fresh;
    const mustRestart = seen.fault || wasOutdated;
    wasOutdated = false;
    if (mustRestart) brokenArt = void host.start();
    else if (saved.size || gone.length) brokenArt = host.saved([...saved.keys(), ...gone]);
  }

  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    const news = await fetchNews(seen).catch(() => null);
    runningBuild = news?.state.build ?? runningBuild;
    if (news?.fresh) await take(news.fresh);
    else if (news && news.state.build !== seen.build) report("failed", news.state.fault);
    seen = news?.state ?? seen;
    const text = news ? (brokenArt ?? "") : GONE;
    if (notice.textContent !== text) Object.assign(notice, { textContent: text, hidden: !text });
  }
}

async function fetchNews(seen) {
  const state = await (await download(STATE)).json();
  const isRebuilt = state.build !== seen.build && !state.fault;
  return { state, fresh: isRebuilt && (await unzip(await download("flipcel-web/game.zip"))) };
}
