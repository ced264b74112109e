"""Matches rows to their records, while people add, copy and renumber rows."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from rs_factory.engine.ledger.records import Record
from rs_factory.engine.reconcile import notes, wording
from rs_factory.engine.reconcile.models import Observed, Plan
from rs_factory.engine.reconcile.requests import UNDER_WAY
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Text
from rs_factory.sheet.cells import read_count, tidy
from rs_factory.sheet.table import Edit, Row
from rs_factory.values import Status

_USABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
# What a copy's status becomes: it has not been made, failed or been approved.
_COPIED_STATUS = {
    Status.PROCESSING: Status.DRAFT,
    Status.REVIEW: Status.DRAFT,
    Status.DONE: Status.DRAFT,
    Status.ERROR: Status.DRAFT,
    Status.APPROVED: Status.PENDING,
}


class Origins:
    """Traces copied and renamed rows. The indexes are built on first use, as an idle pass needs none."""

    def __init__(self, observed: Observed, by_id: Mapping[str, Sequence[Row]]) -> None:
        self.observed, self.by_id = observed, by_id
        self._columns = columns = observed.columns
        self._title, self._link = columns.title, columns.link
        self._tracing_columns = (columns.link, *columns.texts)
        self._given_back: set[str] = set()

    def former_id(self, row: Row) -> str | None:
        """Return an id that was this row's and has left the sheet. Each id is given to one row only."""
        author = self._authors.get(row[self._link])
        alike = [
            row_id
            for row_id in self._absent_by_name.get(row[self._title], ())
            if row_id not in self._given_back
            and (row_id == author or self.observed.records[row_id].facts == self.observed.facts(row))
        ]
        if not alike:
            return None
        former = author if author in alike else max(alike, key=lambda id_: self.observed.records[id_].attempt)
        self._given_back.add(former)
        return former

    def original_of(self, row: Row) -> Row | None:
        """Find the row that this one was copied from, by text that the factory wrote there."""
        for column in self._tracing_columns:
            author = self._authors.get(row[column])
            for original in self.by_id.get(author.casefold(), ()) if author else ():
                if original is not row:
                    return original
        return None

    def inherited(self, copy: Row, original: Row) -> dict[str, str]:
        """Return the edits that clear from a copy all that belongs to its original."""
        ours = self.ours_in(copy)
        if copy[self._link] not in ("", original[self._link]) and self._link not in ours:
            return {}  # no copy, but an old row with a result of its own
        wanted = dict.fromkeys((*self._columns.outputs, "redo"), "")
        # The shop may keep columns of its own under these names. A code of ours is replaced when it is shown.
        wanted["post_code"], record = copy["post_code"], self.observed.records.get(original["id"])
        for column in ("post_views", "post_orders", "enquiries"):
            cell, count = copy[column], record.counts.get(column) if record else None
            is_copied = cell == original[column] and read_count(cell) is not None
            wanted[column] = "" if is_copied or (count and count.may_replace(cell)) else cell
        wanted["note"] = notes.persons_part(copy["note"], record)
        for column in self._columns.texts:
            about_another = copy[column] == original[column] and copy[self._title] != original[self._title]
            if about_another or column in ours:
                wanted[column] = ""
        if copy.status in _COPIED_STATUS:
            wanted["status"] = _COPIED_STATUS[copy.status]
        return {column: text for column, text in wanted.items() if copy[column] != text}

    def texts_of_another(self, row: Row, name: str) -> dict[str, str]:
        """Return the texts that this row shares with a row called `name`."""
        return {
            column: row[column]
            for column in self._columns.texts
            if row[column] and (name, column, row[column]) in self._texts
        }

    def ours_in(self, row: Row) -> dict[str, str]:
        return {column: row[column] for column in self._tracing_columns if row[column] in self._authors}

    @cached_property
    def _authors(self) -> dict[str, str]:
        """Map each link and text that the factory wrote to the id of the row that it was written for."""
        records = sorted(self.observed.records.items(), key=lambda item: item[0].casefold() in self.by_id)
        return {
            text: row_id
            for row_id, record in records  # a row that is in the sheet comes last, and wins
            for cells in (record.written, record.due)
            for column in self._tracing_columns
            if (text := cells.get(column))
        }

    @cached_property
    def _absent_by_name(self) -> dict[str, list[str]]:
        absent = defaultdict(list)
        for row_id, record in self.observed.records.items():
            if row_id.casefold() not in self.by_id:
                absent[record.facts.get(self._title, "")].append(row_id)
        return absent

    @cached_property
    def _texts(self) -> set[tuple[str, str, str]]:
        return {
            (row[self._title], column, row[column])
            for row in self.observed.rows
            for column in self._columns.texts
        }


class Identifier:
    """Fills `plan.rows`. A row that first needs an edit, such as an id, joins them in the next round."""

    def __init__(self, observed: Observed, plan: Plan) -> None:
        self.observed, self.plan, self.title = observed, plan, observed.columns.title
        # Ids name folders, and on some disks `Cup` and `cup` are one.
        self.by_id: dict[str, list[Row]] = defaultdict(list)
        self.others: list[Row] = []
        for row in observed.rows:
            if _USABLE_ID.fullmatch(row_id := row["id"]):
                self.by_id[row_id.casefold()].append(row)
            else:
                self.others.append(row)
        self.origins = Origins(observed, self.by_id)

    def identify(self) -> None:
        for row_id, known in self.plan.records.items():
            present = row_id.casefold() in self.by_id
            known.gone_since = 0 if present else known.gone_since or self.observed.now
        for rows in self.by_id.values():
            if len(rows) > 1:
                self._resolve_shared_id(rows)
            elif record := self.plan.records.get(rows[0]["id"]):
                self._match_known_row(rows[0], record)
            else:
                self._add_new_row(rows[0])
        for row in self.others:
            if row["id"]:
                self._refuse(row)
            elif row.status is not Status.DRAFT:
                self._assign_id(row)

    def _match_known_row(self, row: Row, record: Record) -> None:
        self.plan.rows[row["id"]] = row
        name = record.facts.get(self.title, "")
        if row[self.title] != name and not record.attempt and record.status is not Status.DONE:
            # A copy whose name is changed last still holds the words that a person wrote for the original.
            texts = self.origins.texts_of_another(row, name)
            record.written, record.due = record.written | texts, record.due | dict.fromkeys(texts, "")

    def _add_new_row(self, row: Row) -> None:
        original = self.origins.original_of(row)
        if original and (cleared := self.origins.inherited(row, original)):
            self.plan.edits.append(Edit(row, cleared))
            return
        record = Record(status=row.status or Status.DRAFT, status_seen=row["status"])
        record.written = self.origins.ours_in(row)
        if former := self.origins.former_id(row):
            self._carry_over(record, self.plan.records[former])
        if record.status is Status.PROCESSING:
            message = self.observed.say(wording.LEFT_PROCESSING.format(self.observed.pipeline.noun))
            record.status, record.due = Status.ERROR, {"error_message": message}
            self._announce_failure(row, row["id"], message)
        self.plan.records[row["id"]], self.plan.rows[row["id"]] = record, row

    def _carry_over(self, record: Record, before: Record) -> None:
        """Copy a record's state to the row's retyped id. Purchases need no copy: they are found by inputs."""
        record.note_lines = before.note_lines
        record.remarks, record.remarks_status = before.remarks, before.remarks_status
        record.made_from, record.sources, record.watched = before.made_from, before.sources, before.watched
        record.brand, record.made_at, record.unread_facts = before.brand, before.made_at, before.unread_facts
        record.post_code, before.post_code, before.enquiries = before.post_code, "", None
        record.counts = before.counts
        record.former_prices, record.accepted_doubts = before.former_prices, before.accepted_doubts
        if record.status is Status.PROCESSING:
            record.status = Status.PENDING

    def _assign_id(self, row: Row) -> None:
        # A row whose id was cleared by accident gets it back, and with it all that was bought.
        former = self.origins.former_id(row)
        original = None if former else self.origins.original_of(row)
        cleared = self.origins.inherited(row, original) if original else {}
        self.plan.edits.append(Edit(row, cleared | {"id": former or self._new_id()}))

    def _resolve_shared_id(self, rows: list[Row]) -> None:
        known = [(row, record.facts) for row in rows if (record := self.plan.records.get(row["id"]))]
        originals = [row for row, facts in known if self.observed.facts(row) == facts] or [
            row for row, facts in known if row[self.title] == facts.get(self.title)
        ]
        numbers = {row.number for row in originals}
        for row in rows:
            if not originals:
                self._hold(row, wording.SHARED_ID)
            elif row.number not in numbers:
                cleared = self.origins.inherited(row, originals[0])
                self.plan.edits.append(Edit(row, cleared | {"id": self._new_id()}))
            elif len(originals) > 1:
                self._hold(row, wording.UNCHANGED_COPY)
            else:
                self.plan.rows[row["id"]] = row

    def _refuse(self, row: Row) -> None:
        if row.status in UNDER_WAY:
            message = self.observed.say(wording.UNUSABLE_ID)
            self.plan.edits.append(Edit(row, {"status": Status.ERROR, "error_message": message}))
            self.plan.held_up[row.number] = message
            self._announce_failure(row, fingerprint([row["id"], self.observed.facts(row)]), message)
        elif row.status is None or row["redo"]:
            self._hold(row, wording.UNUSABLE_ID)

    def _hold(self, row: Row, reason: Text) -> None:
        message = self.observed.say(reason)
        note = tidy(f"{notes.persons_part(row['note'])}\n{message}")
        if row["note"] != note:
            self.plan.edits.append(Edit(row, {"note": note}))
        if row.status in UNDER_WAY:
            self.plan.held_up[row.number] = message

    def _new_id(self) -> str:
        unused = (name for name in iter(self.observed.new_id, None) if name.casefold() not in self._taken_ids)
        name = next(unused)
        self._taken_ids.add(name.casefold())
        return name

    def _announce_failure(self, row: Row, key: str, message: str) -> None:
        self.plan.announce(
            "failed", key, self.observed.now, row_id=row["id"], name=row[self.title], message=message
        )

    @cached_property
    def _taken_ids(self) -> set[str]:
        return {*self.by_id, *(row_id.casefold() for row_id in self.observed.records)}
