"""Running a game for one frame, in a scratch copy and a process of its own.

One run finds the files that the game opens. Another proves that the chosen files are enough. For a page, that one
also decodes the images and fonts that the page cannot, and takes the picture to show while it loads.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.web.contents.selection import Selection

_SECONDS_FOR_PAGE, _SECONDS_WHEN_LIVE = 30, 15
_SECONDS_FOR_DESKTOP = 90
"""There a game may have to compile the renderer."""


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


def tried(selection: Selection, *, live: bool = False) -> Trial:
    """Add what the game opens to the selection, and fail if it does not run. A `live` page shows its own faults."""
    for_page = selection.supplied is not None
    seconds = _SECONDS_WHEN_LIVE if live else _SECONDS_FOR_PAGE if for_page else _SECONDS_FOR_DESKTOP
    if others := selection.others():
        report, _ = _run(selection, others, seconds, ["play"])
        if not live:
            _check(selection.script, report)
        selection.add_opened(report.get("opened", []))
    steps = ["decode"] if live else ["decode", "play", "poster"] if for_page else ["play"]
    report, made = _run(selection, [], seconds, steps)
    _check(selection.script, report)
    poster = Poster(made.pop("poster.png"), *report["poster"]) if "poster" in steps else None
    return Trial(selection.files(), report.get("modules", []), made, poster)


def _check(script: Path, report: Mapping[str, object]) -> None:
    if report["fault"]:
        raise FlipcelError(
            f"{script.name} failed in a trial run, so nothing was written: {report['fault']}\n"
            "The trial has no hidden or excluded files, and none from outside the game's folder."
        )


def _run(
    selection: Selection, others: Sequence[str], seconds: float, steps: Sequence[str]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The report of process.py, and the files that it made."""
    job = {"script": str(selection.script), "others": others, "steps": steps, "seconds": seconds, "page": None}
    # Code that calls JavaScript cannot run here, so such a game takes its desktop branches.
    if selection.supplied is not None and not selection.program.libraries & {"js", "pyodide", "pyodide_js"}:
        packed = [name for package in selection.imports.packages.values() for name in package.modules]
        job["page"] = {"supplied": selection.supplied, "packed": packed}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        for name, data in {**dict.fromkeys(others, b""), **selection.files()}.items():
            (folder / "game" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "game" / name).write_bytes(data)
        (folder / "made").mkdir()
        # With -P, a random.py in the current folder cannot stand in for Python's.
        command = [sys.executable, "-P", "-B", "-X", "utf8", "-m", f"{__package__}.process", str(folder)]
        ran = subprocess.run(command, input=json.dumps(job).encode(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if not (folder / "report.json").exists():
            return {"fault": _last_words(ran.stderr.decode(errors="replace"), ran.returncode, seconds, folder)}, {}
        report = json.loads((folder / "report.json").read_bytes())
        report["fault"] = report["fault"].replace(str(folder / "game"), str(selection.script.parent))
        return report, {path.name: path.read_bytes() for path in sorted((folder / "made").iterdir())}


def _last_words(errors: str, status: int, seconds: float, folder: Path) -> str:
    """Why a trial ended with no report. If its time ran out, `faulthandler` has printed where it stood."""
    _, timed_out, stack = errors.rpartition("Timeout (")
    if not timed_out:
        return errors.strip().rpartition("\n")[2] or f"it ended with status {status}"
    found = re.search(rf'{re.escape(folder.name)}.game.(.+)", line (\d+)', stack)
    place = f" ({found[1]}, line {found[2]})" if found else ""
    return f"it showed no frame within {seconds} s{place}; end any endless loop there, since fc.run does the looping"
