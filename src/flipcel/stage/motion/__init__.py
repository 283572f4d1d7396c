"""Things that happen over time, on the clock's queue: tweens, timers and scripts."""
