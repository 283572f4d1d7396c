"""One picture of the benchmarks that race another library: a dot for each scene, on a line for each kind of work."""

import re

from matplotlib.figure import Figure

KINDS = [
    ("Drawing arrays", "pygame-ce", "drawing", r"px, (hard|soft|real art|translucent)"),
    ("A tenth of a large world", "pygame-ce", "drawing", "a tenth in view"),
    ("Sorted by y; 50 sheets", "pygame-ce", "drawing", "sorted|sheets"),
    ("Turned, scaled and tinted", "pygame-ce", "drawing", "turned"),
    ("A Python loop", "the fastest of four", "sprites", "Python loop"),
    ("Adding and removing", "pygame-ce", "sprites", "^Add|storm"),
    ("Hit tests", "pygame-ce", "sprites", "Hits, 2,000"),
    ("320x180 at 1080p", "pygame-ce", "window", "1080p"),
    ("CPU time on OpenGL", "arcade, pyglet", "gpu", "CPU time"),
    ("Script time in a browser", "PixiJS AnimatedSprite", "browser", "AnimatedSprite"),
    ("Recolouring and baking", "pygame-ce, Pillow", "prerender", "^Recolour|^Bake"),
    ("GIF, APNG and WebP", "ffmpeg, Pillow", "export", r"^(GIF|APNG|WebP)(?!.*size)"),
    ("Packing", "free-tex-packer", "packing", "^Pack 400"),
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
