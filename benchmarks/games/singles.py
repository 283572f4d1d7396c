"""The games as most people write them, one sprite at a time. Each function returns a stage and its update."""

import math

import flipcel as fc
from games import world
from games.world import FIELD, GRAVITY, HEIGHT, JUMP, RELOAD, TILE, WIDTH


def sheet_of(clips, pivot=(0.5, 0.5)):
    sheet, first = fc.Sheet([frame for frames in clips.values() for frame in frames], pivot=pivot), 0
    for name, frames in clips.items():
        sheet.add_clip(name, range(first, first + len(frames)), fps=world.FPS)
        first += len(frames)
    return sheet


def new_stage():
    stage = fc.Stage(WIDTH, HEIGHT, background=world.SKY)
    stage.data.score = 0
    return stage, stage.add_text("", x=8, y=8, z=1, fixed=True)


def top_down_set():
    """The stage, the foes' art, the hero, and the part of an update that is not about foes."""
    stage, label = new_stage()
    stage.sort_by_y = True
    stage.add_tiles(fc.Sheet(world.tileset()), world.meadow(), z=-1)
    hero = stage.add(sheet_of(world.walker_clips(0), (0.5, 1)), "idle_down", x=FIELD[0] / 2, y=FIELD[1] / 2)
    stage.camera.follow(hero)
    stage.camera.bounds = 0, 0, *FIELD

    def update_hero(dt):
        dx, dy = world.stick(stage.time)
        hero.x += 90 * dx * dt
        hero.y += 90 * dy * dt
        hero.face(dx, dy)
        hero.play("walk")
        label.text = f"Score {stage.data.score + int(stage.time * 10)}"

    return stage, sheet_of(world.walker_clips(5), (0.5, 1)), hero, update_hero


class Wanderer:
    def __init__(self, stage, art, x, y, dx, dy, wait):
        self.sprite = stage.add(art, "walk_down", x=x, y=y)
        self.dx, self.dy, self.wait, self.walking = dx, dy, wait, True

    def update(self, dt):
        sprite = self.sprite
        self.wait -= dt
        if self.wait < 0:
            self.walking = not self.walking
            self.wait += 3 if self.walking else 1
        if self.walking:
            sprite.x = x = sprite.x + self.dx * dt
            sprite.y = y = sprite.y + self.dy * dt
            if not 0 < x < FIELD[0]:
                self.dx = -self.dx
            if not 0 < y < FIELD[1]:
                self.dy = -self.dy
        sprite.face(self.dx, self.dy)
        sprite.play("walk" if self.walking else "idle")


def top_down(count):
    stage, art, hero, update_hero = top_down_set()
    foes = [Wanderer(stage, art, *start) for start in world.wanderers(count)]

    def update(dt):
        update_hero(dt)
        for foe in foes:
            foe.update(dt)
            if foe.sprite.hits(hero):
                stage.data.score += 1

    return stage, update


class Jumper:
    def __init__(self, stage, art, ground, x, y, dx, wait):
        self.sprite, self.ground = stage.add(art, "run", x=x, y=y), ground
        self.dx, self.dy, self.wait = dx, 0, wait

    def update(self, dt):
        sprite = self.sprite
        self.dy += GRAVITY * dt
        self.wait -= dt
        contact = sprite.move(self.dx * dt, self.dy * dt, against=self.ground)
        if contact.floor or contact.ceiling:
            self.dy = 0
        if contact.floor and self.wait < 0:
            self.dy, self.wait = JUMP, 3
        if contact.left if self.dx < 0 else contact.right:
            self.dx = -self.dx
        sprite.face(self.dx, 0)
        sprite.play("run" if contact.floor else "jump")


def platformer_set():
    stage, label = new_stage()
    grid = world.cave()
    ground = stage.add_tiles(fc.Sheet(world.tileset()), grid)
    hero = Jumper(stage, sheet_of(world.jumper_clips(0), (0.5, 1)), ground, 90 * TILE, 100, 90, 0)
    stage.camera.follow(hero.sprite)
    stage.camera.bounds = 0, 0, grid.shape[1] * TILE, grid.shape[0] * TILE

    def update_hero(dt):
        hero.update(dt)
        label.text = f"Score {stage.data.score + int(stage.time * 10)}"

    return stage, sheet_of(world.jumper_clips(5), (0.5, 1)), hero, update_hero


def platformer(count):
    stage, art, hero, update_hero = platformer_set()
    foes = [Jumper(stage, art, hero.ground, *start) for start in world.jumpers(count)]

    def update(dt):
        update_hero(dt)
        for foe in foes:
            foe.update(dt)
            if foe.sprite.hits(hero.sprite):
                stage.data.score += 1

    return stage, update


def shooter_set():
    stage, label = new_stage()
    art, stars = sheet_of(world.shooter_clips()), stage.add_background(fc.Sheet([world.starfield()]))
    ship = stage.add(art, "ship", x=40, y=HEIGHT / 2)
    stage.data.reload = 0

    def update_ship(dt):
        """Returns whether it fires."""
        stars.x -= 30 * dt
        ship.y = HEIGHT / 2 + 140 * math.sin(stage.time)
        label.text = f"Score {stage.data.score}"
        stage.data.reload -= dt
        if fires := stage.data.reload < 0:
            stage.data.reload += RELOAD
        return fires

    return stage, art, ship, update_ship


class Raider:
    def __init__(self, stage, art, x, middle, speed):
        self.sprite, self.middle, self.speed = stage.add(art, "foe", x=x, y=middle), middle, speed

    def update(self, dt):
        sprite = self.sprite
        x = sprite.x - self.speed * dt
        sprite.x = x = x if x > -8 else x + 2 * WIDTH
        sprite.y = self.middle + 20 * math.sin(x / 40)


def shooter(count):
    stage, art, ship, update_ship = shooter_set()
    foes, shots = [Raider(stage, art, *start) for start in world.raiders(count)], []

    def update(dt):
        if update_ship(dt):
            shots.append(stage.add(art, "shot", x=ship.x, y=ship.y))
        for shot in shots:
            shot.x += 400 * dt
            if shot.x > WIDTH:
                shot.remove()
        for foe in foes:
            foe.update(dt)
            if foe.sprite.hits(ship):
                stage.data.score -= 1
        for spent, struck in zip(*fc.hits(fc.Sprites(shots), fc.Sprites(foe.sprite for foe in foes)), strict=True):
            shot, foe = shots[spent], foes[struck]
            if shot.alive:
                stage.add(art, "boom", x=foe.sprite.x, y=foe.sprite.y, then=fc.REMOVE)
                foes[struck] = Raider(stage, art, 2 * WIDTH, foe.middle, foe.speed)
                foe.sprite.remove()
                shot.remove()
                stage.data.score += 100
        shots[:] = [shot for shot in shots if shot.alive]

    return stage, update
