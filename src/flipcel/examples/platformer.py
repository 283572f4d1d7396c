"""A level from Tiled, with slopes, planks and a lift. Arrows run, space jumps, and down drops through a plank."""

import flipcel as fc

INK = "#161226"
stage = fc.Stage(320, 180)
level = stage.add_map(fc.load_map("art/forest.tmx"))
start, lift, gems = level.find("start")[0], stage.find("lift")[0], stage.find("gem")
hero = stage.add(fc.load("art/hero.json"), z=level["things"].z, gravity=600)
hero.collide([level["ground"], level["walls"]], one_way=lift, box="body")
hero.auto_play()
lift.tween(2, y=lift.y - 88, ease="sine_in_out", yoyo=True, repeat=None)

save = fc.storage("flipcel-platformer")
score = stage.add_text("", x=6, y=4, outline=INK, fixed=True)
best = stage.add_text("", x=314, y=4, align="right", outline=INK, fixed=True)
banner = stage.add_text("", x=160, y=30, scale=2, align="center", outline=INK, fixed=True)
stage.add_text("Gather gems, and reach the flag →", x=8, y=start.y + 10, color="gold", outline=INK)
stage.add_text("Arrows run · Space jumps · Down drops", x=8, y=start.y + 24, outline=INK)
again = stage.add_menu(y=100)
stage.camera.bounds = level.bounds
stage.keys.bind("jump", "space", "up", "pad_a")
stage.add_touch_controls("arrows", "jump")


def begin() -> None:
    hero.x, hero.y, hero.vy = start.x, start.y, 0
    gems.visible, banner.visible, again.visible, stage.title = True, False, False, "platformer: reach the flag"
    stage.camera.follow(hero, lag=0.15)
    score.text, best.text = f"0/{len(gems)}", f"best {save['best']}" if "best" in save else ""


def collect(hero: fc.Sprite, gem: fc.Sprite) -> None:
    hero.flash()
    gem.visible = False
    score.text = f"{(~gems.visible).sum()}/{len(gems)}"


def finish() -> None:
    found, record = int((~gems.visible).sum()), save.get("best", 0)
    save["best"] = max(record, found)
    banner.text, best.text = "WELL DONE!\nA new best!" if found > record else "WELL DONE!", f"best {save['best']}"
    hero.vx, banner.visible, stage.title = 0, True, "platformer: well done"
    stage.after(1.5, lambda: setattr(again, "visible", True))  # Not at once, or a late jump would choose it.


def update(_: float) -> None:
    if banner.visible:
        return
    hero.vx = 90 * stage.keys.axis("left", "right")
    if hero.contact.floor and stage.keys.buffered("jump", 0.1):
        hero.vy = -250
    if stage.keys.pressed("down"):
        hero.drop()
    if hero.hits(level.find("flag")):
        finish()


again.add_button("Play again", begin)
stage.on_hit(hero, gems, collect)
begin()
fc.run(stage, update)
