"""The rule for moving, compiled by Numba. Load `kernels` through `flipcel.kernels`."""
