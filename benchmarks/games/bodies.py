"""The games in their plainest form: single sprites that the stage moves, animates and tests."""

import math

import flipcel as fc
from games import world
from games.singles import new_stage, sheet_of
from games.world import FIELD, GRAVITY, HEIGHT, JUMP, RELOAD, TILE, WIDTH


def scorer(stage, points):
    def score(*_):
        stage.data.score += points

    return score


def wander(foe, wait):
    yield wait
    while True:
        velocity, foe.vx, foe.vy = (foe.vx, foe.vy), 0, 0
        yield 1
        foe.vx, foe.vy = velocity
        yield 3


def top_down(count):
    stage, label = new_stage()
    stage.sort_by_y = True
    stage.add_tiles(fc.Sheet(world.tileset()), world.meadow(), z=-1)
    hero = stage.add(sheet_of(world.walker_clips(0), (0.5, 1)), x=FIELD[0] / 2, y=FIELD[1] / 2)
    hero.auto_play()
    stage.camera.follow(hero)
    stage.camera.bounds = 0, 0, *FIELD
    art = sheet_of(world.walker_clips(5), (0.5, 1))
    for x, y, vx, vy, wait in world.wanderers(count):
        foe = stage.add(art, x=x, y=y, vx=vx, vy=vy, bounce=1, kind="foe")
        foe.collide(inside=(0, 0, *FIELD))
        foe.auto_play()
        stage.start(wander(foe, wait))
    stage.on_hit(hero, "foe", scorer(stage, 1))

    def update(dt):
        dx, dy = world.stick(stage.time)
        hero.vx, hero.vy = 90 * dx, 90 * dy
        label.text = f"Score {stage.data.score + int(stage.time * 10)}"

    return stage, update


def hop(jumper, wait):
    yield wait
    while True:
        while not jumper.contact.floor:
            yield 0.1
        jumper.vy = JUMP
        yield 3


def platformer(count):
    stage, label = new_stage()
    ground = stage.add_tiles(fc.Sheet(world.tileset()), world.cave())

    def add_jumper(art, x, y, vx, wait, kind=None):
        jumper = stage.add(art, x=x, y=y, vx=vx, gravity=GRAVITY, bounce_x=1, kind=kind)
        jumper.collide(ground)
        jumper.auto_play()
        stage.start(hop(jumper, wait))
        return jumper

    hero = add_jumper(sheet_of(world.jumper_clips(0), (0.5, 1)), 90 * TILE, 100, 90, 0)
    stage.camera.follow(hero)
    stage.camera.bounds = ground.bounds
    art = sheet_of(world.jumper_clips(5), (0.5, 1))
    for start in world.jumpers(count):
        add_jumper(art, *start, kind="foe")
    stage.on_hit(hero, "foe", scorer(stage, 1))

    def update(dt):
        label.text = f"Score {stage.data.score + int(stage.time * 10)}"

    return stage, update


def shooter(count):
    stage, label = new_stage()
    art = sheet_of(world.shooter_clips())
    stage.add_background(fc.Sheet([world.starfield()]), vx=-30)
    ship = stage.add(art, "ship", x=40, y=HEIGHT / 2)

    def come_round(foe):
        foe.x, foe.vx = foe.x + 2 * WIDTH, -foe.data.speed

    def add_foe(x, middle, speed):
        foe = stage.add(art, "foe", x=x, y=middle - 20, vx=-speed, kind="foe")
        foe.data.middle, foe.data.speed = middle, speed
        foe.tween(40 * math.pi / speed, y=middle + 20, ease="sine_in_out", yoyo=True, repeat=None)
        foe.collide(inside=(-16, 0, 3 * WIDTH, HEIGHT), then=come_round)

    def fire():
        shot = stage.add(art, "shot", x=ship.x, y=ship.y, vx=400, kind="shot")
        shot.collide(inside=(0, 0, WIDTH + 4, HEIGHT), then=fc.REMOVE)

    def strike(shot, foe):
        stage.add(art, "boom", x=foe.x, y=foe.y, then=fc.REMOVE)
        add_foe(2 * WIDTH, foe.data.middle, foe.data.speed)
        foe.remove()
        shot.remove()
        stage.data.score += 100

    for start in world.raiders(count):
        add_foe(*start)
    stage.every(RELOAD, fire)
    stage.on_hit("shot", "foe", strike)
    stage.on_hit(ship, "foe", scorer(stage, -1))

    def update(dt):
        ship.y = HEIGHT / 2 + 140 * math.sin(stage.time)
        label.text = f"Score {stage.data.score}"

    return stage, update
