"""The operations on arrays give what those on numbers do."""

import numpy as np
import pytest

from flipcel.numeric import arrays


@pytest.mark.parametrize("period", [700.0, np.full(4, 700.0)])
def test_wrapping_is_a_remainder_and_stays_in_range_for_any_value(period):
    assert arrays.wrapped(np.array([0.5, 700, -0.5, 7e12 + 3]), period).tolist() == [0.5, 0, 699.5, 3]
    for value in [np.nan, np.inf, -np.inf, *np.geomspace(1e18, 1e300, 40), *-np.geomspace(1e18, 1e300, 40)]:
        with np.errstate(invalid="ignore"):
            rest = arrays.wrapped(np.array([1, 2, value, 3]), period)
        assert 0 <= rest[2] <= 700 and rest[[0, 1, 3]].tolist() == [1, 2, 3]
