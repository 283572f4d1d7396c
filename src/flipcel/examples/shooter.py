"""A space shooter that scrolls every way, made from one drawn frame for each ship."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

import flipcel as fc

SCREENS = {
    "title": (
        "STARLING",
        "← → team     T finer turns     Space or click to start\nArrows steer     Space fires     P pauses",
    ),
    "playing": ("", ""),
    "paused": ("PAUSED", "Press P to fly on"),
    "over": ("GAME OVER", "Press Enter or click"),
}


@dataclass
class Game:
    screen: str = "title"
    team: int = 0
    smooth_turns: bool = False
    score: int = 0
    hearts: int = 0
    reloading: float = 0
    shielded: float = 0


game = Game()
random = np.random.default_rng(7)

# All the art points right. Each team moves the red of the wing stripes to a hue of its own.
teams = [fc.load("art/ship.png").rehued("red", hue, within=30) for hue in (0, 45, 130, 215)]
enemy_art = fc.Sheet.join({kind: fc.load(f"art/{kind}.png") for kind in ("hornet", "saucer")})
flame_art = fc.load("art/flame.png", cell=(7, 3), pivot_px=(17, 1.5))
explosion = fc.load("art/explosion.png", cell=(40, 40))
shot_art = fc.load("art/shot.png").rotations(72)
shot_art.add_clip("fly", ms=500)
orb_art = fc.load("art/orb.png", cell=(7, 7)).rotations(4)  # Right angles alone keep it round.
orb_art.add_clip("fly", repeat=16)
capitals = fc.Font(fc.load("art/capitals.png", cell=(18, 19)), ascii_uppercase, spacing=-4)

stage = fc.Stage(320, 180, title="Starling")
keys, pointer = stage.keys, stage.pointer
stage.add_background(fc.load("art/nebula.png", grid=(1, 1)), parallax=0.15)
stage.add_background(fc.load("art/stars.png", grid=(1, 1)), parallax=0.5)
stage.add(fc.load("art/planet.png", grid=(1, 1)), x=230, y=70, parallax=0.2)
shots = stage.add_many(shot_art, count=8, alive=False, then=fc.REMOVE)
orbs = stage.add_many(orb_art, count=24, alive=False, then=fc.REMOVE)
enemies = stage.add_many(enemy_art, count=24, alive=False)
ship, flame = stage.add(teams[0], z=1), stage.add(flame_art, speed=2)
flame.attach(ship)
stage.camera.follow(ship)

on_top: dict[str, Any] = {"fixed": True, "z": 2}
score = stage.add_text("", x=6, y=2, **on_top)
hearts = stage.add_text("", x=314, y=2, align="right", color="#f46a5c", **on_top)
banner = stage.add_text("", x=160, y=24, align="center", font=capitals, **on_top)
hint = stage.add_text("", x=160, y=150, align="center", color="#b6c3db", **on_top)
picker = fc.Sprites(stage.add(art, x=115 + 30 * n, y=134, angle=-90, **on_top) for n, art in enumerate(teams))


def bake(team: int) -> None:
    """Prerender the player at 36 angles and the enemies at 16, or all of them at 72."""
    game.team = team % len(teams)
    own, theirs = (72, 72) if game.smooth_turns else (36, 16)
    ship.sheet, flame.sheet = teams[game.team].rotations(own), flame_art.rotations(own)
    enemies.sheet = enemy_art.rotations(theirs)
    picker.alpha = np.where(np.arange(len(teams)) == game.team, 1, 0.4)


def show(screen: str) -> None:
    game.screen = screen
    banner.text, hint.text = SCREENS[screen]
    picker.visible, ship.visible = screen == "title", screen != "over"
    score.visible = hearts.visible = screen != "title"
    stage.speed = 0 if screen == "paused" else 1


def start() -> None:
    for swarm in (shots, orbs, enemies):
        swarm.remove()
    game.score, game.hearts, game.shielded = 0, 5, 0
    ship.x = ship.y = 0
    stage.sound("art/start.wav")
    show("playing")


def work_menus() -> None:
    if game.screen == "title":
        if keys.pressed("left") or keys.pressed("right") or keys.pressed("t"):
            game.smooth_turns ^= keys.pressed("t")
            bake(game.team + keys.pressed("right") - keys.pressed("left"))
        if pointer.pressed and (chosen := stage.sprite_at()) in list(picker):
            bake(list(picker).index(chosen))
        elif keys.pressed("space") or keys.pressed("enter") or pointer.pressed:
            start()
    elif game.screen == "over":
        if keys.pressed("enter") or pointer.pressed:
            start()
    elif keys.pressed("p"):
        show("paused" if game.screen == "playing" else "playing")


# These three take one sprite or a whole swarm alike.
def distance(who: Any) -> Any:
    return np.hypot(who.x - ship.x, who.y - ship.y)


def steer(who: Any, dx: Any, dy: Any, degrees: float) -> None:
    turn = (np.degrees(np.arctan2(dy, dx)) - who.angle + 180) % 360 - 180
    who.angle += np.clip(turn, -degrees, degrees)


def fly(who: Any, pixels: Any) -> None:
    who.x += pixels * np.cos(np.radians(who.angle))
    who.y += pixels * np.sin(np.radians(who.angle))


def controls() -> tuple[float, float, bool]:
    """Which way to fly, and whether to fire. Behind the title, the ship hunts by itself."""
    if game.screen == "title":
        prey = min(enemies, key=distance, default=ship)
        return prey.x - ship.x, prey.y - ship.y, prey is not ship and distance(prey) < 130
    if pointer.held:
        return pointer.x - ship.x, pointer.y - ship.y, True
    return keys.axis("left", "right"), keys.axis("up", "down"), keys.held("space") or keys.pressed("space")


def move_ship(dt: float) -> None:
    dx, dy, firing = controls()
    if dx or dy:
        steer(ship, dx, dy, 260 * dt)
    fly(ship, 65 * dt)
    game.reloading -= dt
    game.shielded -= dt
    ship.alpha = 0.4 if game.shielded > 0 and game.shielded % 0.2 > 0.1 else 1
    if firing and game.reloading <= 0:
        game.reloading = 0.13
        fly(shots[shots.spawn(1, x=ship.x, y=ship.y, angle=ship.angle)], 10)
        stage.sound("art/laser.wav", volume=game.screen == "playing")


def move_enemies(dt: float) -> None:
    """They come in from just out of sight, more of them as the score grows. Hornets ram; saucers shoot."""
    if not enemies.alive.all() and random.random() < dt * (2 + game.score / 2500):
        kind, angle = random.choice(["hornet", "hornet", "saucer"]), ship.angle + 180 + random.normal(0, 60)
        to_edge = 1 / max(abs(np.cos(np.radians(angle))) / 175, abs(np.sin(np.radians(angle))) / 105)
        fly(enemies[enemies.spawn(1, kind, x=ship.x, y=ship.y, angle=angle)], -to_edge)
    saucers = enemies.clip == "saucer"
    steer(enemies, ship.x - enemies.x, ship.y - enemies.y, 50 * dt)
    fly(enemies, np.where(saucers, 30, 60) * dt)
    enemies[distance(enemies) > 220].remove()
    for saucer in enemies[saucers & (random.random(len(enemies)) < dt / 2)]:
        if not orbs.alive.all():
            orbs.spawn(1, x=saucer.x, y=saucer.y, angle=saucer.angle)


def explode(sprite: fc.Sprite) -> None:
    stage.add(explosion, x=sprite.x, y=sprite.y, angle=90 * random.integers(4), speed=1.6, then=fc.REMOVE)


def collide() -> None:
    spent, struck = fc.hits(shots, enemies)
    shots[spent].remove()
    for enemy in enemies[struck]:
        game.score += 100 * (game.screen == "playing")
        explode(enemy)
        enemy.remove()
        stage.sound("art/boom.wav", volume=game.screen == "playing")
    for danger in [*enemies[enemies.hits(ship, pixels=True)], *orbs[orbs.hits(ship, pixels=True)]]:
        explode(danger)
        danger.remove()
        if game.screen == "playing" and game.shielded <= 0:
            game.hearts, game.shielded = game.hearts - 1, 1.5
            stage.camera.shake(5, 0.4)
            stage.sound("art/hurt.wav")
            if not game.hearts:
                explode(ship)
                show("over")


def update(dt: float) -> None:
    work_menus()
    if game.screen == "paused":
        return
    if ship.visible:
        move_ship(dt)
    move_enemies(dt)
    fly(shots, 300 * dt)
    fly(orbs, 80 * dt)
    collide()
    score.text, hearts.text = f"{game.score:06}", "♥" * game.hearts


bake(0)
show("title")
fc.run(stage, update)
