"""Saved games: dicts of JSON values that outlive the program."""

from flipcel.saves.opening import Sandbox, flush, flush_for_good, storage
from flipcel.saves.saved import Storage

__all__ = ["Sandbox", "Storage", "flush", "flush_for_good", "storage"]
