"""Small files of each format, written from its specification, for the readers' tests and the fuzzer."""

import json
import plistlib
import struct
import zlib

import numpy as np

import flipcel as fc
from flipcel.pixels.codec import encode_png

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def art(width, height, seed=0):
    """An opaque picture that differs from itself however it is turned or flipped."""
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels


def rgba(*rows):
    return np.array(rows, np.uint8)


def premultiplied(pixels):
    pixels = np.asarray(pixels, float)
    return np.dstack([pixels[:, :, :3] * pixels[:, :, 3:] / 255, pixels[:, :, 3]])


def png_chunk(name, body=b""):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(width, height, depth, color_type, *chunks):
    header = png_chunk(b"IHDR", struct.pack(">IIBB3x", width, height, depth, color_type))
    return b"\x89PNG\r\n\x1a\n" + header + b"".join(chunks) + png_chunk(b"IEND")


def scanlines(rows):
    return zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))


def apng(size, frames, plays=0, default=None):
    """`frames` are (pixels, x, y, (delay, per second), disposal, blend)."""
    chunks, number = [png_chunk(b"acTL", struct.pack(">II", len(frames), plays))], 0
    if default is not None:
        chunks.append(png_chunk(b"IDAT", scanlines(default)))
    for pixels, x, y, delay, disposal, blend in frames:
        fields = number, pixels.shape[1], len(pixels), x, y, *delay, disposal, blend
        chunks.append(png_chunk(b"fcTL", struct.pack(">5IHHBB", *fields)))
        first = number == 0 and default is None
        counter = b"" if first else struct.pack(">I", number + 1)
        chunks.append(png_chunk(b"IDAT" if first else b"fdAT", counter + scanlines(pixels)))
        number += 2 - first
    return png(*size, 8, 6, *chunks)


def gif(size, frames, loops=None):
    """`frames` are (rows of indices, x, y, hundredths, disposal). The colours are red, green, blue and clear."""
    data = struct.pack("<6sHHBBx", b"GIF89a", *size, 0x81, 2) + bytes([*RED[:3], *GREEN[:3], *BLUE[:3], 9, 9, 9])
    if loops is not None:
        data += b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", loops)
    for rows, x, y, delay, disposal in frames:
        # With 7-bit indices, and a reset before each, every LZW code is one byte.
        codes = b"".join(bytes([2, 128, index]) for row in rows for index in row) + b"\x01\x81\0"
        data += struct.pack("<3sBHBx", b"!\xf9\x04", disposal << 2 | any(3 in row for row in rows), delay, 3)
        data += struct.pack("<c4HxB", b",", x, y, len(rows[0]), len(rows), 7) + codes
    return data + b";"


class ase:
    """The chunks of an .aseprite file."""

    @staticmethod
    def file(size, *frames, depth=32, flags=1, clear=0, ms=100):
        durations = [ms] * len(frames) if isinstance(ms, int) else ms
        body = b"".join(
            struct.pack("<IHHH2xI", 16 + sum(map(len, chunks)), 0xF1FA, len(chunks), each, len(chunks))
            + b"".join(chunks)
            for chunks, each in zip(frames, durations, strict=True)
        )
        return struct.pack("<I5HIH8xB99x", 128 + len(body), 0xA5E0, len(frames), *size, depth, flags, 70, clear) + body

    @staticmethod
    def chunk(kind, layout, *fields, tail=b""):
        body = struct.pack("<" + layout, *fields) + tail
        return struct.pack("<IH", len(body) + 6, kind) + body

    @staticmethod
    def string(text):
        return struct.pack("<H", len(text.encode())) + text.encode()

    @staticmethod
    def layer(name="art", flags=1, kind=0, level=0, mode=0, opacity=255):
        tail = ase.string(name) + bytes(4 * (kind == 2))
        return ase.chunk(0x2004, "3H4xHB3x", flags, kind, level, mode, opacity, tail=tail)

    @staticmethod
    def cel(pixels, layer=0, x=0, y=0, opacity=255, z=0, raw=False, size=None):
        data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
        fields = layer, x, y, opacity, 0 if raw else 2, z, *(size or pixels.shape[1::-1])
        return ase.chunk(0x2005, "HhhBHh5xHH", *fields, tail=data)

    @staticmethod
    def link(frame, layer=0, x=0, y=0):
        return ase.chunk(0x2005, "HhhBHh5xH", layer, x, y, 255, 1, 0, frame)

    @staticmethod
    def tilemap(rows, layer=0):
        fields = layer, 0, 0, 255, 3, 0, len(rows[0]), len(rows), 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29
        return ase.chunk(0x2005, "HhhBHh5x3H4I10x", *fields, tail=zlib.compress(np.array(rows, "<u4").tobytes()))

    @staticmethod
    def tileset(*tiles):
        data = zlib.compress(np.array(tiles).tobytes())
        tail = ase.string("") + struct.pack("<I", len(data)) + data
        return ase.chunk(0x2023, "3IHH16x", 0, 6, len(tiles), *tiles[0].shape[1::-1], tail=tail)

    @staticmethod
    def palette(*colors):
        tail = b"".join(bytes([0, 0, *color]) for color in colors)
        return ase.chunk(0x2019, "3I8x", len(colors), 0, len(colors) - 1, tail=tail)

    @staticmethod
    def tags(*tags):
        """Each is (name, first, last, direction, repeat)."""
        tail = b"".join(struct.pack("<HHBH10x", *fields) + ase.string(name) for name, *fields in tags)
        return ase.chunk(0x2018, "H8x", len(tags), tail=tail)

    @staticmethod
    def slice(name, *keys):
        """Each key is (frame, x, y, w, h), and perhaps a pivot's x and y."""
        tail = ase.string(name) + b"".join(struct.pack(f"<{len(key)}i", *key) for key in keys)
        return ase.chunk(0x2022, "II4x", len(keys), 2 * (len(keys[0]) == 7), tail=tail)

    @staticmethod
    def text(text):
        return ase.chunk(0x2020, "I", 1, tail=ase.string(text))

    @staticmethod
    def properties(**typed):
        """Each value is a type's number and its bytes."""
        tail = b"".join(ase.string(name) + struct.pack("<H", kind) + data for name, (kind, data) in typed.items())
        return ase.chunk(0x2020, "5I", 4, 16 + len(tail), 1, 0, len(typed), tail=tail)


# Every atlas below holds the same two frames. `walk_1` is upright at (0, 0). `walk_2` is 3x2 px, turned, at (4, 1);
# it was trimmed from (1, 3) of a 6x8 frame, whose pivot is (3, 8) where the format has pivots.
FIRST, SECOND = art(4, 4, 1), art(3, 2, 2)


def page(clockwise=True):
    pixels = np.zeros((4, 8, 4), np.uint8)
    pixels[:, :4], pixels[1:4, 4:6] = FIRST, np.rot90(SECOND, -1 if clockwise else 1)
    return encode_png(pixels)


def json_frames():
    return {
        "walk_1": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}},
        "walk_2": {
            "frame": {"x": 4, "y": 1, "w": 3, "h": 2},
            "rotated": True,
            "trimmed": True,
            "spriteSourceSize": {"x": 1, "y": 3, "w": 3, "h": 2},
            "sourceSize": {"w": 6, "h": 8},
            "pivot": {"x": 0.5, "y": 1},
        },
    }


def _plist(first, second):
    meta = {"textureFileName": "sheet.png"}
    return plistlib.dumps({"frames": {"walk_1": first, "walk_2": second}, "metadata": meta}).decode()


_LISTED = [{"filename": name, **entry} for name, entry in json_frames().items()]
ATLASES = {
    "hash.json": json.dumps({"frames": json_frames(), "meta": {"image": "sheet.png"}}, indent=1),
    "array.json": json.dumps({"frames": _LISTED, "meta": {"image": "sheet.png"}}, indent=1),
    "phaser.json": json.dumps({"textures": [{"image": "sheet.png", "frames": _LISTED}]}, indent=1),
    "starling.xml": """<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="sheet.png">
  <SubTexture name="walk_1" x="0" y="0" width="4" height="4"/>
  <SubTexture name="walk_2" x="4" y="1" width="2" height="3" rotated="true"
    frameX="-1" frameY="-3" frameWidth="6" frameHeight="8" pivotX="3" pivotY="8"/>
</TextureAtlas>""",
    "generic.xml": """<TextureAtlas imagePath="sheet.png">
  <sprite n="walk_1" x="0" y="0" w="4" h="4"/>
  <sprite n="walk_2" x="4" y="1" w="2" h="3" r="y" oX="1" oY="3" oW="6" oH="8" pX="0.5" pY="1"/>
</TextureAtlas>""",
    "old.atlas": """
sheet.png
size: 8,4
format: RGBA8888
walk_1
  rotate: false
  xy: 0, 0
  size: 4, 4
  orig: 4, 4
  offset: 0, 0
  index: -1
walk_2
  rotate: true
  xy: 4, 1
  size: 3, 2
  orig: 6, 8
  offset: 1, 3
  index: -1
""",
    "new.atlas": "sheet.png\nsize:8,4\nwalk_1\nbounds:0,0,4,4\nwalk_2\nbounds:4,1,3,2\noffsets:1,3,6,8\nrotate:90\n",
    "two.plist": _plist(
        {"frame": "{{0,0},{4,4}}", "offset": "{0,0}", "sourceSize": "{4,4}"},
        {"frame": "{{4,1},{3,2}}", "offset": "{-0.5,0}", "sourceSize": "{6,8}", "rotated": True},
    ),
    "three.plist": _plist(
        {"textureRect": "{{0, 0}, {4, 4}}", "spriteOffset": "{0, 0}", "spriteSourceSize": "{4, 4}", "aliases": []},
        {
            "textureRect": "{{4,1},{3,2}}",
            "spriteOffset": "{-0.5,0}",
            "spriteSourceSize": "{6,8}",
            "textureRotated": True,
            "anchor": "{0.5,0}",
        },
    ),
}
TILESET = """<?xml version="1.0" encoding="UTF-8"?>
<tileset name="t" tilewidth="2" tileheight="2" spacing="1" margin="1" tilecount="2" columns="2">
 <image source="sheet.png"/>
 <tile id="1" type="water">
  <animation><frame tileid="1" duration="250"/><frame tileid="0" duration="50"/></animation>
 </tile>
</tileset>"""
GODOT_4 = """[gd_resource type="SpriteFrames" load_steps=3 format=3 uid="uid://b1"]

[ext_resource type="Texture2D" uid="uid://c2" path="res://sheet.png" id="1_a"]

[sub_resource type="AtlasTexture" id="AtlasTexture_b"]
atlas = ExtResource("1_a")
region = Rect2(0, 0, 4, 4)
margin = Rect2(1, 2, 2, 4)

[resource]
animations = [{
"frames": [{
"duration": 2.0,
"texture": SubResource("AtlasTexture_b")
}, {
"duration": 1.0,
"texture": ExtResource("1_a")
}],
"loop": false,
"name": &"hit",
"speed": 5.0
}]
"""
GODOT_3 = """[gd_scene load_steps=4 format=2]

[ext_resource path="res://sheet.png" type="Texture" id=1]

[sub_resource type="GDScript" id=3]
script/source = "var x = \\"
[sub_resource type=\\"SpriteFrames\\" id=2]
"

[sub_resource type="AtlasTexture" id=1]
atlas = ExtResource( 1 )
region = Rect2( 0, 0, 4, 4 )

[sub_resource type="SpriteFrames" id=2]
animations = [ {
"frames": [  ],
"loop": true,
"name": "default",
"speed": 5.0
}, {
"frames": [ SubResource( 1 ), null ],
"loop": true,
"name": "SubResource( 1 )",
"speed": 8.0
} ]

[node name="Hero" type="AnimatedSprite"]
frames = SubResource( 2 )
"""


SPRITE_MAP = json.dumps(
    {
        "ATLAS": {
            "SPRITES": [
                {"SPRITE": {"name": "0000", "x": 0, "y": 0, "w": 4, "h": 4, "rotated": False}},
                {"SPRITE": {"name": "0001", "x": 4, "y": 1, "w": 2, "h": 3, "rotated": True}},
            ]
        },
        "meta": {"app": "Adobe Animate", "image": "sheet.png", "size": {"w": 8, "h": 4}},
    },
    indent=1,
)
# These two play the frames of ATLASES["hash.json"] and ATLASES["two.plist"], saved under those names.
PHASER_ANIMATIONS = json.dumps(
    {
        "anims": [
            {
                "key": "walk",
                "type": "frame",
                "frames": [
                    {"key": "hash", "frame": "walk_2", "duration": 0},
                    {"key": "hash", "frame": "walk_1", "duration": 500},
                ],
                **{"frameRate": 8, "duration": 250, "repeat": -1, "repeatDelay": 0, "yoyo": False},
            },
            {"key": "wave", "frames": "hash", "duration": 400, "repeat": 1, "yoyo": True},
        ],
        "globalTimeScale": 1,
    },
    indent=1,
)
COCOS_ANIMATIONS = plistlib.dumps(
    {
        "animations": {
            "walk": {
                "frames": [{"spriteframe": "walk_2", "delayUnits": 1}, {"spriteframe": "walk_1", "delayUnits": 2.5}],
                **{"delayPerUnit": 0.2, "loops": -1, "restoreOriginalFrame": True},
            }
        },
        "properties": {"format": 2, "spritesheets": ["two.plist"]},
    }
).decode()
GODOT_PLAYER = """[gd_scene load_steps=5 format=3]

[ext_resource type="Texture2D" path="res://sheet.png" id="1_a"]

[sub_resource type="Animation" id="Animation_r"]
length = 0.001
tracks/0/type = "value"
tracks/0/path = NodePath("Body/Sprite2D:frame")
tracks/0/keys = {
"times": PackedFloat32Array(0),
"transitions": PackedFloat32Array(1),
"update": 1,
"values": [0]
}

[sub_resource type="Animation" id="Animation_w"]
resource_name = "walk"
length = 0.6
loop_mode = 1
tracks/0/type = "value"
tracks/0/imported = false
tracks/0/enabled = true
tracks/0/path = NodePath("Body/Sprite2D:frame")
tracks/0/interp = 1
tracks/0/loop_wrap = true
tracks/0/keys = {
"times": PackedFloat32Array(0, 0.1, 0.4),
"transitions": PackedFloat32Array(1, 1, 1),
"update": 1,
"values": [4, 1, 5]
}
tracks/1/type = "value"
tracks/1/path = NodePath("Body/Sprite2D:flip_h")
tracks/1/keys = {
"times": PackedFloat32Array(0),
"update": 1,
"values": [false]
}

[sub_resource type="AnimationLibrary" id="AnimationLibrary_l"]
_data = {
&"RESET": SubResource("Animation_r"),
&"walk": SubResource("Animation_w")
}

[node name="Hero" type="CharacterBody2D"]

[node name="Body" type="Node2D" parent="."]

[node name="Sprite2D" type="Sprite2D" parent="Body"]
texture = ExtResource("1_a")
offset = Vector2(0, -1)
hframes = 4
vframes = 2

[node name="AnimationPlayer" type="AnimationPlayer" parent="."]
libraries = {
&"": SubResource("AnimationLibrary_l")
}
"""


def piskel(*layers, size=(2, 2), **fields):
    """Each layer is its name, its opacity, and its chunks: an image and the frames' numbers, column by column."""
    records = [
        {
            **{"name": name, "opacity": opacity, "frameCount": sum(np.size(layout) for _, layout in chunks)},
            "chunks": [{"layout": layout, "base64PNG": fc.Sheet([image])[0].data_url()} for image, layout in chunks],
        }
        for name, opacity, *chunks in layers
    ]
    body = {"name": "a", "fps": 8, "width": size[0], "height": size[1], "layers": list(map(json.dumps, records))}
    return json.dumps({"modelVersion": 2, "piskel": body | fields})


def aseprite_json(names, tags, **meta):
    """Frames of 1x1 px with these names, as a hash. Each tag is a name, a first frame and a last."""
    entries = (
        f"{json.dumps(name)}: "
        + json.dumps({"frame": {"x": at % 8, "y": at // 8, "w": 1, "h": 1}, "duration": 10 + at})
        for at, name in enumerate(names)
    )
    meta |= {"app": "https://www.aseprite.org/", "image": "sheet.png"}
    meta["frameTags"] = [
        {"name": name, "from": first, "to": last, "direction": "forward"} for name, first, last in tags
    ]
    return '{"frames": {\n' + ",\n".join(entries) + '},\n"meta": ' + json.dumps(meta, indent=1) + "}"


def write_atlas(folder, name, text=None):
    """Write an atlas and its page, and return the atlas's path."""
    (folder / "sheet.png").write_bytes(page(clockwise=not name.endswith(".atlas")))
    text = ATLASES[name] if text is None else text
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def write(folder, data, name="file"):
    (folder / name).write_bytes(data)
    return folder / name
