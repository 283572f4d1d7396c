"""The same games in good pygame-ce. Each function returns one that plays a frame onto the screen.

Levels are drawn once, art is colour-keyed and run-length encoded, a label is rendered only when it changes, and only
the sprites in view are sorted and blitted, in one call.
"""

import math
import os
from functools import cache
from operator import attrgetter

import numpy as np

from games import world
from games.world import DT, FIELD, FPS, GRAVITY, HEIGHT, JUMP, RELOAD, TILE, WIDTH

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame
from pygame.sprite import Group, Sprite


@cache
def screen():
    pygame.font.init()
    return pygame.display.set_mode(world.SIZE)


def surface_of(pixels):
    surface = pygame.Surface(pixels.shape[1::-1], 0, screen())
    surface.fill("magenta")
    surface.blit(pygame.image.frombuffer(pixels.tobytes(), surface.size, "RGBA"))
    if not pixels[..., 3].all():
        surface.set_colorkey("magenta", pygame.RLEACCEL)
    return surface


def clips_of(clips):
    return {name: [surface_of(frame) for frame in frames] for name, frames in clips.items()}


def level_of(grid):
    level = pygame.Surface((grid.shape[1] * TILE, grid.shape[0] * TILE), 0, screen())
    tiles = [surface_of(tile) for tile in world.tileset()]
    level.fill(world.SKY)
    level.fblits((tiles[grid[row, column]], (column * TILE, row * TILE)) for row, column in np.argwhere(grid >= 0))
    return level


class Hud:
    def __init__(self):
        screen()
        self.font, self.text, self.score, self.time = pygame.Font(None, 16), None, 0, 0

    def draw(self, text):
        if text != self.text:
            self.text, self.image = text, self.font.render(text, False, "white")
        screen().blit(self.image, (8, 8))


class Actor(Sprite):
    """`image` and `rect` are plain attributes here, which are faster than the base's properties."""

    image = rect = None

    def __init__(self, clips, clip, **place):
        super().__init__()
        self.clips, self.frames, self.time = clips, clips[clip], 0
        self.image = self.frames[0]
        self.rect = self.image.get_frect(**place)

    def animate(self, clip, dt):
        frames = self.clips[clip]
        self.time = self.time + dt if frames is self.frames else 0
        self.frames = frames
        self.image = frames[int(self.time * FPS) % len(frames)]


def draw_view(level, hero, foes, sort_key=None):
    view = screen().get_rect(center=hero.rect.midbottom).clamp(level.get_rect())
    left, top, in_view = view.x, view.y, view.colliderect
    shown = [hero, *(foe for foe in foes if in_view(foe.rect))]
    if sort_key:
        shown.sort(key=sort_key)
    screen().blit(level, (0, 0), view)
    screen().fblits([(each.image, (each.rect.x - left, each.rect.y - top)) for each in shown])


def side_of(dx, dy):
    return ("right" if dx > 0 else "left") if abs(dx) >= abs(dy) else "down" if dy > 0 else "up"


class Wanderer(Actor):
    def __init__(self, clips, x, y, dx, dy, wait):
        super().__init__(clips, "walk_down", midbottom=(x, y))
        self.dx, self.dy, self.wait, self.walking = dx, dy, wait, True

    def update(self, dt):
        rect = self.rect
        self.wait -= dt
        if self.wait < 0:
            self.walking = not self.walking
            self.wait += 3 if self.walking else 1
        if self.walking:
            rect.move_ip(self.dx * dt, self.dy * dt)
            if not 0 < rect.centerx < FIELD[0]:
                self.dx = -self.dx
            if not 0 < rect.bottom < FIELD[1]:
                self.dy = -self.dy
        self.animate(("walk_" if self.walking else "idle_") + side_of(self.dx, self.dy), dt)


def top_down(count):
    level, art, hud = level_of(world.meadow()), clips_of(world.walker_clips(5)), Hud()
    hero = Actor(clips_of(world.walker_clips(0)), "idle_down", midbottom=(FIELD[0] / 2, FIELD[1] / 2))
    foes = Group(Wanderer(art, *start) for start in world.wanderers(count))

    def frame():
        dx, dy = world.stick(hud.time)
        hero.rect.move_ip(90 * dx * DT, 90 * dy * DT)
        hero.animate("walk_" + side_of(dx, dy), DT)
        foes.update(DT)
        hud.score += len(pygame.sprite.spritecollide(hero, foes, False))
        hud.time += DT
        draw_view(level, hero, foes, attrgetter("rect.bottom"))
        hud.draw(f"Score {hud.score + int(hud.time * 10)}")

    return frame


class Jumper(Actor):
    """It tests only the tiles at its leading edge, so it would pass through a wall at high speed."""

    def __init__(self, clips, solid, x, y, dx, wait):
        super().__init__(clips, "run_right", midbottom=(x, y))
        self.solid, self.dx, self.dy, self.wait = solid, dx, 0, wait

    def update(self, dt):
        rect, solid, floor = self.rect, self.solid, False
        self.dy += GRAVITY * dt
        self.wait -= dt
        rect.x += self.dx * dt
        column = int((rect.right if self.dx > 0 else rect.left) // TILE)
        for row in range(int(rect.top // TILE), int((rect.bottom - 0.01) // TILE) + 1):
            if solid[row][column]:
                rect.x = column * TILE - rect.w if self.dx > 0 else (column + 1) * TILE
                self.dx = -self.dx
                break
        rect.y += self.dy * dt
        row = int((rect.bottom if self.dy > 0 else rect.top) // TILE)
        for column in range(int(rect.left // TILE), int((rect.right - 0.01) // TILE) + 1):
            if solid[row][column]:
                floor = self.dy > 0
                rect.y, self.dy = row * TILE - rect.h if floor else (row + 1) * TILE, 0
                break
        if floor and self.wait < 0:
            self.dy, self.wait = JUMP, 3
        self.animate(("run_" if floor else "jump_") + ("right" if self.dx > 0 else "left"), dt)


def both_sides(clips):
    sides = {"right": slice(None), "left": slice(None, None, -1)}
    return clips_of({f"{n}_{side}": [f[:, way] for f in clips[n]] for n in clips for side, way in sides.items()})


def platformer(count):
    grid, art, hud = world.cave(), both_sides(world.jumper_clips(5)), Hud()
    level, solid = level_of(grid), (grid >= 0).tolist()
    hero = Jumper(both_sides(world.jumper_clips(0)), solid, 90 * TILE, 100, 90, 0)
    foes = Group(Jumper(art, solid, *start) for start in world.jumpers(count))

    def frame():
        hero.update(DT)
        foes.update(DT)
        hud.score += len(pygame.sprite.spritecollide(hero, foes, False))
        hud.time += DT
        draw_view(level, hero, foes)
        hud.draw(f"Score {hud.score + int(hud.time * 10)}")

    return frame


class Raider(Actor):
    def __init__(self, clips, x, middle, speed):
        super().__init__(clips, "foe", center=(x, middle))
        self.middle, self.speed = middle, speed

    def update(self, dt):
        x = self.rect.centerx - self.speed * dt
        x = x if x > -8 else x + 2 * WIDTH
        self.rect.center = x, self.middle + 20 * math.sin(x / 40)
        self.animate("foe", dt)


class Shot(Actor):
    def update(self, dt):
        self.rect.x += 400 * dt
        if self.rect.centerx > WIDTH:
            self.kill()


class Boom(Actor):
    def update(self, dt):
        self.animate("boom", dt)
        if self.time * FPS >= len(self.frames):
            self.kill()


def shooter(count):
    art, stars, hud = clips_of(world.shooter_clips()), surface_of(world.starfield()), Hud()
    ship, shots, booms = Actor(art, "ship", center=(40, HEIGHT / 2)), Group(), Group()
    foes, hud.reload = Group(Raider(art, *start) for start in world.raiders(count)), 0

    def frame():
        ship.rect.centery = HEIGHT / 2 + 140 * math.sin(hud.time)
        ship.animate("ship", DT)
        hud.reload -= DT
        if hud.reload < 0:
            hud.reload += RELOAD
            shots.add(Shot(art, "shot", center=ship.rect.center))
        for group in (shots, foes, booms):
            group.update(DT)
        members = foes.sprites()
        rects = [foe.rect for foe in members]
        hud.score -= len(ship.rect.collidelistall(rects))
        for shot in shots:
            if (struck := shot.rect.collidelist(rects)) >= 0 and (foe := members[struck]).alive():
                booms.add(Boom(art, "boom", center=foe.rect.center))
                foes.add(Raider(art, 2 * WIDTH, foe.middle, foe.speed))
                foe.kill()
                shot.kill()
                hud.score += 100
        hud.time += DT
        left = int(-30 * hud.time) % WIDTH
        screen().fblits([(stars, (left, 0)), (stars, (left - WIDTH, 0))])
        screen().fblits([(each.image, each.rect) for each in (ship, *foes, *shots, *booms) if each.rect.x < WIDTH])
        hud.draw(f"Score {hud.score}")

    return frame
