"""Runs as a frozen program starts, so that a game's relative paths lead to the files that the hook packed."""


def _start_in_bundle() -> None:
    import os
    import sys

    bundle = vars(sys)["_MEIPASS"]
    if "flipcel-start-here" in os.listdir(bundle):  # noqa: PTH208
        os.chdir(bundle)


_start_in_bundle()
del _start_in_bundle  # This file shares its names with the program's script.
