"""Short programs that show one idea each. `flipcel demo NAME` runs them."""

from pathlib import Path


def scripts() -> dict[str, Path]:
    """Each example's file, by name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))}
