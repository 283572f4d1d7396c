"""Idle, walk, jump and attack, with a sword that follows the hand and a puff of dust on each footstep."""

import flipcel as fc

GROUND = 75

sheet = fc.load("art/fighter.json")
blade = fc.load("art/sword.png", pivot_px=(4, 4.5)).rotations(8)
dust = fc.load("art/dust.png", cell=(12, 12), pivot=(0.5, 1))
swing = dict(zip(sheet.clips["attack"].frames, [-135, -45, 0, 45], strict=True))

stage = fc.Stage(160, 90, title="fighter: left, right, up and space")
stage.add_background(fc.load("art/meadow.png", grid=(1, 1)))
fighter = stage.add(sheet, "idle", x=80, y=GROUND, z=1)
fighter.data.fall = 0
sword = stage.add(blade)
sword.attach(fighter, "hand")
stage.camera.follow(fighter)
stage.camera.bounds = (-1000, 0, 2000, 90)


def raise_dust(event: object) -> None:
    stage.add(dust, x=fighter.x + (6 if fighter.flip_x else -6), y=GROUND + 1, speed=1.5, then=fc.REMOVE)


def turn_sword(event: object = None) -> None:
    sword.angle = swing.get(fighter.frame, -45)


def update(dt: float) -> None:
    if stage.keys.pressed("up") and fighter.y == GROUND:
        fighter.data.fall = -170
    fighter.data.fall += 600 * dt
    fighter.y = min(fighter.y + fighter.data.fall * dt, GROUND)
    if stage.keys.pressed("space"):
        fighter.play("attack", then="idle")
    if fighter.clip != "attack":
        dx = stage.keys.axis("left", "right")
        fighter.x = min(max(fighter.x + 45 * dx * dt, -990), 990)
        fighter.play("jump" if fighter.y < GROUND else "walk" if dx else "idle")
        if dx:
            fighter.flip_x = dx < 0
    turn_sword()


fighter.on("step", raise_dust)
fighter.on("frame", turn_sword)
turn_sword()
fc.run(stage, update)
