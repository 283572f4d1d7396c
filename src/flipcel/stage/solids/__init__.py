"""Boxes that move against solids. Nothing here knows of sprites or of a stage.

Every solid is a set of pieces. `slopes` holds all the rules, for one box. `sliding` and `swarm` are its short cuts
for one box and for many: they handle upright rectangles, and hand any other case over to it. A solid's
`glide` is a shorter one still, for a step that meets nothing new. Seeded tests hold them all to `slopes`.
"""
