"""The art, the colours and the lettering that every screen shares."""

import numpy as np

import flipcel as fc

WIDTH, HEIGHT = 384, 216
INK, GOLD, PALE, FLAME, VIOLET = "#161226", "#ffc93f", "#dfd0b8", "#ff8a30", "#b060ff"

MAP = fc.load_map("art/keep.tmx")
HEROES = fc.load("art/knight.json"), fc.load("art/ranger.json")
FOES, KING = fc.load("art/foes.json"), fc.load("art/king.json")
BLADES, THINGS, BITS = fc.load("art/blades.json"), fc.load("art/things.json"), fc.load("art/bits.json")
LOGO, PANEL, GLOW = (fc.load(path, grid=(1, 1)) for path in ("art/logo.png", "art/panel.png", "art/glow.png"))

random = np.random.default_rng(7)


def label(stage: fc.Stage, text: str, y: float, color: str = PALE, scale: int = 1) -> fc.Text:
    """A centred line on the screen."""
    return stage.add_text(
        text, x=WIDTH / 2, y=y, z=10, color=color, outline=INK, align="center", scale=scale, fixed=True
    )
