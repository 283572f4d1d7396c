"""Saying what a file is, when it is given to a loader that cannot read it."""

import re

from flipcel.errors import FlipcelError

_AS_PNG = "export it as a PNG"
_AS_SHEET = "export its animations as a sprite sheet"
_AS_MAP = "which flipcel does not read; make the map as a .tmx, .tmj or .ldtk file"
_AS_FONT = "which flipcel does not read; convert it to .ttf or to a BMFont"
_AS_SOUND = "which flipcel does not play; save it as WAV, OGG or MP3"
_FONT = "a font; open it with fc.Font"
_TILED_MAP = "a Tiled map; open it with fc.load_map"
_TILESET = "a Tiled tileset; open it with fc.load"
_TEMPLATE = "a Tiled object template; give fc.load_map a map that uses it"
_TILED_WORLD = "a Tiled world; open it with fc.load_world"
_TILED_PROJECT = "a Tiled project, which holds no map; give fc.load_map one of its .tmx or .tmj files"
_LDTK = "an LDtk project or level; open the project with fc.load_map"
_ATLAS = "an atlas; open it with fc.load"
_XML = rb"(\xef\xbb\xbf)?\s*(<[?!][^<]*)*<"

_POINTERS = {
    rb"version https://(git-lfs|hawser)": "a Git LFS pointer, not the file itself; fetch that with `git lfs pull`",
    rb"[./]*(\.git)?/annex/objects/": "a git-annex pointer, not the file itself; fetch that with `git annex get`",
}
_BY_START = _POINTERS | {
    rb"\0\x05\x16\x07": "macOS's notes on another file; open the one without ._ in its name",
    rb"\x89PNG|GIF8|\xff\xd8\xff|RIFF....WEBP|qoif": "an image; open it with fc.load",
    rb"....\xe0\xa5": "an Aseprite file; open it with fc.load",
    rb"\s*\[gd_(scene|resource)": "a Godot scene or resource, of which only the sprites open; open it with fc.load",
    _XML + rb"(TextureAtlas|plist)\b": _ATLAS,
    rb"\0\x01\0\0\0|OTTO|true\0|ttcf|BMF\x03|(\xef\xbb\xbf)?\s*info\s+face=|" + _XML + rb"font\b": _FONT,
    rb"wOF[F2]": "a compressed web font; use the .ttf or .otf file that it was made from",
    rb"STARTFONT|\x01fcp": f"a BDF or PCF font, {_AS_FONT}",
    rb"(\x80\x01....)?%!(PS-AdobeFont|FontType1)": f"a Type 1 font, {_AS_FONT}",
    rb"\x36\x04|\x72\xb5\x4a\x86": f"a PSF console font, {_AS_FONT}",
    _XML + rb"Font\b": "a font in FontBuilder's Divo form; export it again with BMFont as its description",
    rb"MZ": "a Windows program or .fon font; a font must be a .ttf or a BMFont",
    rb"SplineFontDB": "a FontForge project; generate a .ttf from it",
    _XML + rb"map\b": _TILED_MAP,
    _XML + rb"tileset\b": _TILESET,
    rb"\s*return\s*\{.*tiledversion|\s*\(function\(name,data\)": "Tiled's export as code; open the .tmx or .tmj",
    rb"\s*\[header\]": f"a Flare map, {_AS_MAP}",
    rb"tBIN10|" + _XML + rb"Map Id=": "a tIDE map; open it in Tiled, and save it as .tmx",
    _XML + rb"(level\b|project\b.*OgmoVersion)": f"an Ogmo project or level, {_AS_MAP}",
    _XML + rb"tilemap\b": f"a Pyxel Edit map, {_AS_MAP}",
    _XML + rb"template\b": _TEMPLATE,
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
    rb"RIFF....WAVE|OggS|ID3|\xff[\xf2\xf3\xfa\xfb]": "a sound; play it with stage.sound",
    rb"fLaC": f"a FLAC sound, {_AS_SOUND}",
    rb"FORM....AIF[FC]": f"an AIFF sound, {_AS_SOUND}",
    rb"....ftypM4A|\xff[\xf1\xf9]": f"an AAC or M4A sound, {_AS_SOUND}",
    rb"MThd": f"a MIDI file, {_AS_SOUND}",
    rb"Extended Module:|IMPM|.{44}SCRM|.{1080}M\.K\.": f"a tracker's module, {_AS_SOUND}",
    rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI ": "a video; export its frames as PNG files or as a GIF",
    rb"RS[RC]C": "a binary Godot resource; save it from Godot as .tres or .tscn",
    rb"GDST|GST2|\s*\[remap\]": "Godot's import of another file; open that file",
    rb"RPGMV\0": "an encrypted RPG Maker file; open the project's own PNG",
    rb"fileFormatVersion:|%YAML.*unity3d": "a Unity asset; open the image that goes with it",
    rb"GIMP Palette|JASC-PAL|ASEF": "a palette, with no picture; open an image",
}
_BY_KEYS = {
    "ogmoVersion": f"an Ogmo project or level, {_AS_MAP}",
    "tileswide layers": f"a Pyxel Edit map, {_AS_MAP}",
    "tileSize mapWidth layers": f"a Sprite Fusion map, {_AS_MAP}",
    "tilesetId events": f"an RPG Maker map, {_AS_MAP}",
    "uniqueIdentifer": "LDtk's simple export of a level; give fc.load_map the .ldtk project",
    "tileheight layers": _TILED_MAP,
    "tilewidth tilesets": _TILED_MAP,
    "orientation layers": _TILED_MAP,
    "tilewidth": _TILESET,
    "type object": _TEMPLATE,
    "type maps": _TILED_WORLD,
    "type patterns": _TILED_WORLD,
    "folders propertyTypes": _TILED_PROJECT,
    "folders extensionsPath": _TILED_PROJECT,
    "frames": _ATLAS,
    "textures meta": _ATLAS,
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


def refuse_pointer(data: bytes) -> None:
    """Raise an error if these bytes only stand for a file that Git keeps elsewhere."""
    for start, what in _POINTERS.items():
        if re.match(start, data[:256]):
            raise FlipcelError(f"this is {what}")


def refuse_known(data: bytes, loader: str) -> None:
    """Raise an error that says what these bytes are, if they are of a well-known kind.

    A file that is meant for `loader`, such as "fc.load", is passed over: its own error says what is wrong with it.
    """
    if (what := _by_start(data) or _by_keys(data)) and not what.endswith(f"with {loader}"):
        raise FlipcelError(f"this is {what}")


def _by_start(data: bytes) -> str | None:
    if b"GMRoom" in data[:64] or b'"GMRoom"' in data[-4096:]:
        return f"a GameMaker room, {_AS_MAP}"
    if b"GMSprite" in data[:64] or b'"GMSprite"' in data[-4096:]:
        return "a GameMaker sprite; export it as a strip, or open the folder of its frames"
    return next((what for start, what in _BY_START.items() if re.match(start, data[:2048], re.DOTALL)), None)


def _by_keys(data: bytes) -> str | None:
    """Tell JSON by the keys at its top."""
    import json

    try:
        top = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        return None
    keys = top if isinstance(top, dict) else {}
    return next((what for needed, what in _BY_KEYS.items() if all(key in keys for key in needed.split())), None)
