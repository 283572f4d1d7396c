"""Attachments. An attached sprite's `x` and `y` columns hold its distance from the point that it follows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from flipcel.arguments import text
from flipcel.errors import FlipcelError, unknown
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Box
from flipcel.stage.pose import Pose
from flipcel.stage.table import Indices, Table

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene

MAX_DEPTH = 64


def check_box(sheets: list[Sheet], name: str) -> None:
    """Refuse a box that no frame of any of these sheets has."""
    text(name, "a box's name")
    if sheets and not any(name in frame.boxes for sheet in sheets for frame in sheet):
        raise unknown("box", name, {box: None for sheet in sheets for frame in sheet for box in frame.boxes})


def current_box(sheet: Sheet, frame: int, name: str) -> Box:
    boxes = sheet[frame].boxes
    if text(name, "a box's name") not in boxes:
        check_box([sheet], name)
        raise FlipcelError(f"frame {frame} has no box {name!r}; add it there, or check `frame` first")
    return boxes[name]


def attach(scene: "Scene", rows: Indices, parents: Indices, at: str | None, upright: bool) -> None:
    table = scene.table
    if at is not None:
        check_box(scene.playback.sheets(parents), at)
    previous = table.column("parent")[rows]
    table.write("parent", rows, parents)
    try:
        _check_depth(table, rows)
    except FlipcelError:
        table.write("parent", rows, previous)
        raise
    socket = scene.sockets.setdefault(at, len(scene.sockets))
    for name, value in (("socket", socket), ("upright", upright), ("x", 0), ("y", 0)):
        table.write(name, rows, value)
    table.write("carries", parents, True)
    scene.rebind(rows)


def _check_depth(table: Table, rows: Indices) -> None:
    parent = table.column("parent")
    above = np.concatenate([rows, descendants(table, rows)])
    for _ in range(MAX_DEPTH + 1):
        above = parent[above]
        if not len(above := above[above >= 0]):
            return
    raise FlipcelError(f"attach would make a cycle, or a chain of more than {MAX_DEPTH} sprites; detach one first")


def detach(scene: "Scene", rows: Indices) -> None:
    if "parent" in scene.table.columns:
        pose = Pose(scene, rows)
        for name, values in [(name, pose[name]) for name in ("x", "y")]:
            scene.table.write(name, rows, values)
        scene.table.write("parent", rows, -1)
        scene.rebind(rows)


def descendants(table: Table, rows: Indices) -> Indices:
    """The rows attached to these, directly or not, other than themselves."""
    if not np.any(table.read("carries", rows)):
        return rows[:0]
    parent: Any = table.read("parent", table.used())
    seen = np.zeros(len(parent) + 1, np.bool_)  # The extra place is for parent -1.
    seen[rows] = True
    children = (parent >= 0).nonzero()[0]
    found = [rows[:0]]
    while len(new := children[seen[parent[children]] & ~seen[children]]):
        seen[new] = True
        found.append(new)
    return np.concatenate(found)
