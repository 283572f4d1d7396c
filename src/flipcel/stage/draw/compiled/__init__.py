"""The draw list's two passes, compiled by Numba from the formulas that NumPy runs too. Importing one loads Numba."""
