"""Maps against the pictures that Tiled's own `tmxrasterizer` makes of them."""

import os
import shutil
import subprocess
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from map_files import PACKERS, TURN, D, H, V, chunked, gids, layer, props, speckled, tag, tileset, tmx
from PIL import Image
from support import CORPUS, ROOT, lacking

import flipcel as fc
from flipcel.maps.model import ObjectLayer
from flipcel.stage.whole_map import whole_map

EIGHT = [a | b | c for a, b, c in product((0, H), (0, V), (0, D))]
PLAIN = tileset()
COLLECTION = tileset(
    tag("tile", tag("image", source="odd.png"), id=0) + tag("tile", tag("image", source="tall.png"), id=4),
    image="",
    firstgid=30,
)
WATER = tag("tile", tag("animation", tag("frame", tileid=7, duration=100) + tag("frame", tileid=9, duration=250)), id=1)
KEY = bytes(speckled(48, 32)[0, 0, :3]).hex()


def things(*objects, **attributes):
    return tag("objectgroup", "".join(tag("object", **each) for each in objects), name="things", **attributes)


def picture(**attributes):
    return tag("imagelayer", tag("image", source="odd.png"), name="picture", **attributes)


STANDING = [
    {"gid": 30, "x": 9, "y": 20},
    {"gid": 34 | H, "x": 12, "y": 28},
    {"gid": 30 | H | V, "x": 14, "y": 16},
    {"gid": 2, "x": 20, "y": 30, "width": 16, "height": 24},
]
MAPS = {
    **{f"{name or 'base64'} data": tmx(PLAIN, layer(gids(1, EIGHT), name)) for name in ("csv", "xml", *PACKERS)},
    **{
        f"large tiles, {order}": tmx(tileset(size=(11, 16)), layer(gids(2, EIGHT)), renderorder=order)
        for order in ("right-down", "right-up", "left-down", "left-up")
    },
    "small tiles": tmx(tileset(size=(5, 4)), layer(gids(3, EIGHT))),
    "margin, spacing and offset": tmx(
        tileset(tag("tileoffset", x=-3, y=2), margin=2, spacing=3), layer(gids(4, EIGHT))
    ),
    "stale counts": tmx(tileset(columns=2, tilecount=4), layer(gids(5, highest=24))),
    "an image that grew into the next tileset": tmx(PLAIN, tileset(size=(6, 8), firstgid=4), layer(gids(6))),
    "colour key": tmx(tileset(image=tag("image", source="tiles.png", trans=KEY)), layer(gids(7, highest=1))),
    "collection": tmx(
        PLAIN, COLLECTION, layer([[30, 0, 34 | D, 1, 0], [0] * 5, [0, 30 | H | D, 0, 0, 34], [34 | V, 0, 0, 30, 0]])
    ),
    "a namespace, and colours that are none": tmx(
        tileset(image=tag("image", source="tiles.png", trans="none")),
        layer(gids(1)),
        xmlns="urn:map",
        backgroundcolor="#fff",
    ),
    "missing files that nothing shows": tmx(
        tileset(
            tag("tile", tag("image", source="gone.png"), id=0) + tag("tile", tag("image", source="odd.png"), id=26),
            image="",
        ),
        tag("tileset", firstgid=30, source="gone.tsx"),
        tileset(image=tag("image", source="gone.png"), firstgid=40),
        tileset(size=(6, 8), firstgid=50),
        layer([[50, 27, 0, 51, 52]] * 4),
        tag("imagelayer", tag("image", source="gone.png"), visible=0),
    ),
    "an animation in properties": tmx(
        tileset(tag("tile", props(**{"animation-frame0": "3", "animation-delay0": "10"}), id=0)), layer(gids(1))
    ),
    "a step of another size than its tile": tmx(
        tileset(
            tag("tile", tag("image", source="odd.png") + tag("animation", tag("frame", tileid=1, duration=99)), id=0)
            + tag("tile", tag("image", source="tall.png"), id=1),
            image="",
        ),
        things({"gid": 1, "x": 22, "y": 20}),
    ),
    "groups": tmx(
        PLAIN,
        layer(gids(9), offsetx=-3, offsety=0),
        tag(
            "group",
            layer(gids(10), offsetx=1, offsety=2, opacity=0.8) + layer(gids(11), visible=0),
            offsetx=4,
            offsety=3,
            opacity=0.7,
        ),
        tag("group", layer(gids(12)), visible=0),
    ),
    "tints": tmx(
        PLAIN,
        COLLECTION,
        tag("group", layer(gids(13), tintcolor="#80ff40") + things(*STANDING) + picture(), tintcolor="#c0ffa0e0"),
    ),
    "half-pixel offsets": tmx(PLAIN, layer(gids(14), offsetx=2.5, offsety=-1.25)),
    "a layer of its own size and place": tmx(PLAIN, layer(gids(15, shape=(2, 3)), x=1, y=2)),
    "images": tmx(
        picture(x=3, y=2), picture(offsetx=5, offsety=12, repeatx=1), picture(offsetx=20, offsety=1, repeaty=1)
    ),
    "objects from the top down": tmx(PLAIN, COLLECTION, things(*STANDING, {"gid": 1, "x": 0, "y": 8, "visible": 0})),
    "objects in order": tmx(PLAIN, COLLECTION, things(*STANDING, draworder="index", offsetx=2, offsety=3)),
    "turned objects": tmx(
        PLAIN, COLLECTION, things(*({**each, "rotation": 90 * n - 90} for n, each in enumerate(STANDING)))
    ),
    **{
        f"objects aligned {side}": tmx(
            tileset(tag("tileoffset", x=1, y=-2), objectalignment=side),
            things({"gid": 1 | H, "x": 18, "y": 18, "width": 16, "height": 16}),
        )
        for side in ("topleft", "center", "right", "bottom")
    },
    "infinite": tmx(PLAIN, chunked({(-20, 3): gids(16, EIGHT), (14, -2): gids(17)}, "zlib"), infinite=1),
    "isometric": tmx(tileset(size=(12, 10)), COLLECTION, layer(gids(18, EIGHT)), cell=(12, 6), orientation="isometric"),
    "isometric, odd sides": tmx(tileset(size=(12, 10)), layer(gids(1)), cell=(11, 7), orientation="isometric"),
    "isometric objects": tmx(
        tileset(size=(12, 10)),
        things({"gid": 1, "x": 12, "y": 6}, {"gid": 2 | H, "x": 14, "y": 12}),
        cell=(12, 6),
        orientation="isometric",
    ),
    **{
        f"{kind}, {axis} {index}{' infinite' * infinite}": tmx(
            tileset(size=(12, 10)),
            chunked({(-3, -2): gids(19)}) if infinite else layer(gids(19, [0, H, V])),
            cell=(11, 8),
            orientation=kind,
            staggeraxis=axis,
            staggerindex=index,
            hexsidelength=4,
            infinite=infinite,
        )
        for kind, axis, index, infinite in product(("staggered", "hexagonal"), "xy", ("odd", "even"), (0, 1))
    },
}


def run_tiled(*command, home):
    if not shutil.which(command[0]):
        lacking(f"Tiled's {command[0]}")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(home)}
    subprocess.run(command, env=environment, check=True, capture_output=True)


def exported(path, out, kind, *options):
    run_tiled("tiled", *options, "--export-map", kind, path, out, home=out.parent)
    return out


def rasterized(path, out, *options):
    run_tiled("tmxrasterizer", "--no-smoothing", *options, path, out, home=out.parent)
    with Image.open(out) as image:
        return np.asarray(image.convert("RGBA"))


def wrong_share(path, tmp_path, ms=0, like=None):
    """The share of pixels that differ by more than rounding. Layers with outlines, which are data, are hidden."""
    source = fc.load_map(path)
    marked = [each for each in source.layers if isinstance(each, ObjectLayer) and not all(o.tile for o in each.objects)]
    options = [word for each in marked for word in ("--hide-layer", each.name)]
    expected = rasterized(like or path, tmp_path / "expected.png", "--advance-animations", str(ms), *options)
    layers = [replace(each, visible=False) if each in marked else each for each in source.layers]
    stage, _ = whole_map(replace(source, layers=layers, background=None))
    stage.advance(ms / 1000)
    assert (stage.height, stage.width) == expected.shape[:2] and expected.any()
    ours, theirs = (
        np.dstack([each[..., :3] * (each[..., 3:] / 255), each[..., 3]]) for each in (stage.render(), expected)
    )
    return (abs(ours - theirs).max(axis=2) > 3).mean()


@pytest.mark.parametrize("name", MAPS)
def test_each_feature(name, saved, tmp_path):
    assert wrong_share(saved(MAPS[name]), tmp_path) == 0


@pytest.mark.parametrize("ms", [0, 120, 400])
def test_animated_tiles_and_objects(ms, saved, tmp_path):
    assert (
        wrong_share(saved(tmx(tileset(WATER), layer(gids(1, EIGHT, highest=2)), things(STANDING[3]))), tmp_path, ms)
        == 0
    )


def test_turned_hexagons(saved, tmp_path):
    text = tmx(
        tileset(size=(12, 10)),
        layer(gids(2, [D, TURN, D | TURN, D | H, TURN | V])),
        cell=(12, 10),
        orientation="hexagonal",
        hexsidelength=4,
    )
    assert wrong_share(saved(text), tmp_path) < 0.03  # Qt samples in fixed point, and so differs at some texels' edges.


@pytest.mark.parametrize(
    "name", ["isometric", "objects in order", "infinite", "groups", "collection", "tints", "xml data", "colour key"]
)
def test_json_as_tiled_exports_it(name, saved, tmp_path):
    exported(saved(MAPS[name]), tmp_path / "map.tmj", "json")
    pictures = [whole_map(fc.load_map(tmp_path / each))[0].render() for each in ("map.tmx", "map.tmj")]
    assert np.array_equal(*pictures)


@pytest.mark.parametrize(
    "path", [*sorted(CORPUS.glob("maps/**/*.tmx")), *ROOT.glob("src/**/*.tmx")], ids=lambda path: path.name
)
def test_real_maps(path, tmp_path):
    # Objects that are stretched or turned between pixels are drawn up to half a pixel from where Qt puts them.
    assert wrong_share(path, tmp_path, like=simplified(path, tmp_path)) <= (0.001 if "sandbox" in path.name else 0)


def simplified(path, folder):
    """A copy without what tmxrasterizer 1.8 leaves out: templates, and tiles that are parts of an image."""
    if "<object" not in path.read_text("utf-8") or not path.is_relative_to(CORPUS):
        return path
    copy = shutil.copytree(path.parent, folder / "copy") / path.name
    for file in copy.parent.glob("*.tsx"):
        tree = ElementTree.parse(file)
        for tile in tree.iterfind("tile[@x]"):
            x, y, width, height = (int(tile.attrib.pop(name)) for name in ("x", "y", "width", "height"))
            with Image.open(file.parent / tile[0].get("source")) as image:
                image.crop((x, y, x + width, y + height)).save(file.with_name(f"{tile.get('id')}.png"))
            tile[0].attrib = {"source": f"{tile.get('id')}.png"}
        tree.write(file)
    return exported(copy, copy.with_name("plain.tmx"), "tmx", "--detach-templates")
