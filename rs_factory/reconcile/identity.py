"""Which row is which, while people add, copy and renumber them."""

import re
from collections import defaultdict
from functools import cached_property

from rs_factory.ledger.records import Record
from rs_factory.models import Status
from rs_factory.reconcile import wording
from rs_factory.reconcile.world import Plan, World
from rs_factory.sheet.table import FACTORY_COLUMNS, TEXT_COLUMNS, Edit, Row
from rs_factory.takes import fingerprint

_USABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_WANTS_A_RUN = (Status.PENDING, Status.APPROVED, Status.PROCESSING)
# What a copy's status becomes: it has not been made, failed or been approved.
_COPIED_STATUS = {
    Status.PROCESSING: Status.DRAFT,
    Status.REVIEW: Status.DRAFT,
    Status.DONE: Status.DRAFT,
    Status.ERROR: Status.DRAFT,
    Status.APPROVED: Status.PENDING,
}


class Identifier:
    """Fills `plan.rows`. A row that first needs an edit, such as an id, joins them in the next round."""

    def __init__(self, world: World, plan: Plan) -> None:
        self.world, self.plan = world, plan
        # Ids name folders, and on some disks `Cup` and `cup` are one.
        self.by_id: dict[str, list[Row]] = defaultdict(list)
        for row in world.rows:
            self.by_id[row["id"].casefold()].append(row)
        self.nameless = self.by_id.pop("", [])

    def identify(self) -> None:
        for rows in self.by_id.values():
            if not _USABLE_ID.fullmatch(rows[0]["id"]):
                for row in rows:
                    self._refuse(row)
            elif len(rows) > 1:
                self._tell_apart(rows)
            elif rows[0]["id"] in self.plan.records:
                self.plan.rows[rows[0]["id"]] = rows[0]
            else:
                self._meet(rows[0])
        for row in self.nameless:
            if row["status"]:
                self._name(row)

    def _refuse(self, row: Row) -> None:
        if row.status in (*_WANTS_A_RUN, None):
            message = self.world.say(wording.UNUSABLE_ID)
            self.plan.edits.append(Edit(row, {"status": Status.ERROR, "error_message": message}))
            self.plan.held_up[row.number] = message
            self._announce_failure(row, fingerprint(dict(row.cells)), message)

    def _tell_apart(self, rows: list[Row]) -> None:
        keeper = self._keeper(rows)
        if keeper:
            self.plan.rows[keeper["id"]] = keeper
            for row in rows:
                if row is not keeper:
                    self.plan.edits.append(Edit(row, self._inherited(row, keeper) | {"id": self._new_id()}))
            return
        note = self.world.say(wording.SHARED_ID)
        for row in rows:
            if row["note"] != note:
                self.plan.edits.append(Edit(row, {"note": note}))
            if record := self.plan.records.get(row["id"]):
                record.written = record.written | {"note": note}
            if row.status in _WANTS_A_RUN:
                self.plan.held_up[row.number] = note

    def _keeper(self, rows: list[Row]) -> Row | None:
        known = [(row, record.facts) for row in rows if (record := self.plan.records.get(row["id"]))]
        same_facts = [row for row, facts in known if row.facts == facts]
        same_product = [row for row, facts in known if row["product"] == facts.get("product")]
        matches = same_facts or same_product
        return matches[0] if len(matches) == 1 else None

    def _name(self, row: Row) -> None:
        # A row whose id was cleared by accident gets it back, and with it all that was bought.
        former = self._absent_by_facts.pop(fingerprint(row.facts), None) if self._absent_by_facts else None
        original = None if former else self._original_of(row)
        cleared = self._inherited(row, original) if original else {}
        self.plan.edits.append(Edit(row, cleared | {"id": former or self._new_id()}))

    def _meet(self, row: Row) -> None:
        original = self._original_of(row)
        if original:
            self.plan.edits.append(Edit(row, self._inherited(row, original)))
            return
        record = Record(status=row.status or Status.DRAFT, status_seen=row["status"])
        record.written = {column: row[column] for column in TEXT_COLUMNS if row[column] in self._authors}
        if row["note"] == self.world.say(wording.SHARED_ID):
            record.written["note"] = row["note"]
        if row.status is Status.PROCESSING:
            message = self.world.say(wording.LEFT_PROCESSING)
            record.status, record.due = Status.ERROR, {"error_message": message}
            self._announce_failure(row, row["id"], message)
        self.plan.records[row["id"]], self.plan.rows[row["id"]] = record, row

    def _original_of(self, row: Row) -> Row | None:
        """The row that this one was copied from, known by text that the factory wrote there."""
        for column in ("drive_link", *TEXT_COLUMNS):
            author = self._authors.get(row[column])
            for original in self.by_id.get(author.casefold(), ()) if author else ():
                if original is not row:
                    return original
        return None

    def _inherited(self, copy: Row, original: Row) -> dict[str, str]:
        """The edits that rid a copy of all that belongs to its original."""
        cleared = {column: "" for column in FACTORY_COLUMNS if copy[column]}
        for column in TEXT_COLUMNS:
            about_another_product = (
                copy[column] == original[column] and copy["product"] != original["product"]
            )
            if copy[column] and (copy[column] in self._authors or about_another_product):
                cleared[column] = ""
        if copy.status in _COPIED_STATUS:
            cleared["status"] = _COPIED_STATUS[copy.status]
        return cleared

    def _new_id(self) -> str:
        unused = (name for name in iter(self.world.new_id, None) if name.casefold() not in self._taken_ids)
        name = next(unused)
        self._taken_ids.add(name.casefold())
        return name

    def _announce_failure(self, row: Row, key: str, message: str) -> None:
        self.plan.announce(
            "failed", key, self.world.now, product=row["id"], name=row["product"], message=message
        )

    @cached_property
    def _taken_ids(self) -> set[str]:
        return {*self.by_id, *(product.casefold() for product in self.world.records)}

    @cached_property
    def _authors(self) -> dict[str, str]:
        """The product that each link, script and post text of the factory's was written for."""
        return {
            text: product
            for product, record in self.world.records.items()
            for cells in (record.written, record.due)
            for column in ("drive_link", *TEXT_COLUMNS)
            if (text := cells.get(column))
        }

    @cached_property
    def _absent_by_facts(self) -> dict[str, str]:
        return {
            fingerprint(record.facts): product
            for product, record in self.world.records.items()
            if product.casefold() not in self.by_id
        }
