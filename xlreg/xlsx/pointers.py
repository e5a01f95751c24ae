"""Finds the user's formulas that may refer to a sheet: in cells, in rules and in charts."""

import html
import re
from collections.abc import Iterator, Sequence

from xlreg.report.page import CHART_NAME
from xlreg.table.area import Area
from xlreg.xlsx.package import Package, link_id
from xlreg.xlsx.workbook import Workbook

_FORMULA = re.compile(r"<(?:\w+:)?(?:f|formula[12]?)>([^<]*)<")


def formulas_naming(workbook: Workbook, target: str, skipped: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Where each stands, and its text. Cells of the `skipped` sheets are not searched."""
    package = workbook.package
    mention = max(re.split("[^A-Za-z0-9 ]", target), key=len).encode()  # a part of the name that no escape can alter
    for name, part in workbook.sheets.items():
        if name not in skipped and package.holds(part, b"!") and package.holds(part, mention):
            yield from ((str(Area(name, *at)), text) for at, text in workbook.formulas(name).items())
            rules = b"".join(package.pieces(part)).rpartition(b"sheetData")[2].decode(errors="replace")
            yield from ((f"A rule or sparkline on {name}", html.unescape(text)) for text in _FORMULA.findall(rules))
    for name, tab in workbook.tabs.items():
        for drawing in package.linked(tab.part, "drawing") if tab else ():
            yield from ((f"A chart on {name}", text) for text in _plotted(package, drawing))


def _plotted(package: Package, drawing: str) -> Iterator[str]:
    links = package.links(drawing)
    for frame in package.xml(drawing).iterfind(".//{*}graphicFrame"):
        chart, properties = frame.find(".//{*}chart"), frame.find(".//{*}cNvPr")
        if chart is not None and properties is not None and not properties.get("name", "").startswith(CHART_NAME):
            yield from (formula.text or "" for formula in package.xml(links[link_id(chart)].part).iterfind(".//{*}f"))
