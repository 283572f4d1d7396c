"""Running a game for one frame, in a scratch copy and a process of its own.

One run finds the files that the game opens. Another proves that the chosen files are enough. For a page, that one
also decodes the images and fonts that the page cannot, and takes the picture to show while it loads.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.web.contents.selection import Selection

_SECONDS = 90
_SECONDS_WHEN_LIVE = 15
_SECONDS_TO_DRAW = 900
"""A first poster compiles the renderer, which takes minutes on a slow computer and is no fault of the game."""


@dataclass(frozen=True)
class Poster:
    """The game's first frame, and what the page needs to put it where the game will be."""

    png: bytes
    title: str
    width: int
    height: int
    fit: str


@dataclass(frozen=True)
class Trial:
    """A game's files, and what running them gave."""

    files: dict[str, bytes]
    modules: list[str]
    """The modules that it had imported by the end of its first update."""
    decoded: dict[str, bytes]
    """For pixels/browser_codec.py."""
    poster: Poster | None


def tried(selection: Selection, *, for_page: bool, live: bool = False) -> Trial:
    """Add what the game opens to the selection, and fail if it does not run. A `live` page shows its own faults."""
    script, seconds = selection.script, _SECONDS_WHEN_LIVE if live else _SECONDS
    if others := selection.others():
        report, _ = _run(script, selection.files(), others, seconds, ["play"])
        if not live:
            _check(script, report)
        selection.add_opened(report.get("opened", []))
    files = selection.files()
    steps = ["decode"] if live else ["decode", "play", "poster"] if for_page else ["play"]
    report, made = _run(script, files, [], _SECONDS, steps)
    _check(script, report)
    poster = Poster(made.pop("poster.png"), *report["poster"]) if "poster" in steps else None
    return Trial(files, report.get("modules", []), made, poster)


def _check(script: Path, report: Mapping[str, Any]) -> None:
    if report["fault"]:
        raise FlipcelError(
            f"{script.name} failed in a trial run, so nothing was written: {report['fault']}\n"
            "The trial has no hidden or excluded files, and none from outside the game's folder."
        )


def _run(
    script: Path, files: Mapping[str, bytes], others: Sequence[str], seconds: float, steps: Sequence[str]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The report of trial_process.py, and the files that it made."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        for name, data in {**dict.fromkeys(others, b""), **files}.items():
            (folder / "game" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "game" / name).write_bytes(data)
        (folder / "made").mkdir()
        # With -P, a random.py in the current folder cannot stand in for Python's.
        command = [sys.executable, "-P", "-B", "-X", "utf8", "-m", f"{__package__}.trial_process", str(folder)]
        job = json.dumps({"script": str(script), "others": others, "steps": steps}).encode()
        try:
            status, errors = _wait_for(command, job, seconds, folder)
        except subprocess.TimeoutExpired:
            return {"fault": f"it showed no frame within {seconds} s"}, {}
        if not (folder / "report.json").exists():
            last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
            return {"fault": last_line or f"it ended with status {status}"}, {}
        report = json.loads((folder / "report.json").read_bytes())
        report["fault"] = report["fault"].replace(str(folder / "game"), str(script.parent))
        return report, {path.name: path.read_bytes() for path in sorted((folder / "made").iterdir())}


def _wait_for(command: Sequence[str], job: bytes, seconds: float, folder: Path) -> tuple[int, bytes]:
    """A trial's exit status and standard error. It gets more time if it is drawing its poster."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            errors = process.communicate(job, seconds)[1]
        except subprocess.TimeoutExpired:
            if (folder / "report.json").exists() or not (folder / "made" / "poster.png").exists():
                raise
            errors = process.communicate(timeout=_SECONDS_TO_DRAW)[1]
        finally:
            process.kill()
        return process.returncode, errors
