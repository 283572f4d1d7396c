"""Frames, clips, sheets and time."""

from flipcel.sheet.clip import Clip
from flipcel.sheet.frame import Frame
from flipcel.sheet.sheet import Sheet

__all__ = ["Clip", "Frame", "Sheet"]
