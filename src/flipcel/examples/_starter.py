"""A small platformer. Play it with `flipcel run game.py`, and change it while it runs."""

import flipcel as fc

stage = fc.Stage(320, 180, title="NAME")
level = stage.add_map(fc.load_map("art/forest.tmx"))
solids = [level["ground"], level["walls"]]
lift = level.find("lift")[0].sprite
start = level.find("start")[0]

hero = stage.add(fc.load("art/hero.json"), "idle", x=start.x, y=start.y)
hero.data.vy = 0  # How fast it falls, in pixels a second.
stage.camera.follow(hero, lag=0.15)
stage.camera.bounds = level.bounds

stage.keys.bind("jump", "space", "up", "pad_a")
stage.add_touch_controls("arrows", "jump")
stage.add_text("Arrows run   Space jumps", x=160, y=166, align="center", outline="black", fixed=True)


def update(dt: float) -> None:
    dx = stage.keys.axis("left", "right")
    hero.data.vy += 600 * dt
    contact = hero.move(90 * dx * dt, hero.data.vy * dt, against=solids, one_way=lift, box="body")
    if contact.floor or contact.ceiling:
        hero.data.vy = 0
    if contact.floor and stage.keys.pressed("jump"):
        hero.data.vy = -250
    hero.face(dx, 0)
    hero.play(("run" if dx else "idle") if contact.floor else "jump")


fc.run(stage, update)
