"""Naming the files that people give to `load` and that hold no sprites that it can read."""

import re

from flipcel.errors import FlipcelError

_FONT = "a font; open it with fc.Font"
_AS_PNG = "export it as a PNG"
_AS_SHEET = "export its animations as a sprite sheet"
_TILED_MAP = "a Tiled map; open it with fc.load_map"
_LDTK = "an LDtk project or level; open the project with fc.load_map"
_XML = rb"(\xef\xbb\xbf)?\s*(<[?!][^<]*)*<"

_BY_START = {
    rb"version https://(git-lfs|hawser)": "a Git LFS pointer, not the file itself; fetch that with `git lfs pull`",
    rb"[./]*(\.git)?/annex/objects/": "a git-annex pointer, not the file itself; fetch that with `git annex get`",
    rb"\0\x05\x16\x07": "macOS's notes on another file; open the one without ._ in its name",
    rb"\0\x01\0\0\0|OTTO|true\0|ttcf|wOF[F2]|BMF\x03|STARTFONT|(\xef\xbb\xbf)?\s*info\s+face=|"
    + _XML
    + rb"font\b": _FONT,
    _XML + rb"map\b": _TILED_MAP,
    _XML + rb"template\b": "a Tiled object template; open a map that uses it with fc.load_map",
    _XML + rb"svg\b": f"an SVG drawing; {_AS_PNG}",
    _XML + rb"spriter_data\b": f"a Spriter project; {_AS_SHEET}",
    _XML + rb"data version=.*texturePackerVersion": "a TexturePacker project; publish it, and open the data file",
    rb"(?i:\s*<(!doctype )?html)": "a web page; download the file itself, not the page that shows it",
    rb"8BPS": f"a Photoshop document; {_AS_PNG}",
    rb"gimp xcf": f"a GIMP document; {_AS_PNG}",
    rb"Gale\w\d\d": f"a GraphicsGale document; {_AS_SHEET}",
    rb"%PDF": f"a PDF or Illustrator document; {_AS_PNG}",
    rb"BLENDER": f"a Blender scene; {_AS_SHEET}",
    rb"[FCZ]WS[\x01-\x32]": f"a Flash movie; {_AS_SHEET}",
    rb"PK\x03\x04.{26}mimetype.*?(krita|openraster)": f"a Krita or OpenRaster document; {_AS_PNG}",
    rb"PK\x03\x04.*docData\.json": f"a Pyxel Edit document; {_AS_SHEET}",
    rb"PK\x03\x04.*(pixelorama|data\.json)|GCPF": f"a Pixelorama document; {_AS_SHEET}",
    rb"PK\x03\x04|Rar!|7z\xbc\xaf|\x1f\x8b": "an archive; unpack it, and open the folder or a file in it",
    rb"DDS |\xabKTX|PVR\x03|.{44}PVR!|CCZ[!p]|PKM |\x13\xab\xa1\x5c|sB\x13\0": f"a texture for a GPU; {_AS_PNG}",
    rb"....ftyp(avi[fs]|hei[cx]|mif1)|\xff\x0a|....JXL ": f"an AVIF, HEIF or JPEG XL image; {_AS_PNG}",
    rb"\0\0\x01\0|icns": f"an icon; {_AS_PNG}",
    rb"RIFF....WAVE|OggS|fLaC|ID3|MThd|\xff[\xf2\xf3\xfa\xfb]|....ftypM4A": "a sound; open it with fc.Sound",
    rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI ": "a video; export its frames as PNG files or as a GIF",
    rb"RS[RC]C": "a binary Godot resource; save it from Godot as .tres or .tscn",
    rb"GDST|GST2|\s*\[remap\]": "Godot's import of another file; open that file",
    rb"RPGMV\0": "an encrypted RPG Maker file; open the project's own PNG",
    rb"fileFormatVersion:|%YAML.*unity3d": "a Unity asset; open the image that goes with it",
    rb"GIMP Palette|JASC-PAL|ASEF": "a palette, with no picture; open an image",
}
_BY_KEYS = {
    "tilesets layers": _TILED_MAP,
    "orientation layers": _TILED_MAP,
    "maps onlyShowAdjacentMaps": "a Tiled world; open each of its maps with fc.load_map",
    "jsonVersion": _LDTK,
    "layerInstances": _LDTK,
    "__header__": _LDTK,
    "chars common": _FONT,
    "bones": f"a Spine skeleton; {_AS_SHEET}, or open its .atlas for the parts",
    "armature": f"a DragonBones skeleton; {_AS_SHEET}",
    "scon_version": f"a Spriter project; {_AS_SHEET}",
    "fr ip op": f"a Lottie animation; {_AS_SHEET}",
    "AN": f"an Adobe Animate timeline; {_AS_SHEET}, or open its spritemap1.json for the pieces",
    "ANIMATION": f"an Adobe Animate timeline; {_AS_SHEET}, or open its spritemap1.json for the pieces",
}


def refuse_known(data: bytes) -> None:
    """Raise an error that says what these bytes are, if they start like a well-known kind of file."""
    if b"GMSprite" in data[:64] or b'"GMSprite"' in data[-4096:]:
        raise FlipcelError("this is a GameMaker sprite; export it as a strip, or open the folder of its frames")
    for start, what in _BY_START.items():
        if re.match(start, data[:2048], re.DOTALL):
            raise FlipcelError(f"this is {what}")


def refuse_known_json(keys: set[str]) -> None:
    """The same for JSON with these keys at its top."""
    for needed, what in _BY_KEYS.items():
        if keys.issuperset(needed.split()):
            raise FlipcelError(f"this is {what}")
