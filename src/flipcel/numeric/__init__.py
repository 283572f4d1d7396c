"""The operations that let one formula serve one sprite and many.

A formula takes a module of operations as its first argument, `m`, and otherwise uses only arithmetic and indexing.
With `scalars` it runs on Python numbers, and with `arrays` on NumPy arrays. `mask ^ True` is its "not", and
`if m.any(mask):` skips work that no sprite needs. Those that draw are also compiled by Numba, which cannot read `:=`.
"""
