"""The draw list: both kinds of passes give the same rows, and pieces land where they should."""

import numpy as np
import pytest

import flipcel as fc
from flipcel import kernels
from flipcel.render.atlas import DX, DY, HEIGHT, WIDTH
from flipcel.render.drawlist import COLUMNS, columns_of
from flipcel.sheet.reshaping import baked
from flipcel.stage.draw import array_builder, compiled_builder, order
from flipcel.stage.handles.composite import Composite
from flipcel.stage.scene.pieces import plain_pieces

KINDS = "off", "wait"
"""The modes in which the passes run on NumPy, and compiled."""
SIZE = 200, 120
WILD = [np.nan, np.inf, -np.inf, 1e300, -1e18, 1e-300, 0.0]


@pytest.fixture(params=KINDS)
def kind(request):
    with kernels.mode(request.param):
        yield


class Pieces(Composite):
    """Copies of a sheet's first frame."""

    __slots__ = ("art", "bands", "made")

    def __init__(self, stage, art, places, bands=None, loose=False, **given):
        self.art, self.bands, self.made = art, bands, plain_pieces(len(places))
        self.made["x"], self.made["y"] = np.reshape(places, (-1, 2)).T
        self._join(stage._scene, np.inf, given)
        self._cells.loose[self._row] = loose

    def _pieces(self, view):
        self.made["cel"] = self._scene.art.cel(self.art, "piece", self.art[0])
        return self.made

    def _bands(self):
        return self.bands

    def _owners(self):
        return [self.art]


def sheet(width=7, height=5, frames=4, **given):
    return fc.Sheet([np.full((height, width, 4), 200 + n, np.uint8) for n in range(frames)], **given)


def random_stage(seed):
    """A stage with some of the features, and a function that changes it as a frame of a game would."""
    rng = np.random.default_rng(seed)
    share = rng.choice([0.1, 0.3, 0.7])

    def uses():
        return rng.random() < share

    def colors(count):
        return np.where(rng.random((count, 1)) < 0.5, 255, rng.integers(0, 256, (count, 4))).astype(np.uint8)

    def some(count, usual, *others):
        return np.where(rng.random(count) < rng.choice([0.01, 0.5, 1]), rng.choice(others, count), usual)

    stage, art = fc.Stage(*SIZE, smooth=uses()), sheet(pivot=(0.3, 1))
    art.add_box("hand", (1, 1, 2, 3), frames=[0, 1, 2])
    art.add_clip("walk", [0, 1, 2, 3], fps=10)
    art.add_clip("uneven", [3, 1, 2], ms=[100.01, 300, 50.7])
    arts = [art, art.with_frames(baked(art.frames, 8)) if uses() else sheet(12, 9)]
    stage.sort_by_y, stage.ambient = uses(), "#8090ff" if uses() else None
    stage.camera.zoom = rng.choice([0.5, 2, 1.3]) if uses() else 1
    stage.camera.angle = rng.choice([90, 33]) if uses() else 0
    swarms, spread = [], rng.choice([1, 1.3, 4])
    for each in arts:
        count = int(rng.choice([3, 60, 600]))
        x, y = rng.uniform(0, SIZE, (count, 2)).T * spread
        clip = "uneven" if each is art and uses() else None
        swarm = stage.add_many(each, clip, x=x, y=y, time=rng.random(count), loop=not uses())
        choices = {
            "z": (0.0, -1.0, 2.0), "angle": (0.0, 90.0, 180.0, 33.3, -700.1), "scale_x": (1.0, -1.0, 2.5, 0.0),
            "scale_y": (1.0, -1.0, 0.4), "flip_x": (False, True), "flip_y": (False, True), "visible": (True, False),
            "alpha": (1.0, 0.3, 7.0, -1.0), "additive": (False, True), "fixed": (False, True),
            "parallax": (1.0, 0.5), "speed": (1.0, -2.0, 0.0), "realtime": (False, True),
        }  # fmt: skip
        for name, values in choices.items():
            if uses():
                setattr(swarm, name, some(count, *values))
        for name in ("tint", "overlay"):
            if uses():
                setattr(swarm, name, colors(count))
        if uses():
            swarm[count // 2].flash(0.2)
        swarms.append(swarm)
    for _ in range(rng.choice([1, 3, 12]) * (rng.random() < 0.6)):
        count = int(rng.choice([0, 4, 300]))
        bands = [(20.0, 1), (-5.0, 0), (60.0, count - 1)] if count and uses() else None
        given = {"scale_x": -1, "scale_y": 1.5, "angle": 20, "tint": "red", "alpha": 0.5, "z": 2, "fixed": True}
        given |= {"additive": True, "overlay": "#ffffff80", "parallax": 0.5}
        given = {name: value for name, value in given.items() if uses()}
        places = rng.uniform(0, 80, (count, 2))
        owner = Pieces(stage, (rng.choice(2) and arts[1]) or art, places, bands, uses(), x=rng.uniform(0, 99), **given)
        for name, values in {"scale_x": (1, -1, 2), "scale_y": (1, -1), "angle": (0, 45, 100)}.items():
            owner.made[name] = some(count, *values) if uses() else values[0]
        if uses():
            owner.made["color"] = colors(count).view(np.uint32)[:, 0]
        if uses():
            owner.attach(swarms[0][0])
    if uses():
        group = stage.add_group(x=5.5, y=9, tint="#ff8000", alpha=0.8, overlay="#00ff0040", angle=90)
        group.scale_x = -2 if uses() else 1
        swarms[0][1].attach(group, offset=(40, -30))
        for child, parent in zip(swarms[1][:20], [swarms[0][1], swarms[1][0], *swarms[0]], strict=False):
            child.attach(parent, "hand" if uses() and parent.sheet is art else None, upright=uses(), own_z=uses())
    for name in ("x", "y", "angle", "scale_x", "alpha") if uses() else ():
        getattr(swarms[0], name)[2::5] = rng.choice(WILD, len(swarms[0].x[2::5]))
    if uses():
        swarms[1][2::3].remove()

    def change():
        stage.advance(0.13)
        stage.camera.x, stage.camera.y = rng.uniform(-20, 20, 2)
        if uses():
            stage.add(art, x=20, y=30).remove()
            stage.add(art, x=50, y=50)

    return stage, change


def touching(drawn):
    """Every column, for the rows that touch the picture. The two kinds may keep different rows from beyond it."""
    pairs = zip(COLUMNS, columns_of(drawn), strict=True)
    rows = {column.name: column.blank(len(drawn.x)) if values is None else values for column, values in pairs}
    for column in COLUMNS:
        assert rows[column.name].dtype == column.dtype
        assert rows[column.name].flags.c_contiguous
    assert np.isfinite(rows["warp"]).all()
    frames, warp = drawn.atlas.frames.values[rows["frame"]], rows["warp"].astype(float)
    keep, plain = frames[:, WIDTH] > 0, ~warp[:, :4].any(axis=1)
    warp[plain, 0], warp[plain, 3], warp[plain, 4:] = 1, 1, frames[plain][:, [DX, DY]]
    warp[:, 4:] += np.transpose([rows.pop("x"), rows.pop("y")])
    for axis in (0, 1):
        sides = np.array([warp[:, axis] * frames[:, WIDTH], warp[:, axis + 2] * frames[:, HEIGHT]])
        least, most = warp[:, axis + 4] + np.minimum(sides, 0).sum(0), warp[:, axis + 4] + np.maximum(sides, 0).sum(0)
        keep &= (most > 0.123) & (least < SIZE[axis] - 0.123)
    return {name: values[keep] for name, values in (rows | {"warp": warp}).items()}


@pytest.mark.parametrize("seeds", np.arange(120).reshape(4, -1).tolist(), ids=range(4))
def test_both_kinds_of_passes_give_the_same_rows(seeds, monkeypatch):
    monkeypatch.setattr(array_builder, "_CHUNK", 500)
    monkeypatch.setattr(compiled_builder, "_LARGE", 500)
    compared = 0
    for seed in seeds:
        found = []
        for kind in KINDS:
            stage, change = random_stage(seed)
            with kernels.mode(kind):
                lists = [(change(), stage.draw_list())[1] for _ in range(3)]
            found.append([touching(each) for each in lists])  # Later frames must have left the earlier lists alone.
        for ours, theirs in zip(*found, strict=True):
            compared += len(ours["frame"])
            for name in ours:
                tolerance = {"rtol": 1e-5, "atol": 1e-3} if name == "warp" else {"rtol": 0}
                np.testing.assert_allclose(ours[name], theirs[name], err_msg=f"seed {seed}: {name}", **tolerance)
    assert compared > 10_000


@pytest.mark.parametrize(
    "odd",
    [
        {"scale_x": 2},
        {"scale_y": 2},
        {"flip_y": True},
        {"visible": False},
        {"parallax": 0.5},
        {"fixed": True},
        {"angle": 90},
        {"flip_x": True},
        {"alpha": 0.5},
        {"frame": 2},
        {"time": 0.25},
    ],
)
def test_one_sprite_can_differ_from_a_plain_swarm(odd):
    found = []
    for kind in KINDS:
        stage = fc.Stage(200, 200)
        swarm = stage.add_many(sheet(), x=np.linspace(50, 150, 2100), y=100)
        stage.camera.x, stage.camera.y = 20, 10
        before = touching(stage.draw_list())
        for name, value in odd.items():
            setattr(swarm[400], name, value)
        with kernels.mode(kind):
            found.append(touching(stage.draw_list()))
        assert any(not np.array_equal(before[name], found[-1][name]) for name in before)
    for name, column in found[0].items():
        np.testing.assert_allclose(column, found[1][name], atol=1e-3)


def places(stage):
    drawn = stage.draw_list()
    return list(zip(drawn.x.tolist(), drawn.y.tolist(), strict=True))


def test_bands_sort_among_sprites(kind):
    stage, art = fc.Stage(*SIZE), sheet()
    stage.add_many(art, x=[1, 2, 3], y=[45, 30, 5])
    Pieces(stage, art, [(10, 0), (11, 0), (12, 0), (13, 0)], [(20, 2), (-99, 1), (40, 1)], y=10)
    Pieces(stage, art, [(20, 0), (21, 0)], y=30)
    assert [x for x, _ in places(stage)] == [1, 2, 3, 10, 11, 12, 13, 20, 21]
    stage.sort_by_y = True
    assert [x for x, _ in places(stage)] == [12, 3, 2, 10, 11, 20, 21, 1, 13]


def test_loose_pieces_ignore_their_sprites_pose_but_not_the_camera(kind):
    stage = fc.Stage(*SIZE)
    Pieces(stage, sheet(), [(10.4, 20.5)], loose=True, x=50, y=50, angle=30, scale=2)
    stage.camera.x = 3
    assert places(stage) == [(7, 21)]


def test_pieces_follow_each_change(kind):
    stage = fc.Stage(*SIZE)
    owner = Pieces(stage, sheet(), [(10, 20)], x=5)
    assert places(stage) == [(15, 20)]
    owner.made["y"] += 1
    assert places(stage) == [(15, 21)]
    owner.x, stage.camera.y = 7.5, 2
    assert places(stage) == [(18, 19)]
    owner.flip_x = True
    assert places(stage) == [(-2, 19)]
    stage.ambient = "red"
    assert stage.draw_list().color.tolist() == [[255, 0, 0, 255]]


def test_plain_rows_need_no_optional_column(kind):
    stage = fc.Stage(*SIZE)
    assert places(stage) == []
    stage.add_many(sheet(), x=[1, 2], angle=0, scale=[1, -1], alpha=1, tint="white", additive=False)
    Pieces(stage, sheet(), [(10, 20)])
    assert columns_of(stage.draw_list())[3:] == (None,) * 4


def test_a_playhead_too_large_to_be_exact_still_shows_one_of_its_frames(kind):
    stage, art = fc.Stage(*SIZE), sheet(frames=7)
    art.add_clip("walk", range(7), ms=33.3)
    stage.add_many(art, "walk", time=np.linspace(0, 0.23, 50))
    frames = set(stage.draw_list().frame.tolist())
    stage.sprites.speed, stage.speed = np.linspace(-1e6, 1e6, 50), 1e6
    stage.advance(1e9)
    assert set(stage.draw_list().frame.tolist()) <= frames


@pytest.mark.parametrize("count", [50, 3000])
def test_order_is_by_z_then_y_then_adding(kind, count):
    stage, rng = fc.Stage(4000, 100), np.random.default_rng(count)
    y, z = rng.integers(-8, 300, count) / 4, rng.choice([-np.inf, -1, -0.0, 0, 2.5], count)
    stage.add_many(sheet(), x=np.arange(count), y=y, z=z)
    stage.sort_by_y = True
    assert stage.draw_list().x.tolist() == sorted(range(count), key=lambda nth: (z[nth], y[nth]))


@pytest.mark.parametrize("count", [2, 17, 500, 40_000])
def test_the_sort_is_stable_however_keys_are_spread(count):
    rng = np.random.default_rng(count)
    uniform = rng.uniform(-5, 5, count)
    spreads = [uniform, uniform // 1, 0 * uniform, 2 ** (uniform * 150), 1 + uniform.round(2) * 1e-7, np.sort(uniform)]
    spreads.append(np.where(uniform > 4, rng.choice([np.inf, -np.inf, -1e12], count), uniform))
    for _ in range(20):
        keys = rng.choice(spreads, rng.integers(1, 4))
        found = order.back_to_front(keys)
        assert np.array_equal(np.arange(count) if found is None else found, np.lexsort(keys[::-1]))
