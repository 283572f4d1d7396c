"""Bodies: sprites that the stage moves, faces, animates and tests for hits, all at once in each step."""
