"""Short programs that show one idea each, and one whole game. `flipcel demo NAME` runs them."""

from pathlib import Path


def scripts() -> dict[str, Path]:
    """Each example's script, by name. One of several files has a folder of its own."""
    folder = Path(__file__).parent
    return {path.stem: path for path in [folder / "dungeon" / "dungeon.py", *sorted(folder.glob("[a-z]*.py"))]}
