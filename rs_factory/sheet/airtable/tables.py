"""Finds a pipeline's tables in Airtable, chooses and checks their fields' types, and reads records as a grid."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo

from rs_factory.errors import Language, SetupError
from rs_factory.services.airtable import AirtableRecord, Field, Schema, ids_in
from rs_factory.sheet.airtable.values import COMPUTED, text_of
from rs_factory.sheet.columns import Column
from rs_factory.sheet.grid import Grid
from rs_factory.sheet.header import Header, HeaderNames, find_tab, tab_named
from rs_factory.sheet.table import Table
from rs_factory.sheet.words import status_word
from rs_factory.values import Status

_LINE, _LINES = "singleLineText", "multilineText"
# The factory knows that a write landed by reading the same text back. Long text gives back anything, and
# these types give back what their column holds.
_ALSO_HOLDS = {
    "id": (_LINE,),
    "status": (_LINE, "singleSelect"),
    "redo": (_LINE, "singleSelect", "multipleSelects"),
    "title": (_LINE,),
    "link": (_LINE, "url"),
    "finished_at": (_LINE, "dateTime"),
    "cost": (_LINE, "number", "currency"),
    "post_views": (_LINE, "number"),
}
_COLOURS = {
    Status.PENDING: "yellowLight2",
    Status.PROCESSING: "blueLight2",
    Status.REVIEW: "orangeLight2",
    Status.APPROVED: "purpleLight2",
    Status.DONE: "greenLight2",
    Status.ERROR: "redLight2",
    Status.CANCELLED: "grayLight1",
}


def grid_of(schema: Schema, records: Iterable[AirtableRecord], table: Table, zone: tzinfo) -> Grid:
    columns = {place: name for name, place in header_of(schema, table).columns.items()}
    headers, fields = headers_of(schema), list(enumerate(schema.fields))
    rows = [
        [
            text_of(cells[field.name], field, columns.get(place, ""), schema.id, zone)
            if field.name in cells
            else ""
            for place, field in fields
        ]
        for cells in (record.fields for record in records)
    ]
    computed = [place for place, field in fields if field.type in COMPUTED]
    formulas = {(row, place) for row in range(1, len(rows) + 1) for place in computed}
    return Grid(headers.name, [*headers.rows, *rows], formulas=formulas)


def headers_of(schema: Schema) -> Grid:
    return Grid(f'The Airtable table "{schema.name}"', [[field.name for field in schema.fields]])


def header_of(schema: Schema, table: Table) -> Header:
    """Map a table's fields to columns. Raise SetupError for a field that is missing, doubled or of the wrong type."""
    header = HeaderNames(table).find(headers_of(schema))
    for column in table.columns.all:
        if column.name in header.columns:
            _require_usable(column, schema.fields[header.columns[column.name]], table)
    return header


def find_table(schemas: Sequence[Schema], table: Table) -> Schema | None:
    """Find the table that the link names. If it names only the base, choose as among a workbook's tabs."""
    by_name = {schema.name: schema for schema in schemas}
    _, linked = ids_in(table.source)
    if not linked:
        return by_name.get(find_tab(table, list(by_name), lambda name: headers_of(by_name[name])) or "")
    if found := next((schema for schema in schemas if schema.id == linked), None):
        return found
    raise no_table(schemas, table)


def find_published(schemas: Sequence[Schema], table: Table) -> Schema | None:
    name = tab_named(table.published_tab, (schema.name for schema in schemas))
    return next((schema for schema in schemas if schema.name == name), None)


def no_table(schemas: Sequence[Schema], table: Table) -> SetupError:
    setting, listed = f"{table.section}.source", ", ".join(schema.name for schema in schemas)
    return SetupError(
        f"The Airtable base has no such table. Open the right one, and copy its address to {setting} in "
        f"factory.toml. Tables found: {listed}.",
        f"ไม่พบตารางนี้ใน Airtable กรุณาเปิดตารางที่ต้องการ แล้วคัดลอกที่อยู่ไปใส่ใน {setting} ของ factory.toml "
        f"ตารางที่พบ: {listed}",
    )


def new_field(column: Column, name: str, language: Language) -> Field:
    """Describe the field to create for a column, with its choices in `language`."""
    if column.name == "status":
        statuses = [
            {"name": status_word(each, language), "color": colour} for each, colour in _COLOURS.items()
        ]
        return Field(name=name, type="singleSelect", options={"choices": statuses})
    if column.choices:
        choices = [{"name": word} for word in column.choices[language].split()]
        kind = "singleSelect" if column.name == "language" else "multipleSelects"
        return Field(name=name, type=kind, options={"choices": choices})
    if column.name == "photos":
        return Field(name=name, type="multipleAttachments")
    if column.name == "cost":
        return Field(name=name, type="currency", options={"precision": 2, "symbol": "$"})
    if column.name in ("post_views", "post_orders", "enquiries"):
        return Field(name=name, type="number", options={"precision": 0})
    is_short = column.name in _ALSO_HOLDS or column.role == "control" or column.longest < 1000
    return Field(name=name, type=_LINE if is_short else _LINES)


def _require_usable(column: Column, field: Field, table: Table) -> None:
    """Raise SetupError if a field's type will not do, so that nothing is bought whose result cannot be written."""
    if column.lenient:
        return
    if field.type == "multipleRecordLinks":
        raise SetupError(
            f'In Airtable, "{field.name}" links to other records, and the factory cannot see their names. '
            f'Rename it, and add a Lookup field called "{field.name}" that shows them.',
            f'ใน Airtable ฟิลด์ "{field.name}" เป็นลิงก์ไปยังแถวอื่น ซึ่งระบบอ่านชื่อไม่ได้ '
            f'กรุณาเปลี่ยนชื่อฟิลด์นี้ แล้วเพิ่มฟิลด์ชนิด Lookup ชื่อ "{field.name}" ที่แสดงชื่อเหล่านั้น',
        )
    written = column.role in ("text", "output") or column.name in _ALSO_HOLDS
    # A formula is a person's way of writing a text or an id.
    theirs = field.type in COMPUTED and (column.role == "text" or column.name == "id")
    if written and not theirs and field.type not in (_LINES, *_ALSO_HOLDS.get(column.name, ())):
        raise cannot_hold(field, table)


def cannot_hold(field: Field, table: Table) -> SetupError:
    setting = f"[{table.section}.columns]"
    return SetupError(
        f'In Airtable, "{field.name}" is a {field.type} field, which cannot hold what the factory writes there. '
        f"Make it Long text with no rich text, or name another field under {setting} in factory.toml.",
        f'ใน Airtable ฟิลด์ "{field.name}" เป็นชนิด {field.type} ซึ่งเก็บข้อความที่ระบบเขียนไม่ได้ '
        f"กรุณาเปลี่ยนเป็น Long text แบบไม่ใช้ rich text หรือระบุฟิลด์อื่นไว้ใต้ {setting} ใน factory.toml",
    )
