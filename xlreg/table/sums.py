"""Whether a row of figures adds up other rows. Arrays have a column for each variable, and NaN for a gap."""

import numpy as np

from xlreg.stats import Floats, Integers, Mask

_LONGEST_SECTIONS = 10_000


def tally(figures: Floats) -> Floats:
    """Each column's sum, and its count."""
    held = ~np.isnan(figures)
    return np.array([figures.sum(axis=0, where=held), np.count_nonzero(held, axis=0)])


def near(exact: Floats, figures: Floats, share: float) -> Mask:
    return np.asarray((np.abs(exact - figures) <= share * np.abs(figures)) & (figures != 0))


def mostly_near(exact: Floats, figures: Floats, share: float = 1e-3) -> Mask:
    """Half of a row's figures, since some may be ratios. By default as near as the rounded figures of an export."""
    needed = max(1, np.count_nonzero(np.nan_to_num(figures)) / 2)
    return np.asarray(near(exact, figures, share).sum(axis=-1) >= needed)


def are_sums(figures: Floats, terms: Floats) -> Mask:
    """Of three terms or more, and not as in 1, 1, 2, 4."""
    alike = np.maximum(np.sum(terms > 0, axis=0), np.sum(terms < 0, axis=0))
    is_largest = np.abs(figures) > np.nanmax(np.abs(terms), axis=0)
    return np.asarray(near(tally(terms)[0], figures, 1e-9) & (alike >= 3) & is_largest & (figures != 2 * terms[-1]))


def are_means(figures: Floats, terms: Floats) -> Mask:
    """Judged by the spread, since values with a large offset all lie near their mean."""
    (sums, counts), spread = tally(terms), np.nanmax(terms, axis=0) - np.nanmin(terms, axis=0)
    return np.asarray((np.abs(sums / counts - figures) < 1e-10 * spread) & (counts > 2) & (figures != 0))


def significant_digits(numbers: Floats) -> Integers:
    spelt = (f"{abs(number):.14e}".partition("e")[0].rstrip("0") for number in numbers.ravel().tolist())
    return np.array([len(text) - 1 for text in spelt]).reshape(numbers.shape)


def ends_with_two_subtotals(rows: Floats) -> bool:
    """The last row is the sum of some just above it, and so is the row before those, in too many digits for chance."""
    rest, evidence = np.nan_to_num(rows[-_LONGEST_SECTIONS:])[::-1], 0
    for _ in range(2):
        if len(rest) < 3:
            return False
        total, terms = rest[0], rest[1:]
        is_largest = (np.abs(total) > 1.001 * np.maximum.accumulate(np.abs(terms))).any(axis=1)
        if not (matches := np.isclose(terms.cumsum(axis=0), total, 1e-9, 0).all(axis=1) & is_largest).any():
            return False
        rest, evidence = terms[matches.argmax() + 1 :], evidence + int(significant_digits(total).sum())
    return evidence >= 6
