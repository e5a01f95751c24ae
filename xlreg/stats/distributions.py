"""Tail areas and critical values, from scipy.special: scipy.stats takes a second to import."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from xlreg.stats import Floats


def t_two_tail(t: ArrayLike, df: float | Floats) -> Floats:
    """How often Student's t falls further from zero than `t`."""
    return np.asarray(2 * special.stdtr(df, -np.abs(np.asarray(t, dtype=float))))


def r_two_tail(r: Floats, pairs: ArrayLike) -> Floats:
    """How often a correlation of so many pairs falls further from a true value of zero than `r`."""
    df = np.where(np.greater(pairs, 2), np.subtract(pairs, 2), np.nan)
    with np.errstate(divide="ignore"):  # a perfect correlation has an infinite t, and a p of 0
        return t_two_tail(r * np.sqrt(df / ((1 - r) * (1 + r))), df)


def t_critical(tail: float, df: float) -> float:
    """The value that Student's t exceeds with probability `tail`."""
    return -float(special.stdtrit(df, tail))


def t_for_confidence(percent: float, df: float) -> float:
    """How many standard errors an interval reaches to each side."""
    return t_critical((100 - percent) / 200, df)


def f_upper_tail(f: float, df1: float, df2: float) -> float:
    return float(special.fdtrc(df1, df2, f))


def f_lower_tail(f: float, df1: float, df2: float) -> float:
    return float(special.fdtr(df1, df2, f))


def f_lower_critical(tail: float, df1: float, df2: float) -> float:
    """The value that F falls short of with probability `tail`."""
    return float(special.fdtri(df1, df2, tail))


def f_critical(tail: float, df1: float, df2: float) -> float:
    """The value that F exceeds with probability `tail`. Going by 1 / F keeps the digits that 1 - tail would lose."""
    return 1 / (f_lower_critical(tail, df2, df1) or np.nan)


def z_two_tail(z: float) -> float:
    return float(2 * special.ndtr(-abs(z)))


def z_critical(tail: float) -> float:
    return -float(special.ndtri(tail))
