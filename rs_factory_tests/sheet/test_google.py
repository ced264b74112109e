"""What is particular to Google Sheets, through gspread against the stand-in."""

from contextlib import suppress
from itertools import count

import pytest

from rs_factory.errors import PassingError, PauseError, SetupError
from rs_factory.sheet.google.preparing import prepare
from rs_factory.sheet.table import Edit
from rs_factory.values import DeliveredFile
from rs_factory.videos.columns import COLUMNS, products_table
from rs_factory_tests.servers.base import FAULT_KINDS, Fault
from rs_factory_tests.servers.google_token import ROBOT, TokenServer
from rs_factory_tests.servers.sheets import SheetsServer
from rs_factory_tests.servers.sheets_tab import cell, formula
from rs_factory_tests.support import make_settings, products_sheet

ROWS = [
    ["product", "id", "status", "cost", "own"],
    ["Cup", "a", "done", 0.5, "x"],
    ["Medal", "b", "pending", "", "y"],
    ["Shield", "c", "review", formula("=1+1", 2), "z"],
]
LINE = DeliveredFile(id="b", product="Medal", brand="acme", platform="tiktok", folder="today", link="one")


@pytest.fixture
def server(clock):
    with TokenServer() as tokens, SheetsServer(tokens, clock) as server:
        server.set_rows(ROWS)
        yield server


@pytest.fixture
def settings(server, tmp_path):
    return make_settings(tmp_path, **server.sections(tmp_path))


@pytest.fixture
def sheet(settings):
    return products_sheet(settings)


def with_sheet(settings, **keys):
    return settings.model_copy(update={"sheet": settings.sheet.model_copy(update=keys)})


def after_request(server, number, act):
    seen = count(1)
    server.on_handled = lambda request: next(seen) == number and act(server)


def test_a_read_is_one_request_and_a_write_three_each_announced_first(server, settings):
    server.set_rows([["product", "status"], *([f"Cup {n}", "pending"] for n in range(600))])
    announced = []
    sheet = products_sheet(settings, lambda: announced.append(server.count()))
    edits = [Edit(row, {"id": f"cup-{row.number}"}) for row in sheet.read()]
    assert server.count() == 1
    assert sheet.write(edits) == edits
    assert announced == [0, 1, 2, 3]
    server.tokens.expire_tokens()
    assert sheet.read()[-1]["id"] == "cup-601"
    assert announced == list(range(server.count())) == [0, 1, 2, 3, 4, 5]


def test_half_an_emoji_in_one_cell_does_not_hide_the_sheet(server, sheet):
    server.set_rows([["product", "status"], ["Cup \ud83c", "pending"], ["Medal", "done"]])
    assert [row["product"] for row in sheet.read()] == ["Cup", "Medal"]


def test_an_unchanged_sheet_is_read_anew_when_the_settings_name_other_columns(sheet, settings):
    assert sheet.read()[0]["description"] == ""
    renamed = products_sheet(with_sheet(settings, columns={"description": "own"}))
    assert renamed.read()[0]["description"] == "x"


def test_a_table_on_a_tab_of_another_name_is_found_in_two_requests(server, sheet):
    del server.tabs["Products"]
    server.set_rows(ROWS, "Dad's list")
    assert len(sheet.read()) == 3
    assert server.count() == 2
    sheet.write([Edit(sheet.read()[1], {"status": "done"})])
    assert server.rows("Dad's list")[1]["status"] == "done"


def test_links_are_read_from_behind_text_chips_and_formulas(server, sheet):
    one, two = "https://example.com/1", "https://example.com/2"
    runs = [
        {"format": {"link": {"uri": one}}},
        {"startIndex": 8, "format": {}},
        {"startIndex": 15, "format": {"link": {"uri": two}}},
    ]
    chips = [{"chip": {"richLinkProperties": {"uri": one}}}, {"startIndex": 1}]
    photos = [
        (cell("front", hyperlink=one), one),
        (cell("🏆 front\na.jpg\nback", textFormatRuns=runs), f"{one}\na.jpg\n{two}"),
        (cell("@", "front.jpg", chipRuns=chips), one),
        (formula(f'=IMAGE("{one}", 1)'), one),
        (cell("cup.mov", hyperlink="http://cup.mov/"), "cup.mov"),
        (cell(two, hyperlink=one), two),
    ]
    product = cell("Cup", hyperlink=one)
    server.set_rows([["product", "status", "photos"], *([product, "", given] for given, _ in photos)])
    assert [(row["product"], row["photos"]) for row in sheet.read()] == [("Cup", link) for _, link in photos]


def test_a_date_does_not_depend_on_the_sheets_locale(server, sheet):
    server.type(2, created_at=cell(46389.5, "1/2/2027"), price=cell(1250, "฿1,250"))
    row = sheet.read()[0]
    assert (row["created_at"], row["price"]) == ("2027-01-02 12:00:00", "฿1,250")


def insert_column(server):
    with server.editing() as tab:
        for row, cells in enumerate(tab.cells):
            cells.insert(1, cell(f"new {row}"))


def delete_column(server):
    with server.editing() as tab:
        for cells in tab.cells:
            del cells[4]


MOVES = {
    "sort": lambda server: server.sort("own", reverse=True),
    "sort and delete": lambda server: server.sort("own", reverse=True) or server.delete(2),
    "insert a row": lambda server: server.insert(3, product="Plate", own="new"),
    "insert a blank row": lambda server: server.insert(2),
    "push the header under the write": lambda server: server.insert(1) or server.insert(1),
    "delete a row above": lambda server: server.delete(2),
    "delete a row that is written": lambda server: server.delete(3),
    "type beside the write": lambda server: server.type(3, product="Gold medal"),
    "insert a column": insert_column,
    "delete a column": delete_column,
}


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("request_before", [1, 2], ids=["before the batch", "after the batch"])
def test_a_move_during_a_write_gives_the_same_sheet_as_one_after_it(server, sheet, move, request_before):
    def filled():
        return [{header: text for header, text in row.items() if text} for row in server.rows()]

    cup, medal, _ = sheet.read()
    edits = [Edit(cup, {"note": "old"}), Edit(medal, {"status": "error", "cost": "1", "note": "new"})]
    sheet.write(edits)
    MOVES[move](server)
    expected = filled()
    server.set_rows(ROWS)
    after_request(server, request_before, MOVES[move])
    landed = sheet.write(edits)
    # The stand-in does not calculate, so a formula that was put back shows nothing.
    restored = [c for row in server.tabs["Products"].cells for c in row if c == formula("=1+1")]
    assert filled() == [{k: v for k, v in row.items() if not (restored and v == "2")} for row in expected]
    assert {row["id"] for row in expected if "note" in row} <= {edit.row["id"] for edit in landed}


def test_an_id_written_on_the_wrong_row_is_taken_back(server, sheet):
    server.type(3, id="")
    edit = Edit(sheet.read()[1], {"id": "medal"})
    after_request(server, 1, lambda server: server.delete(2))
    assert sheet.write([edit]) == [edit]
    assert [(row["product"], row["id"]) for row in server.rows()] == [("Medal", "medal"), ("Shield", "c")]


def test_an_edit_whose_row_was_deleted_under_the_write_has_not_landed(server, sheet):
    edit = Edit(sheet.read()[1], {"status": "done"})
    after_request(server, 1, lambda server: server.delete(3))
    assert sheet.write([edit]) == []
    assert [row["status"] for row in server.rows()] == ["done", "review"]


def test_a_script_formula_is_kept_and_an_array_formula_is_not_broken(server, sheet):
    server.type(2, script=formula('=""'), note=formula("=ARRAYFORMULA(E2:E)", "x"))
    server.type(3, note={"formattedValue": "y"})
    cup, medal, _ = sheet.read()
    sheet.write([Edit(cup, {"script": "Hello", "status": "review"})])
    assert (server.rows()[0]["status"], server.tabs["Products"].cells[1][5]) == ("review", formula('=""'))
    for row in (cup, medal):
        with pytest.raises(SetupError, match="array formula fills G"):
            sheet.write([Edit(row, {"note": "ours"})])


def test_a_filter_is_widened_over_new_columns(server, sheet):
    with server.editing() as tab:
        tab.filter = {"range": {"sheetId": tab.id, "endColumnIndex": 5}, "sortSpecs": [{"dimensionIndex": 0}]}
    sheet.write([Edit(sheet.read()[0], {"note": "ok"})])
    width = len(server.values()[0])
    assert server.tabs["Products"].filter == {"range": {"sheetId": tab.id, "endColumnIndex": width}}


@pytest.mark.parametrize(("kind", "after"), [("drop", False), *((kind, True) for kind in FAULT_KINDS)])
def test_a_fault_at_any_request_is_passing_and_a_repeat_does_the_work_once(server, settings, kind, after):
    patient = products_sheet(settings)
    hasty = products_sheet(with_sheet(settings, timeout_seconds=0.3)) if kind == "hang" else patient
    edit = Edit(patient.read()[1], {"status": "done"})
    for number in range(5):
        server.set_rows(ROWS)
        server.set_rows([], "Published")
        seen = count()
        server.faults = [Fault(kind, lambda _, n=number, seen=seen: next(seen) == n, after)]
        with suppress(PassingError):
            hasty.write([edit])
            hasty.publish([LINE])
            pytest.fail("the fault went unnoticed")
        server.faults = []
        assert patient.write([edit]) == [edit]
        patient.publish([LINE])
        assert (server.rows()[1]["status"], len(server.rows("Published"))) == ("done", 1)


def test_a_spent_quota_passes_with_the_minute(server, sheet, clock):
    server.quota = 1
    sheet.read()
    with pytest.raises(PassingError):
        sheet.read()
    clock.sleep(60)
    assert (len(sheet.read()), server.refused) == (3, 1)


def test_a_sheet_that_is_not_shared_names_the_account_to_share_it_with(server, sheet):
    server.access = "viewer"
    with pytest.raises(SetupError, match=f"share it with {ROBOT} as an editor"):
        sheet.write([Edit(sheet.read()[0], {"note": "ok"})])


def test_a_revoked_key_stops_the_line(server, sheet):
    server.tokens.revoke()
    with pytest.raises(PauseError, match="key"):
        sheet.read()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"source": "https://example.com/sheet"}, "not the link of a Google Sheet"),
        ({"source": "https://docs.google.com/spreadsheets/d/other/edit"}, "Check its link"),
        ({"products_tab": "Queue"}, 'no "Queue" tab.*Sheet1, Products'),
    ],
)
def test_a_wrong_setting_is_named(settings, keys, words):
    with pytest.raises(SetupError, match=words):
        products_sheet(with_sheet(settings, **keys)).read()


def test_an_empty_spreadsheet_is_prepared_once(server, settings, sheet):
    del server.tabs["Products"]
    assert "are now set up" in prepare(settings, products_table(settings))
    assert "were already set up" in prepare(settings, products_table(settings))
    tab, [header] = server.tabs["Products"], server.values()
    assert server.count("POST") == 1
    assert sorted(header) == sorted(COLUMNS.usual)
    assert {header[column] for column in tab.dropdowns} == {"status", "platform", "language", "redo"}
    assert len(tab.colour_rules) == 7
    assert server.values("Published") == [["product", "brand", "platform", "folder", "link", "id"]]
    assert sheet.read() == []


def test_a_table_is_prepared_around_its_typed_columns_and_takes_in_the_new_ones(server, settings, sheet):
    server.set_rows([["", "product", "status", "platform"], ["", "Cup", "pending"]])
    area = {
        "sheetId": server.tabs["Products"].id,
        "endRowIndex": 2,
        "startColumnIndex": 1,
        "endColumnIndex": 4,
    }
    types = [{"columnType": "TEXT"}, {"columnIndex": 1, "columnType": "DROPDOWN"}, {"columnIndex": 2}]
    with server.editing() as tab:
        tab.tables = [{"tableId": "1", "range": area, "columnProperties": types}]
    assert "are now set up" in prepare(settings, products_table(settings))
    assert "were already set up" in prepare(settings, products_table(settings))
    tab, header = server.tabs["Products"], server.values()[0]
    assert {header[column] for column in tab.dropdowns} == {"platform", "language", "redo"}
    assert tab.tables[0]["range"] == area | {"endColumnIndex": len(header)}
    assert sheet.write([Edit(sheet.read()[0], {"id": "cup"})])


def test_preparing_a_sheet_in_use_keeps_its_rows_and_speaks_its_language(server, settings, sheet):
    server.set_rows([["รายการปี 2570"], ["สินค้า", "สถานะ"], ["ถ้วย", "รอทำ"]])
    before = sheet.read()
    prepare(settings, products_table(settings))
    dropdown = server.tabs["Products"].dropdowns[1]
    assert sheet.read() == before
    assert dropdown["range"]["startRowIndex"] == 2
    assert {"userEnteredValue": "รอทำ"} in dropdown["rule"]["condition"]["values"]
    assert "รูปภาพ" in server.values()[1]
