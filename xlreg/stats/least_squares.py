"""Linear regression. Each figure is worked out from exact cross products and rounded to a double once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np

from xlreg.stats import Floats
from xlreg.stats.basis import Basis
from xlreg.stats.distributions import f_upper_tail, t_for_confidence, t_two_tail
from xlreg.stats.exact import WIDE, Decimals, combinations, cross_products, root

INTERCEPT = "Intercept"

_UNDEFINED = Decimal("NaN")
_WORTH_NAMING = Decimal("1e-11")  # a smaller share in a redundant column is only the inputs' rounding


@dataclass(frozen=True, eq=False)
class Regression:
    """A fitted model. Arrays follow `terms`, and a figure that the data leave undefined is NaN."""

    terms: tuple[str, ...]
    """The intercept, if there is one, then the x columns."""
    coefficients: Floats
    standard_errors: Floats
    t_stats: Floats
    p_values: Floats
    redundant: dict[int, tuple[str, ...]]
    """Each term left out, by position, with the earlier terms that it repeats. Its coefficient is 0."""
    constant: bool
    exact_fit: bool
    observations: int
    multiple_r: float
    r_square: float
    adjusted_r_square: float
    standard_error: float
    df_regression: int
    df_residual: int
    ss_regression: float
    ss_residual: float
    ss_total: float
    ms_regression: float
    ms_residual: float
    f: float
    significance_f: float
    y: Floats = field(repr=False)
    x: tuple[Floats, ...] = field(repr=False)
    """One array for each x column."""
    _columns: tuple[Floats, ...] = field(repr=False)  # one for each term
    _basis: Basis = field(repr=False)
    _solution: Decimals = field(repr=False)

    @property
    def df_total(self) -> int:
        return self.df_regression + self.df_residual

    @property
    def kept(self) -> list[int]:
        """The positions of the terms that are not redundant."""
        return self._basis.columns

    def coefficient(self, term: str) -> float:
        return float(self.coefficients[self.terms.index(term)])

    def intervals(self, confidence: float = 95) -> tuple[Floats, Floats]:
        """Each coefficient's lower and upper limit, at a level in percent."""
        margin = t_for_confidence(confidence, self.df_residual) * self.standard_errors
        return self.coefficients - margin, self.coefficients + margin

    @property
    def predicted(self) -> Floats:
        return np.asarray(self._parts_of_y[0])

    @property
    def residuals(self) -> Floats:
        return np.asarray(self._parts_of_y[1])

    @cached_property
    def standard_residuals(self) -> Floats:
        """The ToolPak's: residuals over their own standard deviation, with no regard to leverage."""
        return self.residuals / (np.sqrt(self.ss_residual / self.df_total) or np.nan)

    def predict(self, x: Sequence[Floats]) -> Floats:
        """The fitted value at new points, given as one array for each x column."""
        return np.asarray(combinations(self._kept_columns(x), self._solution[None])[0])

    def whitened(self, x: Sequence[Floats]) -> Floats:
        """Points in coordinates that make the fitted data orthonormal: a row a kept term, a column a point."""
        return combinations(self._kept_columns(x), self._whitening)

    def leverage(self, x: Sequence[Floats]) -> Floats:
        """The variance of the fitted value at each point, in units of the error variance."""
        return np.asarray(np.square(self.whitened(x)).sum(axis=0))

    @property
    def whitening(self) -> Floats:
        """The lower triangle W behind `whitened`. The kept coefficients' covariance is ms_residual * W.T @ W."""
        return self._whitening.astype(float)

    def subset(self, chosen: Sequence[int]) -> "Regression":
        """The regression on some of the x columns, by position, without another pass over the data."""
        terms = [0] * self.constant + [column + self.constant for column in chosen]
        products = self._basis.products[np.ix_([*terms, -1], [*terms, -1])]
        columns, names = [self._columns[term] for term in terms], [self.terms[term] for term in terms]
        return _solve(products, self.y, columns, names, self.constant)

    @cached_property
    def _parts_of_y(self) -> Floats:
        if self.exact_fit:
            return np.array([self.y, np.zeros(self.observations)])
        with localcontext(WIDE):
            weights = np.array([[*self._solution, Decimal(0)], [*-self._solution, Decimal(1)]])
        return combinations([*(self._columns[term] for term in self.kept), self.y], weights)

    @cached_property
    def _whitening(self) -> Decimals:
        with localcontext(WIDE):
            return self._basis.orthonormal()

    def _kept_columns(self, x: Sequence[Floats]) -> list[Floats]:
        columns = _with_ones(x, len(x[0]) if len(x) else self.observations, self.constant)
        return [columns[term] for term in self.kept]


def least_squares(y: Floats, x: Sequence[Floats], names: Sequence[str], constant: bool = True) -> Regression:
    """Regress y on the x columns. All values must be finite. Of columns that repeat each other, the first is kept."""
    columns = _with_ones(x, len(y), constant)
    return _solve(cross_products([*columns, y]), y, columns, [INTERCEPT] * constant + list(names), constant)


def _with_ones(x: Sequence[Floats], rows: int, constant: bool) -> list[Floats]:
    return [np.broadcast_to(1.0, rows)] * constant + list(x)


def _solve(products: Decimals, y: Floats, columns: list[Floats], terms: list[str], constant: bool) -> Regression:
    with localcontext(WIDE):
        basis, redundant = _independent_columns(products, terms)
        fit = basis.project(len(terms))
        df_regression, df_residual = len(basis.columns) - constant, len(y) - len(basis.columns)
        explained = sum(fit.explained[constant:], Decimal(0))
        leftover = Decimal(0) if fit.is_exact else fit.leftover
        total = explained + leftover
        variance, mean_explained = _ratio(leftover, df_residual), _ratio(explained, df_regression)
        errors = [root(variance * entry) for entry in basis.inverse_diagonal()]

        def by_term(figures: Sequence[Decimal], otherwise: float = np.nan) -> Floats:
            values = np.full(len(terms), otherwise)
            values[basis.columns] = figures
            return values

        t_stats = by_term(list(map(_ratio, fit.coefficients, errors)))
        f = float(_ratio(mean_explained, variance))
        return Regression(
            terms=tuple(terms),
            coefficients=by_term(fit.coefficients, otherwise=0.0),
            standard_errors=by_term(errors),
            t_stats=t_stats,
            p_values=t_two_tail(t_stats, df_residual),
            redundant=redundant,
            constant=constant,
            exact_fit=fit.is_exact,
            observations=len(y),
            multiple_r=float(root(_ratio(explained, total))),
            r_square=float(_ratio(explained, total)),
            adjusted_r_square=float(1 - _ratio(variance * (df_regression + df_residual), total)),
            standard_error=float(root(variance)),
            df_regression=df_regression,
            df_residual=df_residual,
            ss_regression=float(explained),
            ss_residual=float(leftover),
            ss_total=float(total),
            ms_regression=float(mean_explained),
            ms_residual=float(variance),
            f=f,
            significance_f=f_upper_tail(f, df_regression, df_residual),
            y=y,
            x=tuple(columns[constant:]),
            _columns=tuple(columns),
            _basis=basis,
            _solution=np.array(fit.coefficients, dtype=object),
        )


def _independent_columns(products: Decimals, terms: list[str]) -> tuple[Basis, dict[int, tuple[str, ...]]]:
    basis, redundant = Basis(products), {}
    for column in range(len(terms)):
        projection = basis.project(column)
        if projection.is_exact:
            parts = zip(basis.columns, projection.shares)
            redundant[column] = tuple(terms[kept] for kept, share in parts if share > _WORTH_NAMING)
        else:
            basis.add(column, projection)
    return basis, redundant


def _ratio(numerator: Decimal, denominator: Decimal | int) -> Decimal:
    return numerator / denominator if denominator else _UNDEFINED
