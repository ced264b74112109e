"""Reads, replaces and stamps a sheet on disk, CSV or workbook, which people also open and save."""

import glob
import os
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from rs_factory.errors import PassingError, SetupError, is_disk_full
from rs_factory.files import staged
from rs_factory.settings import Settings
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.sheet.table import Edit, Row, Table

T = TypeVar("T")

MOST_BYTES = 500_000_000
_SAVING_SECONDS = 3
_STALE_LOCK_SECONDS = 12 * 3600
_TRIES = 5


class Damaged(Exception):
    """The bytes are not a whole file of their kind. The message says where, in English."""


def being_saved(path: Path) -> bool:
    return abs(_age(path)) < _SAVING_SECONDS


def load(path: Path, parse: Callable[[bytes], T]) -> T:
    """Read and parse a file. Damage in a file that has only just changed is taken for a save in progress."""
    with explain_file_errors(path):
        return parse(_content(path))


def update(path: Path, change: Callable[[bytes], tuple[bytes | None, T]], *, create: bool = False) -> T:
    """Write the bytes that `change` returns, if any, and return its result. Retry if someone saves meanwhile."""

    def current() -> bytes:
        return b"" if create and not path.exists() else _content(path)

    with explain_file_errors(path):
        for _ in range(_TRIES):
            old = current()
            new, result = change(old)
            if new is None:
                return result
            with _staged_copy(path.resolve(), new) as copy:
                _refuse_if_open(path)
                if current() == old:
                    copy.replace(path.resolve())
                    return result
    raise _still_saving(path)


def _content(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise too_large(path.name)
    return path.read_bytes()


def too_large(name: str) -> SetupError:
    return SetupError(
        f"{name} holds more than {MOST_BYTES // 10**6} MB. Move old rows or pictures to another file.",
        f"{name} มีขนาดเกิน {MOST_BYTES // 10**6} MB กรุณาย้ายแถวเก่าหรือรูปภาพไปไว้ในไฟล์อื่น",
    )


@contextmanager
def _staged_copy(path: Path, content: bytes) -> Iterator[Path]:
    for leftover in path.parent.glob(".rs-factory-*.*"):
        if _age(leftover) > 600:  # so old that its process must have been killed
            leftover.unlink(missing_ok=True)
    with staged(content, path.parent, prefix="rs-factory-") as copy:
        # A new file has nothing to copy, and Windows and some shares have no owners.
        with suppress(OSError, AttributeError):
            shutil.copymode(path, copy)
            os.chown(copy, -1, path.stat().st_gid)
            os.chown(copy, path.stat().st_uid, -1)
        yield copy


def _refuse_if_open(path: Path) -> None:
    # Windows itself refuses to replace an open file, so there a lock file that a crash left never blocks.
    if os.name == "nt":
        return
    for file in {path, path.resolve()}:
        for lock in (file.with_name(f"~${file.name}"), file.with_name(f".~lock.{file.name}#")):
            if _age(lock) < _STALE_LOCK_SECONDS:
                raise PassingError(
                    f"{path.name} is open in Excel or LibreOffice, and will be updated once it is closed. "
                    f"If nobody has it open, delete {lock.name} beside it.",
                    f"{path.name} เปิดอยู่ใน Excel หรือ LibreOffice ระบบจะอัปเดตให้เมื่อปิดไฟล์ "
                    f"หากไม่มีใครเปิดอยู่ กรุณาลบไฟล์ {lock.name} ในโฟลเดอร์เดียวกัน",
                )


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")


def _still_saving(path: Path, detail: str = "") -> PassingError:
    return PassingError(
        f"{path.name} is still being saved. It will be read again shortly.",
        f"{path.name} กำลังถูกบันทึกอยู่ ระบบจะอ่านใหม่ในอีกสักครู่",
        detail=detail,
    )


@contextmanager
def explain_file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        if being_saved(path):
            raise _still_saving(path, str(damage)) from None
        raise SetupError(
            f"{path.name} cannot be read. Open it, mend it and save it again.",
            f"อ่านไฟล์ {path.name} ไม่ได้ กรุณาเปิดไฟล์ แก้ไข แล้วบันทึกใหม่",
            detail=str(damage),
        ) from None
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise SetupError(
            f"There is no sheet at {path}. Put it there, or correct the source in factory.toml that names it.",
            f"ไม่พบไฟล์ชีตที่ {path} กรุณานำไฟล์มาวาง หรือแก้ source ที่ระบุไฟล์นี้ใน factory.toml",
        ) from None
    except OSError as error:
        if is_disk_full(error):
            raise
        raise PassingError(
            f"{path.name} is in use or out of reach. "
            "Close it in Excel, and check that the factory may change it.",
            f"{path.name} ถูกใช้งานอยู่หรือเข้าถึงไม่ได้ กรุณาปิดไฟล์ใน Excel และตรวจสอบว่าระบบมีสิทธิ์แก้ไขไฟล์",
            detail=error.strerror or str(error),
        ) from None


class FileSheet(ABC):
    """A sheet on disk. Its stamp is the name of a hidden file beside it, since only one process can rename that."""

    def __init__(self, path: Path, settings: Settings, table: Table) -> None:
        self._path, self._table = path, table
        self._language, self._code_page = settings.shop.language, settings.sheet.encoding

    def read(self) -> list[Row]:
        return load(self._path, lambda content: self._open(content)[0].rows)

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

        return update(self._path, change)

    def _stamp_file(self, stamp: str) -> Path:
        sheet = self._path.resolve()
        # The section is in the name, since one workbook may hold a table for each pipeline.
        return sheet.with_name(f".{sheet.name[-50:]}.{self._table.section}.stamp-{stamp}")
