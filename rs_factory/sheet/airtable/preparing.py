"""Makes an Airtable base ready for the office, with its tables, fields and choices, and adds to its Published table."""

from collections import defaultdict
from collections.abc import Sequence

from rs_factory.errors import Language
from rs_factory.services.airtable import AirtableApi, Field, Json, Schema
from rs_factory.settings import Settings
from rs_factory.sheet.airtable.tables import find_published, find_table, header_of, headers_of, new_field
from rs_factory.sheet.cells import tidy
from rs_factory.sheet.grid import Grid
from rs_factory.sheet.header import HeaderNames
from rs_factory.sheet.published import additions
from rs_factory.sheet.table import Table
from rs_factory.sheet.words import language_of
from rs_factory.values import DeliveredFile


def prepare(api: AirtableApi, settings: Settings, table: Table) -> str:
    """Add whatever the base lacks, and say what was done. What is there stays as it is."""
    schemas, language = api.tables(), settings.shop.language
    main = find_table(schemas, table)
    missing = _missing(main, table, language)
    if main:
        # A table that would still be refused is refused before it is changed.
        header_of(main.model_copy(update={"fields": main.fields + missing}), table)
        for field in missing:
            api.create_field(main.id, field)
    else:
        main = api.create_table(table.tab, missing)
    names, changed = [main.name], bool(missing)
    if table.published_tab:
        found = find_published(schemas, table)
        files = _prepare_published(api, found, table, language)
        names, changed = [*names, files.name], changed or files != found
    return f"{'Set up' if changed else 'Already set up'} in Airtable: {' and '.join(names)}."


def _missing(schema: Schema | None, table: Table, language: Language) -> list[Field]:
    """Return the fields that a table lacks. The row's name is first, to be a new table's primary field."""
    names, columns = HeaderNames(table), table.columns
    headers = headers_of(schema).rows[0] if schema else []
    there = names.matches(headers)
    if there:
        thai = sum(language_of(headers[place]) == "th" for place, *_ in there.values())
        language = "th" if thai * 2 >= len(there) else "en"
    by_name = {column.name: column for column in columns.all if not column.on_demand}
    wanted = dict.fromkeys((columns.title, *columns.on_screen, *columns.names))
    lacking = (name for name in wanted if name in by_name and name not in there)
    return [new_field(by_name[name], names.word(name, language), language) for name in lacking]


def _prepare_published(api: AirtableApi, schema: Schema | None, table: Table, language: Language) -> Schema:
    """Create the Published table or its missing fields, and return its schema."""
    names, wanted = HeaderNames(table, published=True), table.columns.published
    grid = headers_of(schema) if schema else Grid(table.published_tab, [])
    headers = additions(grid, table, [], language) or names.extend(grid, names.find(grid), wanted)[1]
    fields = [Field(name=name, type="singleLineText") for name in headers.values()]
    if not schema:
        return api.create_table(table.published_tab, fields)
    added = [api.create_field(schema.id, field) for field in fields]
    return schema.model_copy(update={"fields": schema.fields + added})


def append_published(
    api: AirtableApi, schema: Schema | None, table: Table, files: Sequence[DeliveredFile], language: Language
) -> Schema:
    """Add files to the Published table. It is searched by link and never read whole, so its length costs no calls."""
    schema = _prepare_published(api, schema, table, language)
    grid = headers_of(schema)
    place = HeaderNames(table, published=True).find(grid).columns["link"]
    link = schema.fields[place].name
    for record in api.records_with(schema.id, link, list(dict.fromkeys(tidy(file.link) for file in files))):
        grid.rows.append([""] * place + [str(record.fields[link])])
    lines: dict[int, Json] = defaultdict(dict)
    for (row, column), text in additions(grid, table, files, language).items():
        lines[row][schema.fields[column].name] = text or None
    api.create(schema.id, list(lines.values()))
    return schema
