"""The same games with their actors as swarms."""

import numpy as np

import flipcel as fc
from games import world
from games.singles import platformer_set, shooter_set, top_down_set
from games.world import FIELD, GRAVITY, JUMP, WIDTH


def top_down(count):
    stage, art, hero, update_hero = top_down_set()
    x, y, dx, dy, wait = np.array(world.wanderers(count)).T.copy()
    foes, walking = stage.add_many(art, "walk_down", x=x, y=y), np.ones(count, bool)

    def update(dt):
        update_hero(dt)
        wait[:] -= dt
        if (due := wait < 0).any():
            walking[due] ^= True
            wait[due] += np.where(walking[due], 3, 1)
            foes[due & walking].play("walk")
            foes[due & ~walking].play("idle")
        foes.x += dx * walking * dt
        foes.y += dy * walking * dt
        dx[(foes.x < 0) | (foes.x > FIELD[0])] *= -1
        dy[(foes.y < 0) | (foes.y > FIELD[1])] *= -1
        foes.face(dx, dy)
        stage.data.score += np.count_nonzero(foes.hits(hero))

    return stage, update


def platformer(count):
    stage, art, hero, update_hero = platformer_set()
    x, y, dx, wait = np.array(world.jumpers(count)).T.copy()
    foes, dy = stage.add_many(art, "run", x=x, y=y), np.zeros(count)

    def update(dt):
        update_hero(dt)
        dy[:] += GRAVITY * dt
        wait[:] -= dt
        contact = foes.move(dx * dt, dy * dt, against=hero.ground)
        dy[contact.floor | contact.ceiling] = 0
        jumps = contact.floor & (wait < 0)
        dy[jumps], wait[jumps] = JUMP, 3
        dx[np.where(dx < 0, contact.left, contact.right)] *= -1
        foes.face(dx, 0)
        foes[contact.floor].play("run")
        foes[~contact.floor].play("jump")
        stage.data.score += np.count_nonzero(foes.hits(hero.sprite))

    return stage, update


def shooter(count):
    stage, art, ship, update_ship = shooter_set()
    x, middle, speed = np.array(world.raiders(count)).T.copy()
    foes, shots = stage.add_many(art, "foe", x=x, y=middle), stage.add_many(art, "shot", count=20, alive=False)

    def update(dt):
        if update_ship(dt):
            shots.spawn(x=ship.x, y=ship.y)
        shots.x += 400 * dt
        if (gone := shots.alive & (shots.x > WIDTH)).any():
            shots[gone].remove()
        foes.x -= speed * dt
        foes.x[foes.x <= -8] += 2 * WIDTH
        foes.y = middle + 20 * np.sin(foes.x / 40)
        stage.data.score -= np.count_nonzero(foes.hits(ship))
        for spent, struck in zip(*fc.hits(shots, foes), strict=True):
            if (shot := shots[spent]).alive:
                stage.add(art, "boom", x=foes.x[struck], y=foes.y[struck], then=fc.REMOVE)
                foes.x[struck] = 2 * WIDTH
                shot.remove()
                stage.data.score += 100

    return stage, update
