"""Serving built sites, and driving their pages a frame at a time."""

import base64
import io
import threading
from contextlib import contextmanager
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image
from support import PATIENCE

MANUAL_CLOCK = """
let waiting = [], now = 0;
window.requestAnimationFrame = (callback) => waiting.push(callback);
window.step = (frames, ms) => {
  for (let frame = 0; frame < frames; frame++) {
    now += ms;
    for (const callback of waiting.splice(0)) callback(now);
  }
};
"""
NO_WEBGL = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return kind === "webgl2" ? null : getContext.call(this, kind, options);
};
"""


@contextmanager
def static_host(files, **more_types):
    """Serve a dict of files under /some/folder/, and yield that address. Like old servers, it knows few types."""
    types = {"html": "text/html", "js": "text/javascript", **more_types}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.partition("?")[0].removeprefix("/some/folder/")
            if name not in files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", types.get(name.rpartition(".")[2], "application/octet-stream"))
            self.end_headers()
            return self.wfile.write(files[name])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some/folder/"
        server.shutdown()


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


class Tab:
    """A page whose clock moves only by `step`."""

    def __init__(self, page):
        self.page = page
        self.requests, self.errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error))

    def wait(self, condition):
        self.page.wait_for_function(condition, polling=50)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.wait(f"innerWidth === {width} && innerHeight === {height}")

    def load(self, address):
        self.page.goto(address)
        self.wait("document.body.dataset.state !== 'loading'")

    @property
    def state(self):
        return self.page.evaluate("document.body.dataset.state")

    @property
    def message(self):
        return self.page.evaluate("document.querySelector('pre').innerText")

    def python(self, code):
        """Run code in the game's own module, and return the value of its last line."""
        return self.page.evaluate(
            """(code) => {
              const { pyodide } = flipcel;
              const globals = pyodide.runPython("import sys; vars(sys.modules['__main__'])");
              const value = pyodide.runPython(code, { globals });
              return value?.toJs?.() ?? value;
            }""",
            code,
        )

    def step(self, frames=1, ms=1000 / 60):
        self.page.evaluate("([frames, ms]) => step(frames, ms)", [frames, ms])

    def play(self, frames, ms):
        """As `step`, but draw only the last frame, since a software driver takes most of the time."""
        self.page.evaluate(
            """([frames, ms]) => {
              flipcel.host._draw = () => {};
              step(frames - 1, ms);
              delete flipcel.host._draw;
              step(1, ms);
            }""",
            [frames, ms],
        )

    @cached_property
    def devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def touch(self, *places):
        """Have fingers at these places and no others. With none, lift them all."""
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self.devtools.send(
            "Input.dispatchTouchEvent", {"type": "touchStart" if points else "touchEnd", "touchPoints": points}
        )

    def canvas(self, ms=1000 / 60):
        """The canvas's own pixels, after one more frame."""
        url = self.page.evaluate("(ms) => (step(1, ms), document.querySelector('canvas').toDataURL())", ms)
        return pixels_of(base64.b64decode(url.partition(",")[2]))


@contextmanager
def opened_tab(browser, address, *, size=(160, 120), scripts=(), **options):
    with browser.new_context(viewport={"width": size[0], "height": size[1]}, **options) as context:
        context.set_default_timeout(1000 * PATIENCE)
        for script in (MANUAL_CLOCK, *scripts):
            context.add_init_script(f"{{{script}}}")
        tab = Tab(context.new_page())
        tab.load(address)
        yield tab
        assert not tab.errors
