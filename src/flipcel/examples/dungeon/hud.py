"""What lies over the fight: hearts, the score, the minimap and the news."""

import numpy as np

import flipcel as fc
from assets import BITS, FLAME, GOLD, HEIGHT, INK, PANEL, WIDTH, label
from heroes import Hero
from keep import Brazier, Keep

(FULL,), (EMPTY,) = BITS.clips["heart"].frames, BITS.clips["no_heart"].frames


class Hud:
    def __init__(self, keep: Keep, heroes: list[Hero], braziers: list[Brazier]) -> None:
        self.stage, self.heroes, self.braziers = keep.stage, heroes, braziers
        stage, share = keep.stage, WIDTH // len(heroes)
        if len(heroes) > 1:
            keep.cameras = [stage.add_view(share, HEIGHT, x=left).camera for left in (0, share)]
            stage.add_rect(2, HEIGHT, INK, x=share, y=HEIGHT / 2, z=1, fixed=True)
        for camera, hero in zip(keep.cameras, heroes, strict=True):
            camera.follow(hero.sprite, lag=0.12)
            camera.bounds = keep.level.bounds

        lefts = [left + 9 * np.arange(7) for left in (10, WIDTH - 84)[: len(heroes)]]
        self.hearts = [stage.add_many(BITS, "heart", x=x, y=10, z=10, fixed=True) for x in lefts]
        stage.add(BITS, "ember", x=10, y=22, z=10, fixed=True)
        self.score = stage.add_text("0", x=17, y=16, z=10, color=GOLD, outline=INK, fixed=True)
        stage.add(BITS, "pause", x=WIDTH - 10, y=10, z=10, fixed=True)
        self.news = label(stage, "", 26, GOLD)
        self.trough = stage.add_rect(104, 7, INK, x=WIDTH / 2, y=10, z=10, fixed=True)
        self.bar = stage.add_rect(100, 3, pivot=(0, 0.5), x=WIDTH / 2 - 50, y=10, z=10, fixed=True)
        self.show_bar(0)

        # The minimap has a pixel for each cell.
        self.left, self.top = WIDTH - 67 if len(heroes) == 1 else share - 30, HEIGHT - 52
        chart = np.where(keep.solids.solid[:, :, None], (22, 18, 38), (77, 82, 120)).astype(np.uint8)
        stage.add_panel(PANEL, 66, 51, border=3, pivot=(0, 0), x=self.left - 3, y=self.top - 3, z=9, fixed=True)
        stage.add(fc.Sheet([chart], pivot=(0, 0)), x=self.left, y=self.top, z=9, fixed=True)
        self.fires = stage.add_many(BITS, "chip", count=len(braziers), scale=2, z=10, fixed=True)
        self.dots = stage.add_many(BITS, "chip", count=len(heroes), z=10, fixed=True)
        for fire, brazier in zip(self.fires, braziers, strict=True):
            self.mark(fire, brazier.x, brazier.y)

    def mark(self, dot: fc.Sprite, x: float, y: float) -> None:
        dot.x, dot.y = self.left + x / 16, self.top + y / 16

    def mark_king(self, king: fc.Sprite) -> None:
        self.mark(self.stage.add(BITS, "curse", z=9, fixed=True), king.x, king.y + 48)

    def update(self, score: int) -> None:
        self.score.text = str(score)
        for hero, hearts, dot in zip(self.heroes, self.hearts, self.dots, strict=True):
            hearts.frame = np.where(np.arange(7) < hero.hearts, FULL, EMPTY)
            hearts.visible = np.arange(7) < hero.most_hearts
            self.mark(dot, hero.sprite.x, hero.sprite.y)
        cold = "#4aa9f0" if self.stage.time % 0.8 < 0.5 else "#2f66cc"
        self.fires.tint = [FLAME if brazier.lit else cold for brazier in self.braziers]

    def show_bar(self, share: float, color: str = GOLD) -> None:
        self.bar.scale_x, self.bar.tint, self.trough.visible = share, color, share > 0

    def announce(self, text: str) -> None:
        self.news.text, self.news.shown, self.news.alpha = text, 0, 1
        self.news.tween(0.6, shown=len(text))
        self.news.tween(0.5, alpha=0, delay=3.5)
