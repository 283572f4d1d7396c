"""The players, their swords, and the gifts that make them stronger."""

import math
from typing import NamedTuple

import numpy as np

import flipcel as fc
from assets import BLADES, HEROES
from keep import Keep

WAYS = "left", "right", "up", "down"


class Gift(NamedTuple):
    icon: str
    name: str
    promise: str


GIFTS = [
    Gift("reach", "Long Edge", "Your sword reaches half as far again."),
    Gift("orbs", "Fire Dance", "Three flames circle you, and burn what they touch."),
    Gift("haste", "Quicksilver", "You run and strike faster."),
    Gift("wave", "Sunder", "Every other blow flies on through the horde."),
    Gift("vigour", "Lionheart", "Two more hearts, and all your wounds heal."),
    Gift("might", "Red Steel", "Your blows are twice as hard."),
]


class Hero:
    def __init__(self, keep: Keep, number: int, prefix: str) -> None:
        """`prefix` starts the names of this player's keys."""
        self.keep, self.stage, self.prefix = keep, keep.stage, prefix
        self.hearts = self.most_hearts = 5
        self.gifts: set[str] = set()
        self.blows, self.safe_until, self.next_dash = 0, 0.0, 0.0

        start = keep.level.find("start")[0]
        self.sprite = self.stage.add(HEROES[number], x=start.x + 20 * number, y=start.y, z=keep.z)
        self.sprite.collide(keep.solids, box="feet")
        self.sprite.auto_play()
        torch = self.stage.add_light(115, "#e8c090", blocked_by=keep.opaque)
        torch.attach(self.sprite, offset=(0, -2))

    def update(self) -> None:
        sprite, keys = self.sprite, self.stage.keys
        if sprite.action == "dash":
            return
        dx, dy = keys.vector(*(self.prefix + way for way in WAYS))
        pace = (100 if "haste" in self.gifts else 80) * (0.7 if sprite.action == "slash" else 1)
        sprite.vx, sprite.vy = pace * dx, pace * dy
        if self.stage.time >= self.next_dash and keys.buffered(self.prefix + "dash", 0.15):
            self.dash(*((dx, dy) if dx or dy else sprite.facing))
        elif sprite.action != "slash" and (
            keys.buffered(self.prefix + "slash", 0.2) or keys.held(self.prefix + "slash")
        ):
            self.slash(self.aim())

    def aim(self) -> float:
        """The angle to the nearest foe, or straight ahead if none is near."""
        foes, king = self.stage.find("foe"), self.stage.find("king")
        dx, dy = np.append(foes.x, king.x) - self.sprite.x, np.append(foes.y, king.y - 12) - self.sprite.y
        far = np.hypot(dx, dy)
        x, y = (dx[far.argmin()], dy[far.argmin()]) if (far < 70).any() else self.sprite.facing
        self.sprite.face(x, 0)
        return math.degrees(math.atan2(y, x))

    def slash(self, angle: float) -> None:
        """Strike forehand, then backhand, and then all round."""
        self.blows += 1
        self.sprite.play_once("slash")
        self.stage.sound("art/swing.wav", pitch=1.2 - 0.15 * (self.blows % 3), at=self.sprite)
        for turn in (0, 120, 240) if self.blows % 3 == 0 else (0,):
            blade = self.add_blade("slash", angle + turn)
            blade.play("slash", then=fc.REMOVE)
            blade.data.stop = 0.06 if self.blows % 3 == 0 else 0
            blade.attach(self.sprite, offset=(0, -7), upright=True, own_z=True)
        if "wave" in self.gifts and self.blows % 2:
            wave = self.add_blade("wave", angle)
            wave.vx, wave.vy = 220 * math.cos(math.radians(angle)), 220 * math.sin(math.radians(angle))
            wave.tint, wave.scale = "#70c8ff", 0.7
            wave.tween(0.5, alpha=0, ease="quad_in", then=fc.REMOVE)

    def add_blade(self, clip: str, angle: float) -> fc.Sprite:
        blade = self.stage.add(BLADES, clip, x=self.sprite.x, y=self.sprite.y - 7, z=1, angle=angle, kind="blade")
        blade.blend, blade.flip_y, blade.scale = "add", self.blows % 2 == 0, 1.5 if "reach" in self.gifts else 1
        blade.data.harm, blade.tint = (2, "#ff6048") if "might" in self.gifts else (1, "#e0b078")
        blade.data.met, blade.data.stop = False, 0
        return blade

    def dash(self, dx: float, dy: float) -> None:
        """Slip through the crowd unharmed."""
        self.sprite.face(dx, 0)
        self.sprite.play_once("dash", priority=1)
        self.sprite.vx, self.sprite.vy = 270 * dx, 270 * dy
        self.next_dash, self.safe_until = self.stage.time + 0.8, max(self.safe_until, self.stage.time + 0.4)
        self.stage.sound("art/swing.wav", pitch=0.55, at=self.sprite)
        self.stage.after(0.2, self.stage.every(0.035, self.leave_image).stop)

    def leave_image(self) -> None:
        sprite = self.sprite
        image = self.stage.add(sprite.sheet, x=sprite.x, y=sprite.y, frame=sprite.frame, flip_x=sprite.flip_x)
        image.z, image.overlay, image.blend = sprite.z - 0.5, "#1c3c98", "add"
        image.tween(0.3, alpha=0, then=fc.REMOVE)

    def hurt(self) -> None:
        self.hearts, self.safe_until = self.hearts - 1, self.stage.time + 1.3
        self.sprite.flash(0.15, "#ff4040")
        self.sprite.tween(0.08, alpha=0.4, yoyo=True, repeat=8)
        self.stage.freeze(0.12)
        self.keep.shake(5, 0.35)
        self.keep.ripple(self.sprite.x, self.sprite.y - 6, 50, "#ff3030")
        self.stage.sound("art/hurt.wav", at=self.sprite)
        if not self.hearts:
            self.sprite.vx = self.sprite.vy = 0
            self.sprite.play("fallen", restart=True)

    def heal(self, hearts: int) -> None:
        """This also raises a hero who has fallen."""
        self.hearts = min(self.hearts + hearts, self.most_hearts)
        self.sprite.auto_play()
        self.sprite.flash(0.2, "#b0e26c")

    def receive(self, gift: Gift) -> None:
        self.gifts.add(gift.icon)
        if gift.icon == "haste":
            self.sprite.speed = 1.3
        if gift.icon == "vigour":
            self.most_hearts += 2
        if gift.icon == "orbs":
            orbit = self.stage.add_group()
            orbit.attach(self.sprite, offset=(0, -7), upright=True)
            orbit.tween(1.4, angle=360, repeat=None)
            for turn in np.radians([0, 120, 240]):
                orb = self.stage.add(BLADES, "orb", z=1, blend="add", kind="blade")
                orb.attach(orbit, offset=(36 * np.cos(turn), 36 * np.sin(turn)), own_z=True)
                orb.data.harm, orb.data.met = 1, True
        self.heal(self.most_hearts if gift.icon == "vigour" else 2)
