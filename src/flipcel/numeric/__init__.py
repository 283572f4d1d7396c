"""The operations that let one formula serve one sprite and many.

A formula takes a module of operations as its first argument, `ops`, and otherwise uses only arithmetic and indexing.
With `scalars` it runs on Python numbers, and with `arrays` on NumPy arrays. `mask ^ True` is its "not", and
`if ops.any(mask):` skips work that no sprite needs. Those that draw are also compiled by Numba, which cannot read `:=`.
"""

from types import ModuleType
from typing import Any, TypeAlias

Ops: TypeAlias = ModuleType
Values: TypeAlias = Any
"""What a formula works on: a number for one sprite, or for many an array or one number that holds for all."""
