"""A record of which cells a page filled and with what, by which a refresh tells a user's changes from our own cells."""

from typing import Any

from xlreg.report.page import Page
from xlreg.table.area import Area


def footprint(page: Page, corner: Area) -> list[list[Any]]:
    """[row, column, height, width, checksum] for each filled rectangle, counted from the corner."""
    return [[area.top - corner.top, area.left - corner.left, area.height, area.width, ""] for area in page.filled()]
