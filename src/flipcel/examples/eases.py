"""The eases side by side: each graph is the path of a dot that is tweened evenly across, and with that ease upwards."""

from typing import cast

import numpy as np

import flipcel as fc

FAMILIES = "sine", "quad", "cubic", "quart", "expo", "circ", "back", "elastic", "bounce"
WAYS = {"in": "#5fd8ff", "out": "#ffc93f", "in_out": "#f46a9c"}
SIDE, SECONDS = 28, 1.5

stage = fc.Stage(384, 216, background="#161226", title="eases")
stage.add_text("Space or tap draws them again", x=192, y=200, align="center", color="#8a84b8")
ink = fc.Sheet([np.full((1, 1, 4), 255, np.uint8)])
graphs: list[fc.Sprite] = []
for column, family in enumerate(FAMILIES):
    stage.add_text(family, x=54 + 38 * column, y=6, align="center")
for row, (way, color) in enumerate(WAYS.items()):
    stage.add_text(way, x=34, y=44 + 56 * row, align="right", color=color)


def draw() -> None:
    fc.Sprites(graphs).remove()
    graphs.clear()
    for row, (way, color) in enumerate(WAYS.items()):
        for column, family in enumerate(FAMILIES):
            graph = stage.add_rect(SIDE + 1, SIDE + 1, "#26204a", pivot=(0, 1), x=40 + 38 * column, y=65 + 56 * row)
            pen = stage.add_circle(2, z=1)
            pen.attach(graph, offset=(0, -1))
            pen.tween(SECONDS, offset_x=SIDE)
            pen.tween(SECONDS, offset_y=-SIDE - 1, ease=cast(fc.EaseName, f"{family}_{way}"))
            trail = stage.add_emitter(ink, rate=120, life=1e6, tint=color)
            trail.attach(pen, own_z=True)
            trail.tween(0, rate=0, delay=SECONDS)
            graphs.append(graph)


def update(_: float) -> None:
    if stage.keys.pressed("space") or stage.pointer.pressed:
        draw()


draw()
fc.run(stage, update)
