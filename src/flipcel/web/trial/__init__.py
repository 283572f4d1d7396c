"""A trial run: playing a game for one frame before it is built."""
