"""Which of a game's files a build publishes."""

import json

import pytest
from atlases import noise
from game_folders import PNG, make
from support import ROOT, solid, symlink

import flipcel as fc
from flipcel import FlipcelError
from flipcel.pixels.codec import encode_png
from flipcel.web.contents.selection import Selection, Wishes

IMPORTS = "import glob, importlib, json, os, random\nfrom pathlib import Path\nimport flipcel as fc\n"
ART = ["art/hero.png", "art/ten.png"]
BAT = ["art/bat/1.png", "art/bat/2.png"]
LEVELS = ["levels/1.txt", "levels/2.txt"]
OTHERS = """top.png 2/map demo.gif secrets.json deploy.py art/.draft.png art/hero.psd art/unreleased/boss.png
    levels/notes.md private/id.jpg screenshots/1.png sound/jump.wav plugins/a.py env/pyvenv.cfg env/a.png
    site/flipcel-web/a.png"""


@pytest.fixture
def packed(builder, tmp_path):
    def packed(files, *include, exclude=()):
        return list(Selection(make(tmp_path / "game", files), Wishes(include, exclude), builder.modules).files())

    return packed


@pytest.fixture
def named(packed):
    """What some code brings in from a folder that holds much else."""
    files = {name: PNG if name.endswith(".png") else "" for name in [*ART, *BAT, *LEVELS, *OTHERS.split()]}
    files["sound/jump.wav"] = (ROOT / "src/flipcel/examples/art/start.wav").read_bytes()

    def named(code, more=None, **options):
        found = packed(files | {"game.py": IMPORTS + code} | (more or {}), **options)
        return [name for name in found if name != "game.py"]

    return named


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("fc.load('art/hero.png')", ART[:1]),
        ("fc.load('./ART\\\\Hero.PNG')", ART[:1]),
        ("FILES = {'a': ['art/hero.png']}", ART[:1]),
        ("ART = 'art'\nfc.load(f'{ART}/hero.png')", ART[:1]),
        ("ART = Path(__file__).resolve().parent / 'art'\nfc.load(ART / 'hero.png')", ART[:1]),
        ("fc.load(Path(__file__).parents[0].joinpath('art', 'hero').with_suffix('.png'))", ART[:1]),
        ("fc.load(os.path.join(os.path.dirname(os.path.abspath(__file__)), 'art', 'hero.png'))", ART[:1]),
        ("fc.load(os.path.join(getattr(os, 'base', '.'), 'art', 'hero.png'))", ART[:1]),
        ("[fc.load(f'art/{name}.png') for name in ('hero', 'none')]", ART[:1]),
        ("os.chdir('art')\nfc.load('hero.png')", ART[:1]),
        ("def sheet(name):\n    return fc.load(name + '.png')\nsheet('art/hero')", ART[:1]),
        ("def level(name):\n    fc.load(f'art/{name}.png')\nlevel('hero')", ART),
        ("fc.load('art/' + input() + '.png')", ART),
        ("fc.load('art/%s.png' % input())", ART),
        ("TEMPLATE = 'art/{who}.png'\nfc.load(TEMPLATE.format(who=input()))", ART),
        ("fc.load('/'.join(['art', input()]))", ART),
        ("name = f'{input()}.png'\nfc.load(Path('art', name))", ART),
        ("def sheet(name):\n    fc.load(os.path.join('art', name))\nsheet(f'{input()}.png')", ART),
        ("path = 'art/'\npath += input()\nfc.load(path)", ART),
        ("library.show(Path(__file__).parent / 'top.png')", ["top.png"]),
        ("fc.load('art' + os.sep + 'hero.png')", ART[:1]),
        ("PATHS = {name: f'art/{name}' for name in ['bat']}\nfc.load(PATHS[input()])", BAT),
        ("[open(name) for name in os.listdir() if name.startswith('to')]", ["top.png"]),
        ("open(os.path.join(getattr(sys, 'base', '.'), f'levels/{input()}.txt'))", LEVELS),
        ("library.show(f'art/{input()}.png')", ART),
        ("list(map(fc.load, glob.glob('art/*.png')))", ART),
        ("for name in os.listdir('art'):\n    if name.endswith('.png'):\n        fc.load('art/' + name)", ART),
        ("[path for path in Path('art').iterdir() if path.suffix in ('.png', '.gif')]", ART),
        ("fc.load(f'{input()}.png')", ["top.png"]),
        ("fc.load('art/bat')", BAT),
        ("class Foe:\n    def __init__(self, art):\n        self.art = art\n    def go(self):\n"
         "        fc.load(self.art)\nFoe('art/bat')", BAT),
        ("@dataclass\nclass Foe:\n    art: str\nfor foe in [Foe('art/bat')]:\n    fc.load(foe.art)", BAT),
        ("from flipcel import load as sheet\nsheet(random.choice(['art/bat']))", BAT),
        ("fc.load(f'art/{input()}.png'), 'bat/1'", [BAT[0], *ART]),
        ("Path('art').glob('b?t/**/[12].png')", BAT),
        ("open(f'levels/{input():02}.txt')", LEVELS),
        ("for name in os.listdir('levels'):\n    open(os.path.join('levels', name))", [*LEVELS, "levels/notes.md"]),
        ("for top, _, names in os.walk('levels'):\n    pass", [*LEVELS, "levels/notes.md"]),
        ("world = 1\nworld += 1\nopen(f'{world}/map')", ["2/map"]),
        ("on_pick(lambda path: fc.load(path), 'art/bat')", BAT),
        ("v0 = 'art/bat'\n" + "".join(f"v{n + 1} = v{n}\n" for n in range(400)) + "fc.load(v400)", BAT),
        ("stage.sound(f'sound/{input()}')", ["sound/jump.wav"]),
        ("stage.music(f'sound/{input()}')", ["sound/jump.wav"]),
        ("def asset(name):\n    return Path('art') / name\nfc.load(asset(input()))", ART),
        ("open('levels/1.png'.replace('.png', '.txt'))", LEVELS[:1]),
        ("importlib.import_module(f'plugins.{input()}')", ["plugins/a.py"]),
        ("fc.load('art/.draft.png')", ["art/.draft.png"]),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)  # fmt: skip
def test_what_the_code_names_goes_in_and_nothing_else(named, code, wanted):
    assert named(code) == wanted


@pytest.mark.parametrize(
    "code",
    [
        '"""See demo.gif"""\n"demo.gif"  # top.png',
        "mode = 'private'; HERE = '.'; slash = '/'; ART = Path('art')",
        "stage.add_text(f'{a}/{b}'), f'{a}.{b}', f'top{a}', f'{a}'",
        "fc.export(stage, 'demo.gif')",
        "def shot(path):\n    image.save(path)\nshot(f'screenshots/{n}.png')",
        "os.makedirs('screenshots')\nfc.load(input())",
        "FILE = Path('secrets.json')\nFILE.write_text('')\nopen(FILE, mode='w')",
        "ART = 'art'\nfc.load(ART + '/none.png')\nfc.load(input())\nopen(input())",
        "def sheet(folder, name):\n    fc.load(f'{folder}/{name}.png')\nsheet('none', 'a')",
        "fc.load_map(f'{input()}.json'), fc.load(f'levels/{input()}.txt'), fc.Font(f'{input()}.json')",
        "open(Path.home() / 'secrets.json')",
        "os.listdir()",
        "print(f'{input()}.json')",
        "def sheet(at, n):\n    fc.load(f'{at}/{n}.png')\nsheet('none', 1)\na.save(Path('screenshots', f'{n}.png'))",
        "def load(name):\n    pass\nload('private')",
    ],
)
def test_what_the_code_only_writes_or_happens_to_spell_stays_out(named, code):
    assert named(code) == []


def test_imports_go_in_with_what_they_name(named):
    modules = {
        "level.py": "from settings import ART as A\ndef load():\n    from tools.grid import *\n    open(A / 'ten.png')",
        "settings.py": "ART = Path(__file__).parent / 'art'",
        "foes/__init__.py": "from .base import Foe",
        "foes/base.py": "from . import names",
        "foes/names.py": "open(Path(__file__).with_name('names'))",
        "foes/names": "",
        "foes/bat.py": "",
        "tools/grid.py": "",
    }
    found = named("import level\nfrom foes import bat", modules | {"foes/unused.py": "", "random/e.md": ""})
    assert found == sorted([*modules, "art/ten.png"])


def test_names_in_data_go_in_if_the_code_opens_what_it_reads(named):
    data = {
        "levels/all.json": json.dumps({"next": "2.txt", "foe": "art/bat"}),
        "levels/2.txt": "music = sound/jump.wav",
    }
    assert named("level = json.load(open('levels/all.json'))", data) == ["levels/all.json"]
    code = "level = json.load(open('levels/all.json'))\nopen(level['next']), fc.load(level['foe']), s.sound(level['a'])"
    assert named(code, data) == [*BAT, "levels/2.txt", "levels/all.json", "sound/jump.wav"]


def test_what_an_atlas_a_map_a_font_or_a_studio_file_needs_goes_in(named, tmp_path):
    fc.save(fc.Sheet([solid(4, 4)]), tmp_path / "game/atlas.json")
    files = {
        "maps/9.tmx": '<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">'
        '<tileset firstgid="1" source="../set.tsx"/></map>',
        "set.tsx": '<tileset name="a" tilewidth="4" tileheight="4" tilecount="1" columns="1">'
        '<image source="art/ten.png" width="4" height="4"/></tileset>',
        "a.fnt": 'info size=4\ncommon lineHeight=4 base=4 pages=1\npage id=0 file="top.png"\n'
        "char id=65 x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4 page=0",
        "hero.flipcel.json": '{"flipcel_studio": 1, "art": "art/hero.png"}',
    }
    code = "fc.load_map(f'maps/{n}.tmx'), fc.Font('a.fnt'), fc.load('hero.flipcel.json'), fc.load('atlas.json')"
    assert named(code, files) == sorted([*files, *ART, "top.png", "atlas.json", "atlas.png"])


@pytest.mark.parametrize("rules", [".gitignore", "art/.gitignore", "../.gitignore", "../.git/info/exclude"])
def test_a_pattern_that_finds_ignored_files_stops_the_build_until_it_is_settled(named, packed, rules):
    code, more = "fc.load(f'art/{input()}.png')", {rules: "\\\n*.png\n!hero.png", "../.git/HEAD": ""}
    with pytest.raises(FlipcelError, match=r"--exclude:\n  art/ten.png \(ignored by git; game.py, line 4\)$"):
        named(code, more)
    assert named(code, exclude=["art/t*"]) == ART[:1]
    assert packed({}, "art/ten.png", exclude=["art"]) == ["art/ten.png", "game.py"]
    assert named("fc.load('art/ten.png')") == ART[1:]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("fc.load('art/bat')", "art/bat/2.png"),
        ("open('secrets.json')", "secrets.json"),
        ("FILES = ['secrets.json']", "secrets.json"),
        ("fc.load('top.png'); open('top.png', 'wb')", "top.png"),
        ("fc.load('fake.png')", "fake.png"),
        ("open('.env')", ".env"),
        ("stage.sound('.env')", ".env"),
        ("import deploy", "deploy.py"),
        ("try:\n    import deploy\nexcept ImportError:\n    pass", "deploy.py"),
        ("if sys.platform != 'emscripten':\n    import deploy", "deploy.py"),
    ],
)
def test_any_other_hidden_or_ignored_file_stops_it_too(named, packed, code, name):
    more = {".gitignore": "2.png\n/secrets.json\ntop.png\nfake.png\ndeploy.py", ".env": "A=1", "fake.png": "A=1"}
    with pytest.raises(FlipcelError, match=rf"--exclude:\n  {name} \((hidden|ignored by git); game.py, line \d\)$"):
        named(code, more)
    assert name not in named(code, exclude=[name])
    assert name in packed({}, name)


def test_a_file_that_fits_only_by_its_suffix_must_be_settled(named):
    with pytest.raises(FlipcelError, match=r"secrets\.json \(not named"):
        named("open(f'{input()}.json')")


def tileset(first, picture):
    image = f'<image source="{picture}" width="4" height="4" trans="00ff00"/>'
    return f'<tileset firstgid="{first}" name="a" tilewidth="4" tileheight="4">{image}</tileset>'


@pytest.mark.parametrize(
    "unseen",
    [tileset(2, "b.png"), '<imagelayer name="sketch" visible="0"><image source="b.png"/></imagelayer>'],
    ids=["tileset", "layer"],
)
def test_an_ignored_picture_goes_in_only_if_the_map_shows_it(named, unseen):
    level = f"""<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">
        {tileset(1, "a.png")}{unseen}
        <layer name="ground" width="1" height="1"><data encoding="csv">1</data></layer></map>"""
    files = {"1.tmx": level, "a.png": PNG, "b.png": encode_png(solid(4, 4, (1, 2, 3, 255))), ".gitignore": "*.*\n!*.py"}
    with pytest.raises(FlipcelError, match=r"--exclude:\n  b\.png \(ignored by git; 1\.tmx\)$"):
        named("fc.load_map('1.tmx')", files)


def test_an_ignored_atlas_brings_all_its_pages(named, tmp_path):
    written = fc.save(fc.Sheet([noise(8, 8, seed) for seed in range(2)]), tmp_path / "game/a.json", max_size=12)
    assert named("fc.load('a.json')", {".gitignore": "a*"}) == sorted(path.name for path in written)


def test_what_a_downloaded_map_or_font_names_but_cannot_use_stays_out(named):
    names = ["../.env", "../secrets.json", "../private/id.jpg", "../top.png"]
    tilesets = [{"uid": number, "identifier": "T", "relPath": name} for number, name in enumerate(names)]
    level = {"identifier": "L", "pxWid": 32, "pxHei": 32, "layerInstances": []}
    files = {
        "art/a.fnt": 'common lineHeight=4 base=4\npage id=0 file="../.env"\nchar id=65 width=1 height=1 page=0',
        "art/a.ldtk": json.dumps({"defs": {"tilesets": tilesets, "layers": []}, "levels": [level]}),
    }
    assert named("fc.load_map('art/a.ldtk'), fc.Font('art/a.fnt')", files | {".env": "A=1"}) == list(files)


@pytest.mark.parametrize(
    "naming",
    ['<tileset firstgid="1" source="{}"/>', '<objectgroup><object id="1" template="{}"/></objectgroup>'],
    ids=["tileset", "template"],
)
def test_a_map_cannot_pass_off_another_file_as_one_of_its_parts(named, naming):
    level = f'<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">{naming}</map>'
    with pytest.raises(FlipcelError, match=r"secrets\.json \(not art, a map or a font; 1\.tmx\)$"):
        named("fc.load_map('1.tmx')", {"1.tmx": level.format("secrets.json"), "secrets.json": '{"key": 1}'})


def test_a_folder_brings_the_studios_cuts_of_its_pictures(named):
    cuts = {"art/bat/2.png.flipcel.json": '{"flipcel_studio": 1, "art": "2.png"}'}
    assert named("fc.load('art/bat')", cuts) == [*BAT, *cuts]


def test_a_game_in_an_ignored_folder_is_built(named):
    assert named("fc.load('art/bat')", {"../.gitignore": "game/", "../.git/HEAD": ""}) == BAT


def test_a_file_that_players_would_not_have_fails_the_build(named, tmp_path):
    for path in "../shared.png", (tmp_path / "game/top.png").as_posix():
        with pytest.raises(FlipcelError, match=r"line 4: it needs .*\.png, which a player's copy"):
            named(f"def later(): fc.load({path!r})", {"../shared.png": PNG})


def test_links_are_followed_only_within_the_folder(packed, tmp_path):
    game = make(tmp_path / "game", {"art/a.png": PNG, ".b.png": PNG, "../out/c.png": PNG, "../out/lib.py": ""}).parent
    links = {"same": "art", "art/loop": "..", "b.png": ".b.png", "c.png": "../out/c.png", "out": "../out"}
    for name, target in (links | {"lib.py": "../out/lib.py", "none.png": "nothing", "self.png": "self.png"}).items():
        symlink(game / name, target)
    assert packed({"game.py": IMPORTS + "Path().rglob('*.png')"}) == ["art/a.png", "game.py", "same/a.png"]
    with pytest.raises(FlipcelError, match="cannot supply 'lib'"):
        packed({"game.py": "import lib"})
    with pytest.raises(FlipcelError, match="lies outside"):
        packed({"game.py": ""}, "c.png")


def test_include_takes_files_folders_and_patterns(packed):
    files = dict.fromkeys(
        ["game.py", "a.csv", "maps/1.txt", "maps/.key", "x/y/b.ini", ".rc", "helper.py", "no.csv"], ""
    )
    found = packed(files | {"plugin.py": "import helper"}, "a.csv", "maps", "**/*.ini", ".rc", "plugin.py")
    assert found == [".rc", "a.csv", "game.py", "helper.py", "maps/1.txt", "plugin.py", "x/y/b.ini"]
    with pytest.raises(FlipcelError, match=r"--include mpas: it matches no file"):
        packed({}, "mpas")


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def later():\n    import absent.part", "absent.part"),
        ("import tkinter", "tkinter"),
        ("from urllib import request", "urllib.request"),
        ("import level.gone", "level.gone"),
        ("try:\n    pass\nexcept ImportError:\n    import absent", "absent"),
    ],
)
def test_an_import_that_the_page_cannot_supply_fails_by_name(packed, code, name):
    with pytest.raises(FlipcelError, match=rf"level\.py, line \d: the page cannot supply '{name}'"):
        packed({"game.py": "import level", "level.py": code})


def test_a_compiled_package_is_said_to_be_one(packed):
    with pytest.raises(FlipcelError, match=r"game\.py, line 1: the package pillow is compiled.*cannot run in a page"):
        packed({"game.py": "from PIL import Image"})


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    import numba\nexcept ImportError:\n    pass",
        "with suppress(ImportError):\n    import numba",
        "if TYPE_CHECKING:\n    import pygame",
        "if sys.platform != 'emscripten':\n    import pygame",
        "if __name__ == '__main__':\n    import pytest",
    ],
)
def test_an_import_that_the_game_does_without_is_allowed(packed, code):
    assert packed({"game.py": "import level", "level.py": code}) == ["game.py", "level.py"]


def test_bad_code_is_named_with_its_line(packed):
    with pytest.raises(FlipcelError, match=r"game\.py, line 2: not valid Python"):
        packed({"game.py": "\ndef"})
