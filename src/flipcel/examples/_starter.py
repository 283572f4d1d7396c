"""A small platformer. Play it with `flipcel run game.py`, and change it while it runs."""

import flipcel as fc

stage = fc.Stage(320, 180, title="NAME")
level = stage.add_map(fc.load_map("art/forest.tmx"))
lift = stage.find("lift")[0]
start = level.find("start")[0]

hero = stage.add(fc.load("art/hero.json"), x=start.x, y=start.y, gravity=600)
hero.collide([level["ground"], level["walls"]], one_way=lift, box="body")
hero.auto_play()
stage.camera.follow(hero, lag=0.15)
stage.camera.bounds = level.bounds

stage.keys.bind("jump", "space", "up", "pad_a")
stage.add_touch_controls("arrows", "jump")
stage.add_text("Arrows run   Space jumps", x=160, y=166, align="center", outline="black", fixed=True)


def update(dt: float) -> None:
    hero.vx = 90 * stage.keys.axis("left", "right")
    if hero.contact.floor and stage.keys.buffered("jump", 0.1):
        hero.vy = -250


fc.run(stage, update)
