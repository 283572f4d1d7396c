"""The foes, who are one swarm, and their king."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import flipcel as fc
from assets import BITS, FOES, KING, VIOLET, random
from keep import Keep

MOST_FOES, FAR = 320, 26
STEPS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])


class Breed(NamedTuple):
    clip: str
    pace: float
    health: int
    recoil: float
    pack: int


SKELETON, SLIME = Breed("skeleton", 36, 1, 130, 5), Breed("slime", 26, 3, 110, 4)
BAT, BRUTE, WRAITH = Breed("bat", 66, 1, 130, 4), Breed("brute", 30, 5, 45, 2), Breed("wraith", 14, 2, 130, 1)
BREEDS = [SKELETON, SKELETON, SLIME, SKELETON, BAT, WRAITH, SKELETON, BRUTE, SKELETON, BAT]
"""The later ones come only when more braziers burn."""


class Horde:
    def __init__(self, keep: Keep) -> None:
        self.keep, self.stage = keep, keep.stage
        self.foes = self.stage.add_many(FOES, count=MOST_FOES, alive=False, z=keep.z, kind="foe")
        self.foes.collide(keep.solids, box="feet")
        self.curses = self.stage.add_many(BITS, "curse", count=100, alive=False, z=1, blend="screen")
        self.pace = np.zeros(MOST_FOES)
        self.open = ~keep.solids.solid
        self.steps = np.full(self.open.shape, FAR)

    @property
    def fighting(self) -> NDArray[np.bool_]:
        """Which of the foes are alive, and not yet burning."""
        return np.asarray(self.foes.alive & (self.foes.kind == "foe"))

    def sniff(self, prey: fc.Sprites) -> None:
        """Count the steps from each cell to the nearest prey. Foes that are left far behind give up."""
        reached = np.zeros_like(self.open)
        reached[(prey.y // 16).astype(int), (prey.x // 16).astype(int)] = True
        self.steps[:] = FAR
        for _ in range(FAR):
            self.steps -= reached
            beside = reached[:-2, 1:-1] | reached[2:, 1:-1] | reached[1:-1, :-2] | reached[1:-1, 2:]
            reached[1:-1, 1:-1] |= beside & self.open[1:-1, 1:-1]
        foes = self.foes[self.fighting]
        foes[self.steps[(foes.y // 16).astype(int), (foes.x // 16).astype(int)] == FAR].remove()

    def summon(self, breed: Breed, count: int) -> None:
        """Bring a pack out of the dark, some way off."""
        row, column = random.choice(np.argwhere((self.steps > 9) & (self.steps < 18)))
        x, y = random.uniform(5, 11, (2, count)) + 16 * np.array([[column], [row]])
        slots = self.foes.spawn(count, breed.clip, x=x, y=y, alpha=0, time=random.random(), when_full="skip")
        self.foes[slots].tween(0.4, alpha=1)
        self.pace[slots] = breed.pace * random.uniform(0.85, 1.15, len(slots))
        for foe in self.foes[slots]:
            foe.data.health, foe.data.recoil = breed.health, breed.recoil

    def chase(self, prey: fc.Sprites) -> None:
        """Head for the next cell on the way, and from close by for the prey itself."""
        fighting = self.fighting
        foes = self.foes[fighting]
        x, y = foes.x, foes.y
        rows, columns = (y // 16).astype(int), (x // 16).astype(int)
        here = self.steps[rows, columns]
        nearer = self.steps[rows[:, None] + STEPS[:, 0], columns[:, None] + STEPS[:, 1]] < here[:, None]
        down, right = (nearer @ STEPS).T
        nearest = np.hypot(prey.x - x[:, None], prey.y - y[:, None]).argmin(1)
        direct = (here < 3) | (down == 0) & (right == 0)
        dx = np.where(direct, prey.x[nearest], 16 * (columns + right) + 8) - x
        dy = np.where(direct, prey.y[nearest], 16 * (rows + down) + 8) - y
        pace, grip = self.pace[fighting] / (np.hypot(dx, dy) + 0.01), 0.3  # A knock-back wears off by grip.
        foes.vx += (pace * dx - foes.vx) * grip
        foes.vy += (pace * dy - foes.vy) * grip
        foes.flip_x = prey.x[nearest] < x

    def within(self, x: float, y: float, radius: float) -> fc.Sprites:
        return self.foes[self.fighting & (np.hypot(self.foes.x - x, self.foes.y - y) < radius)]

    def repel(self, foe: fc.Sprite, source: fc.Sprite, speed: float) -> None:
        angle = math.atan2(foe.y - source.y, foe.x - source.x)
        foe.vx, foe.vy = speed * math.cos(angle), speed * math.sin(angle)

    def haunt(self, prey: fc.Sprite) -> None:
        """Have a wraith that is near throw a curse."""
        near = self.within(prey.x, prey.y, 130)
        if wraiths := [foe for foe in near if foe.clip == WRAITH.clip]:
            wraith = wraiths[random.integers(len(wraiths))]
            wraith.flash(0.25, VIOLET)
            self.curse(wraith.x, wraith.y - 10, np.arctan2([prey.y - wraith.y], prey.x - wraith.x))

    def curse(self, x: float, y: float, angles: NDArray[np.float64]) -> None:
        vx, vy = 64 * np.cos(angles), 64 * np.sin(angles)
        slots = self.curses.spawn(len(angles), x=x, y=y, vx=vx, vy=vy, when_full="recycle")
        self.curses[slots].tween(0.2, scale=0, delay=3, then=fc.REMOVE)
        self.stage.sound("art/curse.wav", volume=0.4 + 0.04 * len(angles))


class King:
    """He waits by his throne, then drifts after the heroes and casts rings of curses."""

    def __init__(self, keep: Keep, horde: Horde, health: int) -> None:
        self.keep, self.stage, self.horde, self.health = keep, keep.stage, horde, health
        throne = keep.level.find("throne")[0]
        self.sprite = self.stage.add(KING, "idle", x=throne.x, y=throne.y + 16, z=keep.z, kind="king")
        self.sprite.data.health = health
        self.sprite.on("fire", lambda _: self.curse())
        self.stage.add_light(120, "#c8a0ff").attach(self.sprite, offset=(0, -30))

    def reign(self, prey: fc.Sprites) -> Iterator[object]:
        sprite, home_x, home_y = self.sprite, self.sprite.x, self.sprite.y
        while sprite.kind == "king":
            hero = prey[int(random.integers(len(prey)))]
            if abs(hero.x - home_x) < 220 and abs(hero.y - home_y - 90) < 150:
                sprite.play_once("cast")
                x, y = np.clip(hero.x, home_x - 130, home_x + 130), np.clip(hero.y, home_y, home_y + 170)
                sprite.tween(1.3, x=(sprite.x + x) / 2, y=(sprite.y + y) / 2, ease="sine_in_out", delay=0.9)
            yield 1.5 + sprite.data.health / self.health

    def curse(self) -> None:
        x, y, count = self.sprite.x, self.sprite.y - 28, 14 if self.sprite.data.health > self.health / 2 else 20
        self.horde.curse(x, y, random.random() + np.arange(count) * 2 * np.pi / count)
        self.keep.ripple(x, y, 70, VIOLET)
