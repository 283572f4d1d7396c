"""Right and wrong game code, which `tools/check_types.py` has mypy and pyright check. It is never run.

Each wrong line ends in an ignore comment. Both checkers report one that is not needed, so a mistake that either misses
fails the check, as an alarm on a right line does.
"""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import flipcel as fc

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
sheet, rng = fc.load("hero.png"), np.random.default_rng()
stage = fc.Stage(320, 180, background="#223")
level = stage.add_map(fc.load_map("cave.tmx"))
tiles = stage.add_tiles(sheet, [[0, 1]], z=-1, one_way=True)
hero = stage.add(sheet, "idle", x=rng.integers(9), alpha=0.5, tint=(255, 0, 0), flip_x=True, gravity=600, kind="hero")
swarm = stage.add_many(sheet, x=rng.random(9), y=[1] * 9, tint=["red"] * 9, visible=rng.random(9) > 0.5, alive=False)
label = stage.add_text("Hi", x=4, align="center", fixed=True)
smoke = stage.add_emitter(sheet, rate=9, life=(1, 2), gravity=(0, 9), over_life={"alpha": (1, 0)}, z=2)


def options() -> None:
    swarm.spawn(2, x=np.zeros(2), sheet=sheet, frame=[0, 1], when_full="skip")
    stage.add_rect(4, 4, "red", angle=np.float32(9), frame="walk_0", effect=fc.effects.outline("red"))
    stage.add(sheet, alhpa=1)  # type: ignore
    stage.add(sheet, angle="ninety")  # type: ignore
    stage.add(sheet, z=[1, 2])  # type: ignore
    stage.add(sheet, kind=["foe"])  # type: ignore
    stage.add("hero.png")  # type: ignore
    stage.add_many(sheet, count=2, sacle=2)  # type: ignore
    stage.add_many(sheet, x="left")  # type: ignore
    stage.add_text("Hi", align="centre")  # type: ignore
    stage.add_emitter(sheet, gravity=9)  # type: ignore
    swarm.spawn(1, angel=2)  # type: ignore
    swarm.spawn(1, when_full="drop")  # type: ignore
    sheet.add_directions("walk", fsp=8)  # type: ignore
    fc.Player(sheet, alpha=1)  # type: ignore


def writes() -> None:
    hero.x += 1
    hero.angle, hero.tint, hero.overlay, hero.frame, hero.kind = np.float32(9), "red", None, "walk_0", None
    hero.flip_x = hero.vx < 0
    hero.data.health = 3
    swarm.x += rng.random(9)
    swarm.y[swarm.x > 3] = 0
    swarm.alpha, swarm.z, swarm.tint, swarm.flip_x = 0.5, range(9), np.zeros((9, 3)), swarm.vx < 0
    label.text, smoke.life, smoke.gravity = 42, (1, 2), (0, 9)
    hero.angle = "ninety"  # type: ignore
    hero.x = [1, 2]  # type: ignore
    hero.visible = "yes"  # type: ignore
    hero.tint = 5  # type: ignore
    hero.sheet = "hero.png"  # type: ignore
    hero.effect = fc.effects.grey  # type: ignore
    hero.health = 3  # type: ignore
    hero.clip = "walk"  # type: ignore
    swarm.angle = "ninety"  # type: ignore
    smoke.life = "long"  # type: ignore
    stage.score = 0  # type: ignore
    fc.Player(sheet).angle = "ninety"  # type: ignore


def tweens() -> None:
    hero.tween(1, x=9, tint="red", vx=0, ease="back_out", repeat=None, then=fc.REMOVE)
    swarm.tween(1, y=rng.random(9), delay=[0] * 9, ease=lambda t, power=2: t**power, then=hero.remove)
    label.tween(1, shown=2, color="red", alpha=0, yoyo=True)
    smoke.tween(1, rate=0, gravity=(0, 1))
    stage.tween(stage.camera, 1, zoom=2, ease="sine_in_out")
    stage.tween(hero.effect, 0.4, amount=1, then=hero.remove)
    stage.after(1, lambda sprite=hero: sprite.remove())
    hero.tween(1, angel=90)  # type: ignore
    hero.tween(1, x=9, ease="bakc_out")  # type: ignore
    hero.tween(1, visible=False)  # type: ignore
    hero.tween(1, x=9, then="idle")  # type: ignore
    hero.tween(1, shown=2)  # type: ignore
    swarm.tween(1, angel=90)  # type: ignore
    label.tween(1, shwon=2)  # type: ignore
    stage.tween(stage.camera, 1, zoom=2, ease="sine")  # type: ignore
    stage.after(1, lambda dt: None)  # type: ignore


def calls() -> None:
    solids = [tiles, swarm, hero, *level.find("wall")]
    hero.move(1, 0, against=solids, one_way=level["ledges"])
    hero.collide([tiles, swarm], box=["feet"], then=lambda sprite: sprite.remove())
    swarm.collide("foe", then=fc.REMOVE)
    hero.play_once("attack", priority=1)
    hero.on("finish", lambda event: event.sprite.remove())
    swarm.attach(hero, offset=(np.zeros(9), 0))
    stage.on_hit(hero, "foe", lambda one, other: one.flash())
    stage.camera.follow(hero, lag=0.1)
    for each in [hero, swarm]:
        each.alpha = 0.5
        each.play("walk")
        each.tween(1, x=0, then=each.remove)
    hero.move(1, 0, against=42)  # type: ignore
    swarm.move(1, 0, against=42)  # type: ignore
    hero.collide(42)  # type: ignore
    hero.hits(42)  # type: ignore
    hero.play(3)  # type: ignore
    hero.play_once("attack", priority="high")  # type: ignore
    hero.face("left")  # type: ignore
    hero.attach("hand")  # type: ignore
    hero.on("finish", lambda: None)  # type: ignore
    swarm.on("finish", lambda event: event.sprite.rmove())  # type: ignore
    stage.on_hit(hero, "foe", lambda one: None)  # type: ignore


def results() -> None:
    assert_type((hero.x, hero.frame, hero.visible), tuple[float, int, bool])
    assert_type((hero.sheet, hero.tint, hero.clip), tuple[fc.Sheet, tuple[int, int, int, int], str | None])
    assert_type((swarm.x, swarm.visible, swarm.alive, swarm.finished), tuple[Floats, Mask, Mask, Mask])
    assert_type((swarm[0], swarm[swarm.alive], stage.find("foe")), tuple[fc.Sprite, fc.Sprites, fc.Sprites])
    assert_type((hero.hits(hero), hero.hits(tiles), hero.hits(swarm), swarm.hits(hero)), tuple[bool, bool, Mask, Mask])
    assert_type((hero.move(1, 0, against=tiles).floor, swarm.move(1, 0, against=tiles).floor), tuple[bool, Mask])
    assert_type((hero.contact.floor, swarm.contact.floor), tuple[bool, Mask])
    assert_type((hero.at_mark("step"), swarm.at_mark("step")), tuple[bool, Mask])
    assert_type((hero.point("hand"), swarm.point("hand")), tuple[tuple[float, float], tuple[Floats, Floats]])
    assert_type((fc.raycast(0, 0, 9, 9, tiles).x, fc.raycast(swarm.x, 0, 9, 9, tiles).x), tuple[float, Floats])
    assert_type((tiles.at(1, 2), fc.Player(sheet).frame, fc.Player(sheet).finished), tuple[int, int, bool])
    assert_type(stage.sprite_at(), fc.Sprite | None)
    print(hero.move(1, 0, against=tiles).flor)  # type: ignore
    print(hero.sheet.clps)  # type: ignore


def views_lights_and_menus() -> None:
    torch, view, menu = stage.add_light(90, "orange", blocked_by=tiles), stage.add_view(80, 60, x=4), stage.add_menu()
    torch.tween(1, radius=40, alpha=0.5, yoyo=True)
    view.tween(1, w=160)
    view.camera.follow([hero, label], margin=8, zoom=(1, 2))
    hero.blend, swarm.blend, stage.effect = "add", ["add"] * 9, [fc.effects.blur(2), fc.effects.grey()]
    assert_type(menu.add_slider("Music", 1, lambda volume: print(volume * 2)).value, float)
    stage.add_light(90, blocked_by=42)  # type: ignore
    stage.add_view(80, 60, alhpa=1)  # type: ignore
    stage.add(sheet, blend=["add"])  # type: ignore
    torch.tween(1, raduis=40)  # type: ignore
    hero.blend = "mutliply"  # type: ignore
    hero.effect = fc.effects.blur(raduis=2)  # type: ignore
    menu.add_button("Play", lambda item: None)  # type: ignore
