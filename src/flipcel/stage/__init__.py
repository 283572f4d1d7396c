"""Sprites, playback, camera, input and hit tests, which together make a draw list."""
