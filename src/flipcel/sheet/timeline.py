"""A clip's frames in playing order: the one place where time becomes a frame."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")


class Timeline:
    """An endless cycle of steps. A finite clip is the same cycle, cut off after some steps.

    Steps are numbered on through the cycles, and below zero when playing backwards. Times are in flicks.
    """

    def __init__(self, flicks: Sequence[int], direction: str) -> None:
        places = list(range(len(flicks)))
        if direction.endswith("reverse"):
            places.reverse()
        self.bounces = direction.startswith("pingpong") and len(places) > 1
        self.pass_length = len(places) - self.bounces
        self.places = places + places[-2:0:-1] if self.bounces else places
        """The place in the clip that each step of one cycle shows."""
        self.starts = [0, *accumulate(flicks[place] for place in self.places)]
        self.cycle = self.starts.pop()

    def steps_in(self, passes: int) -> int:
        """How many steps that many passes take. A turning frame belongs to both of its passes."""
        return passes * self.pass_length + self.bounces

    def start_of(self, step: int) -> int:
        cycles, within = divmod(step, len(self.starts))
        return cycles * self.cycle + self.starts[within]

    def step_at(self, time: int) -> int:
        cycles, within = divmod(time, self.cycle)
        return cycles * len(self.starts) + bisect_right(self.starts, within) - 1

    def place_of(self, step: int) -> int:
        return self.places[step % len(self.places)]
