"""A level from Tiled, with slopes, planks and a lift. Arrows run, space jumps, and down drops through a plank."""

import flipcel as fc

stage, save, INK = fc.Stage(320, 180), fc.storage("flipcel-platformer"), "#161226"
level = stage.add_map(fc.load_map("art/forest.tmx"))
start, lift, gems = level.find("start")[0], stage.find("lift")[0], stage.find("gem")
hero = stage.add(fc.load("art/hero.json"), z=level["things"].z, gravity=600)
hero.collide([level["ground"], level["walls"]], one_way=lift, box="body")
hero.auto_play()
lift.tween(2, y=lift.y - 88, ease="sine_in_out", yoyo=True, repeat=None)
stage.camera.bounds = level.bounds
stage.keys.bind("jump", "space", "up", "pad_a")
stage.add_touch_controls("arrows", "jump")

score = stage.add_text("", x=6, y=4, outline=INK, fixed=True)
best = stage.add_text(f"best {save.get('best', 0)}", x=314, y=4, align="right", outline=INK, fixed=True)
banner = stage.add_text("", x=160, y=30, scale=2, align="center", outline=INK, fixed=True)
stage.add_text("Gather gems and reach the flag\n← → run · Space jumps · ↓ drops", x=5, y=176, outline=INK)
again = stage.add_menu(y=100)


def begin() -> None:
    hero.x, hero.y, hero.vy = start.x, start.y, 0
    gems.visible, banner.visible, again.visible, stage.title = True, False, False, "platformer: reach the flag"
    stage.camera.follow(hero, lag=0.15)


def finish(found: int) -> None:
    banner.text = "WELL DONE!\nA new best!" if found > save.get("best", 0) else "WELL DONE!"
    save["best"] = max(save.get("best", 0), found)
    best.text, banner.visible, stage.title = f"best {save['best']}", True, "platformer: well done"
    stage.after(1.5, lambda: setattr(again, "visible", True))  # Not at once, or a late jump would choose it.


def update(_: float) -> None:
    hero.vx = 0 if banner.visible else 90 * stage.keys.axis("left", "right")
    if hero.contact.floor and stage.keys.buffered("jump", 0.1):
        hero.vy = -250
    if stage.keys.pressed("down"):
        hero.drop()
    found = int((~gems.visible).sum())
    if hero.hits(level.find("flag")) and not banner.visible:
        finish(found)
    score.text = f"{found}/{len(gems)}"


again.add_button("Play again", begin)
stage.on_hit(hero, gems, lambda hero, gem: setattr(gem, "visible", False))
begin()
fc.run(stage, update)
