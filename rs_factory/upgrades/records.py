"""Completes the record of a row that a past release made, from what that release left in the media store.

`complete_record` runs for a record that names no version of its brand, so it also serves a row whose ledger was lost.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from rs_factory.catalogue.notices import without_notices
from rs_factory.catalogue.objections import Objection, ObjectionKind, of_kind
from rs_factory.catalogue.products import read_product
from rs_factory.engine.factory import SHOPS_CELLS, Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.ledger.records import Changes, Record
from rs_factory.engine.steps import UNKNOWN_VERSION, Step, WatchedFiles, version_of
from rs_factory.engine.takes import file_hash
from rs_factory.errors import Language, RowError
from rs_factory.sheet.table import Row
from rs_factory.sheet.times import parse_time
from rs_factory.values import Brand

# A shorter line of knowledge.md could be in a text by chance.
_SHORTEST_LINE = 12
_NEWLY_READ = ("format", "testimonial")


def leave_shops_cells(factory: Factory, rows: Sequence[Row]) -> None:
    """Keep a row that has been made, and its sources, from obeying a column that was the shop's own until now."""
    records, theirs = factory.ledger.records.all(), {}
    used = {
        each for row_id, record in records.items() if record.attempt for each in (row_id, *record.sources)
    }
    for row in (row for row in rows if row["id"] in used and row["id"] in records):
        unread = (name for name in _NEWLY_READ if row[name] and name not in records[row["id"]].facts)
        # The pass that runs this goes on with the same rows.
        if cells := {name: cast(dict[str, str], row.cells).pop(name) for name in unread}:
            theirs[row["id"]] = cells
    factory.ledger.key_values.remember(SHOPS_CELLS + factory.pipeline.namespace, json.dumps(theirs))


def hold_back_remakes(factory: Factory, rows: Sequence[Row]) -> None:
    """Mark the free remake as tried where nobody has just edited the row, so that an upgrade posts nothing."""
    ledger, checker, source_rows = factory.ledger, FactChecker(factory), factory.source_rows(rows)
    by_id, changes = {row["id"]: row for row in rows}, Changes(ledger.records.queue())
    for row_id, stored in ledger.records.all().items():
        if stored.made_from and not stored.brand:
            row, record = by_id.get(row_id) or Row(0, stored.facts), stored.copy()
            sources = source_rows.of(row_id, row["made_from"])
            found = checker.examine(row_id, row, record, sources)
            if found and not _was_just_edited(stored, record, found):
                record.remake_tried = checker.remake_token(row, record, sources, found)
            # The pass tells a renamed or a copied row by the facts that were last read.
            changes.records[row_id] = replace(record, facts=stored.facts)
    if changes.records:
        ledger.records.commit(changes)


def _was_just_edited(stored: Record, record: Record, found: list[Objection]) -> bool:
    """Tell whether a cell, or a source's price, has changed since the earlier release last looked."""
    return any(
        each.source_column == "price" or stored.facts.get(each.column) != record.facts.get(each.column)
        for each in of_kind(found, ObjectionKind.CHANGED)
        if each.subject not in stored.changed
    )


def complete_record(factory: Factory, row_id: str, record: Record) -> tuple[Brand, Language] | None:
    """Fill in what the record lacks. Return the brand that the row was made with, if that is stored."""
    if record.unread_facts is None:
        # An upgrade that begins to read a column of the shop's own has changed no row.
        new = {
            column.name for column in factory.pipeline.columns.all if column.lenient
        } - record.made_from.keys()
        record.unread_facts = {name: text for name, text in record.facts.items() if name in new}
    brand = _brand_used(factory, row_id, record)
    for step in factory.pipeline.steps:
        if step.name not in record.watched and (version := _files_version(factory, row_id, record, step)):
            record.watched = record.watched | {step.name: version}
    changes = factory.ledger.key_values.get(f"price-changes/{factory.pipeline.namespace}{row_id}")
    for change in json.loads(changes or "[]"):
        record.remember_price(change["item"], change["old"])
    return brand


def _brand_used(factory: Factory, row_id: str, record: Record) -> tuple[Brand, Language] | None:
    snapshot = factory.store.manifest(row_id, factory.pipeline.steps[0].name)
    if not snapshot or not snapshot.value.keys() >= {"brand", "language"}:
        return None
    brand = Brand.model_validate(snapshot.value["brand"])
    if "public" not in snapshot.value["brand"]:
        _mark_notices(factory, record, brand)
        # Both releases published knowledge.md. The lines that it used must now be in public.md.
        said = "\n".join(record.made_from.get(column, "") for column in factory.pipeline.columns.texts)
        lines = (line for line in brand.knowledge.splitlines() if len(_bare(line)) >= _SHORTEST_LINE)
        brand = brand.replace(public="\n".join(line for line in lines if _bare(line) in said))
    return brand, snapshot.value["language"]


def _mark_notices(factory: Factory, record: Record, brand: Brand) -> None:
    """Make a description count as changed if a past release copied a notice from it, such as a flash sale."""
    said = "\n".join(record.written.get(column, "") for column in factory.pipeline.columns.texts)

    def marked(cells: dict[str, str]) -> dict[str, str]:
        try:
            product = read_product("", cells, factory.settings.shop.timezone)
        except RowError:
            return cells
        found = without_notices(product.description, name=product.name, price=product.price, brand=brand)
        is_copied = any(notice.rstrip(".!") in said for notice in found.notices)
        return cells | {"description": ""} if is_copied else cells

    record.made_from = marked(record.made_from)
    record.sources = {row_id: marked(cells) for row_id, cells in record.sources.items()}


def _bare(line: str) -> str:
    return line.strip().lstrip("-*•0123456789.) ").rstrip(".")


def _files_version(factory: Factory, row_id: str, record: Record, step: Step) -> str:
    if not step.watch or not (manifest := factory.store.manifest(row_id, step.name)):
        return ""
    if manifest.files_version:
        return manifest.files_version
    # Release f35550f kept no version, but it stored each file under its hash.
    files = WatchedFiles(factory.settings).of(step.watch, record.made_from, Sources(rows=record.sources))
    finished = parse_time(record.written.get("finished_at", ""), factory.settings.shop.timezone)
    newer = [file for file in files if finished and file.stat().st_mtime > finished.timestamp()]
    is_changed = {*map(file_hash, newer)} - {Path(name).stem for name in manifest.media}
    return UNKNOWN_VERSION if is_changed else version_of(files)
