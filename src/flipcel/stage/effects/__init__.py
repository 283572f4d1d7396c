"""Tweens, timers, scripts and particles, as methods of the stage."""
