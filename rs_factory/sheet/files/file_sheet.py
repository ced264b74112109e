"""What a CSV file and a workbook share as sheets: reading, writing, and the stamp."""

import glob
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rs_factory.settings import Settings
from rs_factory.sheet.files import saving
from rs_factory.sheet.files.saving import explain_file_errors
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.sheet.table import Edit, Row, Table


class FileSheet(ABC):
    """A sheet on disk. Its stamp is the name of a hidden file beside it, since only one process can rename that."""

    def __init__(self, path: Path, settings: Settings, table: Table) -> None:
        self._path, self._table = path, table
        self._language, self._code_page = settings.shop.language, settings.sheet.encoding

    def read(self) -> list[Row]:
        return saving.load(self._path, lambda content: self._open(content)[0].rows)

    def write(self, edits: Sequence[Edit]) -> list[Edit]:
        return self._write(lambda rows: rows.plan(edits)) if edits else []

    def write_all(self, edits: Sequence[Edit], new_rows: Sequence[Mapping[str, str]]) -> None:
        if edits or new_rows:
            self._write(lambda rows: rows.plan_all(edits, new_rows))

    def stamp(self) -> str:
        """Return the newest stamp. A backup that was copied over the folder may have brought an older one."""
        start = self._stamp_file("")
        found = start.parent.glob(f"{glob.escape(start.name)}*")
        return max((file.name.removeprefix(start.name) for file in found), default="")

    def swap_stamp(self, old: str, new: str) -> bool:
        with explain_file_errors(self._path):
            try:
                if old:
                    self._stamp_file(old).rename(self._stamp_file(new))
                elif not self.stamp():
                    self._stamp_file(new).touch()
            except FileNotFoundError:
                return False
        return self.stamp() == new

    @abstractmethod
    def _open(self, content: bytes) -> tuple[Rows, Callable[[Batch], bytes]]:
        """Return the file's rows, and a function that gives its bytes with a batch written into them."""

    def _write(self, plan: Callable[[Rows], Batch]) -> list[Edit]:
        def change(content: bytes) -> tuple[bytes | None, list[Edit]]:
            rows, with_batch = self._open(content)
            batch = plan(rows)
            return with_batch(batch) if batch.changes else None, batch.landed

        return saving.update(self._path, change)

    def _stamp_file(self, stamp: str) -> Path:
        sheet = self._path.resolve()
        # The section is in the name, since one workbook may hold a table for each pipeline.
        return sheet.with_name(f".{sheet.name[-50:]}.{self._table.section}.stamp-{stamp}")
