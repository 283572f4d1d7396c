"""Clips from a scene's `AnimationPlayer`s, which key the frame and the texture of its sprites."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any, NamedTuple

from flipcel.arguments import number, pair, whole
from flipcel.errors import FlipcelError, check_count, naming
from flipcel.formats.common.regions import AtlasReader
from flipcel.formats.common.source import parsing
from flipcel.formats.godot.text import Project, Resources, Section
from flipcel.formats.godot.textures import Texture, Textures, as_rect, region_of
from flipcel.sheet import Clip
from flipcel.sheet.time import to_flicks

_DEFAULTS: dict[str, Any] = {
    **{"texture": None, "hframes": 1, "vframes": 1, "frame": 0, "region_enabled": False, "region_rect": None},
    **{"centered": True, "offset": [0, 0], "flip_h": False, "flip_v": False, "visible": True},
}
"""The properties of a sprite that choose and place its picture."""
_ANIMATING = {"frame", "frame_coords", "texture", "region_rect"}
_SPRITES = ("Sprite", "Sprite2D", "Sprite3D", "")
"""A node that overrides one in an inherited scene has no type."""
_SPEEDS = "speed_scale", "playback_speed", "playback/speed"
"""The names that a player's speed has had."""
_CONTINUOUS, _NEAREST = 0, 0
_LINEAR, _PINGPONG = 1, 2
_LAST_MOMENT = 0.001
"""Seconds for a key at the very end, which the sprite then stays on."""


class _Track(NamedTuple):
    times: list[float]
    values: list[Any]


_Tracks = dict[str, dict[str, _Track]]
"""By the path of a node, then by property."""


class Players:
    """Adds the cells of a scene's sprites to an atlas. A texture's cells keep Godot's order."""

    def __init__(self, atlas: AtlasReader, project: Project, textures: Textures, scene: Resources) -> None:
        self._atlas, self._project, self._textures, self._scene = atlas, project, textures, scene
        self._nodes = {_path_of(node): node for node in scene.nodes}
        self._first_cells: dict[Any, int] = {}
        self._steps = 0

    def clips(self) -> Iterator[Clip]:
        """A clip for each animation that changes a sprite's picture. A second sprite's is named `Node/name`."""
        for path, player in self._nodes.items():
            if player.type != "AnimationPlayer":
                continue
            root = posixpath.normpath(posixpath.join(path, _node_path(player.get("root_node", [".."]))))
            speed = next((player.get(name) for name in _SPEEDS if name in player.names()), 1)
            speed = abs(number(speed, "its speed")) or 1
            animations = dict(self._animations(player))
            reset = self._tracks(root, *animations.pop("RESET")) if "RESET" in animations else {}
            for name in sorted(animations, key=lambda name: name != player.get("autoplay")):
                with naming(f"animation {name!r}"):
                    tracks = self._tracks(root, *animations[name])
                    shown = [(node, state) for node in tracks if (state := self._start(node, tracks, reset))]
                    for place, (node, state) in enumerate(shown):
                        own_name = f"{posixpath.basename(node)}/{name}" if place else name
                        yield self._clip(own_name, animations[name][1], tracks[node], state, speed)

    def _animations(self, player: Section) -> Iterator[tuple[str, tuple[Resources, Section]]]:
        """Godot 3 lists animations on the player, and Godot 4 libraries of them."""
        libraries = player.get("libraries", {})
        with parsing("its libraries", libraries, dict):
            libraries = {**libraries}
        for key in player.names():
            kind, slash, name = key.partition("/")
            if kind == "anims":
                yield name, self._project.resolve(self._scene, str(player.get(key)))
            elif kind == "libraries" and slash:
                libraries[name] = player.get(key)
        for prefix, reference in libraries.items():
            file, library = self._project.resolve(self._scene, str(reference))
            members = library.get("_data", {})
            with parsing("a library", members, dict):
                members = {**members}
            for name, member in members.items():
                yield posixpath.join(prefix, name), self._project.resolve(file, str(member))

    def _tracks(self, root: str, file: Resources, animation: Section) -> _Tracks:
        tracks: _Tracks = defaultdict(dict)
        length, loop = _length_and_loop(animation)
        for key in animation.names():
            if not key.endswith("/path"):
                continue
            prefix = key.removesuffix("path")
            node, _, name = _node_path(animation.get(key)).partition(":")
            if animation.get(prefix + "type") != "value" or not animation.get(prefix + "enabled", True):
                continue
            if name in _DEFAULTS or name in _ANIMATING:
                keys = animation.get(prefix + "keys")
                with parsing("a track", keys, {"times": list, "values": list}):
                    times = [round(number(each, "a key's time"), 5) for each in keys["times"]]
                    values = [(file, each) if name == "texture" else each for each in keys["values"]]
                    pairs = sorted(zip(times, values, strict=True), key=lambda each: each[0])
                    continuous = keys.get("update") == _CONTINUOUS
                # A discrete track only acts as a key passes, so it wraps whatever `loop_wrap` says.
                if loop == _LINEAR and (not continuous or animation.get(prefix + "loop_wrap", True)):
                    pairs = _wrapped(pairs, length)
                if name == "frame" and continuous and animation.get(prefix + "interp", 1) != _NEAREST:
                    pairs = list(self._filled_in(pairs))
                if pairs:
                    tracks[self._find(root, node)][name] = _Track(*map(list, zip(*pairs, strict=True)))
        return tracks

    def _filled_in(self, keys: list[tuple[float, Any]]) -> Iterator[tuple[float, Any]]:
        """A continuous track passes through the frames between its keys. Godot 4 rounds, and Godot 3 rounds down."""
        for (start, first), (end, last) in pairwise(keys):
            steps = whole(last, "a frame") - whole(first, "a frame")
            self._count(abs(steps))
            yield start, first
            early = 0.5 if self._scene.is_godot_4 else int(steps < 0)
            for step in range(1, abs(steps) + 1):
                time = start + (end - start) * (step - early) / abs(steps)
                yield round(time, 5), first + step * (1 if steps > 0 else -1)
        yield from keys[-1:]

    def _count(self, steps: int) -> None:
        self._steps += steps
        check_count(self._steps, "its list of animations")

    def _find(self, root: str, path: str) -> str:
        if path.startswith("%"):  # A name that is unique in the scene.
            name, _, rest = path[1:].partition("/")
            root, path = next((each for each in self._nodes if posixpath.basename(each) == name), name), rest
        return posixpath.normpath(posixpath.join(root, path))

    def _start(self, path: str, tracks: _Tracks, reset: _Tracks) -> dict[str, Any] | None:
        """A sprite's properties before an animation's keys, if that animation shows it and changes its picture."""
        node, own = self._nodes.get(path), tracks[path]
        if node is None or node.type not in _SPRITES or _ANIMATING.isdisjoint(own):
            return None
        state = {name: node.get(name, default) for name, default in _DEFAULTS.items()}
        state["texture"] = self._scene, state["texture"]
        state |= {name: track.values[0] for name, track in reset.get(path, {}).items() if name in _DEFAULTS}
        state["visible"] = True  # A script may show what the scene hides.
        hidden = "visible" in own and not any(own["visible"].values)
        return None if hidden or not ("texture" in own or state["texture"][1]) else state

    def _clip(self, name: str, animation: Section, tracks: dict[str, _Track], start: Any, speed: float) -> Clip:
        length, loop = _length_and_loop(animation)
        keyed = {time for track in tracks.values() for time in track.times}
        times = sorted({0.0, *(time for time in keyed if 0 < time < length + 1e-6 * (not loop))})
        self._count(len(times))
        steps: list[tuple[int, tuple[float, float], float]] = []
        for time in times:
            state = dict(start)
            for key, track in tracks.items():
                state[key] = track.values[max(bisect_right(track.times, time) - 1, 0)]
            (x, y), (usual_x, usual_y) = pair(state["offset"], "an offset"), pair(start["offset"], "an offset")
            shown = self._cell(state | {"offset": (usual_x, usual_y)}), (x - usual_x, y - usual_y)
            if not steps or steps[-1][:2] != shown:
                steps.append((*shown, time))
        frames, offsets, starts = zip(*steps, strict=True)
        flicks = tuple(
            to_flicks(round(end - time, 5) / speed or _LAST_MOMENT) for time, end in pairwise([*starts, length])
        )
        direction = "pingpong" if loop == _PINGPONG else "forward"
        is_moved = any(map(any, offsets))
        return Clip(name, list(frames), flicks, direction, None if loop else 1, offsets if is_moved else ())

    def _cell(self, state: dict[str, Any]) -> int:
        """The atlas's number for what a sprite in this state shows."""
        file, reference = state["texture"]
        if reference is None or not state["visible"]:
            state, reference = _DEFAULTS, None
        texture = self._textures.get(file, reference)
        columns, rows = (whole(state[name], name, 1) for name in ("hframes", "vframes"))
        region = as_rect(state["region_rect"] if state["region_enabled"] else None)
        (x, y), flips = state["offset"], (bool(state["flip_h"]), bool(state["flip_v"]))
        look = columns, rows, x, y, bool(state["centered"]), *flips
        key = reference and id(texture.page), texture.rect, texture.trim, region, look
        if key not in self._first_cells:
            self._first_cells[key] = self._atlas.count
            self._add_cells(region_of(texture, region), *look)
        frame = state["frame"]
        if "frame_coords" in state:
            column, row = map(int, pair(state["frame_coords"], "frame_coords"))
            frame = row * columns + column
        # Scenes keep keys for frames that the texture has since lost. Godot stays on the frame before, often the last.
        return self._first_cells[key] + min(whole(frame, "a frame", 0), columns * rows - 1)

    def _add_cells(
        self, sheet: Texture, columns: int, rows: int, x: float, y: float, centered: bool, *flips: bool
    ) -> None:
        check_count(self._atlas.count + columns * rows, "the sheet")
        width, height = sheet.trim[2:]
        across, down = width // columns, height // rows
        if not (across and down):
            raise FlipcelError(f"{columns}x{rows} frames do not fit its {width}x{height} texture; check hframes")
        pivot = (across / 2 - x, down / 2 - y) if centered else (-x, -y)
        for row, column in product(range(rows), range(columns)):
            cell = region_of(sheet, (column * width // columns, row * height // rows, across, down))
            self._atlas.add(None, cell.page, cell.rect, 0, cell.trim, pivot)
            self._atlas.add_flips(*flips)


def _length_and_loop(animation: Section) -> tuple[float, object]:
    """Godot 3's `loop` is a switch, whose True equals Godot 4's linear mode."""
    length = round(number(animation.get("length", 1), "its length"), 5)
    return length, animation.get("loop_mode", animation.get("loop"))


def _wrapped(keys: list[tuple[float, Any]], length: float) -> list[tuple[float, Any]]:
    """A loop's keys, between the last key of the turn before and the first of the turn after."""
    if not (inside := [key for key in keys if key[0] <= length]):
        return keys
    (start, first), (end, last) = inside[0], inside[-1]
    return [(round(end - length, 5), last), *inside, (round(start + length, 5), first)]


def _path_of(node: Section) -> str:
    """The root is `.`."""
    if "parent" not in node.fields:
        return "."
    return posixpath.normpath(posixpath.join(node.fields["parent"], node.fields.get("name", "")))


def _node_path(value: object) -> str:
    return str(value[0] if isinstance(value, list) and value else value)
