"""The queue as an Excel workbook, with Published as one of its tabs."""

from collections.abc import Callable, Sequence
from functools import cache

from rs_factory.sheet import published
from rs_factory.sheet.files import saving
from rs_factory.sheet.files.file_sheet import FileSheet
from rs_factory.sheet.files.workbook import Workbook
from rs_factory.sheet.header import require_tab, tab_named
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.sheet.table import Edit, Row
from rs_factory.values import DeliveredFile


class XlsxSheet(FileSheet):
    def read(self) -> list[Row]:
        return saving.load(self._path, lambda content: self._rows(self._open(content))[1].rows)

    def publish(self, files: Sequence[DeliveredFile]) -> None:
        def change(content: bytes) -> tuple[bytes | None, None]:
            book, wanted = self._open(content), self._table.published_tab
            title = tab_named(wanted, book.tabs) or book.add_tab(wanted)
            changes = published.additions(book.grid(title), self._table, files, self._language)
            return book.changed(title, changes) if changes else None, None

        if files:
            saving.update(self._path, change)

    def _write(self, plan: Callable[[Rows], Batch]) -> list[Edit]:
        def change(content: bytes) -> tuple[bytes | None, list[Edit]]:
            book = self._open(content)
            title, rows = self._rows(book)
            if not (batch := plan(rows)).changes:
                return None, batch.landed
            return book.changed(title, batch.changes, batch.split, batch.new_rows), batch.landed

        return saving.update(self._path, change)

    def _open(self, content: bytes) -> Workbook:
        return Workbook(self._path.name, content)

    def _rows(self, book: Workbook) -> tuple[str, Rows]:
        grid = cache(book.grid)
        title = require_tab(self._table, list(book.tabs), grid)
        return title, Rows(grid(title), self._table)
