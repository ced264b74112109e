"""Reads and writes a pipeline's table in Airtable: a call for each 100 rows read, and one for each 10 written."""

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import BaseModel

from rs_factory.errors import SetupError
from rs_factory.services.airtable import RECORDS_A_PAGE, RECORDS_A_WRITE, AirtableRecord, Field, Json, Schema
from rs_factory.settings import Settings
from rs_factory.sheet.airtable.allowance import Allowance
from rs_factory.sheet.airtable.attachments import keep_links
from rs_factory.sheet.airtable.preparing import append_published
from rs_factory.sheet.airtable.tables import (
    cannot_hold,
    find_published,
    find_table,
    grid_of,
    new_field,
    no_table,
)
from rs_factory.sheet.airtable.values import keeps_price, value_of
from rs_factory.sheet.cells import narrowed
from rs_factory.sheet.columns import FOR_SHOW
from rs_factory.sheet.grid import Changes
from rs_factory.sheet.header import HeaderNames
from rs_factory.sheet.rows import Rows
from rs_factory.sheet.table import Edit, Row, Table
from rs_factory.values import DeliveredFile

# Airtable has no conditional write. An answer this young is about as good as a new one, and costs no call.
FRESH_SECONDS = 5
_STAMP_LABEL = "rs-factory stamp, please leave: "
_STAMP = re.compile(rf"\s*{_STAMP_LABEL}(\S*)")


class _Layout(BaseModel):
    source: str
    table: Schema
    published: Schema | None
    # A hash of the rows when this layout was last known to be right.
    rows: str = ""


class AirtableSheet:
    """An Airtable table. With `cache_layout`, its fields and stamp are read again only when its rows have changed.

    Whatever another factory does, or a person does to a field that matters, shows in the rows.
    """

    _layout: _Layout
    _rows: Rows

    def __init__(self, settings: Settings, table: Table, allowance: Allowance, *, cache_layout: bool) -> None:
        self._table, self._allowance, self._cache_layout = table, allowance, cache_layout
        self._api, self._key = allowance.api(table.source), f"airtable/layout/{table.section}"
        self._zone, self._language = settings.shop.timezone, settings.shop.language
        self._records: dict[str, AirtableRecord] = {}
        self._read_at = self._layout_read_at = -math.inf

    def read(self) -> list[Row]:
        remembered = self._load_layout()
        if not remembered:
            self._fetch_layout()
        # Airtable lists records in no order.
        records = sorted(self._api.records(self._layout.table.id), key=lambda one: (one.createdTime, one.id))
        self._records, self._read_at = {record.id: record for record in records}, self._allowance.clock.now()
        if remembered and not self._is_as_remembered():
            self._fetch_layout()
        self._allowance.note_pages(self._table.section, math.ceil(len(records) / RECORDS_A_PAGE) or 1)
        keep_links(self._allowance.memory, self._table.source, self._layout.table.id, records)
        self._save_layout()
        return self._rows.rows

    def stamp(self) -> str:
        return found[1] if (found := _STAMP.search(self._layout.table.description or "")) else ""

    def swap_stamp(self, old: str, new: str) -> bool:
        """Swap the stamp, which ends the table's description. Two factories that try within seconds may both win."""
        if not self._is_fresh(self._layout_read_at):
            fields = self._layout.table.fields
            self._fetch_layout()
            if self._layout.table.fields != fields:
                self._read_at = -math.inf
        if won := self.stamp() == old:
            table = self._layout.table
            description = f"{_STAMP.sub('', table.description or '')}\n\n{_STAMP_LABEL}{new}".strip()
            self._api.set_description(table.id, description)
            table.description = description
        self._save_layout()
        return won

    def write(self, edits: Sequence[Edit]) -> list[Edit]:
        if not edits:
            return []
        batch = self._fresh_rows().plan(edits)
        self._put(batch.changes)
        return batch.landed

    def write_all(self, edits: Sequence[Edit], new_rows: Sequence[Mapping[str, str]]) -> None:
        """Check everything that can be refused, then write. After an outage half way, a repeat adds the rest."""
        batch = self._fresh_rows().plan_all(edits, new_rows)
        self._put(batch.changes, batch.new_rows, from_spare_calls=True)

    def publish(self, files: Sequence[DeliveredFile]) -> None:
        self._fresh_rows()
        layout = self._layout
        layout.published = append_published(self._api, layout.published, self._table, files, self._language)
        self._save_layout()

    def try_writing(self) -> None:
        """Send an empty update, which changes nothing but is refused if the token may only read."""
        self._api.update(self._layout.table.id, {record: {} for record in list(self._records)[:1]})

    def _put(self, changes: Changes, new_rows: range = range(0), *, from_spare_calls: bool = False) -> None:
        if not changes:
            return
        table, added = self._layout.table, self._new_fields(changes)
        fields, ids = [*table.fields, *added], list(self._records)
        values: dict[int, Json] = defaultdict(dict)
        columns = {place: name for name, place in self._rows.header.columns.items()}
        for (row, place), text in sorted(changes.items()):
            column, field = columns.get(place, ""), fields[place]
            # A field of that name that cannot hold it is the shop's own, such as its postal codes.
            fits = field.type.endswith("Text") or (field.type == "number" and text.isdecimal())
            if row and (fits or not text or column not in FOR_SHOW):
                values[row][field.name] = self._value(text, field, column)
        changed = {ids[row - 1]: cells for row, cells in values.items() if row not in new_rows}
        new = [cells for row, cells in values.items() if row in new_rows]
        if from_spare_calls:
            batches = sum(math.ceil(len(each) / RECORDS_A_WRITE) for each in (changed, new))
            self._allowance.require_spare(len(added) + batches)
        # Should an answer be lost, the next write must read first.
        read_at, self._read_at = self._read_at, -math.inf
        table.fields += [self._api.create_field(table.id, field) for field in added]
        records = self._api.update(table.id, changed) + self._api.create(table.id, new)
        self._records |= {record.id: record for record in records}
        self._read_at = read_at
        self._save_layout()

    def _new_fields(self, changes: Changes) -> list[Field]:
        names = [text for (row, _), text in sorted(changes.items()) if not row]
        columns = {place: name for name, (place, *_) in HeaderNames(self._table).matches(names).items()}
        by_name, language = {each.name: each for each in self._table.columns.all}, self._rows.status_language
        return [new_field(by_name[columns[place]], name, language) for place, name in enumerate(names)]

    def _value(self, text: str, field: Field, column: str) -> object:
        if column in ("price", "old_price") and not keeps_price(text, field):
            raise cannot_hold(field, self._table)
        try:
            return value_of(
                narrowed(column, text) if field.type in ("number", "date") else text, field, self._zone
            )
        except ValueError:
            raise cannot_hold(field, self._table) from None

    def _fetch_layout(self) -> None:
        schemas = self._api.tables()
        if not (table := find_table(schemas, self._table)):
            raise no_table(schemas, self._table)
        self._layout = _Layout(
            source=self._table.source, table=table, published=find_published(schemas, self._table)
        )
        self._layout_read_at = self._allowance.clock.now()

    def _load_layout(self) -> bool:
        stored = self._allowance.memory.get(self._key) if self._cache_layout else None
        layout = _Layout.model_validate_json(stored) if stored else None
        if layout is None or layout.source != self._table.source:
            return False
        self._layout = layout
        return True

    def _save_layout(self) -> None:
        self._layout.rows = self._build_rows()
        self._allowance.memory.put(self._key, self._layout.model_dump_json())

    def _is_as_remembered(self) -> bool:
        names = {field.name for field in self._layout.table.fields}
        with suppress(SetupError):
            no_new_field = all(record.fields.keys() <= names for record in self._records.values())
            return no_new_field and self._build_rows() == self._layout.rows
        return False

    def _build_rows(self) -> str:
        """Turn the records into rows, and return the rows' hash."""
        grid = grid_of(self._layout.table, self._records.values(), self._table, self._zone)
        self._rows = Rows(grid, self._table)
        return hashlib.sha256(ascii(self._rows.rows).encode()).hexdigest()

    def _fresh_rows(self) -> Rows:
        if not self._is_fresh(self._read_at):
            self.read()
        return self._rows

    def _is_fresh(self, answered_at: float) -> bool:
        return 0 <= self._allowance.clock.now() - answered_at <= FRESH_SECONDS
