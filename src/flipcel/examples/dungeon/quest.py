"""The rules of one game: light four braziers, and then slay the king."""

import math
from collections.abc import Callable, Iterator

import numpy as np

import flipcel as fc
from assets import BITS, FLAME, GOLD, VIOLET, random
from heroes import Hero
from horde import BREEDS, Horde, King
from hud import Hud
from keep import Brazier, Keep


class Quest:
    def __init__(self, players: int, offer: Callable[["Quest"], None], end: Callable[["Quest"], None]) -> None:
        """`offer` is called when the heroes have earned a gift, and `end` when they have won or lost."""
        self.keep = keep = Keep()
        self.stage, self.offer, self.end = keep.stage, offer, end
        self.heroes = [Hero(keep, n, f"p{n + 1}_" if players > 1 else "") for n in range(players)]
        self.braziers = [Brazier(keep, place.x, place.y) for place in keep.level.find("brazier")]
        self.horde, self.hud = Horde(keep), Hud(keep, self.heroes, self.braziers)
        self.embers = self.stage.add_many(BITS, "ember", count=150, alive=False, z=keep.z, drag=4, blend="screen")
        self.king: King | None = None
        self.score = self.slain = 0
        self.won = self.over = self.kindling = False

        self.stage.on_hit("blade", ["foe", "king", "pot"], self.strike, box="edge", other_box="body")
        self.stage.every(0.05, lambda: self.hud.update(self.score), realtime=True)
        self.mustering = self.stage.every(0.25, self.muster)
        self.stage.add_touch_controls("arrows", "slash", "dash")
        self.stage.music("art/fight.mp3", volume=0.7)
        self.hud.update(0)
        self.hud.announce("Light the four braziers")

    @property
    def standing(self) -> list[Hero]:
        return [hero for hero in self.heroes if hero.hearts]

    @property
    def prey(self) -> fc.Sprites:
        return fc.Sprites([hero.sprite for hero in self.standing or self.heroes])

    @property
    def lit(self) -> int:
        return sum(brazier.lit for brazier in self.braziers)

    def update(self) -> None:
        if self.over or not self.stage.dt:
            return
        self.horde.chase(self.prey, self.stage.dt)
        for hero in self.standing:
            hero.update()
            self.gather(hero.sprite)
            if hero.hearts < hero.most_hearts:
                self.eat(hero)
            if self.stage.time > hero.safe_until and self.touches_harm(hero.sprite):
                hero.hurt()
                self.horde.repel(self.horde.within(hero.sprite.x, hero.sprite.y, 50), hero.sprite, 260)
        if not self.standing:
            self.stage.start(self.lose())
        elif self.king:
            self.hud.show_bar(self.king.sprite.data.health / self.king.health, VIOLET)
        else:
            self.kindle()

    def muster(self) -> None:
        """Fill up the horde, which grows with each brazier and rushes at one that is being lit."""
        self.horde.sniff(self.prey)
        wanted = 90 if self.king else 40 + 30 * self.lit + (70 + 35 * self.lit) * self.kindling
        for _ in range(2 if self.kindling else 1):
            if self.horde.foes.alive.sum() < wanted:
                self.horde.summon(
                    BREEDS[random.integers(min(4 + 2 * self.lit, len(BREEDS)))], 3 + self.lit + self.kindling
                )

    def touches_harm(self, hero: fc.Sprite) -> bool:
        if self.king and hero.hits(self.king.curses, box="body"):
            return True
        return bool(self.horde.within(hero.x, hero.y, 9))

    def strike(self, weapon: fc.Sprite, foe: fc.Sprite) -> None:
        if not weapon.data.met:  # A blow is felt once, however many it meets.
            weapon.data.met = True
            self.stage.sound("art/hit.wav", pitch=random.uniform(0.85, 1.2), at=foe)
            self.stage.freeze(weapon.data.stop)
            self.keep.shake(1 + 40 * weapon.data.stop, 0.12)
        self.keep.burst(self.keep.sparks, foe.x, foe.y - 8, 5)
        foe.data.health -= weapon.data.harm
        if foe.kind == "foe":
            self.horde.repel(foe, weapon, 130)
        if foe.data.health > 0:
            foe.flash(0.06, "#ffffffc0")
        elif foe.kind == "foe":
            self.slay(foe)
        elif foe.kind == "pot":
            self.smash(foe)
        else:
            self.stage.start(self.win(foe))

    def slay(self, foe: fc.Sprite) -> None:
        self.slain += 1
        self.embers.spawn(x=foe.x, y=foe.y - 4, vx=foe.vx / 2, vy=foe.vy / 2, when_full="recycle")
        self.horde.burn(foe)

    def smash(self, pot: fc.Sprite) -> None:
        self.stage.add(BITS, "heart", x=pot.x, y=pot.y - 5, z=pot.z, kind="heart")
        self.horde.burn(pot)

    def eat(self, hero: Hero) -> None:
        hearts = self.stage.find("heart")
        for heart in hearts[np.hypot(hearts.x - hero.sprite.x, hearts.y + 5 - hero.sprite.y) < 14]:
            hero.heal(1)
            heart.remove()
            self.stage.sound("art/chime.wav", pitch=2, volume=0.6)

    def gather(self, hero: fc.Sprite) -> None:
        """Embers fly to a hero who is near, and count for ten each."""
        embers = self.embers[self.embers.alive]
        dx, dy = hero.x - embers.x, hero.y - 8 - embers.y
        far = np.hypot(dx, dy) + 0.01
        pull = np.where(far < 64, 900 * self.stage.dt / far, 0)
        embers.vx += pull * dx
        embers.vy += pull * dy
        if taken := int((far < 10).sum()):
            embers[far < 10].remove()
            self.score += 10 * taken
            self.stage.sound("art/ember.wav", pitch=random.choice([1, 1.19, 1.33, 1.5]), volume=0.6)

    def kindle(self) -> None:
        self.kindling = False
        self.hud.show_bar(0)
        for brazier in self.braziers:
            places = [(hero.sprite.x, hero.sprite.y) for hero in self.standing]
            if not brazier.lit and any(math.dist(place, (brazier.x, brazier.y)) < brazier.REACH for place in places):
                if not brazier.heat:
                    self.hud.announce("Hold the ring until it burns")
                self.kindling = True
                brazier.warm(self.stage.dt)
                self.hud.show_bar(brazier.heat)
                if brazier.lit:
                    self.stage.start(self.reward(brazier))

    def blaze(self, x: float, y: float) -> Iterator[object]:
        """A wall of fire that spreads through the horde."""
        self.stage.sound("art/blaze.wav")
        self.keep.shake(6, 0.7)
        self.keep.burst(self.keep.sparks, x, y - 16, 120)
        self.keep.ripple(x, y, 260, FLAME, 1.1)
        for radius in range(10, 260, 5):
            for foe in self.horde.within(x, y, radius):
                self.slay(foe)
            yield 0.016

    def reward(self, brazier: Brazier) -> Iterator[object]:
        self.score += 1000
        yield from self.blaze(brazier.x, brazier.y)
        yield 0.5
        if self.over:
            return
        self.offer(self)
        yield 0.1
        self.hud.announce(f"{4 - self.lit} to go" if self.lit < 4 else "The Hollow King wakes in his hall")
        if self.lit == 4 and not self.king:
            self.king = King(self.keep, 140 * len(self.heroes))
            self.hud.mark_king(self.king.sprite)
            self.stage.start(self.king.reign(self.prey))

    def win(self, king: fc.Sprite) -> Iterator[object]:
        self.won = True
        self.score += 5000 + 20 * max(300 - int(self.stage.time), 0)
        self.finish()
        self.stage.freeze(0.4)
        self.stage.find("curse").remove()
        self.horde.burn(king, 2)
        self.stage.tween(self.stage, 2, ambient="#d8b8a0")
        yield from self.blaze(king.x, king.y - 20)
        self.keep.ripple(king.x, king.y - 20, 200, GOLD, 1.2)
        self.stage.sound("art/chime.wav")
        yield 1.5
        self.end(self)

    def lose(self) -> Iterator[object]:
        self.finish()
        self.stage.effect = fading = fc.effects.grey(0)
        yield self.stage.tween(fading, 1.5, amount=0.9)
        self.end(self)

    def finish(self) -> None:
        self.over = True
        self.mustering.stop()
        self.hud.show_bar(0)
        self.stage.music("art/title.mp3", fade=2)
        for sprites in self.horde.foes, self.prey:
            sprites.vx = sprites.vy = 0
