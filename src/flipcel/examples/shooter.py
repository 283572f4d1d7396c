"""A space shooter that scrolls every way, made from one drawn frame for each ship."""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from string import ascii_uppercase
from typing import Any

import numpy as np

import flipcel as fc

title, play = (fc.Stage(320, 180, title="Starling") for _ in range(2))
pause, over = (fc.Stage(320, 180, background="#0b0720a0") for _ in range(2))
game, save, random = play.data, fc.storage("flipcel-starling"), Random(7)
title.keys.bind("fire", "space", "pad_a")
title.keys.bind("menu", "enter", "p", "pad_start")
title.keys.bind("t", "pad_b")

# All the art points right. Each team moves the red of the wing stripes to a hue of its own.
teams = [fc.load("art/ship.png").rehued("red", hue, within=30) for hue in (0, 45, 130, 215)]
enemy_art = fc.Sheet.join({kind: fc.load(f"art/{kind}.png") for kind in ("hornet", "saucer")})
fireball, spark = fc.load("art/explosion.png", cell=(40, 40)), fc.Sheet([np.full((2, 2, 4), 255, np.uint8)])
shot_art, glow = fc.load("art/shot.png").rotations(72), fc.load("art/glow.png", grid=(1, 1))
flame = fc.load("art/flame.png", cell=(7, 3), pivot_px=(17, 1.5)).rotations(36)
capitals = fc.Font(fc.load("art/capitals.png", cell=(18, 19)), ascii_uppercase, spacing=-4)
FIRE: dict[str, Any] = {"blend": "add", "over_life": {"tint": ("white", "#ffc93f", "#f46a2c", "#80204000")}}
JET: dict[str, Any] = {"blend": "add", "over_life": {"tint": ("white", "#5fd8ff", "#3060e0", "#6020a000")}}
for stage in title, play:
    stage.add_background(fc.load("art/nebula.png", grid=(1, 1)), parallax=0.15)
    stage.data.stars = stage.add_background(fc.load("art/stars.png", grid=(1, 1)), parallax=0.5)
    stage.add(fc.load("art/planet.png", grid=(1, 1)), x=250, y=72, parallax=0.2)
    stage.data.sparks = stage.add_emitter(spark, life=(0.2, 0.9), velocity=(15, 110), z=1, **FIRE)


def label(stage: fc.Stage, text: object, x: float, y: float, **given: Any) -> fc.Text:
    style: dict[str, Any] = {"align": "center", "fixed": True, "z": 2, "outline": None if "font" in given else "black"}
    return stage.add_text(text, x=x, y=y, **style | given)


def taps(stage: fc.Stage) -> list[tuple[float, float]]:
    """Where the mouse or any finger has just come down."""
    return [(each.screen_x, each.screen_y) for each in (stage.pointer, *stage.touches) if each.pressed]


def tapped(stage: fc.Stage, thing: fc.Sprite, reach: float) -> bool:
    return any(abs(x - thing.x) < reach and abs(y - thing.y - 4) < 15 for x, y in taps(stage))


def add_ship(stage: fc.Stage, art: fc.Sheet, **given: Any) -> fc.Sprite:
    ship = stage.add(art, **given)
    stage.add(glow, scale=0.5, tint="#2060c0", blend="add", z=-1).attach(ship, offset=(-13, 0))
    stage.add(flame, speed=2).attach(ship)
    jet = stage.add_emitter(spark.rotations(4), rate=110, life=(0.2, 0.5), velocity=50, direction=(170, 190), **JET)
    jet.attach(ship, offset=(-11, 0))
    return ship


def explode(stage: fc.Stage, sprite: fc.Sprite) -> None:
    x, y = stage.data.sparks.x, stage.data.sparks.y = sprite.x, sprite.y
    stage.data.sparks.burst(45)
    stage.add(glow, x=x, y=y, tint="#ff8030", blend="add").tween(0.6, alpha=0, then=fc.REMOVE)
    stage.add_circle(6, "#ffe0a0", width=1, x=x, y=y).tween(0.6, radius=44, alpha=0, ease="quad_out", then=fc.REMOVE)
    stage.add(fireball, x=x, y=y, angle=90 * random.randrange(4), speed=1.6, then=fc.REMOVE)
    sprite.remove()


# The title
picker = fc.Sprites(add_ship(title, art, x=115 + 30 * n, y=122, angle=-90) for n, art in enumerate(teams))
letters = fc.Sprites(label(title, each, 111 + 14 * n, 16, font=capitals) for n, each in enumerate("STARLING"))
letters.tween(0.9, y=11, ease="sine_in_out", delay=np.arange(8) * 0.12, yoyo=True, repeat=None)
best = label(title, f"Best {save.get('best', 0):06}", 6, 2, align="left", color="#ffc93f")
label(title, "Start: Space, a tap or gamepad A\n← → team · T or gamepad B: finer turns", 160, 153, color="#b6c3db")
title.data.stars.tween(5, y=title.data.stars.y + 260, repeat=None)


def show_off() -> Iterator[object]:
    for kind, side, angle in cycle([("hornet", -20, 0), ("saucer", 340, 180)]):
        foe, x = title.add(enemy_art, kind, x=side, y=40, angle=angle), picker[game.team].x
        yield foe.tween(1.3, x=x, y=60, angle=90, ease="sine_out")
        yield title.add(shot_art, x=x, y=91, angle=-90).tween(0.1, y=60, then=fc.REMOVE)
        explode(title, foe)


def pick(team: int, fine: bool = False) -> None:
    """Prerender the player at 36 angles and the enemies at 16, or all of them at 72."""
    game.team, game.fine = team % len(teams), fine
    ship.sheet, enemies.sheet = teams[game.team].rotations(72 if fine else 36), enemy_art.rotations(72 if fine else 16)
    picker.tween(0.4, y=122, tint="#9090a8", ease="back_out")
    picker[game.team].tween(0.4, y=104, tint="white", ease="back_out")


def choose(_: float) -> None:
    keys, touched = title.keys, [n for n, each in enumerate(picker) if tapped(title, each, 15)]
    if (turn := keys.pressed("right") - keys.pressed("left")) or keys.pressed("t") or touched:
        pick(touched[0] if touched else game.team + turn, game.fine ^ keys.pressed("t"))
    elif keys.pressed("fire") or keys.pressed("menu") or title.pointer.pressed:
        start(title)


# The battle
shots = play.add_many(shot_art, count=8, alive=False)
orbs = play.add_many(fc.load("art/orb.png", cell=(7, 7)), count=24, alive=False)
enemies, ship, ahead = play.add_many(enemy_art, count=24, alive=False), add_ship(play, teams[0], z=1), play.add_group()
ahead.attach(ship, offset=(50, 0))
score, hearts = label(play, "", 6, 2, align="left"), label(play, "", 160, 2, color="#f46a5c")
corner = label(play, "| |", 308, 2)
hint = label(play, "Arrows steer · Space or gamepad A fires · P pauses\nOr just hold a finger", 160, 153)


def start(leaving: fc.Stage) -> None:
    fc.Sprites([*shots, *orbs, *enemies]).remove()
    game.score, game.hearts, game.reloaded, game.shield = 0, 5, 0, ship.tween(1, alpha=1)
    ship.x, ship.y, ship.angle, ship.visible, hint.alpha = 0, 0, -90, True, 1
    hint.tween(1, alpha=0, delay=4)
    play.camera.follow(ahead, lag=0.45)
    play.sound("art/start.wav")
    leaving.go(play, battle, fade=0.5)


# These take one sprite or a whole swarm alike.
def steer(who: Any, dx: Any, dy: Any, degrees: float) -> None:
    who.angle += np.clip((np.degrees(np.arctan2(dy, dx)) - who.angle + 180) % 360 - 180, -degrees, degrees)


def fly(who: Any, pixels: Any) -> None:
    who.x += pixels * np.cos(np.radians(who.angle))
    who.y += pixels * np.sin(np.radians(who.angle))


def attack() -> None:
    """Enemies come in from out of sight, more of them as the score grows. Hornets ram; saucers shoot."""
    if random.random() < 0.2 + game.score / 25_000:
        kind, angle = random.choice(["hornet", "hornet", "saucer"]), ship.angle + 180 + random.gauss(0, 60)
        fly(enemies[enemies.spawn(1, kind, x=ship.x, y=ship.y, angle=angle, when_full="skip")], -215)
    for saucer in enemies[enemies.clip == "saucer"]:
        if random.random() < 0.05:
            orbs.spawn(1, x=saucer.x, y=saucer.y, angle=saucer.angle, when_full="recycle")


def pilot(dt: float) -> None:
    keys, pointer = play.keys, play.pointer
    towards_pointer = (pointer.x - ship.x, pointer.y - ship.y) if pointer.held else (0, 0)
    ways = [towards_pointer, *(pad.stick("left") for pad in play.pads), keys.vector()]
    if way := next(filter(any, ways), None):
        steer(ship, way[0], way[1], 260 * dt)
    fly(ship, 65 * dt)
    if (keys.held("fire") or keys.pressed("fire") or pointer.held) and play.time >= game.reloaded:
        game.reloaded, shot = play.time + 0.13, shots[shots.spawn(1, x=ship.x, y=ship.y, angle=ship.angle)]
        shot.tween(0.1, alpha=0, delay=0.45, then=fc.REMOVE)
        play.sound("art/laser.wav", pitch=random.uniform(0.9, 1.1))


def shoot_down(shot: fc.Sprite, enemy: fc.Sprite) -> None:
    game.score += 100
    label(play, 100, enemy.x, enemy.y, fixed=False).tween(0.8, y=enemy.y - 28, ease="cubic_out", then=fc.REMOVE)
    play.sound("art/boom.wav", pitch=random.uniform(0.8, 1.2))
    explode(play, enemy)
    shot.remove()


def crash(ship: fc.Sprite, danger: fc.Sprite) -> None:
    explode(play, danger)
    if not game.shield.finished:
        return
    game.hearts, game.shield = game.hearts - 1, ship.tween(0.1, alpha=0.3, yoyo=True, repeat=8)
    ship.flash()
    play.freeze(0.12)
    play.camera.shake(5, 0.5)
    play.ambient = "#ff6070"
    play.tween(play, 0.6, ambient="white")
    play.sound("art/hurt.wav")
    if not game.hearts:
        explode(play, play.add_group(x=ship.x, y=ship.y))
        ship.visible = False
        play.after(1.2, lambda: over.start(count_up()))


def battle(_: float) -> None:
    if ship.visible:
        pilot(play.dt)
    steer(enemies, ship.x - enemies.x, ship.y - enemies.y, 50 * play.dt)
    for swarm, speed in (enemies, np.where(enemies.clip == "saucer", 30, 60)), (shots, 300), (orbs, 80):
        fly(swarm, speed * play.dt)
        swarm[np.hypot(swarm.x - ship.x, swarm.y - ship.y) > 250].remove()
    score.text, hearts.text = f"{game.score:06}", "♥" * game.hearts
    if play.keys.pressed("menu") or tapped(play, corner, 20):
        play.push(pause, lambda _: pause.pop() if pause.keys.pressed("menu") or taps(pause) else None)


# The pause, and the end. Its menu shows late, so that a player who is still firing sees the score.
label(pause, "PAUSED", 160, 66, font=capitals)
label(pause, "Fly on: P, a tap or gamepad Start", 160, 96)
label(over, "GAME OVER", 160, 36, font=capitals)
total, record = label(over, "", 160, 66, scale=2), label(over, "", 160, 98, color="#ffc93f")
choices = over.add_menu(columns=2, y=140)
choices.add_button("Play again", lambda: start(play))
choices.add_button("Title", lambda: play.go(title, fade=0.5))


def count_up() -> Iterator[object]:
    record.text = "A new best!" if game.score > save.get("best", 0) else best.text
    save["best"] = max(save.get("best", 0), game.score)
    best.text, choices.visible, choices.index, over.data.shown = f"Best {save['best']:06}", False, 0, 0
    play.push(over, ended)
    yield over.tween(over.data, 1, shown=game.score, ease="cubic_out")
    yield 0.5
    choices.visible = True


def ended(_: float) -> None:
    total.text = f"{round(over.data.shown):06}"


pick(0)
play.every(0.1, attack)
play.on_hit(shots, enemies, shoot_down)
play.on_hit(ship, [enemies, orbs], crash, pixels=True)
title.start(show_off())
title.advance(0.8)  # So that the very first picture has its jets.
fc.run(title, choose)
