"""The place: its map, its lights, its braziers, and what flies about in it."""

import flipcel as fc
from assets import BITS, GLOW, HEIGHT, INK, MAP, THINGS, WIDTH, random

COOLING = {"tint": ("white", "#ffc93f", "#f46a2c", "#c4304d00")}


class Keep:
    def __init__(self) -> None:
        self.stage = stage = fc.Stage(WIDTH, HEIGHT, background=INK, title="Emberkeep")
        stage.ambient, stage.sort_by_y = "#222c6c", True
        self.level = level = stage.add_map(MAP)
        self.solids, self.opaque = level["solid"], level["opaque"]
        self.z = level["furniture"].z  # Whoever walks sorts among the pillars.
        self.cameras = [stage.camera]

        lamps = fc.Sprites(self.add_lamp(each.x, each.y, **each.properties) for each in level.find("light"))

        def flicker() -> None:
            lamps.alpha = random.uniform(0.86, 1, len(lamps))

        stage.every(0.09, flicker)
        for place in level.find("pot"):
            stage.add(THINGS, "pot", x=place.x, y=place.y, z=self.z, kind="pot").data.health = 1

        self.sparks = stage.add_emitter(
            BITS, "chip", life=(0.15, 0.5), velocity=(30, 150), over_life=COOLING, blend="add"
        )
        self.bones = stage.add_emitter(BITS, "bone", life=(0.4, 0.6), velocity=(50, 120), direction=(215, 325))
        self.bones.gravity, self.bones.area = (0, 420), (12, 12)

    def add_lamp(self, x: float, y: float, radius: float, color: str) -> fc.Light:
        """A light in a haze of its own colour."""
        self.stage.add(GLOW, x=x, y=y, z=1, scale=radius / 90, tint=color, alpha=0.45, blend="add")
        return self.stage.add_light(radius, color, x=x, y=y)

    def burst(self, emitter: fc.Emitter, x: float, y: float, count: int) -> None:
        emitter.x, emitter.y = x, y
        emitter.burst(count)

    def ripple(self, x: float, y: float, radius: float, color: str, seconds: float = 0.4) -> None:
        """A ring and a flash of light, which spread and fade."""
        ring = self.stage.add(BITS, "ring", x=x, y=y, z=1, scale=0.1, tint=color, blend="add")
        ring.tween(seconds, scale=radius / 48, alpha=0, ease="quad_out", then=fc.REMOVE)
        self.stage.add_light(radius * 2, color, x=x, y=y).tween(seconds, alpha=0, then=fc.REMOVE)

    def burn(self, things: fc.Sprite | fc.Sprites, seconds: float = 0.45) -> None:
        """Turn sprites to cinders, which slide on and dissolve."""
        things.effect = burning = fc.effects.dissolve(0, edge="#ffffa0")
        things.kind, things.overlay, things.speed, things.drag = None, "#ff6a20a0", 0, 8
        self.stage.tween(burning, seconds, amount=1, then=things.remove)

    def shake(self, pixels: float, seconds: float) -> None:
        for camera in self.cameras:
            camera.shake(pixels, seconds)


class Brazier:
    """It catches fire once a hero has stood in its ring for long enough."""

    REACH, SECONDS = 46, 9

    def __init__(self, keep: Keep, x: float, y: float) -> None:
        self.keep, self.x, self.y, self.heat, stage = keep, x, y, 0.0, keep.stage
        bowl = stage.add(THINGS, "brazier", x=x, y=y, z=keep.z)
        self.fire = stage.add(THINGS, "fire", scale=0)
        self.fire.attach(bowl, offset=(0, -12))
        self.runes = stage.add(BITS, "runes", x=x, y=y, z=keep.z - 0.5, tint="#4a90f0", blend="add")
        self.runes.tween(40, angle=360, repeat=None)
        self.light = stage.add_light(80, "#5080ff", x=x, y=y - 8)
        self.cinders = stage.add_emitter(
            BITS, "spark", x=x, y=y - 22, life=(0.8, 2.2), velocity=(12, 40), over_life=COOLING, blend="add"
        )
        self.cinders.direction, self.cinders.area = (245, 295), (14, 6)

    @property
    def lit(self) -> bool:
        return self.heat >= 1

    def warm(self, seconds: float) -> None:
        self.heat = min(self.heat + seconds / self.SECONDS, 1)
        self.fire.scale, self.cinders.rate = 0.2 + 0.8 * self.heat, 30 * self.heat
        self.light.radius, self.light.color, self.runes.tint = 80 + 30 * self.heat, "#a06838", "#b04818"
        if self.lit:
            self.runes.tween(1, alpha=0.25)
            self.light.tween(1, alpha=0, then=fc.REMOVE)
            self.keep.add_lamp(self.x, self.y - 20, 140, "#ffb878")
