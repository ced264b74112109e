"""Stores named files, each of which appears whole or not at all."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol

from rs_factory.engine.takes import file_hash
from rs_factory.errors import PauseError
from rs_factory.files import WINDOWS_DEVICE, chunks, write_whole

_UNUSABLE_FOLDER = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOENT, errno.ENOTDIR, errno.EEXIST)


class Files(Protocol):
    def put(self, name: str, content: BinaryIO) -> None: ...

    def read(self, name: str) -> bytes | None: ...

    def local_copy(self, name: str, scratch: Path) -> Path | None:
        """Return a path at which to read the file, or None if there is none. Do not write to it."""

    def holds(self, name: str, source: Path) -> bool:
        """Tell whether the stored file exists, with the same bytes as `source`."""

    def listing(self, prefix: str) -> dict[str, float]:
        """Return the time at which each file under a prefix was written, by name."""

    def delete(self, name: str) -> None: ...


@dataclass(frozen=True)
class FolderFiles:
    root: Path

    def path_of(self, name: str) -> Path:
        """Return a file's path. Windows has no folder named `con`, so such a row gets `~con` unless it has one."""
        row = name.partition("/")[0]
        is_reserved = WINDOWS_DEVICE.match(row) and not (self.root / row).is_dir()
        return self.root / (f"~{name}" if is_reserved else name)

    def put(self, name: str, content: BinaryIO) -> None:
        with self._plain_errors():
            write_whole(self.path_of(name), chunks(content))

    def read(self, name: str) -> bytes | None:
        path = self.path_of(name)
        with self._plain_errors():
            return path.read_bytes() if path.is_file() else None

    def local_copy(self, name: str, scratch: Path) -> Path | None:
        path = self.path_of(name)
        with self._plain_errors():
            return path if path.is_file() else None

    def holds(self, name: str, source: Path) -> bool:
        path = self.path_of(name)
        with self._plain_errors():
            return path.is_file() and file_hash(path) == file_hash(source)

    def listing(self, prefix: str) -> dict[str, float]:
        written = {}
        for path in filter(Path.is_file, self.path_of(prefix).rglob("*")):
            with suppress(FileNotFoundError):  # a write has just finished, under its real name
                written[path.relative_to(self.root).as_posix().removeprefix("~")] = path.stat().st_mtime
        return written

    def delete(self, name: str) -> None:
        self.path_of(name).unlink(missing_ok=True)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """Pause the queue if the folder is unusable, since a retry would buy again what cannot be stored."""
        try:
            yield
        except OSError as error:
            if error.errno not in _UNUSABLE_FOLDER:
                raise
            raise PauseError(
                f"The media store {self.root} cannot be used. Let this user change it, "
                "or set storage.root in factory.toml to another folder.",
                f"ใช้ที่เก็บไฟล์ {self.root} ไม่ได้ กรุณาให้สิทธิ์ผู้ใช้นี้เขียนโฟลเดอร์ "
                "หรือตั้ง storage.root ใน factory.toml เป็นโฟลเดอร์อื่น",
                detail=str(error),
            ) from error
