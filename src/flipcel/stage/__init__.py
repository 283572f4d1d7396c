"""The stage and its sprites, which together make a draw list. docs/architecture.md explains the folders."""

from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.stage import Stage

__all__ = ["Sprite", "Stage"]
