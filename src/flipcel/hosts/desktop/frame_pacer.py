"""Frame pacing that sleeps."""

import time


class FramePacer:
    """Holds a loop to `rate` frames a second. Frames are due on a fixed beat, so that late wake-ups do not add up."""

    def __init__(self, rate: float) -> None:
        self.period = 1 / rate
        """Seconds a frame."""
        self._beat: float | None = None

    def wait(self) -> float:
        """Sleep until the next frame is due, and return the seconds since the last one was."""
        now = time.perf_counter()
        # The first frame is due at once, and counts as one period.
        last = now - self.period if self._beat is None else self._beat
        self._beat = max(last + self.period, now)
        if self._beat > now:
            time.sleep(self._beat - now)
        return self._beat - last
