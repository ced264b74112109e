"""Compares a catalogue with the sheet and with the last import. Nothing here reads or writes."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from typing import NamedTuple

from rs_factory.sheet.cells import key
from rs_factory.sheet.table import ATTACHMENT_SCHEME, Edit, Row
from rs_factory.sheet.times import parse_time
from rs_factory.videos.catalogue.memory import Memory
from rs_factory.videos.catalogue.prices import PRICE_COLUMNS, read_amount
from rs_factory.videos.catalogue.products import Catalogue


@dataclass
class Plan:
    memory: Memory
    new_rows: list[dict[str, str]] = field(default_factory=list)
    # One for each product that has a row. It has no cells if nothing changes.
    edits: list[Edit] = field(default_factory=list)
    # Rows where the shop and a person both changed a cell, and those cells, which stay as typed.
    kept: list[tuple[Row, list[str]]] = field(default_factory=list)
    withdrawn: list[Row] = field(default_factory=list)

    @property
    def updates(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.cells]


class _Merged(NamedTuple):
    changes: dict[str, str]
    kept: list[str]
    checksums: dict[str, int]


def make_plan(catalogue: Catalogue, rows: Sequence[Row], memory: Memory, prefix: str) -> Plan:
    plan, found = Plan(memory), _find_rows(catalogue, rows, memory, prefix)
    remembered, other_ids = dict(memory.cells), dict(memory.rows)
    for product_id, cells in catalogue.products.items():
        other_ids.pop(product_id, None)
        if row := found.get(product_id):
            changes, kept, remembered[product_id] = _merged(cells, row, remembered.get(product_id, {}))
            plan.edits.append(Edit(row, changes if row["id"] else {"id": product_id} | changes))
            if kept:
                plan.kept.append((row, kept))
            if row["id"] not in ("", product_id):
                other_ids[product_id] = row["id"]
        else:
            plan.new_rows.append({"id": product_id} | {name: text for name, text in cells.items() if text})
            remembered[product_id] = {name: _checksum(name, text) for name, text in cells.items()}
    plan.withdrawn = [found[product_id] for product_id in catalogue.unpublished if product_id in found]
    plan.memory = memory.model_copy(update={"cells": remembered, "rows": other_ids})
    return plan


def rows_of_another_shop(catalogue: Catalogue, rows: Sequence[Row], memory: Memory, brand: str) -> list[Row]:
    """Two shops number their products alike. If most ids that the sheet has are other products there: those rows."""
    by_id = {row["id"].casefold(): row for row in rows}
    known = {each: by_id[each.casefold()] for each in catalogue.products if each.casefold() in by_id}
    strangers = [
        row
        for each, row in known.items()
        if _is_unlike(catalogue.products[each], row, memory.cells.get(each, {}))
    ]
    # A file of one product is more likely to have changed it whole.
    if len(strangers) * 2 > len(known) and len(catalogue.products) > 1:
        return strangers
    branded = [row for row in known.values() if key(row["brand"]) not in ("", key(brand))]
    return branded if brand and len(branded) == len(known) else []


def _is_unlike(cells: Mapping[str, str], row: Row, last: Mapping[str, int]) -> bool:
    """Nothing that both tell of the product is as in its row or its last import, and that is more than the name."""
    told = [name for name in ("product", "description", "price", "photos") if cells.get(name) and row[name]]
    return len(told) > 1 and all(
        _checksum(name, cells[name]) not in (_checksum(name, row[name]), last.get(name)) for name in told
    )


def _merged(cells: Mapping[str, str], row: Row, last: Mapping[str, int]) -> _Merged:
    merged = _Merged({}, [], dict(last))
    own_price = False
    for name, text in cells.items():
        # The shop's old price beside a person's own price would show a saving that nobody offers.
        if own_price and name in PRICE_COLUMNS:
            continue
        new, shown = _checksum(name, text), _checksum(name, row[name])
        # Airtable keeps copies of the photos and forgets their links, so the two cannot be compared.
        copied = name not in last and row[name].startswith(ATTACHMENT_SCHEME)
        if copied or new in (shown, last.get(name)) or not (text or name in last):
            merged.checksums[name] = new
        elif not row[name] or shown == last.get(name):
            merged.changes[name], merged.checksums[name] = text, new
        else:
            # Its checksum stays as it was, so that every import tells of it until it is settled.
            merged.kept.append(name)
        own_price |= name == "price" and new != shown and name not in merged.changes
    return merged


def _checksum(column: str, text: str) -> int:
    """The same after a spreadsheet has saved 1250.50 as 1,250.5, or a date in its own form."""
    if column == "offer_ends" and text and (day := parse_time(text, UTC)):
        text = day.date().isoformat()
    elif column in PRICE_COLUMNS and (amount := read_amount(text)):
        text = f"{amount.value:.2f} {amount.currency}"
    return zlib.crc32(text.encode())


def _find_rows(catalogue: Catalogue, rows: Sequence[Row], memory: Memory, prefix: str) -> dict[str, Row]:
    """By id. Failing that, by a name that only one product has, and only one row that is no other product's."""
    by_id = {row["id"].casefold(): row for row in reversed(rows) if row["id"]}
    found = {
        product_id: row
        for product_id in (*catalogue.products, *catalogue.unpublished)
        if (row := by_id.get(product_id.casefold()) or by_id.get(memory.rows.get(product_id, "").casefold()))
    }
    spoken_for = {*memory.cells, *memory.rows.values(), *(row["id"] for row in found.values())}
    free: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row["id"] not in spoken_for and not (prefix and row["id"].startswith(prefix)):
            free[_name(row.cells)].append(row)
    left = {each: _name(cells) for each, cells in catalogue.products.items() if each not in found}
    count = Counter(left.values())
    return found | {each: free[name][0] for each, name in left.items() if count[name] == len(free[name]) == 1}


def _name(cells: Mapping[str, str]) -> str:
    return " ".join(cells.get("product", "").casefold().split())
