"""Making a game into a program that needs no Python installed, with PyInstaller."""

from pathlib import Path

GAME_FOLDER = "game"
"""Where a build keeps the game's own files, within the program's folder."""


def hook_folders() -> list[str]:
    """PyInstaller calls this, by an entry point, to find how to freeze flipcel."""
    return [str(Path(__file__).with_name("hooks"))]
