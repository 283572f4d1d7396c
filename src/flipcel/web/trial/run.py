"""Running a game for one frame, in a scratch copy and a process of its own.

One run finds the files that the game opens. Another proves that the chosen files are enough. For a page, that one
also decodes the images and fonts that the page cannot, and takes the picture to show while it loads.
"""

import pickle
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from flipcel.errors import FlipcelError
from flipcel.web.contents.selection import Selection
from flipcel.web.trial.as_page import JAVASCRIPT
from flipcel.web.trial.job import Job, PageModules, Report

_SECONDS_FOR_PAGE, _SECONDS_WHEN_LIVE = 30, 15
_SECONDS_FOR_DESKTOP = 90
"""There a game may have to compile the renderer."""


def tried(selection: Selection, *, live: bool = False) -> Report:
    """Add what the game opens to the selection, and fail if it does not run. A `live` page shows its own faults."""
    for_page = selection.supplied is not None
    seconds = _SECONDS_WHEN_LIVE if live else _SECONDS_FOR_PAGE if for_page else _SECONDS_FOR_DESKTOP
    job = Job(selection.script, seconds, _page_modules(selection))
    if for_page and not selection.program.libraries.isdisjoint(JAVASCRIPT):
        # Stand-ins for JavaScript give no true answers. So the page's branches are only searched for what no page can
        # do, and the trial itself takes the desktop's.
        if not live and (report := _run(selection, replace(job, others=selection.others()))).is_limit_of_page:
            _check(job, report)
        job = replace(job, page=None)
    if others := selection.others():
        report = _run(selection, replace(job, others=others))
        if not live:
            _check(job, report)
        selection.add_opened(report.opened)
    page = job.page and _page_modules(selection)
    report = _run(selection, replace(job, page=page, plays=not live, decodes=for_page))
    _check(job, report)
    return report


def _page_modules(selection: Selection) -> PageModules | None:
    packed = [name for package in selection.imports.packages.values() for name in package.modules]
    return None if selection.supplied is None else PageModules(selection.supplied, packed)


def _check(job: Job, report: Report) -> None:
    if report.fault:
        raise FlipcelError(
            f"{job.script.name} failed in a trial run, so nothing was written: {report.fault}\n"
            "The trial has no hidden or excluded files, and none from outside the game's folder."
        )


def _run(selection: Selection, job: Job) -> Report:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        for name, data in (dict.fromkeys(job.others, b"") | selection.files()).items():
            (folder / "game" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "game" / name).write_bytes(data)
        # With -P, a random.py in the current folder cannot stand in for Python's.
        command = [sys.executable, "-P", "-B", "-X", "utf8", "-m", f"{__package__}.process", str(folder)]
        ran = subprocess.run(command, input=pickle.dumps(job), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if not (folder / "report").exists():
            return Report(_last_words(ran.stderr.decode(errors="replace"), ran.returncode, job.seconds, folder))
        report: Report = pickle.loads((folder / "report").read_bytes())
        return replace(report, fault=report.fault.replace(str(folder / "game"), str(job.script.parent)))


def _last_words(errors: str, status: int, seconds: float, folder: Path) -> str:
    """Why a trial ended with no report. If its time ran out, `faulthandler` has printed where it stood."""
    _, timed_out, stack = errors.rpartition("Timeout (")
    if not timed_out:
        return errors.strip().rpartition("\n")[2] or f"it ended with status {status}"
    found = re.search(rf'{re.escape(folder.name)}.game.(.+)", line (\d+)', stack)
    place = f" ({found[1]}, line {found[2]})" if found else ""
    return f"it showed no frame within {seconds} s{place}; end any endless loop there, since fc.run does the looping"
