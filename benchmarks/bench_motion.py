"""Tweens, particles and timers, on a stage of 1280x720.

Each single sprite has a tween of its own length and target, which repeats; or which ends, about 40 times a frame among
them, and starts another. The peers for particles draw the same 4 px dot, which falls and fades. pygame-ce picks from
surfaces that are faded beforehand, in their best form. arcade draws with OpenGL, so only its emitter's update is timed,
against flipcel's whole frame, both in CPU time.
"""

import math
import random
import time

import numpy as np
import pytweening
from harness import Row, headless_arcade, race
from PIL import Image
from scenes import BACKGROUND, DT, HEIGHT, WIDTH, blobs, new_stage, pygame, screen, stage_frame, surface_forms

import flipcel as fc

ART, SPARK = blobs(16, count=1), blobs(4, count=1)
PARTICLES, LIFE, SPEEDS, GRAVITY = 20_000, (1.5, 2.5), (40, 200), 60
RATE = PARTICLES / np.mean(LIFE)


def next_trip(rng):
    return rng.uniform(1, 3), rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)


class Traveller(pygame.sprite.Sprite):
    image = rect = None

    def __init__(self, image, rng, chained):
        super().__init__()
        self.image, self.rect, self.rng = image, image.get_frect(center=next_trip(rng)[1:]), rng
        self.chained = chained
        self.set_off()

    def set_off(self):
        (self.seconds, x, y), (self.x, self.y) = next_trip(self.rng), self.rect.center
        self.time, self.dx, self.dy = 0, x - self.x, y - self.y

    def update(self, dt):
        self.time += dt
        part = pytweening.easeInOutQuad(min(self.time / self.seconds, 1))
        self.rect.center = self.x + self.dx * part, self.y + self.dy * part
        if self.time >= self.seconds:
            self.time = 0
            if self.chained:
                self.set_off()


def single_tweens(chained, count=5000):
    stage, sheet, rng = new_stage(), fc.Sheet(ART), random.Random(0)
    group = pygame.sprite.Group(Traveller(surface, rng, chained) for surface in [surface_forms(ART)[-1][1][0]] * count)

    def set_off(sprite):
        seconds, x, y = next_trip(rng)
        sprite.tween(seconds, x=x, y=y, ease="quad_in_out", repeat=1 if chained else None, then=lambda: set_off(sprite))

    def theirs():
        group.update(DT)
        screen().fill(BACKGROUND)
        group.draw(screen())

    for traveller in group:
        set_off(stage.add(sheet, x=traveller.x, y=traveller.y))
    stage.advance(4)
    for _ in range(8):
        group.update(0.5)
    work = f"{count:,} sprites, each with its own {'chain of tweens' if chained else 'tween'}"
    return Row(work, *race(stage_frame(stage), theirs), "pytweening", 2 if chained else 5)


def swarm_tween(count=100_000):
    """Steps are tiny, so that every member is under way for as long as the race lasts."""
    stage, (start, target, delay) = new_stage(), np.random.default_rng(0).random((3, count))
    stage.add_many(fc.Sheet(ART), x=start).tween(2, x=target, delay=delay, ease="quad_out")
    stage.advance(1)
    x, distance = start.copy(), target - start

    def theirs():
        left = 1 - np.clip((1.5 - delay) / 2, 0, 1)
        x[:] = start + distance * (1 - left * left)

    return Row(f"One staggered tween of {count:,}", *race(lambda: stage.advance(1e-5), theirs), "NumPy", 1 / 1.5)


def our_particles():
    stage, fading = new_stage(), {"alpha": (1, 0)}
    spray = {"rate": RATE, "life": LIFE, "velocity": SPEEDS, "gravity": (0, GRAVITY)}
    stage.add_emitter(fc.Sheet(SPARK), x=WIDTH / 2, y=HEIGHT / 2, over_life=fading, **spray)
    stage.advance(3)
    return stage_frame(stage)


def pygame_particles(form):
    pictures = [(SPARK[0] * (1, 1, 1, level / 32)).astype(np.uint8) for level in range(32)]
    rng, particles, (_, surfaces, flags) = random.Random(0), [], surface_forms(pictures)[form]
    faded = surfaces.tolist()

    def frame(dt=DT):
        for _ in range(round(RATE * dt)):
            angle, speed = rng.uniform(0, math.tau), rng.uniform(*SPEEDS)
            way = speed * math.cos(angle), speed * math.sin(angle)
            particles.append([WIDTH / 2, HEIGHT / 2, *way, 31.99, 32 / rng.uniform(*LIFE)])
        fall = GRAVITY * dt
        for each in particles:
            each[0] += each[2] * dt
            each[1] += each[3] * dt
            each[3] += fall
            each[4] -= each[5] * dt
        particles[:] = [each for each in particles if each[4] > 0]
        screen().fill(BACKGROUND)
        screen().fblits([(faded[int(level)], (x, y)) for x, y, _, _, level, _ in particles], flags)

    for _ in range(30):
        frame(0.1)
    return frame


def arcade_particles():
    arcade, rng = headless_arcade(), random.Random(0)
    from arcade import particles

    texture = arcade.Texture(Image.fromarray(SPARK[0]))

    def fall(particle):
        particle.change_y -= GRAVITY * DT * DT

    def particle(_):
        way = arcade.math.rand_vec_magnitude(rng.uniform(0, 360), *(speed * DT for speed in SPEEDS))
        return particles.FadeParticle(texture, way, rng.uniform(*LIFE), mutation_callback=fall)

    emitter = particles.Emitter((WIDTH / 2, HEIGHT / 2), particles.EmitMaintainCount(PARTICLES), particle)
    return emitter.update


def many_emitters(particles, count=200):
    """Whole frames at 640x360, with 600 sprites. Each particle lives for about a second."""

    def frame(emitters):
        stage, rng = fc.Stage(640, 360, background=BACKGROUND), np.random.default_rng(0)
        stage.add_many(fc.Sheet(ART), x=rng.random(600) * 640, y=rng.random(600) * 360)
        spark, spray = fc.Sheet(SPARK), {"life": (0.5, 1.5), "velocity": (10, 60), "over_life": {"alpha": (1, 0)}}
        for seed, (x, y) in enumerate(rng.random((emitters, 2)) * (640, 360)):
            stage.add_emitter(spark, x=x, y=y, rate=particles / emitters, seed=seed, **spray)
        stage.advance(2)
        return stage_frame(stage)

    return Row(f"{count} emitters, {particles:,} particles", *race(frame(count), frame(1)), "one emitter", 1 / 5)


def cpu_time(run, calls):
    run()
    start = time.process_time()
    for _ in range(calls):
        run()
    return (time.process_time() - start) * 1000 / calls


def waiting_timers(count=10_000):
    stages = new_stage(), new_stage()
    for number in range(count):
        stages[0].after(1e6 + number, int)
    return Row(
        f"A step with {count:,} timers waiting", *race(*(lambda s=s: s.advance(DT) for s in stages)), "none", 0.9
    )


def rows():
    yield from map(single_tweens, (False, True))
    yield swarm_tween()
    ours, work = our_particles(), f"{PARTICLES:,} particles"
    mine, *theirs = race(ours, *map(pygame_particles, range(3)))
    yield Row(work, mine, min(theirs), "pygame-ce", 10)
    yield Row(f"{work}, CPU time", cpu_time(ours, 100), cpu_time(arcade_particles(), 5), "arcade", 20)
    yield from map(many_emitters, (4000, 20_000))
    yield waiting_timers()
