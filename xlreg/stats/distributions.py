"""Tail areas and critical values, from scipy.special: scipy.stats takes a second to import."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from xlreg.stats import Floats


def t_two_tail(t: ArrayLike, df: float) -> Floats:
    """How often Student's t falls further from zero than `t`."""
    return np.asarray(2 * special.stdtr(df, -np.abs(np.asarray(t, dtype=float))))


def t_critical(tail: float, df: float) -> float:
    """The value that Student's t exceeds with probability `tail`."""
    return -float(special.stdtrit(df, tail))


def t_for_confidence(percent: float, df: float) -> float:
    """How many standard errors an interval reaches to each side."""
    return t_critical((100 - percent) / 200, df)


def f_upper_tail(f: float, df1: float, df2: float) -> float:
    return float(special.fdtrc(df1, df2, f))
