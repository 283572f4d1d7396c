"""The foes, who are one swarm, and their king."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import flipcel as fc
from assets import BITS, EYES, FLAME, FOES, KING, VIOLET, random
from keep import Keep

MOST_FOES, FAR = 400, 26
STEPS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])


class Breed(NamedTuple):
    clip: str
    pace: float
    health: int


SKELETON, SLIME = Breed("skeleton", 36, 1), Breed("slime", 26, 3)
BAT, BRUTE = Breed("bat", 64, 1), Breed("brute", 30, 6)
BREEDS = [SKELETON, SKELETON, SLIME, SKELETON, BAT, SKELETON, BRUTE, BAT]
"""The later ones come only when more braziers burn."""


class Horde:
    def __init__(self, keep: Keep) -> None:
        self.keep, self.stage = keep, keep.stage
        self.foes = self.stage.add_many(FOES, count=MOST_FOES, alive=False, z=keep.z, kind="foe")
        self.foes.collide(keep.solids, box="feet")
        self.eyes = self.stage.add_many(EYES, count=MOST_FOES, alive=False, blend="add")  # They shine in the dark.
        self.eyes.attach(self.foes)
        self.pace = np.zeros(MOST_FOES)
        self.open = ~keep.solids.solid
        self.steps = np.full(self.open.shape, FAR)

    def sniff(self, prey: fc.Sprites) -> None:
        """Count the steps from each cell to the nearest prey. Foes that are left far behind give up."""
        reached = np.zeros_like(self.open)
        reached[(prey.y // 16).astype(int), (prey.x // 16).astype(int)] = True
        self.steps[:] = FAR
        for _ in range(FAR):
            self.steps -= reached
            beside = reached[:-2, 1:-1] | reached[2:, 1:-1] | reached[1:-1, :-2] | reached[1:-1, 2:]
            reached[1:-1, 1:-1] |= beside & self.open[1:-1, 1:-1]
        foes = self.foes[self.foes.alive]
        foes[self.steps[(foes.y // 16).astype(int), (foes.x // 16).astype(int)] == FAR].remove()

    def summon(self, breed: Breed, count: int) -> None:
        """Raise a pack from the floor, some way off."""
        row, column = random.choice(np.argwhere((self.steps > 8) & (self.steps < 17)))
        x, y = random.uniform(5, 11, (2, count)) + 16 * np.array([[column], [row]])
        slots = self.foes.spawn(count, breed.clip, x=x, y=y, scale_y=0, time=random.random(), when_full="skip")
        self.eyes[slots].spawn(len(slots), breed.clip, time=self.foes[slots].time)
        self.foes[slots].tween(0.4, scale_y=1, ease="back_out")
        self.pace[slots] = breed.pace * random.uniform(0.85, 1.15, len(slots))
        for foe in self.foes[slots]:
            foe.data.health = breed.health

    def chase(self, prey: fc.Sprites, dt: float) -> None:
        """Head for the next cell on the way, and from close by for the prey itself."""
        alive = self.foes.alive
        foes = self.foes[alive]
        x, y = foes.x, foes.y
        rows, columns = (y // 16).astype(int), (x // 16).astype(int)
        here = self.steps[rows, columns]
        nearer = self.steps[rows[:, None] + STEPS[:, 0], columns[:, None] + STEPS[:, 1]] < here[:, None]
        down, right = (nearer @ STEPS).T
        nearest = np.hypot(prey.x - x[:, None], prey.y - y[:, None]).argmin(1)
        direct = (here < 3) | (down == 0) & (right == 0)
        dx = np.where(direct, prey.x[nearest], 16 * (columns + right) + 8) - x
        dy = np.where(direct, prey.y[nearest], 16 * (rows + down) + 8) - y
        pace, grip = self.pace[alive] / (np.hypot(dx, dy) + 0.01), min(7 * dt, 1)  # A knock-back wears off by grip.
        foes.vx += (pace * dx - foes.vx) * grip
        foes.vy += (pace * dy - foes.vy) * grip
        foes.flip_x = prey.x[nearest] < x
        foes.separate(13)

    def within(self, x: float, y: float, radius: float) -> fc.Sprites:
        return self.foes[self.foes.alive & (np.hypot(self.foes.x - x, self.foes.y - y) < radius)]

    def repel(self, foes: fc.Sprite | fc.Sprites, source: fc.Sprite, speed: float) -> None:
        angle = np.arctan2(foes.y - source.y, foes.x - source.x)
        foes.vx, foes.vy = speed * np.cos(angle), speed * np.sin(angle)

    def burn(self, foe: fc.Sprite, seconds: float = 0.45) -> None:
        """Put in a foe's place a picture of it, which slides on and burns away."""
        burning = fc.effects.dissolve(0.1, edge="#fff4ab")
        ashes = self.stage.add(foe.sheet, x=foe.x, y=foe.y, z=foe.z, frame=foe.frame, flip_x=foe.flip_x, effect=burning)
        ashes.vx, ashes.vy, ashes.drag = foe.vx, foe.vy, 8
        ashes.tint, ashes.blend = FLAME, "add"
        ashes.flash(0.05, "#fff4ab")
        self.stage.tween(burning, seconds, amount=1, then=ashes.remove)
        if foe.clip == SKELETON.clip:
            self.keep.burst(self.keep.bones, foe.x, foe.y - 8, 3)
        foe.remove()


class King:
    """He waits by his throne, then drifts after the heroes and casts rings of curses."""

    def __init__(self, keep: Keep, health: int) -> None:
        self.keep, self.stage, self.health = keep, keep.stage, health
        throne = keep.level.find("throne")[0]
        self.sprite = self.stage.add(KING, "idle", x=throne.x, y=throne.y + 16, z=keep.z, kind="king")
        self.sprite.data.health = health
        self.sprite.on("fire", lambda _: self.curse())
        self.stage.add_light(120, "#c8a0ff").attach(self.sprite, offset=(0, -30))
        self.curses = self.stage.add_many(BITS, "curse", count=120, alive=False, z=1, blend="screen", kind="curse")

    def reign(self, prey: fc.Sprites) -> Iterator[object]:
        sprite, home_x, home_y = self.sprite, self.sprite.x, self.sprite.y
        while sprite.alive:
            hero = prey[int(random.integers(len(prey)))]
            if abs(hero.x - home_x) < 220 and abs(hero.y - home_y - 90) < 150:
                sprite.play_once("cast")
                x, y = np.clip(hero.x, home_x - 130, home_x + 130), np.clip(hero.y, home_y, home_y + 170)
                sprite.tween(1.3, x=(sprite.x + x) / 2, y=(sprite.y + y) / 2, ease="sine_in_out", delay=0.9)
            yield 1.5 + sprite.data.health / self.health

    def curse(self) -> None:
        x, y, count = self.sprite.x, self.sprite.y - 28, 14 if self.sprite.data.health > self.health / 2 else 20
        angle = random.random() + np.arange(count) * 2 * np.pi / count
        slots = self.curses.spawn(count, x=x, y=y, vx=62 * np.cos(angle), vy=62 * np.sin(angle), when_full="recycle")
        self.curses[slots].tween(0.3, scale=0, delay=3.2, then=fc.REMOVE)
        self.keep.ripple(x, y, 70, VIOLET)
        self.stage.sound("art/curse.wav", at=self.sprite)
