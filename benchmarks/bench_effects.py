"""Whole frames (move, advance, draw) at 640x360 on the CPU renderer, with 600 sprites unless a row says otherwise.

pygame-ce draws the sprites in their best form, and then filters into a second surface. The user's effects are the
manual's `ripple` and `infrared`. Their peer draws the same frame, and runs the same functions on NumPy arrays.
Each of the 1,000 sprites has an effect of its own, and each dissolve has another amount.
"""

import itertools

import numpy as np
from harness import Row, race
from scenes import BACKGROUND, DT, Crowd, blobs, pygame, surface_forms

import flipcel as fc
from flipcel.effects.reference import applied

SIZE, FRAMES = (640, 360), blobs(16)


@fc.effect
def ripple(p, height=2.0):
    return p.at(p.x + height * np.sin(p.y / 4 + 6 * p.time), p.y)


@fc.effect
def infrared(p, amount=1.0):
    r, g, b, a = p.color
    return np.where(r + g + b > 1.5, amount, r), g / 2, b / 2, a


def our_frame(surface, count=600, effect=None, give_effect=None):
    stage, crowd = fc.Stage(*SIZE, background=BACKGROUND), Crowd(count, SIZE)
    swarm, stage.effect = stage.add_many(fc.Sheet(FRAMES), x=crowd.x, y=crowd.y, time=crowd.phase), effect
    for place, sprite in enumerate(swarm if give_effect else ()):
        give_effect(stage, sprite, place)

    def frame():
        crowd.move(swarm.x, swarm.y)
        stage.advance(DT)
        return stage.draw(surface) if surface else stage.render()

    return frame


def peer_frame(surface, surfaces, flags, change):
    crowd, scene = Crowd(600, SIZE), surface.copy()

    def frame():
        crowd.move(crowd.x, crowd.y)
        scene.fill(BACKGROUND)
        shown = map(surfaces.__getitem__, crowd.frames(len(FRAMES)).tolist())
        scene.fblits(zip(shown, zip(crowd.x.tolist(), crowd.y.tolist(), strict=True), strict=True), flags)
        change(scene, surface)

    return frame


def give_outline(stage, sprite, place):
    sprite.effect = fc.effects.outline()


def give_dissolve(stage, sprite, place):
    sprite.effect = fc.effects.dissolve(place / 1000)


def give_tweened_dissolve(stage, sprite, place):
    sprite.effect = fc.effects.dissolve(0)
    stage.tween(sprite.effect, 1 + place / 1000, amount=1, yoyo=True, repeat=None)


def texts(surface, alpha):
    stage, ticks = fc.Stage(*SIZE, background=BACKGROUND), itertools.count(1000, 97)
    labels = [stage.add_text("", x=at % 10 * 64, y=at // 10 * 36, outline="black", alpha=alpha) for at in range(100)]

    def frame():
        for value, label in enumerate(labels, next(ticks)):
            label.text = f"HP {value}"
        stage.advance(DT)
        stage.draw(surface)

    return frame


def rows():
    forms = surface_forms(FRAMES)
    surface = pygame.Surface(SIZE).convert()
    for name, effect, change in [
        ("grey", fc.effects.grey(), pygame.transform.grayscale),
        ("blur(4)", fc.effects.blur(4), lambda scene, out: pygame.transform.box_blur(scene, 4, dest_surface=out)),
    ]:
        peers = (peer_frame(surface, *form[1:], change) for form in forms)
        ours, *theirs = race(our_frame(surface, effect=effect), *peers)
        yield Row(f"`{name}` on the stage", ours, min(theirs), "pygame-ce", 2)
    plain, own = our_frame(None), [ripple(), infrared()]
    times = race(our_frame(None, effect=own), lambda: applied(own, plain(), clamped=True))
    yield Row("A user's two effects on the stage", *times, "NumPy", 5)
    gifts = {"an outline": give_outline, "a dissolve": give_dissolve, "a tweened dissolve": give_tweened_dissolve}
    for name, give in gifts.items():
        times = race(our_frame(surface, 1000, give_effect=give), our_frame(surface, 1000))
        yield Row(f"1,000 sprites with {name} each", *times, "with none", 1 / 4)
    yield Row(
        "100 changing outlined texts at alpha 0.9", *race(texts(surface, 0.9), texts(surface, 1)), "opaque", 1 / 5
    )
