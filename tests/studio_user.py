"""The studio as a user has it: a server on a free port, and a page to click on."""

import http.client
import json
import threading
from contextlib import contextmanager

import numpy as np
from PIL import Image
from sprite_files import ase
from support import solid

import flipcel as fc
from flipcel.studio.server import studio_server
from flipcel.studio.workspace import Workspace
from flipcel.web.server import listen

SECRET = "secret"


def draw_sheet(path, columns=4, rows=2, shade=0, ground=(0, 0, 0, 0)):
    """16 px cells, each with a block of its own colour."""
    pixels = np.full((rows * 16, columns * 16, 4), ground, np.uint8)
    for number in range(columns * rows):
        y, x = (16 * each for each in divmod(number, columns))
        pixels[y + 3 : y + 13, x + 3 : x + 13] = color_of(number, shade)
    Image.fromarray(pixels).save(path)
    return path


def draw_rows(path, *rows):
    """16 px cells, each with a block whose red is the number given. None is an empty cell."""
    pixels = np.zeros((len(rows) * 16, max(map(len, rows)) * 16, 4), np.uint8)
    for y, row in enumerate(rows):
        for x, red in enumerate(row):
            pixels[16 * y + 3 : 16 * y + 13, 16 * x + 3 : 16 * x + 13] = 0 if red is None else (red, 40, 200, 255)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path


def draw_tags(path, ms=100, **tags):
    """An Aseprite file with these tags in turn. Each lists the reds of its frames; those of `_` get no tag."""
    frames, spans = [], []
    for name, reds in tags.items():
        spans += [(name, len(frames), len(frames) + len(reds) - 1, 0, 0)] * (name != "_")
        frames += [[ase.cel(solid(16, 16, (red, 40, 200, 255)))] for red in reds]
    frames[0][:0] = ase.layer(), ase.tags(*spans)
    path.write_bytes(ase.file((16, 16), *frames, ms=ms))
    return path


def reds(sheet, clip):
    """Which of `draw_rows`' or `draw_tags`' pictures a clip plays."""
    return [int(sheet[number].pixels[8, 8, 0]) for number in sheet.clips[clip].frames]


def boxed(sheet, box):
    """Which pictures have a box."""
    return [int(frame.pixels[8, 8, 0]) for frame in sheet if box in frame.boxes]


def saved(art):
    """What a game gets from the file that the studio saved for some art."""
    return fc.load(art / f"{art.name}.flipcel.json" if art.is_dir() else f"{art}.flipcel.json")


def color_of(number, shade=0):
    return [20 + 10 * number, 40 + shade, 200, 255]


def facts(sheet):
    """All that a sheet holds, in a form that compares."""
    frames = [(frame.size, frame.pixels.tobytes(), frame.pivot, dict(frame.boxes)) for frame in sheet]
    return frames, dict(sheet.clips), sheet.default_clip.name


def run_python(text):
    names = {}
    exec(text, names)
    return names


@contextmanager
def serving(path, **options):
    """Yield the port."""
    server = studio_server(Workspace(path, options), SECRET)
    with listen(0, 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        port = listener.getsockname()[1]
        thread.start()
        try:
            yield port
        finally:
            server.should_exit = True
            thread.join()


def send(port, target, body=None, start=f"/{SECRET}", **headers):
    """A request's status and content."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET" if body is None else "POST", start + target, body and json.dumps(body), headers)
    response = connection.getresponse()
    try:
        return response.status, response.read()
    finally:
        connection.close()


class User:
    """Each step returns once the page has shown its result."""

    def __init__(self, page, port):
        self.page, self.port, self.requests, self.faults = page, port, [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.goto(f"http://127.0.0.1:{port}/{SECRET}/")
        self.wait()

    def wait(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True).or_(self.page.get_by_label(label, exact=True))

    def enter(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).press("Tab")
        self.wait()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
        self.wait()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.wait()

    def open_clip(self, name):
        self.page.locator("#clips button").filter(has=self.page.get_by_text(name, exact=True)).click()
        self.wait()

    def is_told(self, text):
        self.page.get_by_role("status").filter(has_text=text).wait_for()

    def press(self, keys):
        self.page.keyboard.press(keys)
        self.wait()

    def on_sheet(self, x, y):
        """The place on the screen of a point of the sheet."""
        paper = self.page.locator("#sheet-paper").bounding_box()
        zoom = int(self.page.inner_text("#zoom").rstrip("%")) / 100
        return paper["x"] + x * zoom, paper["y"] + y * zoom

    def pick(self, *frames):
        """Click frames of `draw_sheet`'s grid, with no pause between them."""
        for x, y in [self.on_sheet(frame % 4 * 16 + 8, frame // 4 * 16 + 8) for frame in frames]:
            self.page.mouse.click(x, y)
        self.wait()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()
        self.wait()

    def middle_of(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag_in_preview(self, selector, dx, dy):
        """By so many pixels of the sprite."""
        zoom = self.page.locator("#player").evaluate("canvas => canvas.clientWidth / canvas.width")
        x, y = self.middle_of(selector)
        self.drag((x, y), (x + dx * zoom, y + dy * zoom))

    def timeline(self):
        return [int(text) for text in self.page.locator("#places .number").all_text_contents()]

    def sees(self, color, x=8, y=8):
        """Wait until that pixel of the preview has this colour."""
        pixel = "document.getElementById('player').getContext('2d').getImageData(x, y, 1, 1).data"
        self.page.wait_for_function(f"([x, y, color]) => {pixel}.join() === color.join()", arg=[x, y, color])

    def save(self):
        self.page.keyboard.press("Control+s")
        self.page.locator("#saved-state", has_text="Saved in").wait_for()

    def python(self):
        self.click("Copy as Python")
        self.page.get_by_text("Copied to the clipboard.").wait_for()
        self.click("Close")
        return self.page.evaluate("navigator.clipboard.readText()")

    def export(self, format):
        self.click("Export")
        self.choose("Format", format)
        with self.page.expect_download() as download:
            self.click("Download")
        return download.value
