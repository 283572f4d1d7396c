"""The results as tables, and as the manual's page on speed."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
TITLES = {
    "games": "Everyday games",
    "calls": "Calls on one sprite",
    "levels": "Levels",
    "motion": "Motion",
    "text": "Text",
    "drawlist": "The draw list",
    "shipping": "A desktop build",
    "drawing": "Drawing arrays",
    "sprites": "Single sprites and hits",
    "window": "The window",
    "gpu": "OpenGL",
    "browser": "The browser",
    "startup": "Starting",
    "loading": "Opening files",
    "slicing": "Bare sheets",
    "prerender": "Prerendering",
    "export": "Export",
    "packing": "Packing",
    "studio": "The studio",
}
_LIBRARIES = "numpy", "numba", "pillow", "pygame-ce", "arcade", "pyglet", "pyxel"
_OPENING = """# Speed

![How many times faster flipcel is than each peer](images/speed.png)

`make bench` measures all of this in some minutes, and writes this page. `make bench ONLY=drawing` prints one table.

A ratio is the peer's cost over flipcel's, so above 1 flipcel wins. Both are measured in one run, in turns. The target
is the least ratio that the project accepts. Ratios move by a fifth or more between runs on a shared machine.

These figures are from {machine}.

To be fast, keep crowds in `add_many` and change their arrays, rather than loop over single sprites.
"""


def table(rows):
    lines = ["| Work | flipcel | Peer | Ratio | Target | Note |", "|---|--:|--:|--:|--:|---|"]
    for row in rows:
        target = "" if row.target is None else f"{row.target:.2g}" + " missed" * (row.ratio < row.target)
        ours, theirs = (f"{float(f'{cost:.3g}'):,g} {row.unit}" for cost in (row.ours, row.theirs))
        lines.append(f"| {row.work} | {ours} | {row.peer} {theirs} | {row.ratio:.2f} | {target} | {row.note} |")
    return "\n".join(lines)


def write_docs(results):
    """`results` holds each benchmark's method and rows, by name."""
    from chart import draw

    page, picture = DOCS / "speed.md", DOCS / "images" / "speed.png"
    draw({name: rows for name, (_, rows) in results.items()}, picture)
    sections = [f"## {TITLES[name]}\n\n{method.strip()}\n\n{table(rows)}\n" for name, (method, rows) in results.items()]
    page.write_text("\n".join([_OPENING.format(machine=_machine()), *sections]), "utf-8")
    return page, picture


def _machine():
    system = f"{platform.system()} on {os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    return f"{system}, with\n" + ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
