"""Sums of products without rounding error, at the speed of ordinary matrix products.

Both functions cut doubles into pieces so short that BLAS multiplies and adds them exactly, in any order.
"""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal, localcontext
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlreg.stats import Floats

Decimals = NDArray[Any]

WIDE = Context(prec=76)
"""Normal equations square the condition number, which the rank rule holds near 1e14. That leaves digits to spare."""

root = Context(prec=28).sqrt
"""Nothing cancels after a square root is taken, so it needs fewer digits, which is several times faster."""

_SLICE_BITS = 20
_BLOCK_ROWS = 2 ** (53 - 2 * _SLICE_BITS)  # so many products of two slices still add up exactly in a double
_MOST_SLICES = 8  # bits further below a column's largest value cannot reach any result
_ROWS_IN_INT64 = 64 * _BLOCK_ROWS
_WEIGHTS = np.array([1 << _SLICE_BITS * weight for weight in reversed(range(2 * _MOST_SLICES - 1))], object)
_power_of_two = cache(partial(WIDE.power, 2))


def cross_products(columns: Sequence[Floats]) -> Decimals:
    """The matrix of every column's dot product with every other."""
    exponents = np.frexp([max(column.max(), -column.min()) for column in columns])[1]
    rows = len(columns[0])
    whole = sum(
        _whole_products([column[start : start + _ROWS_IN_INT64] for column in columns], exponents)
        for start in range(0, rows, _ROWS_IN_INT64)
    )
    with localcontext(WIDE):
        units = _powers_of_two(exponents - _SLICE_BITS * _MOST_SLICES)
        return np.asarray(whole * units * units[:, None])


def _whole_products(columns: Sequence[Floats], exponents: NDArray[Any]) -> NDArray[Any]:
    """Cross products as Python integers, counted in each column's smallest unit."""
    count, weights = len(columns), 0
    by_weight = np.zeros((len(_WEIGHTS), count, count), np.int64)
    for block in _blocks(columns):
        slices = _slices(np.ldexp(block, -exponents[:, None], out=block))
        stacked = slices.reshape(-1, block.shape[1])
        for i, products in enumerate((stacked @ stacked.T).reshape(len(slices), count, len(slices), count)):
            by_weight[i : i + len(slices)] += products.transpose(1, 0, 2).astype(np.int64)
        weights = max(weights, 2 * len(slices) - 1)
    return np.asarray(by_weight[:weights].astype(object).T @ _WEIGHTS[:weights])


def _powers_of_two(exponents: NDArray[Any]) -> Decimals:
    return np.array(list(map(_power_of_two, exponents.tolist())))


def _slices(fractions: Floats) -> Floats:
    """The digits, in base 2**20, of numbers between -1 and 1. Uses up its argument."""
    slices = np.empty((_MOST_SLICES, *fractions.shape))
    for count, digits in enumerate(slices, 1):
        fractions *= 2.0**_SLICE_BITS
        fractions -= np.rint(fractions, out=digits)
        if not fractions.any():
            return slices[:count]
    return slices


def _blocks(columns: Sequence[Floats]) -> Iterator[Floats]:
    """The data in pieces that stay in the processor's cache, a column to a row."""
    for start in range(0, len(columns[0]), _BLOCK_ROWS):
        yield np.array([column[start : start + _BLOCK_ROWS] for column in columns])


def combinations(columns: Sequence[Floats], weights: Decimals) -> Floats:
    """`weights @ columns`, one result for each row of weights, with about 22 digits to lose to cancellation."""
    bits = (53 - len(columns).bit_length()) // 2
    exponents = np.frexp([np.abs(column).max(initial=0, where=np.isfinite(column)) for column in columns])[1]
    with localcontext(WIDE):
        scaled = weights * _powers_of_two(exponents)
        rounded = scaled.astype(float)
        grid = np.frexp(np.abs(rounded).max(axis=1, keepdims=True))[1] - bits
        coarse = np.ldexp(np.rint(np.ldexp(rounded, -grid)), grid)
        fine = (scaled - np.frompyfunc(Decimal, 1, 1)(coarse)).astype(float)
    results = [np.empty((len(weights), 0))]
    for block in _blocks(columns):
        fractions = np.ldexp(block, -exponents[:, None])
        leading = np.rint(fractions * 2.0**bits) / 2.0**bits
        results.append(coarse @ leading + (coarse @ (fractions - leading) + fine @ fractions))
    return np.hstack(results)
