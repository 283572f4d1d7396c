"""Idle, walk, jump and attack, with a sword that follows the hand and a puff of dust on each footstep."""

import flipcel as fc

stage = fc.Stage(160, 90, title="fighter")
stage.add_background(fc.load("art/meadow.png", grid=(1, 1)))
stage.add_text("← → walk  ↑ jump  Space strike", x=80, y=1, align="center", outline="#302c50", fixed=True)
stage.add_touch_controls("arrows", "space")
fighter = stage.add(fc.load("art/fighter.json"), "idle", x=80, y=75, z=1)
sword = stage.add(fc.load("art/sword.png", pivot_px=(4, 4.5)).rotations(8), angle=-45)
sword.attach(fighter, "hand")
dust = stage.add_emitter(fc.load("art/dust.png", cell=(12, 12), pivot=(0.5, 1)), life=0.5, velocity=12, direction=190)
dust.attach(fighter, offset=(-4, 1), own_z=True)
swing = dict(zip(fighter.sheet.clips["attack"].frames[1:], [-45, 0, 45], strict=True))
fighter.on("frame", lambda event: setattr(sword, "angle", swing.get(event.frame, -45)))
fighter.on("finish", lambda _: setattr(sword, "angle", -45))
fighter.on("step", lambda _: dust.burst(1))
stage.camera.follow(fighter, lag=0.2)
stage.camera.bounds = (-1000, 0, 2000, 90)


def update(dt: float) -> None:
    if stage.keys.pressed("up") and fighter.y == 75:
        fighter.tween(0.28, y=51, ease="quad_out", yoyo=True, then=lambda: dust.burst(2))
    if stage.keys.pressed("space") and fighter.action != "attack":
        fighter.play_once("attack")
        sword.angle = -135
    dx = 0 if fighter.action == "attack" else stage.keys.axis("left", "right")
    fighter.x = min(max(fighter.x + 45 * dx * dt, -990), 990)
    fighter.face(dx, 0)
    fighter.play("jump" if fighter.y < 75 else "walk" if dx else "idle")


fc.run(stage, update)
