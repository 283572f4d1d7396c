"""A level from Tiled, with slopes, planks and a lift. Arrows run, space jumps, and down drops through a plank."""

import flipcel as fc

stage = fc.Stage(320, 180, title="platformer: reach the flag")
level = stage.add_map(fc.load_map("art/forest.tmx"))
start, flag, lift = level.find("start")[0], level.find("flag")[0], level.find("lift")[0].sprite
gems = fc.Sprites(each.sprite for each in level.find("gem"))
hero = stage.add(fc.load("art/hero.json"), "idle", x=start.x, y=start.y, z=level["things"].z)
score = stage.add_text(f"0/{len(gems)}", x=6, y=4, fixed=True)
save = fc.storage("flipcel-platformer")
best = stage.add_text(f"best {save['best']}" if "best" in save else "", x=314, y=4, align="right", fixed=True)
banner = stage.add_text("WELL DONE!", x=160, y=40, scale=3, align="center", fixed=True, visible=False)
lift.tween(2, y=lift.y - 88, ease="sine_in_out", yoyo=True, repeat=None)
stage.camera.follow(hero, lag=0.15)
stage.camera.bounds = level.bounds
stage.keys.bind("jump", "space", "up", "pad_a")
stage.add_touch_controls("arrows", "jump")
solids = [level["ground"], level["walls"]]
hero.data.vy = 0


def update(_: float) -> None:
    dt, dx = stage.dt, stage.keys.axis("left", "right")
    hero.data.vy += 600 * dt
    down = stage.keys.held("down")
    contact = hero.move(90 * dx * dt, hero.data.vy * dt, against=solids, one_way=lift, box="body", drop=down)
    if contact.floor or contact.ceiling:
        hero.data.vy = -250 if contact.floor and stage.keys.pressed("jump") else 0
    hero.face(dx, 0)
    hero.play(("run" if dx else "idle") if contact.floor else "jump")
    if taken := hero.hits(gems):
        hero.flash()
        gems[taken].remove()
        score.text = f"{len(gems) - gems.alive.sum()}/{len(gems)}"
    if hero.hits(flag):
        banner.visible, stage.title = True, "platformer: well done"
        save["best"] = max(save.get("best", 0), len(gems) - int(gems.alive.sum()))


fc.run(stage, update)
