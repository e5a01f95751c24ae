"""Other formats, and files that cannot be read."""

import datetime as dt
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlreg
from tests.files.xlsb import binary_workbook
from tests.support import libreoffice, needs_libreoffice, parts, patch, save_parts, workbook_of
from xlreg import InputError

ROWS = [[], [None, "Day", "Price", "Sales"]] + [
    [None, dt.date(2024, 1, day), price, sales]
    for day, (price, sales) in enumerate([(1, 2), (2, 4), (3, 5), (9, "=1/0"), (4, 4), (5, "=2+3")], 1)
]
PLAIN = [["Price", "Sales"], [1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]


def regress(path, **options):
    return xlreg.run("regression", path, y="Sales", x="Price", **options)


@needs_libreoffice
@pytest.mark.parametrize("extension", ["xls", "ods"])
def test_older_formats_give_a_new_workbook(tmp_path, extension):
    path = libreoffice(workbook_of(tmp_path, ROWS), extension)
    outcome = regress(path, output=tmp_path / "out.xlsx")
    assert outcome.result["fit"].coefficients.tolist() == [2.2, 0.6]
    assert outcome.notes[0] == "Sales is missing in D6 (#DIV/0!)."
    assert openpyxl.load_workbook(outcome.output)["Data"]["B3"].value == dt.datetime(2024, 1, 1)
    with pytest.raises(InputError, match="cannot hold a report in its format"):
        regress(path, in_place=True)
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(InputError, match="is damaged"):
        regress(path)


def test_a_binary_workbook(tmp_path):
    assert regress(binary_workbook(tmp_path / "data.xlsb", PLAIN)).result["fit"].coefficients.tolist() == [2.2, 0.6]


def test_strict_open_xml_is_read_but_not_grafted(tmp_path):
    path = workbook_of(tmp_path, PLAIN)
    usual, strict = b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"
    save_parts(path, {name: xml.replace(usual, strict) for name, xml in parts(path).items()})
    assert "is a new workbook" in regress(path, output=tmp_path / "out.xlsx").notes[0]


def test_a_workbook_is_known_by_its_content(tmp_path):
    assert regress(workbook_of(tmp_path, PLAIN, "export.xls")).result["fit"].observations == 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda whole: b"", "data.xlsx is empty"),
        (lambda whole: whole[:900], "data.xlsx is damaged"),
        (lambda whole: b"Price,Sales\n1,2\n", "rename it to end in .csv"),
        (lambda whole: save_parts(io.BytesIO(), {"notes.txt": "hello"}).getvalue(), "damaged or is not a workbook"),
        (lambda whole: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
    ],
)
def test_an_unreadable_file_is_explained(tmp_path, content, message):
    path = workbook_of(tmp_path, PLAIN)
    path.write_bytes(content(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        regress(path)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        regress(tmp_path / "absent.xlsx")
    with pytest.raises(InputError, match="Cannot read"):
        regress(tmp_path)


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/styles.xml"])
def test_xml_entities_are_refused(tmp_path, part):
    path = patch(workbook_of(tmp_path, PLAIN), "^", '<!DOCTYPE a [<!ENTITY b "c">]>', part)
    with pytest.raises(InputError, match="declares XML entities"):
        regress(path)


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(1, 255)), min_size=1, max_size=3))
def test_flipped_bits_give_the_right_fit_or_our_own_error(tmp_path_factory, flips):
    path = workbook_of(tmp_path_factory.getbasetemp(), PLAIN)
    content = bytearray(path.read_bytes())
    for place, bits in flips:
        content[place % len(content)] ^= bits
    path.write_bytes(content)
    try:
        outcome = regress(path, output=path.with_name("out.xlsx"), force=True)
    except InputError:
        return
    assert outcome.result["fit"].coefficients.tolist() == [2.2, 0.6]
