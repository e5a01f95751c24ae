"""Input past a limit is refused by the command, which here may use no more than 2 GB."""

import subprocess
import sys
import zipfile

import pytest

from tests.files.xlsb import binary_workbook
from tests.support import ROOT, parts, patch, save_parts, workbook_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

ROWS = [["Price", "Sales"], [1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]
SHEET = "xl/worksheets/sheet1.xml"


def regress(path, *arguments):
    import resource

    command = [sys.executable, "-m", "xlreg", "regression", path, *(arguments or ["--y=Sales", "--x=Price"])]
    cap = resource.RLIMIT_AS, (2 * 10**9,) * 2
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(*cap)
    )


def assert_refused(run, message):
    assert (run.returncode, run.stderr.count("\n")) == (2, 1), run.stderr
    assert message in run.stderr


def padded(path, megabytes):
    """With white space in its sheet, which packs a thousand to one."""
    contents = parts(path)
    head, rows, tail = contents.pop(SHEET).partition(b"</sheetData>")
    save_parts(path, contents)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive, archive.open(SHEET, "w") as sheet:
        sheet.writelines([head, *[b" " * 10**6] * megabytes, rows + tail])
    return path


def declaring(path, size):
    """With another unpacked size for its last member."""
    content = bytearray(path.read_bytes())
    at = content.rindex(b"PK\1\2") + 24
    content[at : at + 4] = size.to_bytes(4, "little")
    path.write_bytes(content)
    return path


def test_a_small_zip_that_unpacks_to_far_more(tmp_path):
    path = padded(workbook_of(tmp_path, ROWS), 100)
    assert_refused(regress(path), "times its size, and xlreg's limit is 200")
    assert_refused(regress(declaring(path, 4 * 10**9)), "xlreg's limit is 2,000,000,000")
    assert_refused(regress(declaring(path, 1_000)), "is damaged")


def test_entities_that_expand_without_bound(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    path = patch(workbook_of(tmp_path, ROWS), "^", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]>')
    assert_refused(regress(patch(path, "<v>4</v>", "<v>&e12;</v>")), "declares XML entities")


def test_fifty_thousand_categories(tmp_path):
    (path := tmp_path / "data.csv").write_text("Price,Sales\n" + "".join(f"id{n},{n % 7}\n" for n in range(50_000)))
    assert_refused(regress(path), "50,000 different values")


def test_categories_that_multiply(tmp_path):
    rows = "".join(f"a{n % 400},b{n % 399},{n % 7}\n" for n in range(2_000))
    (path := tmp_path / "data.csv").write_text("A,B,Sales\n" + rows)
    assert_refused(regress(path, "--y=Sales", "--x=[A]*[B]"), "158,802 columns")


def test_a_stray_cell_in_the_far_corner(tmp_path):
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    path = patch(workbook_of(tmp_path, ROWS), "</sheetData>", far)
    assert "0.6" in regress(path).stdout
    assert_refused(regress(path, "--y=A1:A1048576", "--x=B1:XFD1048576"), "xlreg's limit")


def test_a_csv_file_that_no_sheet_could_hold(tmp_path):
    (path := tmp_path / "data.csv").write_text("Price,Sales\n" + "1,2\n" * 1_048_576)
    assert_refused(regress(path), "limit is 1,048,576")


def test_a_report_longer_than_a_sheet(tmp_path):
    (path := tmp_path / "data.csv").write_text("Price,Sales\n" + "1,2\n2,1\n4,4\n" * 349_520)
    assert_refused(regress(path, "--y=Sales", "--x=Price", "--residuals", "-o", tmp_path / "out.xlsx"), "report needs")
    assert list(tmp_path.iterdir()) == [path]


def test_a_binary_workbook_with_a_stray_cell(tmp_path):
    path = binary_workbook(tmp_path / "data.xlsb", [*ROWS, *[[]] * 60_000, [None] * 16_000 + [1]])
    assert_refused(regress(path), "data.xlsb")


@pytest.mark.parametrize(("rows", "columns"), [(1_000_000, 16_000), (1_000_000, 60)])
def test_an_open_document_that_repeats_a_cell(tmp_path, rows, columns):
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Data"><table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="float" office:value="1"/>'
        "</table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"
    )
    contents = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    assert_refused(regress(save_parts(tmp_path / "data.ods", contents | {"content.xml": content})), "data.ods")
