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
        self.embers = self.stage.add_many(BITS, "ember", count=100, alive=False, z=1, drag=4, blend="screen")
        self.king: King | None = None
        self.doomed: list[fc.Sprite] = []
        self.score = self.slain = 0
        self.won = self.over = self.kindling = False

        self.stage.on_hit("blade", ["foe", "king", "pot"], self.strike, box="edge", other_box="body")
        self.stage.start(self.do_chores())
        self.mustering = self.stage.every(0.2, self.muster)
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
        for hero in self.standing:
            hero.update()
        if self.doomed:
            self.slay(fc.Sprites(self.doomed))
            self.doomed.clear()
        if not self.standing:
            self.stage.start(self.lose())
        elif self.king:
            self.hud.show_bar(self.king.sprite.data.health / self.king.health, VIOLET)
        else:
            self.kindle()

    def do_chores(self) -> Iterator[object]:
        """What needs doing only twenty times a second is spread over three frames."""
        while not self.over:
            self.horde.chase(self.prey)
            yield 1 / 60
            self.horde.foes.separate(14)
            yield 1 / 60
            self.meet()
            yield 1 / 60

    def meet(self) -> None:
        """What has reached each hero: embers, hearts and harm."""
        for hero in self.standing:
            sprite = hero.sprite
            self.gather(sprite)
            if hero.hearts < hero.most_hearts:
                self.eat(hero)
            if self.over or self.stage.time < hero.safe_until:
                continue
            if self.horde.within(sprite.x, sprite.y, 11) or sprite.hits(
                self.horde.curses, box="body", other_box="core"
            ):
                hero.hurt()
                for foe in self.horde.within(sprite.x, sprite.y, 44):
                    self.horde.repel(foe, sprite, 260)
        self.hud.update(self.score)

    def muster(self) -> None:
        """Fill up the horde, which grows with each brazier and rushes at one that is being lit."""
        self.horde.sniff(self.prey)
        wanted = 80 if self.king else 40 + 25 * self.lit + (70 + 30 * self.lit) * self.kindling
        if self.horde.fighting.sum() < wanted:
            breed = BREEDS[random.integers(min(5 + 2 * self.lit, len(BREEDS)))]
            self.horde.summon(breed, breed.pack * (2 + self.lit // 2 if self.kindling else 1))
        if random.random() < 0.25:
            self.horde.haunt(self.prey[int(random.integers(len(self.prey)))])

    def strike(self, weapon: fc.Sprite, foe: fc.Sprite) -> None:
        if not weapon.data.met:  # A blow is felt once, however many it meets.
            weapon.data.met = True
            self.stage.sound("art/hit.wav", pitch=random.uniform(0.85, 1.2), at=foe)
            self.stage.freeze(weapon.data.stop)
            self.keep.shake(1 + 40 * weapon.data.stop, 0.12)
            self.keep.burst(self.keep.sparks, foe.x, foe.y - 8, 14)
        foe.flash(0.06, "#ffffffd0")
        foe.data.health -= weapon.data.harm
        if foe.kind == "foe":
            self.horde.repel(foe, weapon, foe.data.recoil)
        if foe.data.health > 0:
            return
        if foe.kind == "foe":
            foe.kind = None
            self.doomed.append(foe)
        elif foe.kind == "pot":
            self.stage.add(BITS, "heart", x=foe.x, y=foe.y - 5, z=foe.z, kind="heart")
            self.keep.burn(foe)
        elif not self.over:
            self.stage.start(self.win(foe))

    def slay(self, foes: fc.Sprites) -> None:
        self.slain += len(foes)
        self.embers.spawn(len(foes), x=foes.x, y=foes.y - 4, when_full="recycle")
        self.keep.burst(self.keep.bones, foes[0].x, foes[0].y - 8, min(2 * len(foes), 6))
        self.keep.burn(foes)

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
        pull = np.where(far < 64, 45 / far, 0)
        embers.vx += pull * dx
        embers.vy += pull * dy
        if taken := int((far < 14).sum()):
            embers[far < 14].remove()
            self.score += 10 * taken
            self.stage.sound("art/ember.wav", pitch=random.choice([1, 1.19, 1.33, 1.5]), volume=0.6)

    def kindle(self) -> None:
        self.kindling, places = False, [(hero.sprite.x, hero.sprite.y) for hero in self.standing]
        self.hud.show_bar(0)
        for brazier in self.braziers:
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
        self.horde.curses.remove()
        self.keep.shake(6, 0.7)
        self.keep.burst(self.keep.sparks, x, y - 16, 120)
        self.keep.ripple(x, y, 260, FLAME, 1.1)
        for radius in range(20, 260, 15):
            if foes := self.horde.within(x, y, radius):
                self.slay(foes)
            yield 0.05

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
            self.king = king = King(self.keep, self.horde, 140 * len(self.heroes))
            self.hud.mark_king(king.sprite)
            self.stage.start(king.reign(self.prey))

    def win(self, king: fc.Sprite) -> Iterator[object]:
        self.won = True
        self.score += 5000 + 20 * max(300 - int(self.stage.time), 0)
        self.finish()
        self.stage.freeze(0.4)
        self.keep.burn(king, 2)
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
        self.hud.update(self.score)
        self.stage.music("art/title.mp3", fade=2)
        for sprites in self.horde.foes, self.prey:
            sprites.vx = sprites.vy = 0
