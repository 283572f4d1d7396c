"""The columns of an effect pass's `values`. A place is in the pixels of the untrimmed frame."""

WIDTH, HEIGHT, TIME, CLAMPED = range(4)
"""As in `effects.pixel.Setting`."""
TARGET_X, TARGET_Y = 4, 5
"""Where the target's corner lies."""
MIRROR_X, MIRROR_Y = 6, 7
"""Whether the target is stored mirrored."""
SOURCE_X, SOURCE_Y = 8, 9
"""Where the source's corner lies. The next two columns are the original's."""
ARGUMENTS = 12
"""The program's numbers start here."""
