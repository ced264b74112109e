"""What is particular to Airtable as a sheet. The rest is in the contract of all sheets."""

import pytest

from rs_factory.errors import PassingError, PauseError, SetupError
from rs_factory.sheet.airtable.allowance import Allowance
from rs_factory.sheet.airtable.preparing import prepare
from rs_factory.sheet.table import Edit
from rs_factory.videos.columns import COLUMNS, products_table
from rs_factory_tests.servers.airtable import AirtableServer
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.sheet.airtable.base import Memory, airtable_sheet
from rs_factory_tests.support import make_settings

USUAL = ("id", "product", "status")


@pytest.fixture
def base(tmp_path, clock):
    with AirtableServer(clock) as base:

        def settings(source=base.link, token=base.token, calls=1000, **sections):
            airtable = {"base_url": base.url, "calls_per_month": calls}
            keys = {"AIRTABLE_API_KEY": token}
            return make_settings(tmp_path, sheet={"source": source}, airtable=airtable, keys=keys, **sections)

        def prepared(**options):
            chosen = settings(**options)
            table = products_table(chosen)
            return prepare(Allowance(chosen, Memory(), clock).api(table.source), chosen, table)

        base.open, base.prepare = lambda **options: airtable_sheet(settings(**options), clock), prepared
        yield base


def choices(*names):
    return {"choices": [{"name": name} for name in names]}


@pytest.mark.parametrize(
    ("column", "kind", "options", "value", "text"),
    [
        ("price", "currency", {"precision": 2, "symbol": "฿"}, 1250, "฿1,250"),
        ("price", "currency", {"precision": 2, "symbol": "$"}, 19.5, "$19.50"),
        ("price", "number", {"precision": 0}, 0, "0"),
        ("price", "formula", {"result": {"type": "number", "options": {"precision": 0}}}, 1124.9999, "1125"),
        ("price", "formula", {"result": None}, {"specialValue": "NaN"}, "#ERROR!"),
        ("description", "checkbox", None, False, ""),
        ("description", "richText", None, "Gold.\n", "Gold."),
        ("platform", "multipleSelects", choices("tiktok", "line"), ["tiktok", "line"], "tiktok, line"),
        ("brand", "multipleLookupValues", {"result": {"type": "singleLineText"}}, ["acme"], "acme"),
        ("post_at", "dateTime", None, "2027-01-15T12:00:00.000Z", "2027-01-15 19:00:00"),
        ("offer_ends", "date", None, "2027-02-01", "2027-02-01"),
    ],
)
def test_a_typed_cell_reads_as_people_see_it(base, column, kind, options, value, text):
    base.add_table("Products", [*USUAL, (column, kind, options)])
    base.append(product="Cup", **{column: value})
    assert base.open().read()[0][column] == text


def test_what_is_written_to_typed_fields_reads_back_the_same_and_uses_the_tables_own_choices(base):
    status = ("status", "singleSelect", choices("Todo", "In progress", "Done"))
    base.add_table("Products", ["id", "product", status, ("cost", "number"), ("finished_at", "dateTime")])
    base.append(id="a", product="Cup", status="Todo")
    cells = {"status": "processing", "cost": "0.50", "finished_at": "2027-01-15 12:00:07"}
    (sheet := base.open()).write([Edit(sheet.read()[0], cells)])
    assert cells.items() <= base.open().read()[0].cells.items()
    assert [base.rows()[0][name] for name in cells] == ["In progress", 0.5, "2027-01-15T05:00:07.000Z"]


@pytest.mark.parametrize(
    ("field", "words"),
    [
        (("note", "checkbox"), '"note" is a checkbox field'),
        (("script", "singleLineText"), "Make it Long text"),
        (("brand", "multipleRecordLinks"), "add a Lookup field"),
    ],
)
def test_a_field_that_will_not_do_is_refused_before_any_row_is_read_or_the_base_is_changed(
    base, field, words
):
    table = base.add_table("Products", [*USUAL, field])
    for attempt in (base.open().read, base.prepare):
        with pytest.raises(SetupError, match=words):
            attempt()
    assert len(table.fields) == 4


@pytest.mark.parametrize(
    ("options", "refused", "taken"),
    [
        ({"precision": 2, "symbol": "$"}, "450", "$450"),
        ({"precision": 0, "symbol": "฿"}, "19.50", "1250"),
    ],
)
def test_a_price_is_not_written_where_it_would_read_as_another(base, options, refused, taken):
    base.add_table("Products", [*USUAL, ("price", "currency", options)])
    with pytest.raises(SetupError, match='"price" is a currency field'):
        base.open().write_all([], [{"id": "a", "price": refused}])
    base.open().write_all([], [{"id": "b", "price": taken}])
    assert [row["id"] for row in base.rows()] == ["b"]


def test_a_shops_own_field_that_cannot_hold_a_code_or_a_count_is_left_alone(base):
    base.add_table(
        "Products", [*USUAL, ("post_code", "number", {"precision": 0}), ("post_orders", "checkbox")]
    )
    base.open().write_all([], [{"id": "a", "post_code": "K7P2", "post_orders": "2"}])
    assert [row.cells for row in base.open().read()] == [{"id": "a"}]


def test_a_long_table_is_read_in_pages_and_written_ten_rows_a_call_within_the_rate_limit(base):
    base.add_table("Products", COLUMNS.names)
    for number in range(250):
        base.append(id=str(number), product="Cup")
    rows = (sheet := base.open()).read()
    assert [row["id"] for row in rows] == [str(number) for number in range(250)]
    assert base.calls == 1 + 3
    sheet.write([Edit(row, {"note": "ok", "status": "done"}) for row in rows[:95]])
    assert (base.calls, base.lock_outs) == (4 + 10, 0)
    assert [row["note"] for row in base.rows()] == ["ok"] * 95 + [""] * 155


def test_a_lock_out_is_sat_out_without_a_call(base, clock):
    base.add_table("Products", USUAL)
    base.fail("429")
    with pytest.raises(PassingError):
        (sheet := base.open()).read()
    locked_at = clock.now()
    base.on_handled = lambda _: waits.append(clock.now() - locked_at)
    waits = []
    sheet.read()
    assert min(waits) > 30


def test_a_row_deleted_a_moment_before_its_write_holds_up_the_others_only_once(base):
    base.set_rows([COLUMNS.names, ["a", "Cup"], ["b", "Medal"]])
    sheet = base.open()
    edits = [Edit(row, {"note": "ok"}) for row in sheet.read()]
    base.delete(base.find(id="a"))
    with pytest.raises(PassingError):
        sheet.write(edits)
    assert sheet.write(edits) == edits[1:]


def test_the_blank_rows_of_a_new_table_are_left_as_they_are(base):
    base.set_rows([USUAL, [], ["a", "Cup"], [], []])
    base.open().write_all([], [{"id": "b", "product": "Medal"}])
    assert [row["id"] for row in base.rows()] == ["", "a", "", "", "b"]


def test_rows_that_the_allowance_cannot_pay_for_are_refused_before_the_first_is_added(base):
    base.add_table("Products", COLUMNS.names)
    with pytest.raises(SetupError, match="takes 30 calls to Airtable, and 25 can be spared"):
        base.open(calls=30).write_all([], [{"id": str(n), "product": "Cup"} for n in range(300)])
    assert base.rows() == []


def test_the_stamp_leaves_the_tables_description_as_people_wrote_it(base, clock):
    table = base.add_table("Products", USUAL)
    (sheet := base.open()).read()
    assert sheet.swap_stamp("", "1-a")
    table.description = f"Ask Mum first.\n{table.description}\nShe is in on Mondays."
    clock.sleep(60)
    assert not sheet.swap_stamp("", "2-b")
    assert sheet.swap_stamp("1-a", "2-a")
    assert table.description.splitlines()[:2] == ["Ask Mum first.", "She is in on Mondays."]
    (other := base.open()).read()
    assert other.stamp() == "2-a"


@pytest.mark.parametrize("language", ["en", "th"])
def test_an_empty_base_is_prepared_in_three_calls_and_once(base, language):
    assert base.prepare(shop={"language": language}).startswith("Set up")
    assert (list(base.tables), base.calls) == (["Products", "Published"], 3)
    kinds = [(field["name"], field["type"]) for field in base.tables["Products"].fields.values()]
    name, status, photos = ("product", "status", "photos") if language == "en" else ("สินค้า", "สถานะ", "รูปภาพ")
    assert kinds[:2] == [(name, "singleLineText"), (status, "singleSelect")]
    assert (photos, "multipleAttachments") in kinds
    assert base.prepare().startswith("Already set up")
    assert base.calls == 4


def test_the_table_in_the_link_is_completed_and_keeps_its_own_fields_and_rows(base):
    status = ("Status", "singleSelect", choices("Todo", "In progress", "Done"))
    table = base.add_table("Table 1", [("Name", "singleLineText"), "Notes", status])
    base.add_table("Products", USUAL)
    base.append("Table 1", Name="Cup", Notes="Ring Somchai", Status="Todo")
    link = f"{base.link}/{table.id}/viwGridGridGrid12?blocks=hide"
    base.prepare(source=link)
    assert list(table.fields)[:4] == ["Name", "Notes", "Status", "description"]
    assert [row.cells for row in base.open(source=link).read()] == [{"product": "Cup", "status": "pending"}]
    assert (len(base.tables["Products"].fields), base.lock_outs) == (3, 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"token": "patWrong.123"}, "Correct AIRTABLE_API_KEY"),
        ({"token": "pat with\nspaces"}, "Correct AIRTABLE_API_KEY"),
        ({"source": "https://airtable.com/shrSharedView1234"}, "copy the address from the browser"),
        ({"source": "airtable.com/appSomebodyElses1"}, "give the token that base"),
        ({"source": "https://airtable.com/appTrophyShop1234/tblDeletedLongAgo"}, "Tables found: Products"),
    ],
)
def test_a_wrong_token_or_link_says_what_to_do(base, options, words):
    base.add_table("Products", USUAL)
    with pytest.raises(PauseError, match=words):
        base.open(**options).read()


@pytest.mark.parametrize("status", [200, 302, 401, 403, 422, 429, 500])
def test_a_reply_that_repeats_the_token_does_not_put_it_in_the_message(base, status):
    base.fail(Reply(status, {"error": f"Bearer {base.token}"}, {"Location": f"{base.url}/{base.token}"}))
    with pytest.raises((PassingError, PauseError)) as raised:
        base.open().read()
    assert base.token not in f"{raised.value} {raised.value.text}"
    assert (raised.value.__cause__, len(base.requests)) == (None, 1)
