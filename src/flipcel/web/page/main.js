// The page: it loads the files, then gives hosts/browser.py the time and the input, and draws what it is told to.
import { Canvas2d } from "./canvas2d.js";
import { FocusSign } from "./focus.js";
import { Fullscreen } from "./fullscreen.js";
import { Input } from "./input.js";
import { downloadAll, downloadNow, install, unzip } from "./loading.js";
import { startPython } from "./python.js";
import { Speaker } from "./sound.js";
import { WebGl } from "./webgl.js";

export async function main(settings, report) {
  const canvas = document.querySelector("canvas"), bar = document.querySelector("progress");
  const responses = downloadAll(settings.downloads, bar), speaker = new Speaker(report);
  const game = responses["game.zip"].then(unzip);
  const python = startPython(responses, settings.python); // First, since opening WebGL can take a while.
  const renderer = WebGl.open(canvas) ?? new Canvas2d(canvas);
  const [pyodide, files] = await Promise.all([python, game]);
  install(pyodide, files);

  renderer.heap = () => pyodide._module.HEAPU8.buffer; // It is a new one whenever Python's memory has grown.
  const page = {
    report(state, message) {
      if (state !== "running") speaker.silence();
      input.forgetPads();
      report(state, message);
    },
    renderer,
    setTitle: (title) => void (document.title = title),
    touchScreen: matchMedia("(pointer: coarse)").matches,
    setFullscreen: (wanted) => fullscreen.set(wanted),
    setTyping: (typing) => input.setTyping(typing),
    startSound: (id, path, ...how) => speaker.start(id, path, () => pyodide.FS.readFile(path), ...how),
    changeSound: (...change) => speaker.change(...change),
    silence: () => speaker.silence(),
    countChanges,
    fetchPackage: (name) => Object.hasOwn(settings.packages, name) && downloadNow(settings.packages[name]),
  };
  pyodide.registerJsModule("flipcel_page", page);
  const browser = pyodide.pyimport("flipcel.hosts.browser");
  const host = browser.Host(page, `/game/${settings.script}`, settings.live, settings.folder ?? "", settings.windows);
  const preload = (sounds) => speaker.preload(sounds, settings.sounds, (path) => host.is_short_sound(path));
  await preload(files);
  const input = new Input(host), fullscreen = new Fullscreen((now) => host.fullscreen_changed(now));
  page.host = host;
  globalThis.flipcel = { pyodide, host, renderer };
  renderer.onRestored = () => host.forget_textures();
  document.addEventListener("visibilitychange", () => document.hidden && host.hidden());
  addEventListener("pagehide", () => host.hidden());
  const live = settings.live && (await import("./live.js"));
  if (live) await live.interruptEndlessLoops(pyodide);
  host.start();
  const sign = new FocusSign(() => !page.touchScreen && host.reads_keys()), frame = host.frame.copy();
  const play = (...screen) => {
    const waits = sign.update();
    speaker.hold(waits);
    frame(...screen, waits);
  };
  animate(canvas, input, play, report);
  if (live) await live.follow({ pyodide, host, preload, files, report });
}

// How often a stored item has been seen to change. Handing its text to Python in each frame would cost far more.
const seenItems = new Map();
function countChanges(storage, key) {
  const text = storage.getItem(key), seen = seenItems.get(key) ?? { count: 0 };
  if (text !== seen.text) seenItems.set(key, Object.assign(seen, { text, count: seen.count + 1 }));
  return seen.count;
}

function animate(canvas, input, frame, report) {
  let last;
  document.addEventListener("visibilitychange", () => (last = undefined));
  function step(now) {
    const box = canvas.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    try {
      input.pollPads();
      if (!document.hidden) frame(now > last ? (now - last) / 1000 : 1 / 60, width, height, devicePixelRatio);
    } catch (error) {
      return report("failed", String(error)); // Python itself is lost, as after running out of memory.
    }
    last = now;
    requestAnimationFrame(step);
  }
  step();
}
