"""Tweens of swarms."""

from math import inf
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.numeric import arrays
from flipcel.playback.clock import LONGEST_STEP
from flipcel.playback.track import REMOVE
from flipcel.sheet.time import FLICKS
from flipcel.stage.motion.swarm_channel import SwarmChannel
from flipcel.stage.motion.targets import OFFSETS, Plan, targets_of
from flipcel.stage.motion.tweens import BEAT, RATES, Tween
from flipcel.stage.scene.attributes import check_attached
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.parsing import parse
from flipcel.stage.store.rows import Floats, Indices

_MOST_WAKINGS = 128


class SwarmTween(Tween):
    """Of the living members of a swarm, which are at `positions` among `count`."""

    __slots__ = ("_ends_left", "_witness", "channels", "removes")

    def __init__(
        self,
        scene: Scene,
        members: tuple[Indices, Any, int],
        plan: Plan,
        delay: Any,
        realtime: bool,
        targets: dict[str, Any],
    ) -> None:
        rows, positions, count = members
        parsed = {name: targets_of(name, target, count)[positions] for name, target in targets.items()}
        for name in OFFSETS & targets.keys():
            check_attached(name, arrays.all(scene.arrays.parent[rows] >= 0))
        delays = np.broadcast_to(parse("delay", delay, count), count)[positions]
        if not ((delays >= 0) & (delays <= LONGEST_STEP)).all():
            raise FlipcelError(f"delay must be from 0 to {LONGEST_STEP:g} seconds, not {delay!r}")
        super().__init__(scene, plan, realtime)
        self.channels: list[SwarmChannel] = []
        self.removes, self._witness, self._ends_left = plan.then is REMOVE, -1, 0
        waits, order = np.floor(delays * FLICKS + 1e-3), np.argsort(delays, kind="stable")
        in_real_time = np.full(len(rows), realtime | scene.arrays.realtime[rows])[order]
        for clock in (False, True):
            if len(some := order[in_real_time == clock]):
                begins = self._clock.now[clock] + waits[some]
                for name, values in (parsed or {"": waits}).items():
                    self._add(SwarmChannel(scene, name, plan, clock, rows[some], begins, values[some]))
                self._await_ends(begins, clock)
        if not self.channels:
            self._after(0, self._complete)
        self._tweener.enter_swarm(self)

    def stop_if_empty(self) -> None:
        """Stop if every member has been removed or taken over. Else have one member tell of its removal."""
        if self._waiting is None or not self.channels:
            return
        self._forget_witness()
        if rows := [channel.rows for channel in self.channels if len(channel.rows)]:
            self._witness = rows[0].item(len(rows[0]) // 2)  # Whichever way they are removed, half go before it.
            self._scene.call_on_remove(self._witness, self._witness_removed)
        else:
            self.stop()

    def _add(self, channel: SwarmChannel) -> None:
        self.channels.append(channel)
        if channel.name in RATES:
            channel.until = now = self._clock.now[channel.curve.realtime]
            beat = channel, BEAT
            self._entries[channel] = self._clock.push(now + BEAT, channel.curve.realtime, 0, self._beat, beat)
        if channel.name and channel.begins[-1] > self._clock.now[channel.curve.realtime]:
            self._wake_at(channel.begins[self._tweener.contested(channel)], channel.curve.realtime)

    def _await_ends(self, begins: Floats, realtime: bool) -> None:
        if (duration := self._plan.duration) < inf:
            if self.removes:
                self._wake_at(begins[begins < begins[-1]] + duration, realtime)
            wait = begins.item(-1) - self._clock.now[realtime] + duration
            self._entries[realtime] = self._clock.call_after(wait, realtime, self._order, self._end_on_a_clock)
            self._ends_left += 1

    def _wake_at(self, times: Floats, realtime: bool) -> None:
        """Stop the clock at these rising times, for scripts that wait on what ends then; of very many, at some."""
        times = times[np.diff(times, append=inf) > 0]
        for time in times[:: -1 - len(times) // _MOST_WAKINGS].tolist():
            if (time, realtime) not in self._entries:
                self._entries[time, realtime] = self._clock.push(time, realtime, 0, self._tweener.settle, None)

    def _write_beat(self, channel: SwarmChannel) -> None:
        self._tweener.settle()
        self._tweener.remove_ended()

    def _end_on_a_clock(self, _: None) -> None:
        self._ends_left -= 1
        for channel in self.channels:
            if channel.until < inf:
                channel.until = self._clock.now[channel.curve.realtime]
        self._write_beat(self.channels[0])
        if not self._ends_left:
            self._complete(None)

    def _complete(self, _: None) -> None:
        self._end(completed=True)

    def _witness_removed(self) -> None:
        self._tweener.update_swarms()
        self.stop_if_empty()

    def _forget_witness(self) -> None:
        if self._witness >= 0:
            self._scene.forget_on_remove(self._witness, self._witness_removed)

    def _release(self, completed: bool) -> None:
        self._forget_witness()
        self._tweener.leave_swarm(self)
