"""Sprites against solids: `move`, and `hits` on tiles and objects.

Handles, tiles and a map's objects lie above this package, so they are known by a method: `_solids` gives a tuple of
the solids that each is at this moment.
"""
