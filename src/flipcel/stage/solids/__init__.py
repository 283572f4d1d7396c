"""Boxes that move against solids. Nothing here knows of sprites or of a stage.

Every solid is a set of `slabs`. The rule for moving is written once, as formulas: `faces` for a box and one slab,
`rule` for a move, and `riding` for solids that move. `one` runs them on Python numbers, `many` on NumPy arrays, and
`compiled` through Numba. Those three differ only in how they search for the slabs near a box. A solid's
`short_cut` spares a single move all that, if it stays in free space or goes along a flat face. `way_out` frees a box
that begins inside a solid.

Besides those of `flipcel.numeric`, the formulas use these operations:

- `look(solids, mover, left, top, right, bottom)` gives the slabs near an area, and whether there are any. On arrays
  they are a single `Slab`, whose fields hold every pair of a box and a slab near it.
- `spread(slab, values)` and `spread_box(slab, box)` give each pair its box's values.
- `filled(like, value)` starts a result with a place for each box.
- `mark(slab, chosen, bit, bits)` sets a bit for the boxes of the chosen pairs.
- `least(slab, found, best)` keeps for each box the tuple whose first value is the least.
"""
