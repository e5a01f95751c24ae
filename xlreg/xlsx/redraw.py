"""Draws a page again on a sheet that already exists, keeping all that the user has put there."""

import re
from collections.abc import Sequence
from functools import cache

from xlreg.errors import InputError
from xlreg.report.page import Page
from xlreg.table.area import SHEET_COLUMNS, Area, column_index, parse_area
from xlreg.xlsx import sheet
from xlreg.xlsx.cells import Kept
from xlreg.xlsx.graft import Graft
from xlreg.xlsx.markup import Markup
from xlreg.xlsx.package import escaped

_ROW = re.compile(rb'<row r="(\d+)"([^>]*?)/?>')
_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*?)(?:/>|>.*?</c>)', re.S)
_STYLE = re.compile(rb' s="(\d+)"')
_SHARED_FORMULA = re.compile(rb'<f [^>]*t="shared"[^>]*?(?:/>|>[^<]*</f>)')


def redraw(
    graft: Graft, page: Page, old: Sequence[Area], looks: Sequence[int], charts: str, linked: Sequence[Area]
) -> None:
    """`old` is where our cells were, `looks` the styles we gave them, and `charts` how our charts' names start."""
    workbook = graft.workbook
    part = workbook.sheets[page.name]
    frame, rows = _opened(b"".join(workbook.package.pieces(part)), page.name)
    frame.remove("dimension")
    _remove_menus(frame, old)
    _remove_charts(graft, part, charts)
    if page.is_new:
        _merge_widths(frame, page)
        scope = list(workbook.tabs).index(page.name)
        graft.index.remove("definedName", rf'^(?=[^>]*\slocalSheetId="{scope}")(?=[^>]*\sname="xlreg_)')
    graft.draw(page, part, frame, _kept(graft, page, rows, old, set(looks), linked))
    # Excel calls a file damaged when its calculation chain lists a cell that has no formula. It builds a new one.
    for link, target in workbook.package.links(workbook.part).items():
        if target.kind == "calcChain":
            graft.edition.delete(workbook.part, link)


def recalculate_on_opening(graft: Graft) -> None:
    if not (old := graft.index.find("calcPr")):
        graft.index.insert(
            '<calcPr fullCalcOnLoad="1"/>', after=["sheets", "functionGroups", "externalReferences", "definedNames"]
        )
    else:
        attributes = re.sub(r'\sfullCalcOnLoad="\w+"', "", old[1])
        graft.index.text = graft.index.text.replace(
            old[0], f'<{graft.index.prefix}calcPr{attributes} fullCalcOnLoad="1"/>'
        )


def _opened(xml: bytes, name: str) -> tuple[Markup, bytes]:
    """A sheet without its rows, and the rows."""
    head, _, rest = xml.replace(b"<sheetData/>", b"<sheetData></sheetData>").partition(b"<sheetData>")
    rows, found, tail = rest.partition(b"</sheetData>")
    if not found or re.search(rb'<(?:c|row)(?! r=")[\s>/]|<!', rows):
        raise InputError(f"Sheet {name} was saved in an unusual form. Open the workbook in Excel and save it again.")
    return Markup((head + b"<sheetData/>" + tail).decode("utf-8-sig")), rows


def _spelt_out(cell: bytes, formula: str) -> bytes:
    """A shared formula may lean on a cell that is about to go."""
    return _SHARED_FORMULA.sub(lambda _: b"<f>%b</f>" % escaped(formula).encode(), cell)


def _kept(graft: Graft, page: Page, rows: bytes, old: Sequence[Area], looks: set[int], linked: Sequence[Area]) -> Kept:
    kept, was_ours, is_ours = Kept(), _Cover(old), _Cover(page.filled())
    for match in _ROW.finditer(rows):
        if attributes := re.sub(rb' spans="[^"]*"', b"", match[2]).rstrip():
            kept.rows[int(match[1]) - 1] = attributes
    column_of, inputs = (
        cache(lambda letters: column_index(letters.decode())),
        {(cell.top, cell.left) for cell in linked},
    )
    is_our_style = cache(lambda style: graft.styles.described(style).look in looks)
    formulas = graft.workbook.formulas(page.name)
    for match in _CELL.finditer(rows):
        place = int(match[2]) - 1, column_of(match[1])
        style = int(found[1]) if (found := _STYLE.search(match[3])) else 0
        if place in inputs or not (place in was_ours or place in is_ours):
            kept.cells[place] = _spelt_out(match[0], formulas[place]) if place in formulas else match[0]
        elif style and not is_our_style(style):
            kept.styles[place] = style
    return kept


class _Cover:
    """Tells quickly whether a cell is in any of some areas."""

    def __init__(self, areas: Sequence[Area]) -> None:
        self._rows: dict[int, list[range]] = {}
        for area in areas:
            for column in range(area.left, area.right):
                self._rows.setdefault(column, []).append(range(area.top, area.bottom))

    def __contains__(self, place: tuple[int, int]) -> bool:
        return any(place[0] in rows for rows in self._rows.get(place[1], ()))


def _remove_menus(frame: Markup, old: Sequence[Area]) -> None:
    def is_ours(rule: re.Match[str]) -> bool:
        cell = re.search(r'\ssqref="(\w+)"', rule[1])
        area = cell and parse_area(cell[1], old[0].sheet)
        return 'errorTitle="xlreg"' in rule[1] and bool(area and any(map(area.overlap, old)))

    rules = [rule[0] for rule in frame.find_all("dataValidation") if not is_ours(rule)]
    frame.remove("dataValidations")
    frame.add("dataValidations", rules, sheet.before("dataValidations"))


def _remove_charts(graft: Graft, part: str, names: str) -> None:
    for drawing in graft.workbook.package.linked(part, "drawing"):
        shapes, ours = graft.edition.edit(drawing), f'\\sname="{re.escape(names)}'
        for kind in "twoCellAnchor", "oneCellAnchor", "absoluteAnchor":
            for anchor in shapes.find_all(kind):
                link = re.search(r':id="([^"]+)"', anchor[0])
                if link and re.search(ours, anchor[0]) and "grpSp>" not in anchor[0]:  # a group holds more than ours
                    graft.edition.delete(drawing, link[1])
                    shapes.text = shapes.text.replace(anchor[0], "")


def _merge_widths(frame: Markup, page: Page) -> None:
    """A column keeps its settings, and grows if the new figures need more room."""
    columns: dict[int, dict[str, str]] = {}
    for old in frame.find_all("col"):
        attributes = dict(re.findall(r'([\w:]+)="([^"]*)"', old[1]))
        for number in range(int(attributes.pop("min")), min(int(attributes.pop("max")), SHEET_COLUMNS) + 1):
            columns[number - 1] = attributes
    for column, width in page.widths.items():
        was = columns.get(column, {})
        columns[column] = was | {"width": str(max(width, float(was.get("width", 0)))), "customWidth": "1"}
    frame.remove("cols")
    frame.add("cols", sheet.columns(columns), sheet.before("cols"))
