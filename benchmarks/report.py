"""The results as tables, and the few that matter most as the manual's page on speed."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
ON_THE_PAGE = {
    "games": ("Everyday games", r"^Geometric|with bodies, "),
    "crowds": ("Foes at 60 fps", ""),
    "bodies": ("Bodies", r"^(?!.*no Numba)"),
    "drawing": (
        "Drawing swarms",
        r"Geometric|^(200|2,000|100,000) x 16 px, hard$|^3,000 x 40x52 px, hard, AVX2|translucent"
        r"|^100,000 x 16 px, a tenth|^20,000 .*sorted|^2,000 .*nearest",
    ),
    "levels": ("Levels", r"^(A scrolling|Moving|Opening.*csv|A frame)"),
    "lights": ("Lights", ""),
    "effects": ("Effects", ""),
    "views": ("Views", r"views one whole view|zoom"),
    "motion": ("Motion", r"tween|particles"),
    "text": ("Text", r"labels|dialogue"),
    "browser": ("The browser", r"download|First frame(?!.*source)|200 actors|Phaser|50,000.*AnimatedSprite"),
    "export": ("Export", r"^(GIF|APNG|WebP), panning (ffmpeg|Pillow)|^WebP, small sheet Pillow"),
}
"""For each benchmark, its title, and a pattern for the work and the peer of each row that is shown."""
_LIBRARIES = "numpy", "numba", "pillow", "pygame-ce", "arcade"
_OPENING = """# Speed

![How many times faster flipcel is than each peer](images/speed.png)

A ratio is the peer's cost over flipcel's, so above 1 flipcel wins. Both are measured in one run, in turns. The target
is the ratio that the project aims for. Ratios move by a fifth or more between runs on a shared machine.

These figures are from {machine}.

In a game that moves each sprite by hand, most of a frame goes to its own Python loop. To be several times faster, let
the stage move them as [bodies](bodies.md).

`make bench` writes this page. It also prints some 200 more rows: each call on one sprite, OpenGL, starting, opening
files, prerendering, packing and the studio. `make bench ONLY=drawing` prints one table.
"""


def table(rows):
    lines = ["| Work | flipcel | Peer | Ratio | Target | Note |", "|---|--:|--:|--:|--:|---|"]
    for row in rows:
        target = "" if row.target is None else f"{row.target:.3g}" + " missed" * bool(row.ratio < row.target)
        ours, theirs = (f"{float(f'{cost:.3g}'):,g} {row.unit}" for cost in (row.ours, row.theirs))
        lines.append(f"| {row.work} | {ours} | {row.peer} {theirs} | {row.ratio:.2f} | {target} | {row.note} |")
    return "\n".join(lines)


def write_docs(results):
    """`results` holds each benchmark's method and rows, by name."""
    from chart import draw

    page, picture, sections = DOCS / "speed.md", DOCS / "images" / "speed.png", []
    draw({name: rows for name, (_, rows) in results.items()}, picture)
    for name, (title, pattern) in ON_THE_PAGE.items():
        method, rows = results[name]
        shown = [row for row in rows if re.search(pattern, row.work) or re.search(pattern, f"{row.work} {row.peer}")]
        sections.append(f"## {title}\n\n{method.strip()}\n\n{table(shown)}\n")
    page.write_text("\n".join([_OPENING.format(machine=_machine()), *sections]), "utf-8")
    return page, picture


def _machine():
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    features = get_host_cpu_features()
    vectors = "AVX-512" if features.get("avx512f") else "AVX2" if features.get("avx2") else "128-bit vectors"
    cores = f"{os.cpu_count()} {platform.machine()} cores (`{get_host_cpu_name()}`, with {vectors})"
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return f"{platform.system()} on {cores}, Python {platform.python_version()},\n{libraries}"
