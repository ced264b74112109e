"""Finds and checks the rows that a `made_from` cell names."""

import re
from collections.abc import Mapping

from rs_factory.catalogue.stock import WITHDRAWN
from rs_factory.engine.ledger.assignments import Order, Sources
from rs_factory.engine.ledger.records import Record, Records
from rs_factory.engine.planned import is_planned
from rs_factory.errors import RowError, Text
from rs_factory.sheet.table import Row, says_not_ready
from rs_factory.values import Status

COLUMN = "made_from"
MOST_SOURCES = 20


def typed_ids(cell: str) -> list[str]:
    words = re.split(r"[\s,;|+&/，、]+|และ|กับ", cell)
    return list(dict.fromkeys(word for word in words if word and word.casefold() != "and"))


class SourceRows:
    """The rows of the table that `made_from` refers to, as the last pass read them."""

    def __init__(self, records: Mapping[str, Record], *, same_table: bool) -> None:
        self._records, self._same_table = records, same_table
        self._ids = {row_id.casefold(): row_id for row_id, record in records.items() if not record.gone_since}

    def of(self, row_id: str, cell: str) -> Sources:
        typed = typed_ids(cell)
        ids = self._found(typed)[: MOST_SOURCES + 1]
        return Sources(
            rows={source: self._cells(source, for_a_plan=is_planned(row_id)) for source in ids},
            missing=tuple(word for word in typed if word.casefold() not in self._ids),
            circular=self._same_table and row_id in self._reachable(ids),
            collections=tuple(each for each in ids if self._same_table and len(self._named_by(each)) > 1),
        )

    def name_of(self, row: Row, title: str) -> str:
        return row[title] or self.of(row["id"], row[COLUMN]).names

    def _found(self, typed: list[str]) -> list[str]:
        return list(
            dict.fromkeys(self._ids[word.casefold()] for word in typed if word.casefold() in self._ids)
        )

    def _named_by(self, row_id: str) -> list[str]:
        return self._found(typed_ids(self._records[row_id].facts.get(COLUMN, "")))

    def _cells(self, row_id: str, *, for_a_plan: bool) -> dict[str, str]:
        """Return a source's cells. If it is itself made from one row, that row fills its blank cells."""
        cells, chain = self._records[row_id].facts, [row_id]
        while len(named := self._named_by(chain[-1])) == 1 and named[0] not in chain:
            chain += named
            cells = self._records[named[0]].facts | cells
        is_set_aside = for_a_plan and says_not_ready(self._records[row_id].status_seen)
        if is_set_aside or any(self._records[each].status is Status.CANCELLED for each in chain):
            cells = cells | {"stock": WITHDRAWN}
        return {column: text for column, text in cells.items() if column != COLUMN}

    def _reachable(self, ids: list[str]) -> set[str]:
        seen, left = set(ids), list(ids)
        while left:
            new = set(self._named_by(left.pop())) - seen
            seen |= new
            left += new
        return seen


def stored_sources(records: Records, row_id: str, cell: str, *, same_table: bool) -> Sources:
    """Follow one row's `made_from` cell through the ledger, reading only the rows that it leads to."""
    found: dict[str, Record] = {}
    named = cell
    while new := {key: each for key, each in records.named(typed_ids(named)).items() if key not in found}:
        found |= new
        named = " ".join(each.facts.get(COLUMN, "") for each in new.values())
    return SourceRows(found, same_table=same_table).of(row_id, cell)


def check_sources(order: Order, *, needed: bool) -> tuple[Text, ...]:
    """Raise if `made_from` cannot be followed. A cell that names no row may be the shop's own, so only gets a note."""
    sources = order.sources
    if sources.circular:
        raise RowError.to_mend(
            "made_from leads back to this row. Take out the id that does so",
            "ช่อง made_from วนกลับมาที่แถวนี้ กรุณาระบุเฉพาะแถวที่ไม่ได้ทำมาจากแถวนี้",
        )
    if len(sources.rows) > MOST_SOURCES:
        raise RowError.to_mend(
            f"made_from names more than {MOST_SOURCES} rows. Keep the best",
            f"ช่อง made_from ระบุเกิน {MOST_SOURCES} แถว กรุณาเลือกเฉพาะที่ดีที่สุด",
        )
    if sources.collections:
        name = sources.collections[0]
        raise RowError.to_mend(
            f'made_from names "{name}", which is itself made from several rows. '
            "Copy its made_from cell into this row",
            f'ช่อง made_from ระบุ "{name}" ซึ่งทำมาจากหลายแถวอยู่แล้ว กรุณาคัดลอกช่อง made_from ของแถวนั้นมาใส่แทน',
        )
    if not sources.missing:
        return ()
    word = sources.missing[0][:64]
    if sources.rows or needed:
        raise RowError.to_mend(
            f'made_from names "{word}", but no row has that id. Correct it',
            f'ช่อง made_from ระบุ "{word}" แต่ไม่มีแถวที่ใช้รหัสนี้ กรุณาแก้ไข',
        )
    return (
        Text(
            f'made_from was not used: no row has the id "{word}".',
            f'ไม่ได้ใช้ช่อง made_from เพราะไม่มีแถวที่ใช้รหัส "{word}"',
        ),
    )
