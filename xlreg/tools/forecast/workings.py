"""The network in Excel's formulas: each model's figures, then a grid with a row for each case that the sheet shows.

The formulas use no arrays that need entering as such, and nothing newer than Excel 2007.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter

from xlreg.report.block import Block, Constant, Formula, Span, Value
from xlreg.report.style import HEADER, QUIET, TITLE
from xlreg.stats.distributions import t_for_confidence
from xlreg.table.expression import Expression, Leaf, Level, Name, spell
from xlreg.tools.forecast.decision import Decision
from xlreg.tools.forecast.model import Model
from xlreg.tools.forecast.network import LIMITS, Cases, Definition
from xlreg.tools.forecast.terms import SeasonOf

Parts = Sequence[str | Span]
OUTSIDE = ("outside",)
"""The key of the column that counts a case's figures which lie outside the data."""


@dataclass(frozen=True)
class Figure:
    """A cell and the number in it."""

    cell: Span
    value: float

    @property
    def link(self) -> Formula:
        return Formula([self.cell], self.value)


Case = Mapping[Hashable, Figure]
"""A row of the grid, by a quantity's name, or by a model and one of LIMITS, "fitted" or "leverage"."""


def fill(template: str, *pieces: Figure | Span | Parts) -> list[str | Span]:
    """The parts of a formula, with a piece in each numbered gap of the template."""
    parts: list[str | Span] = []
    for text, gap, _, _ in Formatter().parse(template):
        piece = pieces[int(gap)] if gap else []
        parts += [text, *([piece.cell] if isinstance(piece, Figure) else [piece] if isinstance(piece, Span) else piece)]
    return parts


def formula(template: str, *pieces: Figure | Span | Parts, result: Constant) -> Formula:
    return Formula(fill(template, *pieces), result)


@dataclass(frozen=True)
class _Constants:
    """Where a model's figures stand."""

    at_centre: Span
    reach: Span
    centres: Span
    slopes: Span
    weights: Span
    whitened_centre: Span


class Workings:
    def __init__(self, decision: Decision, typed: Mapping[str, Span], level: Span) -> None:
        """`typed` are the input cells."""
        self.block, self._decision, self._network = Block(), decision, decision.network
        self.record = Block()
        """For other workings than cases, beside the grid."""
        self.block.line("Workings", style=TITLE)
        self.block.line("The decision sheet's formulas point here. Change nothing on this sheet.", style=QUIET)
        self._constants = {model: self._write_constants(model, level) for model in self._network.models}
        self.menus = {name: self._write_levels(name) for name, one in self._network.inputs.items() if one.levels}
        self._write_header()
        self.base: Case = {}
        self.base = self.case("Your inputs", {name: self._checked(name, cell) for name, cell in typed.items()})

    def case(self, label: str, changes: Mapping[str, float | Formula], limit: tuple[Model, str] | None = None) -> Case:
        """A row in which some inputs differ from the user's, or one model's forecast is at one of its LIMITS."""
        values = {name: number_in(one) for name, one in changes.items()}
        row = _Row(self.block, self._columns, self.block.line(label).row)
        cases = self._network.at(values | ({limit[0].name: self.base[limit].value} if limit else {}))
        for name in self._network.inputs:
            row.put(name, changes[name] if name in changes else self.base[name].link)
        for step in self._network.steps:
            if isinstance(step, Definition):
                parts = self._spell(step.expression, row.figures)
            else:
                parts = self._write_model(step, row, cases)
            if limit and step is limit[0]:
                parts = [self.base[limit].cell]
            row.put(step.name, Formula(parts, float(cases.values[step.name][0])))
        checked, lowest, highest = (self._checked_part(line) for line in (row.number, *self._bounds))
        template = "IFERROR(SIGN(SUMPRODUCT(ISNUMBER({1})*({0}<{1})+ISNUMBER({2})*({0}>{2}))),1)"
        is_outside = cases.outside()[0] or any(math.isnan(one[0]) for one in cases.values.values())
        row.put(OUTSIDE, formula(template, checked, lowest, highest, result=int(is_outside)))
        return row.figures

    def _spell(self, expression: Expression, case: Case, fitted: Parts = ()) -> Parts:
        def leaf(part: Leaf) -> Parts:
            match part:
                case Name(name):
                    return [case[name].cell]
                case Level(name):
                    return fill(f"IF({{0}}={self._network.code(part)},1,0)", case[name])
                case SeasonOf(length, season, period):
                    return fill(f"IF(MOD(INT({{0}})-1,{length})+1={season},1,0)", case[period])
            return fitted

        return spell(expression, leaf)

    def fitted_limits(self, model: Model, case: Case) -> list[Parts]:
        """The LIMITS on the scale of y."""
        pieces = case[model, "fitted"], self._constants[model].reach, case[model, "leverage"]
        return [fill(f"({{0}}{side}{{1}}*SQRT({one}{{2}}))", *pieces) for one in ("1+", "") for side in "-+"]

    def _write_model(self, model: Model, row: "_Row", cases: Cases) -> Parts:
        """Fill in a model's columns, and return the formula of its forecast."""
        constants, estimate = self._constants[model], cases.estimates[model]
        for position, (term, value) in enumerate(zip(model.terms, estimate.terms[0].tolist())):
            row.put((model, position), Formula(self._spell(term, row.figures), value))
        offsets = fill("{0}-{1}", row.figures[model, 0].cell.part(0, 0, 1, len(model.terms)), constants.centres)
        fitted = fill("{0}+SUMPRODUCT({1},{2})", constants.at_centre, offsets, constants.slopes)
        leverage = fill("SUMPRODUCT((MMULT({0},{1})+{2})^2)", offsets, constants.weights, constants.whitened_centre)
        row.put((model, "fitted"), Formula(fitted, float(estimate.fitted[0])))
        row.put((model, "leverage"), Formula(leverage, float(estimate.leverage[0])))
        ends = [self._spell(model.way_back, row.figures, limit) for limit in self.fitted_limits(model, row.figures)]
        if any(operator in "*/" for operator, _ in model.response.undo):  # a negative factor turns an interval over
            ends = [fill(f"{pick}({{0}},{{1}})", *pair) for pair in (ends[:2], ends[2:]) for pick in ("MIN", "MAX")]
        for name, parts, values in zip(LIMITS, ends, cases.limits(model, self._decision.confidence)):
            row.put((model, name), Formula(parts, float(values[0])))
        return self._spell(model.way_back, row.figures, [row.figures[model, "fitted"].cell])

    def _write_constants(self, model: Model, level: Span) -> _Constants:
        block, fit, centred = self.block, model.fit, model.centred

        def line(caption: str, values: Iterable[Value]) -> Span:
            cells = block.line(caption, *values)
            return cells.part(0, 1, 1, cells.width - 1)

        block.heading(f"The model of {model.design.y.name.strip()}, measured from the centre of its data")
        at_centre = line("Fitted value at the centre", [centred.fitted_at_centre])
        error, df = line("Standard error", [fit.standard_error]), line("Degrees of freedom", [fit.df_residual])
        reach = t_for_confidence(self._decision.confidence, fit.df_residual) * fit.standard_error
        times_t = line("Standard error × t", [formula("{0}*TINV(1-{1},{2})", error, level, df, result=reach)])
        block.line("Term", *(term.name for term in model.design.terms), style=HEADER)
        centres, slopes = line("Centre", centred.centres), line("Slope", centred.slopes)
        block.line("Leverage is the sum of squares of the first row below plus each term's distance from", style=QUIET)
        block.line("its centre times its own row.", style=QUIET)
        whitened_centre = line("The centre", centred.whitened_centre)
        first, *_ = (line(term.name, weights) for term, weights in zip(model.design.terms, centred.weights.tolist()))
        weights = first.part(0, 0, *centred.weights.shape)
        return _Constants(at_centre, times_t, centres, slopes, weights, whitened_centre)

    def _write_levels(self, name: str) -> Span:
        levels = self._network.inputs[name].levels
        self.block.blank()
        table = self.block.table([name, "Code"], ([level, code] for code, level in enumerate(levels, 1)))
        return table.part(1, 0, len(levels))

    def _write_header(self) -> None:
        """The columns: first those that are checked against the data, with their limits, then the intervals."""
        columns: dict[Hashable, tuple[str, float, float]] = {}

        def add_quantity(name: str) -> None:
            one = self._network.quantities.get(name)
            columns[name] = (name, one.low, one.high) if one and one.is_bounded else (name, math.nan, math.nan)

        for name in self._network.inputs:
            add_quantity(name)
        for step in self._network.steps:
            if isinstance(step, Model):
                for position, (term, bounds) in enumerate(zip(step.design.terms, step.term_limits)):
                    columns[step, position] = f"Term: {term.name}", *bounds
                columns[step, "fitted"] = "Fitted value", math.nan, math.nan
                columns[step, "leverage"] = "Leverage", math.nan, step.leverage_limit
            add_quantity(step.name)
        self._checked_width = len(columns)
        models = self._network.models
        others = {(model, name): f"{model.name}: {name}" if models[1:] else name for model in models for name in LIMITS}
        self._columns = {key: column for column, key in enumerate([*columns, *others, OUTSIDE], 1)}
        titles, lows, highs = zip(*columns.values())
        self.block.heading("Cases")
        self.block.line("Case", *titles, *others.values(), "Outside the data", style=HEADER)
        self._bounds = [
            self.block.line(caption, *(None if math.isnan(bound) else bound for bound in values)).row
            for caption, values in zip(("Lowest in the data", "Highest in the data"), (lows, highs))
        ]

    def _checked_part(self, row: int) -> Span:
        return Span(self.block, row, 1, 1, self._checked_width)

    def _checked(self, name: str, cell: Span) -> Formula:
        """An input as a number. An empty cell or a stray word gives #N/A, where Excel would take it for 0."""
        value = self._network.inputs[name].value
        if levels := self.menus.get(name):
            code = fill("SUMPRODUCT((TRIM({0})={1})*{2})", cell, levels, levels.part(0, 1, levels.height))
            return formula("IF({0}>0,{0},NA())", code, result=value)
        return formula("IF(ISNUMBER({0}),{0},NA())", cell, result=value)


class _Row:
    def __init__(self, block: Block, columns: Mapping[Hashable, int], number: int) -> None:
        self._block, self._columns, self.number = block, columns, number
        self.figures: dict[Hashable, Figure] = {}

    def put(self, key: Hashable, value: float | Formula) -> None:
        self.figures[key] = Figure(self._block.put(self.number, self._columns[key], value), number_in(value))


def number_in(value: float | Formula) -> float:
    number = value.result if isinstance(value, Formula) else value
    assert isinstance(number, int | float)
    return number
