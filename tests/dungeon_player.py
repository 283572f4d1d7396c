"""A player for the dungeon, who reads the game's state and says which keys to hold."""

from itertools import product

import numpy as np

MOVES = list(product((0, -1, 1), repeat=2))


class Player:
    def __init__(self, quest, number=0):
        self.quest, self.hero, self._routes = quest, quest.heroes[number], {}

    def route(self, goal):
        """For each cell, the next one on the way to the goal."""
        if goal not in self._routes:
            routes, queue = {goal: goal}, [goal]
            for row, column in queue:
                for cell in (row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1):
                    if cell not in routes and self.quest.horde.open[cell]:
                        routes[cell] = row, column
                        queue.append(cell)
            self._routes[goal] = routes
        return self._routes[goal]

    def heading(self):
        """Towards the next brazier or the king, until that is near enough."""
        quest, sprite = self.quest, self.hero.sprite
        cold = [quest.braziers[number] for number in (0, 2, 3, 1) if not quest.braziers[number].lit]
        goal = cold[0] if cold else quest.king.sprite if quest.king else sprite
        far = np.hypot(goal.x - sprite.x, goal.y - sprite.y)
        if far < (24 if cold else 40):
            return np.zeros(2)
        floor = quest.keep.solids
        here = floor.cell_at(sprite.x, sprite.y)
        step = self.route(floor.cell_at(goal.x, goal.y)).get(here, here)
        way = np.subtract(floor.center_of(*step), (sprite.x, sprite.y))
        return way / (np.hypot(*way) + 0.01)

    def keys(self):
        quest, sprite = self.quest, self.hero.sprite
        if quest.over:
            return []
        harm = [quest.horde.foes, quest.horde.curses]
        places = np.vstack(
            [np.transpose([each.x + each.vx * 0.15, each.y + each.vy * 0.15])[each.alive] for each in harm]
        )
        moves = np.array(MOVES) / np.maximum(np.hypot(*np.transpose(MOVES)), 1)[:, None]
        gaps = np.linalg.norm((sprite.x, sprite.y) + 9 * moves[:, None] - places, axis=2)
        danger = (np.clip(22 - gaps, 0, None) ** 2).sum(1) / 40
        best = (danger - moves @ self.heading() + 0.1 * moves.any(1)).argmin()
        dx, dy = MOVES[best]
        names = ["slash", *["left"] * (dx < 0), *["right"] * (dx > 0), *["up"] * (dy < 0), *["down"] * (dy > 0)]
        return [self.hero.prefix + name for name in names + ["dash"] * int(danger[0] > 4 and best > 0)]
