import io
import re
from datetime import date
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table
from PIL import Image as Picture

from rs_factory.errors import SetupError
from rs_factory.sheet.files.xlsx_reading import number_text
from rs_factory.sheet.table import Edit
from rs_factory_tests.support import make_settings, products_sheet

TAB = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in (["product", "status", "script", "photos"], ["Cup", "pending"], ["Medal", "pending"]):
        book.active.append(row)
    return book


@pytest.fixture
def file(tmp_path):
    return tmp_path / "products.xlsx"


@pytest.fixture
def sheet(file):
    return products_sheet(make_settings(file.parent, sheet={"source": file.name}))


def parts(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(file, part, pattern, replacement):
    """Put in what Excel writes and openpyxl cannot."""
    old = parts(file)
    new, found = re.subn(pattern, replacement, old.get(part, b"").decode())
    assert found
    with ZipFile(file, "w") as archive:
        for name, content in (old | {part: new}).items():
            archive.writestr(name, content)


def test_all_that_is_not_ours_survives_a_write(book, file, sheet):
    tab = book.active
    tab["E2"], tab["B2"].font = "=6*7", Font(bold=True)
    Picture.new("RGB", (4, 4)).save(picture := io.BytesIO(), "PNG")
    tab.add_image(Image(picture), "R1")
    tab.add_data_validation(DataValidation("list", formula1='"pending,done"', sqref="B2:B9"))
    tab.merge_cells("F3:G3")
    book.create_sheet("Stock")["A1"] = 12
    book.save(file)
    rewrite(file, TAB, r"<f>6\*7</f><v ?/>", "<f>6*7</f><v>42</v>")
    before = parts(file)
    sheet.write([Edit(sheet.read()[0], {"status": "done", "id": "a", "script": "=1+1"})])
    after, tab = parts(file), openpyxl.load_workbook(file).active
    assert {name for name in before if before[name] != after[name]} <= {TAB, "xl/workbook.xml"}
    assert after[TAB].partition(b"</sheetData>")[2] == before[TAB].partition(b"</sheetData>")[2]
    assert b"<f>6*7</f><v>42</v>" in after[TAB]
    assert (tab["B2"].value, tab["B2"].font.b, tab["C2"].data_type) == ("done", True, "s")
    assert (tab["H1"].value, tab["H2"].value) == ("id", "a")


def test_a_status_formula_is_typed_over_and_those_filled_down_from_it_live_on(book, file, sheet):
    book.active["C2"] = '=""'
    book.save(file)
    shared = '<c r="B{}" t="str"><f t="shared" si="0"{}<v>pending</v></c>'
    rewrite(file, TAB, '<c r="B2".*?</c>', shared.format(2, ' ref="B2:B3">IF(A2&gt;"","pending")</f>'))
    rewrite(file, TAB, '<c r="B3".*?</c>', shared.format(3, "/>"))
    relation = '<Relationship Id="c" Type="http://example.com/calcChain" Target="calcChain.xml"/>'
    rewrite(file, "xl/_rels/workbook.xml.rels", "(?=</Relationships>)", relation)
    rewrite(file, "xl/calcChain.xml", "^", '<calcChain><c r="B2" i="1"/></calcChain>')
    sheet.write([Edit(sheet.read()[0], {"status": "done", "script": "Hello"})])
    tab = openpyxl.load_workbook(file).active
    assert [tab[cell].value for cell in ("B2", "B3", "C2")] == ["done", '=IF(A3>"","pending")', '=""']
    assert sheet.read()[1]["status"] == "pending"
    assert not [name for name, content in parts(file).items() if b"calcChain" in content]


@pytest.mark.parametrize("column", ["post_code", "post_orders", "post_views"])
def test_a_shops_formula_that_shows_nothing_is_kept_where_a_code_or_a_count_would_go(
    book, file, sheet, column
):
    book.active["E1"], book.active["E2"] = column, '=""'
    book.save(file)
    sheet.write([Edit(row, {column: "2"}) for row in sheet.read()])
    assert (openpyxl.load_workbook(file).active["E2"].value, sheet.read()[1][column]) == ('=""', "2")


def test_an_array_formula_is_not_broken(book, file, sheet):
    book.active["B2"] = ArrayFormula("B2:B3", '=IF(A2:A3>"","pending")')
    book.save(file)
    with pytest.raises(SetupError, match="array formula fills B3"):
        sheet.write([Edit(sheet.read()[1], {"status": "done"})])


@pytest.mark.parametrize("kind", ["table", "filter"])
def test_new_columns_join_the_range_that_people_sort(book, file, sheet, kind):
    if kind == "table":
        book.active.add_table(Table(displayName="Products", ref="A1:D3"))
    else:
        book.active.auto_filter.ref = "A1:D3"
    book.save(file)
    sheet.write([Edit(sheet.read()[0], {"id": "a"})])
    tab = openpyxl.load_workbook(file).active
    if kind == "table":
        table = tab.tables["Products"]
        assert (table.ref, table.autoFilter.ref) == ("A1:K3", "A1:K3")
        assert table.column_names == [cell.value for cell in tab[1]]
    else:
        assert tab.auto_filter.ref == "A1:K3"


def test_links_and_dates_are_read_from_behind_what_is_shown(book, file, sheet):
    book.epoch, tab = CALENDAR_MAC_1904, book.active
    tab["D2"], tab["D2"].hyperlink = "front", "photos/gold%20cup.jpg"
    tab["D3"] = '=HYPERLINK("https://example.com/1","front")'
    tab["E1"], tab["E2"], tab["E2"].number_format = "created_at", date(2027, 1, 2), "mm-dd-yy"
    book.save(file)
    cup, medal = sheet.read()
    assert (cup["photos"], cup["created_at"]) == ("photos/gold cup.jpg", "2027-01-02")
    assert medal["photos"] == "https://example.com/1"


def test_a_worksheet_with_prefixes_and_no_references_is_read_and_written(book, file, sheet):
    book.save(file)
    rewrite(file, TAB, r' r="\w+"', "")
    rewrite(file, TAB, r"<(/?)(?=\w)", r"<\1x:")
    rewrite(file, TAB, "xmlns=", "xmlns:x=")
    sheet.write([Edit(sheet.read()[1], {"status": "done", "photos": "a.jpg"})])
    assert sheet.read()[1].cells == {"product": "Medal", "status": "done", "photos": "a.jpg"}


def test_formatting_down_to_the_last_row_is_not_counted_as_rows(book, file, sheet):
    book.active["A1048576"].font = Font(bold=True)
    book.save(file)
    assert len(sheet.read()) == 2


def test_two_tabs_that_could_be_the_products_are_not_guessed_between(book, file, sheet):
    book.copy_worksheet(book.active)
    book.save(file)
    with pytest.raises(SetupError, match="Sheet, Sheet Copy"):
        sheet.read()


@pytest.mark.parametrize(
    ("stored", "code", "text"),
    [
        ("1250", "General", "1250"),
        ("1250.0", "#,##0.00", "1250"),
        ("0.30000000000000004", "General", "0.3"),
        ("8.85123456789E12", "General", "8851234567890"),
        ("1337.5", "#,##0", "1338"),
        ("1337.5", "_-* #,##0.00_-;-* #,##0.00_-", "1337.50"),
        ("49", "[$$-409]#,##0.00", "$49"),
        ("49", "[$-41E]0.0", "49"),
        ("7", "0000", "0007"),
        ("7", '"TR-"000', "TR-007"),
        ("812345678", r"000\-000\-0000", "081-234-5678"),
        ("0.15", "0%", "15%"),
        ("46381.75", "[$-107041E]d mmm yy", "2026-12-25 18:00:00"),
    ],
)
def test_a_number_is_read_as_its_cell_shows_it(stored, code, text):
    assert number_text(stored, code, from_1904=False) == text


def test_a_price_keeps_the_currency_and_unit_that_its_format_shows(book, file, sheet):
    shown = {
        r"[$USD]\ #,##0.00": "USD 1250",
        '#,##0 "บาท/ชิ้น"': "1250 บาท/ชิ้น",
        r'_-"฿"* #,##0.00_-;\-"฿"* #,##0.00_-': "฿1250",
        "[Red][$-D00041E]#,##0_)": "1250",
    }
    tab = book.active
    tab["E1"] = "price"
    for row, code in enumerate(shown, 2):
        tab.cell(row, 5, 1250).number_format = code
    book.save(file)
    assert [row["price"] for row in sheet.read()] == list(shown.values())


def test_a_zero_that_is_shown_as_a_dash_is_no_price(book, file, sheet):
    tab = book.active
    tab["E1"], tab["E2"], tab["E2"].number_format = "price", 0, '_-* #,##0_-;-* #,##0_-;_-* "-"_-;_-@_-'
    book.save(file)
    assert sheet.read()[0]["price"] == ""


@pytest.mark.parametrize(
    "renamed",
    [
        lambda name: name.replace("/", "\\"),
        lambda name: name.replace("sharedStrings", "SharedStrings").replace("sheet1", "Sheet1"),
        lambda name: name.upper(),
        lambda name: f"/{name}",
    ],
)
def test_parts_are_found_however_the_zip_spells_their_names(book, file, sheet, renamed):
    book.save(file)
    old = parts(file)
    with ZipFile(file, "w") as archive:
        for name, content in old.items():
            archive.writestr(renamed(name), content)
    sheet.write([Edit(sheet.read()[1], {"status": "done"})])
    assert [(row["product"], row["status"]) for row in sheet.read()] == [
        ("Cup", "pending"),
        ("Medal", "done"),
    ]
    assert len(parts(file)) == len(old)


@pytest.mark.parametrize("odd", ['s=""><v>12</v>', 't="" s="99"><v> 12 </v>', 't="str"><is><t>12</t></is>'])
def test_a_cell_that_a_careless_program_wrote_is_read(book, file, sheet, odd):
    book.active["C2"] = 12
    book.save(file)
    rewrite(file, TAB, r't="n"><v>12</v>', odd)
    assert sheet.read()[0]["script"] == "12"


def test_new_rows_join_the_table_above_them(book, file, sheet):
    book.active.add_table(Table(displayName="Stock", ref="A1:D3"))
    book.save(file)
    sheet.write_all([], [{"id": "c", "product": "Shield"}, {"id": "d", "product": "Plate"}])
    table = openpyxl.load_workbook(file).active.tables["Stock"]
    assert [area.rpartition(":")[2][1:] for area in (table.ref, table.autoFilter.ref)] == ["5", "5"]
