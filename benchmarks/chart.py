"""One picture of the benchmarks that race another library: a dot for each scene, on a line for each kind of work."""

import re

from matplotlib.figure import Figure

KINDS = [
    ("Games with bodies", "pygame-ce", "games", r"^(?!Geometric).* with bodies, "),
    ("The same, moved by hand", "pygame-ce", "games", r"^(?!Geometric).* by hand, "),
    ("Drawing swarms", "pygame-ce", "drawing", r"px, (hard|soft|translucent)"),
    ("A tenth of a large world", "pygame-ce", "drawing", "a tenth in view"),
    ("Turned, scaled and tinted", "pygame-ce", "drawing", "turned"),
    ("Scrolling a map", "pyscroll", "levels", "pyscroll"),
    ("Moving against tiles", "a pygame loop", "levels", "^Moving"),
    ("Opening a map", "pytmx", "levels", "pytmx"),
    ("Lights", "pygame-ce", "lights", "pygame-ce"),
    ("Effects on the stage", "pygame-ce, NumPy", "effects", "pygame-ce|NumPy"),
    ("Tweens and particles", "pytweening, pygame-ce", "motion", "pytweening|pygame-ce"),
    ("Changing text", "pygame-ce", "text", "pygame-ce"),
    ("Script time in a browser", "PixiJS AnimatedSprite", "browser", "AnimatedSprite"),
    ("GIF, APNG and WebP", "ffmpeg, Pillow", "export", r"^(GIF|APNG|WebP)(?!.*size)"),
]


def draw(results, path):
    """`results` holds each benchmark's rows, by name."""
    figure = Figure(figsize=(9, 5), dpi=100, layout="constrained")
    axes = figure.subplots()
    for line, (_, _, name, pattern) in enumerate(KINDS):
        ratios = [row.ratio for row in results[name] if re.search(pattern, f"{row.work} {row.peer}")]
        colors = ["#1c7ed6" if ratio >= 1 else "#e8590c" for ratio in ratios]
        axes.scatter(ratios, [line] * len(ratios), c=colors, alpha=0.65, s=55, linewidths=0, zorder=3)
    ticks = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}\N{MULTIPLICATION SIGN}" for tick in ticks])
    axes.set_yticks(range(len(KINDS)), [f"{work}  ({peer})" for work, peer, _, _ in KINDS])
    axes.set_xlabel("flipcel's speed over the peer's. Each dot is one scene.")
    axes.minorticks_off()
    axes.invert_yaxis()
    axes.axvline(1, color="#495057", linewidth=1)
    axes.grid(color="#e9ecef")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.savefig(path, metadata={"Software": None})
