"""Running the packed game once, in a scratch copy and a process of its own.

That decodes the images that the page cannot, takes the picture to show while loading, and finds what is missing.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.formats import load
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened
from flipcel.pixels import Pixels, codec
from flipcel.pixels.browser_codec import decoded_name, reads_itself

_SECONDS = 90


@dataclass(frozen=True)
class Poster:
    """The game's first frame, and what the page needs to put it where the game will be."""

    png: bytes
    title: str
    width: int
    height: int
    fit: str


@dataclass(frozen=True)
class Rehearsal:
    """`decoded` is for pixels/browser_codec.py. `fault` says why the game showed no frame."""

    decoded: dict[str, bytes]
    poster: Poster | None
    fault: str


def rehearse(files: Mapping[str, bytes], script: str | None) -> Rehearsal:
    """Decode the files' images, and play the first frame of the `script` among them if one is named."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        for name, data in files.items():
            (folder / "game" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "game" / name).write_bytes(data)
        (folder / "decoded").mkdir()
        fault = _run_child(folder, script)
        decoded = {path.name: path.read_bytes() for path in sorted((folder / "decoded").iterdir())}
        if not (folder / "poster.json").exists():
            return Rehearsal(decoded, None, fault)
        poster = Poster((folder / "poster.png").read_bytes(), *json.loads((folder / "poster.json").read_bytes()))
        return Rehearsal(decoded, poster, "")


def _run_child(folder: Path, script: str | None) -> str:
    """The last line of its errors."""
    # With -P, a random.py in the current folder cannot stand in for Python's.
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(folder), script or ""]
    try:
        ran = subprocess.run(command, input=b"", capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        return f"it showed no frame within {_SECONDS} s"
    return ran.stderr.decode(errors="replace").replace(str(folder / "game"), ".").strip().rpartition("\n")[2]


def _record_decoding(folder: Path) -> None:
    """The readers are imported when first used, so they take these in place of the codec's own functions."""
    decode, decode_webp = codec.decode, codec.decode_webp

    def recorded(data: bytes) -> Pixels:
        pixels = decode(data)
        if not reads_itself(data):
            (folder / f"{decoded_name(data)}.png").write_bytes(codec.encode_png(pixels))
        return pixels

    def recorded_webp(data: bytes) -> tuple[list[Pixels], list[float], int]:
        pictures, durations, plays = decode_webp(data)
        (folder / f"{decoded_name(data)}.json").write_text(json.dumps([durations, plays]), "ascii")
        for number, pixels in enumerate(pictures):
            (folder / f"{decoded_name(data)}-{number}.png").write_bytes(codec.encode_png(pixels))
        return pictures, durations, plays

    codec.decode, codec.decode_webp = recorded, recorded_webp


def _child(folder: Path, script: str) -> None:
    _record_decoding(folder / "decoded")
    for path in (folder / "game").rglob("*"):
        if path.is_file() and codec.image_format(data := path.read_bytes()) and not reads_itself(data):
            with suppress(FlipcelError):  # If the game needs it, the page says so.
                load(path, grid=(1, 1))
    if script:
        with opened(folder / "game" / script) as game:
            Headless(game).step()
            stage = game.stage
            (folder / "poster.png").write_bytes(codec.encode_png(stage.render()))
            facts = [str(stage.title or ""), stage.width, stage.height, stage.fit]
            (folder / "poster.json").write_text(json.dumps(facts), "ascii")


if __name__ == "__main__":
    _child(Path(sys.argv[1]), sys.argv[2])
