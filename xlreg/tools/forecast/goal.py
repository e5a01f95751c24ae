"""Goal seek: a wide search here, then secant steps on the sheet, which follow the target and the other inputs."""

import math
from dataclasses import replace

import numpy as np

from xlreg.report.block import Cell, Formula
from xlreg.report.style import Style
from xlreg.stats import Floats
from xlreg.stats.goal_seek import WORSE, Miss, Search, Step, search, secant_steps
from xlreg.tools.forecast.decision import Decision
from xlreg.tools.forecast.desk import ALERT, OUTSIDE_TEXT, RIGHT, Desk
from xlreg.tools.forecast.formulas import Figure, formula
from xlreg.tools.forecast.inputs import Input
from xlreg.tools.forecast.workings import OUTSIDE, Case
from xlreg.words import figure, listing

_NONE = "None found"


def with_solved_input(decision: Decision) -> Decision:
    """A new input that is only solved for has no value to start from, so it starts at its solution."""
    if decision.solve is None or not math.isnan(decision.network.inputs[decision.solve].value):
        return decision
    roots = _search(decision, decision.network.inputs[decision.solve]).roots
    return replace(decision, network=decision.network.starting_at({decision.solve: roots[0] if roots else 1.0}))


def write_goal(desk: Desk, name: str) -> dict[str, object]:
    decision, one = desk.decision, desk.network.inputs[name]
    miss, found = _miss(decision, name), _search(decision, one)
    start = found.roots[0] if found.roots else one.value
    stride = max(1e-3 * (one.high - one.low if one.high > one.low else abs(start) or 1), 1e-9 * abs(start))
    tolerance = _tolerance(miss, decision.target, found.closest, stride)
    if not found.roots and abs(miss(np.array([found.closest]))[0]) <= tolerance and _turns(miss, found.closest, stride):
        start = found.closest  # the forecast touches the target without crossing it
    steps = secant_steps(miss, start, stride, tolerance)
    case, reached = _write_steps(desk, name, steps, tolerance)
    is_outside = bool(reached.value and case[OUTSIDE].value)
    answer = formula(
        f'IF({{0}},{{1}},"{_NONE}")', reached, case[name], result=case[name].value if reached.value else _NONE
    )
    flag = formula(
        f'IF(AND({{0}},{{1}}>0),"{OUTSIDE_TEXT}","")', reached, case[OUTSIDE], result=OUTSIDE_TEXT * is_outside
    )
    desk.block.heading("Goal seek")
    desk.block.line(f"{name} needed", Cell(answer, desk.style(name) | RIGHT | Style(bold=True)), Cell(flag, ALERT))
    desk.explain("The value at which the forecast equals the target, with the other inputs as they stand.")
    desk.notes += _notes(desk, one, found, bool(reached.value), is_outside)
    value = case[name].value if reached.value else None
    return {"input": name, "value": value, "other_values": found.roots[1:], "outside_the_data": is_outside}


def _miss(decision: Decision, name: str) -> Miss:
    def miss(tries: Floats) -> Floats:
        return decision.network.exactly_at({name: tries}).result - decision.target

    return miss


def _search(decision: Decision, one: Input) -> Search:
    """With the best root first: one that is inside the data, and then the nearest."""
    near = 1.0 if math.isnan(one.value) else one.value
    low, high = (one.low, one.high) if one.low < one.high else (near - (abs(near) or 1), near + (abs(near) or 1))
    found = search(_miss(decision, one.name), low, high)
    outside = dict(zip(found.roots, decision.network.at({one.name: np.array(found.roots)}).outside().tolist()))
    return replace(found, roots=sorted(found.roots, key=lambda root: (outside[root], abs(root - near))))


def _tolerance(miss: Miss, target: float, at: float, stride: float) -> float:
    """A miss that is negligible beside the effect of a stride, or that rounding the input and the forecast explains."""
    effect = float(np.nan_to_num(abs(np.diff(miss(np.array([at, at + stride])))[0])))
    return effect * (1e-7 + 1e-15 * abs(at) / stride) + 1e-14 * abs(target)


def _turns(miss: Miss, at: float, stride: float) -> bool:
    before, middle, after = np.abs(miss(at + stride * np.array([-1, 0, 1])))
    return bool(before > middle < after)


def _write_steps(desk: Desk, name: str, steps: list[Step], tolerance: float) -> tuple[Case, Figure]:
    """The formulas of `secant_steps`. Returns the last case, and a cell that says whether it is on target."""
    record, target = desk.workings.beside, desk.settings[-1]
    record.heading("Goal seek, by the secant method")
    within = record.line("Tolerance", tolerance).part(0, 1)
    record.table(["Try", "Miss", "Anchor", "Anchor's miss"], [])
    attempt: float | Formula = steps[0].attempt
    anchors: list[Formula] = []
    for number, (step, following) in enumerate(zip(steps, [*steps[1:], steps[-1]])):
        case = desk.workings.case(f"Goal seek, try {number + 1}", {name: attempt})
        miss = formula("{0}-{1}", case[desk.network.result], target, result=step.miss)
        row = record.line(case[name].link, miss, *anchors)
        cells = [*(row.part(0, column) for column in range(4)), within]
        is_near = "ISNUMBER({1})" if number < 2 else f"IFERROR(ABS({{1}})<=MAX({WORSE}*ABS({{3}}),{{4}}),0)"
        secant = "IF(OR(ABS({1})<={4},{1}={3}),{0},{0}-{1}/({1}-{3})*({0}-{2}))"
        attempt = formula(f"IF({is_near},{secant},({{0}}+{{2}})/2)", *cells, result=following.attempt)
        anchors = [
            formula(f"IF({is_near},{{0}},{{2}})" if number else "{0}", *cells, result=following.anchor),
            formula(f"IF({is_near},{{1}},{{3}})" if number else "{1}", *cells, result=following.anchor_miss),
        ]
        if not number:
            attempt = following.attempt
    is_reached = int(abs(steps[-1].miss) <= tolerance)
    reached = formula("IFERROR(IF(ABS({1})<={4},1,0),0)", *cells, result=is_reached)
    return case, Figure(record.line("On target", reached).part(0, 1), is_reached)


def _notes(desk: Desk, one: Input, found: Search, is_reached: bool, is_outside: bool) -> list[str]:
    goal = f"{desk.network.result} to {figure(desk.decision.target, 6)}"
    if not is_reached:
        closest = float(desk.network.at({one.name: found.closest}).result[0])
        return [
            f"No value of {one.name} brings {goal} with the other inputs as they stand. "
            f"The nearest found is {figure(closest, 6)}."
        ]
    notes = [f"The value of {one.name} that brings {goal} lies outside the data, where the model is untested."]
    others = listing(one.spoken(root, desk.date1904) for root in found.roots[1:])
    return notes * is_outside + [f"{one.name} also brings {goal} at {others}."] * bool(others)
