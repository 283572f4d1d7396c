"""A level from Tiled, with slopes, planks and a lift. Arrows run, space jumps, and down drops through a plank."""

import flipcel as fc

INK = "#161226"

stage = fc.Stage(320, 180)
level = stage.add_map(fc.load_map("art/forest.tmx"))
start, flag, lift = level.find("start")[0], level.find("flag")[0], level.find("lift")[0].sprite
gems = fc.Sprites(each.sprite for each in level.find("gem"))
hero = stage.add(fc.load("art/hero.json"), "idle", z=level["things"].z)
solids = [level["ground"], level["walls"]]
lift.tween(2, y=lift.y - 88, ease="sine_in_out", yoyo=True, repeat=None)

save = fc.storage("flipcel-platformer")
score = stage.add_text("", x=6, y=4, outline=INK, fixed=True)
best = stage.add_text("", x=314, y=4, align="right", outline=INK, fixed=True)
banner = stage.add_text("WELL DONE!\nDown: play again", x=160, y=30, scale=2, align="center", outline=INK, fixed=True)
stage.add_text("Arrows: run   Space: jump\nDown: drop through", x=8, y=start.y + 24, outline=INK)
stage.camera.bounds = level.bounds
stage.keys.bind("jump", "space", "up", "pad_a")
stage.add_touch_controls("arrows", "jump")


def begin() -> None:
    hero.x, hero.y, hero.data.vy = start.x, start.y, 0
    gems.visible, banner.visible, stage.title = True, False, "platformer: reach the flag"
    stage.camera.follow(hero, lag=0.15)
    score.text, best.text = f"0/{len(gems)}", f"best {save['best']}" if "best" in save else ""


def update(_: float) -> None:
    dt, dx, down = stage.dt, stage.keys.axis("left", "right"), stage.keys.held("down")
    hero.data.vy += 600 * dt
    contact = hero.move(90 * dx * dt, hero.data.vy * dt, against=solids, one_way=lift, box="body", drop=down)
    if contact.floor or contact.ceiling:
        hero.data.vy = -250 if contact.floor and stage.keys.pressed("jump") else 0
    hero.face(dx, 0)
    hero.play(("run" if dx else "idle") if contact.floor else "jump")
    if taken := hero.hits(gems):
        hero.flash()
        gems[taken].visible = False
        score.text = f"{(~gems.visible).sum()}/{len(gems)}"
    if hero.hits(flag) and not banner.visible:
        banner.visible, stage.title = True, "platformer: well done"
        save["best"] = max(save.get("best", 0), int((~gems.visible).sum()))
    if banner.visible and stage.keys.pressed("down"):
        begin()


begin()
fc.run(stage, update)
