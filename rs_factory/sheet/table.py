"""What the rest of the factory knows about a sheet, whichever kind it is."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rs_factory.sheet.columns import Columns
from rs_factory.values import DeliveredFile, Status

# How a cell names a file that is kept in the table itself.
ATTACHMENT_SCHEME = "airtable://"


@dataclass(frozen=True)
class Table:
    """A pipeline's columns, and where one shop keeps them."""

    columns: Columns
    # The section of factory.toml that locates the table, and the key in it that names the tab.
    section: str
    tab_key: str
    source: str
    tab: str
    headers: Mapping[str, str] = field(default_factory=dict)
    published_tab: str = ""
    # By row id, cells that the shop filled before the factory read their column. Until edited, they read as blank.
    shops_cells: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def is_google_sheet(self) -> bool:
        return not self.is_airtable and ("://" in self.source or self.source.startswith("docs.google.com/"))

    @property
    def is_airtable(self) -> bool:
        return is_airtable_link(self.source)


def is_airtable_link(source: str) -> bool:
    return bool(re.match(r"\s*(https?://)?(www\.)?airtable\.com/", source, re.IGNORECASE))


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells by English column name, as tidied text. Blank cells are left out.

    A known status word is given as its `Status` value or as "draft", and an unknown one as typed. `number` is
    the row's place when it was read: good for order and for messages, never for writing.
    """

    number: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def status(self) -> Status | None:
        """The row's status, or None when the word is unknown."""
        return _STATUSES.get(self["status"])


# A blank status is a draft too, but only the word keeps a product from the planner.
TYPED_DRAFT = "draft"
_STATUSES = {status.value: status for status in Status} | {TYPED_DRAFT: Status.DRAFT}


def says_not_ready(status: str) -> bool:
    """Tell whether a status cell says draft, or has a word of a person's own, such as "on hold"."""
    return status == TYPED_DRAFT or status not in _STATUSES


@dataclass(frozen=True, slots=True)
class Edit:
    """New text for some cells of a row that was read earlier. Empty text clears a cell."""

    row: Row
    cells: Mapping[str, str]

    @property
    def after(self) -> Row:
        return Row(
            self.row.number, {name: text for name, text in {**self.row.cells, **self.cells}.items() if text}
        )


class Sheet(Protocol):
    """A table of rows. Each call raises PassingError when it may work later, and PauseError when a person must act."""

    def read(self) -> list[Row]:
        """Return every row, top first, and change nothing. An unreadable sheet raises; it is never taken for empty."""

    def write(self, edits: Sequence[Edit]) -> list[Edit]:
        """Apply edits in one batch, adding any missing factory column, and return those that landed.

        Each row is found again: by its id when that is unique, else by all its cells. An edit is skipped
        whole when its row is gone, or when a cell that it would change no longer holds what was read.
        Text that has been through `cells.tidy` reads back exactly as it was written.
        """

    def write_all(self, edits: Sequence[Edit], new_rows: Sequence[Mapping[str, str]]) -> None:
        """Apply every edit and append every row, or change nothing: an edit that `write` would skip raises.

        Each new row has an id. One whose id is there already is passed over, so a repeat adds nothing.
        """

    def publish(self, files: Sequence[DeliveredFile]) -> None:
        """Append to Published each file whose link is not there yet."""

    def stamp(self) -> str:
        """Return the hidden mark of the factory that last worked on this table, as of `read`."""

    def swap_stamp(self, old: str, new: str) -> bool:
        """Replace the stamp if it is still `old`, and return whether it was. Of two that try at once, one wins."""


def after_edits(rows: Iterable[Row], edits: Iterable[Edit]) -> list[Row]:
    edited = {edit.row.number: edit.after for edit in edits}
    return [edited.get(row.number, row) for row in rows]
