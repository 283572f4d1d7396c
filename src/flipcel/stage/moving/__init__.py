"""Sprites against solids: `move`, `raycast`, and `hits` on tiles and objects.

Tiles and a map's objects lie above this package, so they are known by two methods. `_solids` gives the `Solids` that
one is at this moment, and `_hit_shapes` those that it is to a hit test.
"""
