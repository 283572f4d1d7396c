"""The clock, and the one queue of things that are to happen.

There are two kinds of time, each in whole flicks. Real time is the sum of the steps. Game time runs at the stage's
speed, and stands during a freeze. A pair of values for the two is indexed by `realtime`, as False or True.
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from typing import Any

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.sheet.time import FLICKS

GAME, REAL = False, True
LONGEST_STEP = 1e9
INSTANT = FLICKS // 10_000
"""A shorter wait counts as no wait at all."""
_LONGEST_INSTANT_CHAIN = 16

Entry = list[Any]
"""[time, order, serial, action, argument, chain]. Entries with equal times happen by `order`."""
_ACTION, _CHAIN = 3, 5


class Clock:
    """While an action runs, time stands at its moment, so one long step ends where many short ones do.

    If an action raises, time stays there, and the next step does the rest.
    """

    def __init__(self) -> None:
        self.now = [0.0, 0.0]
        self.goal = [0.0, 0.0]
        """Where the current step ends."""
        self.stepping = False
        self.frozen = False
        self.created = 0
        """How many sprites, timers and the like have been made. It gives each its `order`."""
        self.pollers: list[Callable[[], object]] = []
        """Called whenever `goal` changes in a step, to queue what is due by then."""
        self.followers: dict[Callable[[], object], None] = {}
        """Called whenever time has moved, before any action and at the end of a step."""
        self._queues: tuple[list[Entry], list[Entry]] = [], []
        self._speed = self._rate = 1.0
        self._anchor = 0.0, 0.0
        """Both times when the rate last changed."""
        self.remainder = 0.0
        """The part of a flick that the steps so far have been rounded by."""
        self._serial = self._chain = self._cancelled = 0
        self._next_step: list[tuple[bool, Entry]] = []
        self._thaw: Entry | None = None

    def push(
        self, time: float, realtime: bool, order: float, action: Callable[[Any], object], argument: object
    ) -> Entry:
        """Queue `action(argument)`."""
        self._serial = serial = self._serial + 1
        entry = [time, order, serial, action, argument, self._chain]
        heappush(self._queues[realtime], entry)
        return entry

    def call_after(self, flicks: float | None, realtime: bool, order: float, action: Callable[[Any], object]) -> Entry:
        """Queue `action(None)` for a game's timer, tween or script. With no `flicks`, it starts the next step.

        So does one that ends a long chain of instant waits, which might otherwise hold time still for ever.
        """
        chain = self._chain + 1 if flicks is not None and flicks < INSTANT else 0
        self._serial += 1
        entry = [self.now[realtime] + (flicks or 0), order, self._serial, action, None, chain]
        if flicks is None or chain > _LONGEST_INSTANT_CHAIN:
            self._next_step.append((realtime, entry))
        else:
            heappush(self._queues[realtime], entry)
        return entry

    def cancel(self, entry: Entry) -> None:
        """Drop an entry, if it has not happened yet."""
        entry[_ACTION] = None
        self._cancelled += 1
        if self._cancelled > 64 + sum(map(len, self._queues)) // 2:
            self._cancelled = 0
            for queue in self._queues:
                queue[:] = [each for each in queue if each[_ACTION]]
                heapify(queue)

    def set_speed(self, speed: float) -> None:
        """From now on, run game time that many times as fast as real time."""
        self._speed, rate = speed, 0.0 if self.frozen else speed
        if rate != self._rate:
            self._rate, self._anchor = rate, (self.now[GAME], self.now[REAL])
            self._aim()

    def freeze(self, flicks: float) -> None:
        """Hold game time for that much real time. Of two freezes, the one that ends later counts."""
        until = self.now[REAL] + flicks
        if flicks and not (self._thaw and self._thaw[0] >= until):
            if self._thaw:
                self.cancel(self._thaw)
            self._thaw, self.frozen = self.push(until, REAL, 0, self._end_freeze, None), True
            self.set_speed(self._speed)

    def _end_freeze(self, _: None) -> None:
        self._thaw, self.frozen = None, False
        self.set_speed(self._speed)

    def advance(self, dt: float) -> None:
        """Let `dt` real seconds pass."""
        if type(dt) is not float:
            dt = number(dt, "dt")
        if not 0 <= dt <= LONGEST_STEP:
            raise FlipcelError(f"dt must be from 0 to {LONGEST_STEP:g} seconds, not {dt}; to rewind, set speed to -1")
        if self.stepping:
            raise FlipcelError("advance was called from a callback; call it only from your loop")
        # The running total is rounded, not each step, so nothing drifts.
        exact = self.remainder + dt * FLICKS
        whole = (exact + 0.5) // 1
        self.remainder = exact - whole
        self.goal[REAL] += whole
        self.stepping = True
        try:
            while self._next_step:
                realtime, entry = self._next_step.pop()
                entry[_CHAIN] = 0
                heappush(self._queues[realtime], entry)
            self._aim()
            self._run()
        finally:
            self.stepping, self._chain = False, 0

    def _game_time(self, real: float) -> float:
        return self._anchor[GAME] + ((real - self._anchor[REAL]) * self._rate + 0.5) // 1

    def _aim(self) -> None:
        real = self.goal[REAL] if self._rate == 1 else self.goal[REAL] + self.remainder
        self.goal[GAME] = max(self._game_time(real), self.now[GAME])
        if self.stepping:
            for poll in self.pollers:
                poll()

    def _run(self) -> None:
        (game, real), now, goal = self._queues, self.now, self.goal
        while True:
            queue, time, real_time = None, goal[GAME], goal[REAL]
            if game and game[0][0] <= time:
                queue, time = game, game[0][0]
                if time <= now[GAME]:
                    time, real_time = now
                elif (due := self._anchor[REAL] + ((time - self._anchor[GAME]) / self._rate + 0.5) // 1) < real_time:
                    real_time = due if due > now[REAL] else now[REAL]
            if real and real[0][0] <= real_time and not (queue and real[0][:2] > [real_time, queue[0][1]]):
                queue, real_time = real, max(real[0][0], now[REAL])
                time = max(min(self._game_time(real_time), time), now[GAME])
            if time != now[GAME] or real_time != now[REAL]:
                now[GAME], now[REAL] = time, real_time
                if self.followers:
                    for follow in list(self.followers):
                        follow()
                    continue  # They may have queued something, or changed the speed.
            if queue is None:
                return
            _, _, _, action, argument, self._chain = heappop(queue)
            if action:
                action(argument)
