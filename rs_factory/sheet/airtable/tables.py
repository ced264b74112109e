"""Finds a pipeline's tables in an Airtable base, and turns a table's records into a grid."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo

from rs_factory.errors import SetupError
from rs_factory.services.airtable import AirtableRecord, Schema, ids_in
from rs_factory.sheet.airtable.fields import require_usable
from rs_factory.sheet.airtable.values import COMPUTED, text_of
from rs_factory.sheet.grid import Grid
from rs_factory.sheet.header import Header, HeaderNames, find_tab, tab_named
from rs_factory.sheet.table import Table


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
            require_usable(column, schema.fields[header.columns[column.name]], table)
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
