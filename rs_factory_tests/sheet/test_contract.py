"""What holds for every kind of sheet. A desk is where a person sits: it saves and looks without our code."""

import csv
from contextlib import ExitStack

import openpyxl
import pytest

from rs_factory.errors import PassingError, RowError, SetupError
from rs_factory.sheet import grid
from rs_factory.sheet.airtable.sheet import FRESH_SECONDS
from rs_factory.sheet.cells import check_cells, tidy
from rs_factory.sheet.table import Edit
from rs_factory.values import DeliveredFile, Status
from rs_factory.videos.columns import COLUMNS
from rs_factory_tests.servers.airtable import AirtableServer
from rs_factory_tests.servers.google_token import TokenServer
from rs_factory_tests.servers.sheets import SheetsServer
from rs_factory_tests.sheet.airtable.base import airtable_sheet
from rs_factory_tests.support import VirtualClock, make_settings, products_sheet

HEADER = ["id", "product", "status"]
CUP, MEDAL, SHIELD = ["a", "Cup", "pending"], ["b", "Medal", "pending"], ["c", "Shield", "pending"]


class CsvDesk:
    def __init__(self, home, _):
        self.files = {"Products": home / "products.csv", "Published": home / "published.csv"}
        self.sections = {"sheet": {}}

    def save(self, rows, tab="Products"):
        with self.files[tab].open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    def look(self, tab="Products"):
        with self.files[tab].open(newline="", encoding="utf-8-sig") as file:
            return list(csv.reader(file))


class XlsxDesk:
    def __init__(self, home, _):
        self.file, self.book = home / "products.xlsx", openpyxl.Workbook()
        self.sections = {"sheet": {"source": self.file.name}}

    def save(self, rows, tab="Products"):
        if tab in self.book:
            del self.book[tab]
        cells = self.book.create_sheet(tab)
        for row in rows:
            cells.append([text or None for text in row])
        self.book.save(self.file)

    def look(self, tab="Products"):
        return [[text or "" for text in row] for row in openpyxl.load_workbook(self.file)[tab].values]


class GoogleDesk:
    def __init__(self, home, stack):
        server = stack.enter_context(SheetsServer(stack.enter_context(TokenServer())))
        self.sections, self.save, self.look = server.sections(home), server.set_rows, server.values


class AirtableDesk:
    def __init__(self, home, stack):
        self.server = stack.enter_context(AirtableServer(VirtualClock()))
        self.look = self.server.values
        self.sections = {
            "sheet": {"source": self.server.link},
            "airtable": {"base_url": self.server.url},
            "keys": {"AIRTABLE_API_KEY": self.server.token},
        }

    def save(self, rows, tab="Products"):
        """Its fields are the header, so a title above them has no place, and each field has a name."""
        self.server.clock.sleep(FRESH_SECONDS + 1)
        header, *lines = rows[next(n for n, row in enumerate(rows) if len(row) > 1) :]
        self.server.set_rows([[name or f"Field {n}" for n, name in enumerate(header)], *lines], tab)

    def sheet(self, settings):
        return airtable_sheet(settings, self.server.clock)


@pytest.fixture(params=[CsvDesk, XlsxDesk, GoogleDesk, AirtableDesk])
def desk(request, tmp_path):
    with ExitStack() as stack:
        desk = request.param(tmp_path, stack)

        def opened(rows, **sheet):
            desk.save(rows)
            sections = desk.sections | {"sheet": desk.sections["sheet"] | sheet}
            return getattr(desk, "sheet", products_sheet)(make_settings(tmp_path, **sections))

        desk.open = opened
        yield desk


def column(desk, header):
    headers, *rows = desk.look()
    return [row[headers.index(header)] for row in rows]


def line(link, product="Cup"):
    return DeliveredFile(id="a", product=product, brand="acme", platform="tiktok", folder="today", link=link)


def test_a_sheet_as_people_keep_it_reads_like_a_clean_one(desk):
    header = [" สถานะ ", "Product_Name", "ราคา (บาท)", "supplier", "IMAGE", "ID"]
    rows = [
        ["Products for 2570"],
        [],
        header,
        ["\u200bรอทำ ", " ถ้วย ", "฿๑,๒๕๐", "x", "a.jpg", "007"],
        ["", "", "", "", "", "", "", "call the printer"],
        header,
        ["DONE", "Medal"],
        ["maybe", "Shield"],
        ["draft", "Plate"],
    ]
    read = desk.open(rows).read()
    title_rows = 2 * isinstance(desk, AirtableDesk)
    assert [(row.number + title_rows, row.cells) for row in read] == [
        (4, {"status": "pending", "product": "ถ้วย", "price": "฿๑,๒๕๐", "photos": "a.jpg", "id": "007"}),
        (7, {"status": "done", "product": "Medal"}),
        (8, {"status": "maybe", "product": "Shield"}),
        (9, {"status": "draft", "product": "Plate"}),
    ]
    assert [row.status for row in read] == [Status.PENDING, Status.DONE, None, Status.DRAFT]


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (["product", "price"], 'no "status" column'),
        (["thing", "status"], 'no "product" column'),
        (["product", "status", "Name"], r'A \("product"\) and C \("Name"\) both mean product'),
    ],
)
def test_a_wrong_header_is_one_clear_line(desk, header, words):
    with pytest.raises(SetupError, match=words):
        desk.open([header, ["x"] * len(header)]).read()


@pytest.mark.parametrize(("other", "meant"), [("12/25/2026", "3/11/2026"), ("25/12/2026", "11/3/2026")])
def test_the_order_of_day_and_month_is_learnt_from_the_column(desk, other, meant):
    rows = [[*HEADER, "date"], [*CUP, "11/3/2026"], [*MEDAL, other]]
    assert desk.open(rows).read()[0]["created_at"] == meant


def test_a_header_named_in_the_settings_is_its_columns_only_name(desk):
    rows = [["name", "Item title", "status", "cost"], ["Somchai", "Cup", "pending", "900"]]
    sheet = desk.open(rows, columns={"product": "item title", "cost": "video cost"})
    [row] = sheet.read()
    sheet.write([Edit(row, {"cost": "0.92"})])
    assert row.cells == {"product": "Cup", "status": "pending"}
    assert (column(desk, "cost"), str(*column(desk, "video cost"))) == (["900"], "0.92")


def test_a_write_finds_its_row_after_sorting_inserting_and_moving_columns(desk):
    sheet = desk.open([HEADER, CUP, MEDAL])
    edit = Edit(sheet.read()[0], {"status": "done"})
    desk.save([row[::-1] for row in (HEADER, SHIELD, MEDAL, ["a", "Big cup", "pending"])])
    assert sheet.write([edit]) == [edit]
    assert column(desk, "status") == ["pending", "pending", "done"]
    assert column(desk, "product") == ["Shield", "Medal", "Big cup"]


def test_an_edit_is_skipped_whole_when_its_row_is_gone_or_its_cell_was_changed(desk):
    sheet = desk.open([HEADER, CUP, MEDAL, SHIELD])
    edits = [Edit(row, {"status": "done", "note": "made"}) for row in sheet.read()]
    desk.save([HEADER, ["b", "Medal", "cancelled"], SHIELD])
    assert sheet.write(edits) == edits[2:]
    assert (column(desk, "status"), column(desk, "note")) == (["cancelled", "done"], ["", "made"])


def test_identical_rows_each_get_their_own_edit(desk):
    sheet = desk.open([HEADER, *[["", "Cup", ""]] * 3])
    edits = [Edit(row, {"id": f"cup-{row.number}"}) for row in sheet.read()]
    desk.save([HEADER, MEDAL, *[["", "Cup", ""]] * 3])
    assert sheet.write(edits) == edits
    assert sorted(column(desk, "id")) == ["b", "cup-2", "cup-3", "cup-4"]


def test_the_edit_for_a_deleted_copy_does_not_land_on_the_original(desk):
    sheet = desk.open([HEADER, CUP, ["a", "Copy", "pending"]])
    edit = Edit(sheet.read()[1], {"id": "copy"})
    desk.save([HEADER, CUP])
    assert sheet.write([edit]) == []
    assert desk.look() == [HEADER, CUP]


def test_a_repeated_write_lands_once(desk):
    sheet = desk.open([HEADER, CUP, CUP])
    edit = Edit(sheet.read()[1], {"id": "copy", "status": "processing"})
    assert sheet.write([edit]) == sheet.write([edit]) == [edit]
    assert column(desk, "id") == ["a", "copy"]


def test_tidied_text_reads_back_as_written_and_can_be_cleared(desk):
    texts = ["=1+1", "'=x", "-5", "+66 81", "@shop", '="007"', "007", "1e5", 'a,"b";\tc\r\n\nd', "<b>&amp;"]
    texts += [
        "_x000A_x0041_",
        "ที่ผู้ชนะ 👨‍👩‍👧",
        "\x1b[31mred\x00",
        "🏆" * 40_000,
        "🏆 https://example.com/a\nb",
    ]
    sheet = desk.open([HEADER, *([str(n), "Cup"] for n in range(len(texts)))])
    columns = ("script", "drive_link")
    sheet.write([Edit(row, dict.fromkeys(columns, tidy(texts[int(row["id"])]))) for row in sheet.read()])
    for name in columns:
        assert [row[name] for row in sheet.read()] == [tidy(text) for text in texts]
    sheet.write([Edit(row, dict.fromkeys(columns, "")) for row in sheet.read()])
    assert set(column(desk, "script")) == {""}


def test_a_thai_sheet_is_answered_in_thai_and_its_own_notes_stay(desk):
    rows = [["สินค้า", "สถานะ", "หมายเหตุ", "", ""], ["ถ้วย", "รอทำ", "ด่วน", "", "โทรหาโรงพิมพ์"]]
    sheet = desk.open(rows)
    sheet.write([Edit(sheet.read()[0], {"id": "a", "status": Status.DONE, "note": "ok"})])
    header, row = desk.look()
    if isinstance(desk, AirtableDesk):  # where no column is nameless, and so none is free
        assert header[:7] == ["สินค้า", "สถานะ", "หมายเหตุ", "Field 3", "Field 4", "รหัส", "บทพูด"]
        assert row[:6] == ["ถ้วย", "เสร็จแล้ว", "ด่วน", "", "โทรหาโรงพิมพ์", "a"]
    else:
        assert header[:6] == ["สินค้า", "สถานะ", "หมายเหตุ", "รหัส", "", "บทพูด"]
        assert row[:5] == ["ถ้วย", "เสร็จแล้ว", "ด่วน", "a", "โทรหาโรงพิมพ์"]
    assert sheet.read()[0].cells == {"product": "ถ้วย", "status": "done", "id": "a", "note": "ok"}


def test_status_words_follow_those_in_use_rather_than_the_header(desk):
    sheet = desk.open([HEADER, ["a", "Cup", "รอทำ"]])
    sheet.write([Edit(sheet.read()[0], {"status": "processing"})])
    assert column(desk, "status") == ["กำลังทำ"]


def test_columns_are_added_beyond_the_edge_of_a_wide_sheet(desk):
    sheet = desk.open([[*HEADER, *(f"own {n}" for n in range(23))], CUP])
    sheet.write([Edit(sheet.read()[0], {"note": "ok"})])
    assert column(desk, "note") == ["ok"]


def test_an_oversized_cell_is_read_whole_and_fails_its_row_alone(desk):
    long, short = desk.open([[*HEADER, "description"], [*CUP, "x" * 30_000], MEDAL]).read()
    check_cells(short, COLUMNS)
    with pytest.raises(RowError, match="description cell has 30,000"):
        check_cells(long, COLUMNS)


def test_too_many_rows_are_refused_clearly(desk, monkeypatch):
    monkeypatch.setattr(grid, "MOST_ROWS", 3)
    with pytest.raises(SetupError, match="more than 3 rows"):
        desk.open([HEADER, CUP, MEDAL, SHIELD]).read()


def test_rows_are_appended_and_edits_applied_in_one_step_that_is_safe_to_repeat(desk):
    sheet = desk.open([HEADER, ["a", "Cup", "รอทำ"], MEDAL[:2]])
    edits = [Edit(sheet.read()[0], {"product": "Big cup"})]
    new = [
        {"id": "c", "product": "=1+1", "old_price": "007"},
        {"id": "d", "product": "@x", "status": "pending"},
    ]
    sheet.write_all(edits, new)
    sheet.write_all(edits, new)
    assert [row.cells for row in sheet.read()] == [
        {"id": "a", "product": "Big cup", "status": "pending"},
        {"id": "b", "product": "Medal"},
        *new,
    ]
    assert column(desk, "status") == ["รอทำ", "", "", "รอทำ"]


def test_one_overtaken_edit_keeps_every_other_change_out(desk):
    sheet = desk.open([HEADER, CUP, MEDAL])
    edits = [Edit(row, {"product": "New"}) for row in sheet.read()]
    desk.save(typed := [HEADER, CUP, ["b", "Typed", "pending"]])
    with pytest.raises(PassingError):
        sheet.write_all(edits, [{"id": "c", "product": "Shield"}])
    assert desk.look() == typed


def test_rows_that_would_make_the_sheet_unreadable_are_not_added(desk, monkeypatch):
    monkeypatch.setattr(grid, "MOST_ROWS", 3)
    with pytest.raises(SetupError, match="more than 3 rows"):
        desk.open([HEADER, CUP, MEDAL]).write_all([], [{"id": "c", "product": "Shield"}])
    assert desk.look() == [HEADER, CUP, MEDAL]


def test_a_web_shops_sale_and_regular_prices_serve_a_row_with_no_price(desk):
    header = [*HEADER, "Regular price", "Sale price", "price"]
    rows = desk.open([header, [*CUP, "50", "35"], [*MEDAL, "50", "0"], [*SHIELD, "50", "35", "40"]]).read()
    assert [(row["price"], row["old_price"]) for row in rows] == [("35", "50"), ("50", ""), ("40", "")]


def test_published_is_created_and_never_gets_a_line_twice(desk):
    sheet = desk.open([HEADER, CUP])
    sheet.publish([line("one", "ถ้วย"), line("one", "ถ้วย")])
    sheet.publish([line("one"), line("two")])
    assert desk.look("Published") == [
        ["product", "brand", "platform", "folder", "link", "id"],
        ["ถ้วย", "acme", "tiktok", "today", "one", "a"],
        ["Cup", "acme", "tiktok", "today", "two", "a"],
    ]
    assert desk.look() == [HEADER, CUP]


def test_an_older_published_table_is_matched_by_header(desk):
    old = [["Drive Link", "views", "Product"], ["one", "12", "Cup"], [], ["zero", "3", "Medal"]]
    desk.save(old, "Published")
    desk.open([HEADER, CUP]).publish([line("one"), line("two")])
    header, first, _, last, new = desk.look("Published")
    assert header == ["Drive Link", "views", "Product", "brand", "platform", "folder", "id"]
    assert [first[:3], last[:3]] == [old[1], old[3]]
    assert new == ["two", "", "Cup", "acme", "tiktok", "today", "a"]
