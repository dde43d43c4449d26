from itertools import product

import numpy as np

from hingelab.checks import compare


def test_close_agrees_with_numpy():
    numbers = [0, 9e-5, 2e-4, 1000, 1000.005, 1000.1, -1000, 1e308, -1e308, np.inf, -np.inf, np.nan]
    got, expected = np.array(list(product(numbers, repeat=2))).T
    with np.errstate(all="ignore"):
        oracle = np.isclose(got, expected, rtol=1e-5, atol=1e-4, equal_nan=True)
    assert compare.close(got, expected, 1e-4).tolist() == oracle.tolist()
