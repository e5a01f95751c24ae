import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlreg
from xlreg import InputError
from xlreg.files.delimited import read_delimited
from xlreg.table.area import Area
from xlreg.table.text import Conventions

CLEAN = "Shop,Prix é,Sales\nAsh,1.5,2000\nBirch,2.5,4000\nCedar,3.5,5000\nDale,4.5,4000\nElm,5.5,5000\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FILES = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",,\n") + ",,,,\n",
    "semicolons and decimal commas": EUROPEAN,
    "points between thousands": EUROPEAN.replace("000", ".000"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "separator hint": "sep=;\n" + EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace("000", ".000").replace(";", '","').replace("\n", '"\n"')[:-1],
    "pesos": EUROPEAN.replace("000", ".000").replace(";2.", ";$2."),
    "remarks": "# made up, by us\n" * 9 + CLEAN.replace(",", "\t"),
    "title": "Sales, by shop\n\n" + CLEAN,
    "padded title and total": "Shops;;\n;;\n" + EUROPEAN + "Total;17,5;20000\n",
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "money": CLEAN.replace(",2000", ',"$2,000.00 "').replace(",4000", ',"4,000"'),
    "a line break in a name": CLEAN.replace("Birch", '"Birch,\nUpper"'),
    "an inch mark": CLEAN.replace("Birch", 'Birch 5" pots'),
}


def run(tmp_path, content, tool="regression", **options):
    path = tmp_path / "data.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return xlreg.run(tool, path, **({"y": "Sales", "x": "Prix é"} if tool == "regression" else {}) | options)


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_every_way_of_saving_gives_the_same_fit(tmp_path, content):
    assert run(tmp_path, content).result["fit"].coefficients.tolist() == [1900, 600]


def test_another_code_page_can_be_named(tmp_path):
    content = CLEAN.replace("Prix é", "Цена").encode("cp1251")
    assert run(tmp_path, content, x="цена", encoding="cp1251").result["fit"].terms[1] == "Цена"
    assert "--encoding" in run(tmp_path, content, x="B:B").notes[0]


def test_one_column_with_decimal_commas(tmp_path):
    outcome = run(tmp_path, "Sales\n1,5\n2,5\n5\n", "descriptive", input="Sales")
    assert outcome.report.sheets[0].block.cells[2, 1].value == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("4000", "4,000"), "Row 3 of data.csv has 4 values under 3 headers"),
        (CLEAN.replace("Birch", '"Birch'), "Row 3 of data.csv opens a quotation mark"),
        (CLEAN.replace("Birch", '"').replace("Cedar", '"'), "Row 3 of data.csv opens a quotation mark"),
        ("Prix é,Sales,Note\n1,950,\n2,1,200,\n3,870,\n", "Row 3 of data.csv has 4 values"),
        (CLEAN.replace("Prix é", "Цена").encode("cp1251"), "not a header.*--encoding"),
        ("Prix é;Sales\n1;1.200\n2;3.400\n3;2.100\n", "could be 1.2 or 1200.*--decimal"),
        ("<html><table><tr><td>1</td></tr></table>", "neither a workbook nor a text table"),
        (bytes(range(256)), "not text|neither"),
        ("\r\n", "data.csv is empty"),
        (CLEAN.splitlines()[0], "no data beneath"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path, content)


def test_the_output_holds_the_data_as_a_sheet_would(tmp_path):
    content = "Day,Code,Remark,Prix é,Sales\n2024-01-31,00123,=1+1,1,2\n2024-02-29,00456,,2,#N/A\n,7,x,3,5%\n,8,y,4,1\n"
    outcome = run(tmp_path, content, output=tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(outcome.output)["data"]
    assert [(cell.data_type, str(cell.value)) for cell in sheet[2][:4]] == [
        ("d", "2024-01-31 00:00:00"),
        ("s", "00123"),
        ("s", "=1+1"),
        ("n", "1"),
    ]
    assert (sheet["E3"].data_type, sheet["E4"].value) == ("e", 0.05)
    assert "out.xlsx is a new workbook" in outcome.notes[-1]


numbers = st.floats(-1e14, 1e14) | st.none()


@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=70), st.sampled_from([",.", ";,", "\t.", "\t,"]))
def test_numbers_read_back_exactly(tmp_path_factory, rows, marks):
    separator, mark = marks
    rows, text = [(0.25, 0.5), *rows], io.StringIO()
    spelt = [["" if number is None else repr(number).replace(".", mark) for number in row] for row in rows]
    csv.writer(text, delimiter=separator).writerows([["a", "b"], *spelt])
    book = read_delimited(tmp_path_factory.getbasetemp() / "a.csv", text.getvalue().encode(), Conventions(), None, [])
    cells = book.grid("a").cells(Area("a", 1, 0, len(rows), 2))
    assert [(cells.get(row, 0), cells.get(row, 1)) for row in range(len(rows))] == rows


@given(st.text('Sales1209,;.-"\t\n\r $%e', max_size=60) | st.binary(max_size=30))
def test_any_text_gives_a_report_or_our_own_error(tmp_path_factory, content):
    try:
        outcome = run(tmp_path_factory.getbasetemp(), content, "descriptive", input="A:A")
    except InputError:
        return
    assert "Mean" in str(outcome)
