"""The objects that a game holds: `Sprite` for one row, and `Sprites` for many."""
