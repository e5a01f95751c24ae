import statistics

import numpy as np
import pytest

from xlreg.stats.summary import summarize, summarize_each


@pytest.mark.parametrize("offset", [0, 1e9, -1e13])
def test_a_large_common_part_costs_no_digits(offset):
    first, second = offset + np.random.default_rng(7).normal(size=(2, 500))
    assert summarize(first).mean == statistics.mean(first.tolist())
    assert summarize(first).variance == pytest.approx(statistics.variance(first.tolist()), rel=1e-14)
    assert summarize_each(first[None]).variances == pytest.approx([statistics.variance(first.tolist())], rel=1e-14)
    assert summarize(first).above(summarize(second)) == pytest.approx(statistics.mean(first - second), rel=1e-12)


def test_rounding_is_not_variation():
    assert summarize(np.array([0.3, 0.1 + 0.2, 0.3])).variance == 0
    assert summarize(np.array([1, 1.00000000000001])).variance > 0
