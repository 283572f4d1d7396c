"""Each built-in effect beside the line that makes it, and two of a game's own."""

import numpy as np

import flipcel as fc


@fc.effect(margin=4)
def shear(p: fc.Pixel, lean: float = 4.0) -> fc.Shade:
    return p.at(p.x - lean * np.sin(3 * p.time) * (1 - p.y / p.height), p.y)


@fc.effect
def rainbow(p: fc.Pixel, amount: float = 0.6) -> fc.Shade:
    *rgb, alpha = p.color
    hues = [0.5 + 0.5 * np.cos(p.y / 4 + 5 * p.time + 2.1 * third) for third in range(3)]
    return *(own + (hue - own) * amount for own, hue in zip(rgb, hues, strict=True)), alpha


EFFECTS = {
    "None": None,
    'outline("white")': fc.effects.outline("white"),
    "shadow(offset=(3, 2))": fc.effects.shadow(offset=(3, 2)),
    'dissolve(edge="gold")': (dissolve := fc.effects.dissolve(0, edge="gold")),
    "grey()": fc.effects.grey(),
    "wave(height=2)": fc.effects.wave(height=2),
    "pixelate(3)": fc.effects.pixelate(3),
    "blur(2)": fc.effects.blur(2),
    "bloom(2)": fc.effects.bloom(2),
    "vignette(3)": fc.effects.vignette(3),
    "shear(lean=4)": shear(lean=4),
    "rainbow()": rainbow(),
}

stage = fc.Stage(480, 200, background="#4a4673", title="effects")
runner = fc.load("art/runner.png", cell=(32, 32))
for place, (line, effect) in enumerate(EFFECTS.items()):
    x, y = 24 + place % 3 * 156, 28 + place // 3 * 48
    stage.add(runner, x=x, y=y, effect=effect)
    stage.add_text(line, x=x + 22, y=y - 4)
stage.tween(dissolve, 1.2, amount=1, yoyo=True, repeat=None)

fc.run(stage)
