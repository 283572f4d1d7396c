"""Draw the manual's figures from the examples' art: `python tools/figures.py`."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import flipcel as fc

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
ART = Path(fc.__file__).parent / "examples" / "art"
PAPER, CELL, LINE = "#2b3358", "#465084", "gold"


def label(stage, text, x, y, align="center", color="white"):
    stage.add_text(text, x=x, y=y, align=align, color=color, z=2)


def panel(stage, x, y, width, height, color=CELL):
    stage.add_rect(width, height, color, pivot=(0, 0), x=x, y=y, z=-1)


def outline(stage, x, y, width, height, color=LINE):
    right, bottom = x + width - 1, y + height - 1
    stage.add_line([(x, y), (right, y), (right, bottom), (x, bottom), (x, y)], color, z=1)


def cross(stage, x, y):
    for size in (7, 1), (1, 7):
        stage.add_rect(*size, "lime", x=x, y=y, z=1)


def cuts():
    stage, villager = fc.Stage(300, 136, background=PAPER), fc.load(ART / "villager.png", cell=(16, 24), pivot=(0, 0))
    margin, spacing = 10, 6
    panel(stage, 8, 8, 4 * 32 + 3 * spacing + 2 * margin, 2 * 48 + spacing + 2 * margin - 2, "#161a30")
    for number in range(8):
        row, column = divmod(number, 4)
        x, y = 8 + margin + column * (32 + spacing), 7 + margin + row * (48 + spacing)
        panel(stage, x, y, 32, 48)
        stage.add(villager, frame=number, x=x, y=y, scale=2)
        label(stage, number, x + 1, y - 1, "left", LINE)
    for text, x, y in ("margin", 170, 12), ("a cell", 160, 40), ("spacing", 150, 68), ("row 1", 160, 96):
        stage.add_line([(x, y), (190, y)], LINE, z=1)
        label(stage, text, 195, y - 6, "left")
    return stage


def pivots():
    stage = fc.Stage(300, 132, background=PAPER)
    for x, pivot in (50, (0.5, 0.5)), (150, (0.5, 1)), (230, (0, 0)):
        runner = fc.load(ART / "runner.png", cell=(32, 32), pivot=pivot)
        panel(stage, x - 48 * pivot[0], 58 - 48 * pivot[1], 48, 48)
        stage.add(runner, x=x, y=58, scale=1.5)
        cross(stage, x, 58)
        label(stage, f"pivot={pivot}", min(x + 20 * (x > 200), 250), 114)
    return stage


def clip():
    stage, coin = fc.Stage(300, 68, background=PAPER), fc.load(ART / "coin.png", cell=(16, 16))
    x = 10
    for frame, ms in (0, 200), (1, 50), (2, 100), (1, 50), (0, 200):
        width = ms * 0.47
        panel(stage, x, 18, round(width) - 2, 28)
        stage.add(coin, frame=frame, x=x + width / 2 - 1, y=32)
        label(stage, frame, x + width / 2, 4, color=LINE)
        label(stage, f"{ms} ms" if ms > 50 else ms, x + width / 2, 50)
        x += width
    return stage


def prerendering():
    stage, runner = fc.Stage(300, 116, background=CELL), fc.load(ART / "runner.png", cell=(32, 32))
    sheets = {
        "the art": runner,
        "flipped": runner.flipped(),
        "scaled": runner.scaled(1.25),
        "rotations": runner.rotations(12),
        "rehued": runner.rehued(215, "lime", within=30),
        "shifted": runner.shifted(r=100),
        "flashed": runner.flashed(),
        "outlined": runner.outlined("gold"),
    }
    for number, (name, sheet) in enumerate(sheets.items()):
        x, y = 39 + number % 4 * 74, 22 + number // 4 * 56
        stage.add(sheet, x=x, y=y, angle=30 * (sheet.angles > 1))
        label(stage, name, x, y + 22)
    return stage


def attachments():
    stage, fighter = fc.Stage(300, 92, background=CELL), fc.load(ART / "fighter.json")
    sword = fc.load(ART / "sword.png", pivot_px=(4, 4.5))
    for x, frame, flip_x in (30, 0, False), (110, 15, False), (264, 15, True):
        hero = stage.add(fighter, frame=frame, x=x, y=82, scale=2, flip_x=flip_x)
        stage.add(sword).attach(hero, at="hand")
        cross(stage, *hero.point("hand"))
    return stage


def hit_shapes():
    stage, ship = fc.Stage(300, 100, background=PAPER), fc.load(ART / "fighter.json", pivot=(0.5, 0.5))
    for x, text in (50, "the default"), (150, "pixels=True"), (250, 'box="hand"'):
        panel(stage, x - 40, 6, 80, 72)
        label(stage, text, x, 84)
    outline(stage, *stage.add(ship, frame=15, x=50, y=42, scale=2).bounds)
    stage.add(ship, frame=15, x=150, y=42, scale=2, overlay="#ffd700c0")
    x, y = stage.add(ship, frame=15, x=250, y=42, scale=2).point("hand")
    outline(stage, x - 3, y - 3, 6, 6)
    return stage


def atlas():
    with tempfile.TemporaryDirectory() as folder:
        parts = [ART / name for name in ("fighter.json", "tree.png", "ship.png", "sword.png", "planet.png")]
        page = np.asarray(Image.open(fc.save(parts, Path(folder) / "atlas.json")[1]).convert("RGBA"))
    stage = fc.Stage(page.shape[1], len(page), background=CELL)
    stage.add(fc.Sheet([page], pivot=(0, 0)))
    return stage


if __name__ == "__main__":
    for figure in cuts, pivots, clip, prerendering, attachments, hit_shapes, atlas:
        picture = Image.fromarray(figure().render()).convert("RGB")
        picture = picture.resize((2 * picture.width, 2 * picture.height), Image.Resampling.NEAREST)
        picture.save(IMAGES / f"figure_{figure.__name__}.png", optimize=True)
