"""Reading exported animations back with decoders that flipcel's writers do not use."""

import base64
import json
import shutil
import subprocess

import numpy as np
from PIL import Image, ImageSequence
from support import lacking, solid

import flipcel as fc

_IN_CHROMIUM = """async ([data, type]) => {
  const decoder = new ImageDecoder({ data: Uint8Array.from(atob(data), (c) => c.charCodeAt(0)), type });
  await decoder.tracks.ready;
  const frames = [];
  for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const { displayWidth: width, displayHeight: height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    frames.push([[...context.getImageData(0, 0, width, height).data], height, image.duration / 1000]);
  }
  return frames;
}"""


def by_pillow(path):
    """(pictures, milliseconds)."""
    with Image.open(path) as image:
        frames = [(np.array(each.convert("RGBA")), each.info["duration"]) for each in ImageSequence.Iterator(image)]
    return [pixels for pixels, _ in frames], [ms for _, ms in frames]


def by_ffmpeg(path):
    """(pictures, milliseconds), from the ffmpeg program."""
    if not shutil.which("ffmpeg"):
        lacking("ffmpeg")
    reading = {".webm": ["-c:v", "libvpx-vp9"], ".png": ["-f", "apng"]}.get(path.suffix, [])
    entries = "stream=width,height:packet=pts_time,duration_time:format=duration"
    probe = json.loads(
        subprocess.check_output(["ffprobe", "-v", "error", "-show_entries", entries, "-of", "json", path])
    )
    writing = [
        "-vsync",
        "passthrough",
        "-sws_flags",
        "neighbor+accurate_rnd",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgba",
        "-",
    ]
    raw = subprocess.check_output(["ffmpeg", "-v", "fatal", *reading, "-i", path, *writing])
    stream, packets = probe["streams"][0], probe["packets"]
    pictures = list(np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 4))
    if path.suffix in (".mp4", ".webm"):
        starts = [float(packet["pts_time"]) for packet in packets]
        return pictures, list(np.diff([*starts, float(probe["format"]["duration"])]) * 1000)
    return pictures, [float(packet["duration_time"]) * 1000 for packet in packets]


def by_chromium(path, browser):
    """(pictures, milliseconds). Partly transparent pixels are not exact."""
    blank = path.with_name("blank.html")
    blank.touch()
    with browser.new_page() as page:
        page.goto(blank.as_uri())
        frames = page.evaluate(_IN_CHROMIUM, [base64.b64encode(path.read_bytes()).decode(), f"image/{path.suffix[1:]}"])
    return [np.array(data, np.uint8).reshape(height, -1, 4) for data, height, _ in frames], [ms for *_, ms in frames]


def assert_same(pictures, expected):
    """Equal pictures, whatever colour their transparent pixels have."""
    assert len(pictures) == len(expected)
    for picture, wanted in zip(pictures, expected, strict=True):
        np.testing.assert_array_equal(picture * (picture[:, :, 3:] > 0), wanted * (wanted[:, :, 3:] > 0))


def dots(count, ground=(0, 0, 0, 0)):
    """Pictures in which one white pixel moves to the right."""
    pictures = [solid(count, 3, ground) for _ in range(count)]
    for x, picture in enumerate(pictures):
        picture[1, x] = 255
    return pictures


def dot_places(pictures):
    return [int(np.flatnonzero((picture[1] == 255).all(axis=1))[0]) for picture in pictures]


def timed(pictures, name="clip", **timing):
    """A sheet whose default clip plays these pictures."""
    sheet = fc.Sheet(pictures)
    sheet.add_clip(name, range(len(pictures)), **timing)
    return sheet
