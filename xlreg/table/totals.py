"""Tells the rows that sum up a table from its data. A name alone seldom does: Max may be a salesman."""

import re
from collections.abc import Callable
from itertools import compress

import numpy as np

from xlreg.errors import InputError
from xlreg.stats import Floats, Mask
from xlreg.table.body import Body
from xlreg.table.grid import Kind
from xlreg.table.numbers import all_folded
from xlreg.table.sums import are_means, are_sums, ends_with_two_subtotals, mostly_near, near, significant_digits, tally

_SUMS = ("total", "totaal", "sum", "somme", "soma", "gesamt", "ergebnis", "合计", "合計", "итого")
_MEANS = ("average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio", "media", "média", "平均")
_SAYS_SUM, _SAYS_MEAN = (rf"(?:{'|'.join(words)})(?:s|e|a|me)?\b" for words in (_SUMS, _MEANS))
_TOTAL = r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|somme|gesamt\w*|合计|合計|итого"
_SUBTOTAL = re.compile(r"sub-? ?total.*|.*\w total")
_PLAIN = re.compile(
    rf"(?:{_TOTAL}|average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|median|count|minimum|maximum"
    r"|std?\.? ?dev|standard deviation|variance)\W*"
)
_STATISTICS: dict[str, Callable[[Floats], Floats]] = {
    f"{_SAYS_SUM}|^all$|^overall$": lambda terms: np.nansum(terms, axis=0),
    f"{_SAYS_MEAN}|^all$|^overall$": lambda terms: np.nanmean(terms, axis=0),
    "median": lambda terms: np.nanmedian(terms, axis=0),
    "^min": lambda terms: np.nanmin(terms, axis=0),
    "^max": lambda terms: np.nanmax(terms, axis=0),
    r"^count|^n\W*$": lambda terms: np.sum(~np.isnan(terms), axis=0),
}
_ANY_NAME = "|".join([*_STATISTICS, _PLAIN.pattern])
_IN_A_FOOTER = r"\b(?:range|mode|var|cv|s[de]|error|std\w*|skew\w*|kurt\w*|q[13]|quartile|check)\b|%"
_LONGEST_FOOTER, _MOST_STRANGERS, _MOST_MISSES = 20, 3, 500


def total_rows(body: Body, first: int, end: int) -> Mask:
    """Which of the body's rows, from `first` to `end`, are subtotals, totals or summary figures."""
    totals = _subtotals(body, first, end)
    earliest = max(first + 2, end - _LONGEST_FOOTER, *np.flatnonzero(totals)[-1:])
    for start in _worth_a_look(body, totals, first, range(earliest, end)):
        above = body.figures[first:start][~totals[first:start]]
        is_sure = totals[start] or _agrees_with_name(body, start, above) or _is_unnamed_summary(body, start, above)
        if not (is_sure or _has_plain_name(body, start)):
            continue
        strangers = [at for at in range(start + 1, end) if not _suits_a_footer(body, at, above, is_sure)]
        if not strangers or (is_sure and body.after_gap[start] and len(strangers) <= _MOST_STRANGERS):
            totals[start:end] = True
            break
        if is_sure and len(strangers) <= _MOST_STRANGERS and _has_plain_name(body, start):
            raise InputError(
                f"Row {body.rows[start] + 1} sums up the table, so row {body.rows[strangers[0]] + 1} below it may or "
                "may not be data. Move it above if it is. If not, give ranges such as B1:B43."
            )
    _refuse_double_counting(body, totals, first, end)
    return totals[first:end]


def _subtotals(body: Body, first: int, end: int) -> Mask:
    """Rows that give the sum or the mean of those since some earlier such row, or the sum of all below."""
    totals, figures = np.zeros(len(body.rows), bool), body.figures
    if len(below := figures[first + 1 : end]) > 2 and mostly_near(tally(below)[0], figures[first]):
        totals[first] = _says(body, first, _SAYS_SUM) or _is_unnamed_summary(body, first, below, or_mean=False)
    is_nameless = ~body.has_name & ((~body.has_name).mean() < 0.5)
    since = np.zeros((1, 2, figures.shape[1]))  # sums and counts, from the top and from each of the latest subtotals
    start = done = first + totals[first]
    means, misses = [], 0
    for at in (done + np.flatnonzero((_named(body, _SUMS + _MEANS) | is_nameless)[done:end])).tolist():
        since += tally(figures[done:at])
        sums, counts = since.transpose(1, 0, 2)
        if _says(body, at, _SAYS_SUM):
            totals[at] = _has_plain_name(body, at, _SUBTOTAL) or mostly_near(sums, figures[at]).any()
        elif _says(body, at, _SAYS_MEAN):
            agrees = near(sums / np.where(counts > 1, counts, np.nan), figures[at], 1e-3)
            totals[at] = agrees.any() and (agrees | np.isnan(figures[at])).all(axis=1).any()
            means.append(at)
        elif is_nameless[at] and mostly_near(sums[-1], figures[at]):
            totals[at] = _is_unnamed_summary(body, at, figures[start:at], or_mean=False)
        done, misses = at + totals[at], 0 if totals[at] else misses + 1
        if totals[at]:
            since, start = np.concatenate([since[:1], since[1:][-_LONGEST_FOOTER:], 0 * since[:1]]), done
        elif misses > _MOST_MISSES:  # such rows are just part of the data
            break
    if not totals[means].all() or figures.shape[1] == 1:
        totals[[at for at in means if totals[at] and _is_a_category(body, at)]] = False
    return totals


def _worth_a_look(body: Body, totals: Mask, first: int, last_rows: range) -> list[int]:
    """A quick sieve: the rows with a telling name, or with a figure near the sum or mean of those above."""
    rows = slice(last_rows.start, last_rows.stop)
    figures, before = body.figures[rows], body.figures[: rows.start]
    counted = ~np.isnan(figures) & ~totals[rows, None]
    own = np.stack([np.where(counted, figures, 0), counted], axis=1)
    above = tally(before[first:]) - tally(before[totals[: rows.start]]) + own.cumsum(axis=0) - own
    sums, counts = above.transpose(1, 0, 2)
    adds_up = (near(sums, figures, 1e-6) | near(sums / np.maximum(counts, 1), figures, 1e-6)).any(axis=1)
    has_text = body.filled[rows] > np.count_nonzero(~np.isnan(figures), axis=1)
    sieve = zip(last_rows, (adds_up | totals[rows]).tolist(), has_text.tolist())
    return [at for at, is_likely, is_named in sieve if is_likely or (is_named and _says(body, at, _ANY_NAME))]


def _says(body: Body, at: int, pattern: str) -> bool:
    return any(re.search(pattern, name) for name in body.texts(at))


def _named(body: Body, words: tuple[str, ...]) -> Mask:
    """A quick first sieve: the rows with one of the words anywhere in their text."""
    texts = body.grid.take(body.grid.kinds == Kind.TEXT)
    distinct = np.flatnonzero(np.bincount(texts.values.astype(np.intp)))
    names = all_folded([texts.strings[index] for index in distinct.tolist()])
    present = filter("\n".join(names).__contains__, words)
    said = distinct[[at for word in present for at, name in enumerate(names) if word in name]]
    return np.isin(body.rows, texts.rows[np.isin(texts.values, said)])


def _has_plain_name(body: Body, at: int, name: re.Pattern[str] = _PLAIN) -> bool:
    """Under such a name the figures may be stale, or weighted."""
    starts_with_text = body.row(at).kinds[0] == Kind.TEXT
    return bool(starts_with_text and name.fullmatch(body.texts(at)[0]) and not _is_a_category(body, at))


def _is_a_category(body: Body, at: int) -> bool:
    """Its name stands in another row too, as a rating of Average does."""
    own, cells = body.row(at), body.grid.take(slice(10_000))
    others = cells.values[(cells.kinds == Kind.TEXT) & (cells.rows != body.rows[at])]
    repeated = compress(body.texts(at), np.isin(own.values[own.kinds == Kind.TEXT], others))
    return any(re.search("|".join(_STATISTICS), name) and not re.fullmatch(_TOTAL, name) for name in repeated)


def _agrees_with_name(body: Body, at: int, above: Floats) -> bool:
    held = ~np.isnan(above).all(axis=0)
    figures = body.figures[at, held]
    claimed = (statistic for pattern, statistic in _STATISTICS.items() if _says(body, at, pattern))
    agreeing = max((near(statistic(above[:, held]), figures, 1e-3).sum() for statistic in claimed), default=0)
    return bool(2 * agreeing > np.count_nonzero(np.nan_to_num(figures))) and not _is_a_category(body, at)


def _is_unnamed_summary(body: Body, at: int, above: Floats, or_mean: bool = True) -> bool:
    """Its figures are their columns' sums or means, and that is no accident of a few small numbers."""
    held = ~np.isnan(body.figures[at]) & ~np.isnan(above).all(axis=0)
    if not held.any():
        return False
    figures, terms = body.figures[at, held], above[:, held]
    is_sum, is_mean = are_sums(figures, terms), are_means(figures, terms) & or_mean
    if not (is_sum | is_mean).any():
        return False
    is_odd = not (body.is_complete[at] and body.has_name[at]) or _says(body, at, _SAYS_SUM)
    digits = significant_digits(figures)
    is_new = ~(terms == figures).any(axis=0)
    is_finer = digits >= np.minimum(15, significant_digits(np.nan_to_num(terms[:_LONGEST_FOOTER])).max(axis=0) + 4)
    enough_digits = 3 if is_odd or is_sum.mean() > 0.5 else 5
    if (is_sum & (digits >= enough_digits)).any() or (is_mean & is_new & is_finer).any():
        return True  # whatever the other figures are, since they may be ratios
    stands_out = (np.abs(figures) > 3 * np.nanmax(np.abs(terms), axis=0)).all()
    is_telling = is_odd or stands_out or (len(figures) > 1 and (is_sum.all() or len(terms) >= 5))
    return bool((is_sum | is_mean).all() and is_new.any() and is_telling)


def _suits_a_footer(body: Body, at: int, above: Floats, is_sure: bool) -> bool:
    if _has_plain_name(body, at) or _agrees_with_name(body, at, above):
        return True
    held = ~np.isnan(above).all(axis=0)
    unnamed = () if body.texts(at) else _STATISTICS.values()
    is_statistic = any(mostly_near(statistic(above[:, held]), body.figures[at, held], 1e-12) for statistic in unnamed)
    return is_sure and (is_statistic or not body.is_complete[at] or _says(body, at, _IN_A_FOOTER))


def _refuse_double_counting(body: Body, totals: Mask, first: int, end: int) -> None:
    """Subtotals that are named like records, as in a pivot table, are given away by the last row."""
    if totals[: end - 1].any() or end == first:
        return
    above, last = body.figures[first : end - 1], body.figures[end - 1]
    if totals[end - 1]:
        is_unclear = any(mostly_near(tally(above)[0] / times, last, 1e-9) for times in (2, 3))
    else:
        is_unclear = ends_with_two_subtotals(body.figures[first:end])
    if is_unclear:
        raise InputError(
            f"The figures in row {body.rows[end - 1] + 1} show that some rows of the table are subtotals. "
            "Delete those, or add the word Total to their names."
        )
