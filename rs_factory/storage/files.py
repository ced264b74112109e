"""Named files that appear whole or not at all."""

import os
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol

from rs_factory.takes import file_hash


class Files(Protocol):
    def put(self, name: str, content: BinaryIO) -> None: ...

    def read(self, name: str) -> bytes | None: ...

    def local_copy(self, name: str, scratch: Path) -> Path | None:
        """A path to read the file at, which must not be changed. None when there is no such file."""

    def holds(self, name: str, source: Path) -> bool:
        """Whether the stored file is there, with the same bytes as `source`."""

    def listing(self, prefix: str) -> dict[str, float]:
        """When each file under a prefix was written, by name."""

    def delete(self, name: str) -> None: ...


@dataclass(frozen=True)
class FolderFiles:
    root: Path

    def put(self, name: str, content: BinaryIO) -> None:
        target = self.root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with unfinished.open("wb") as file:
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)

    def read(self, name: str) -> bytes | None:
        path = self.root / name
        return path.read_bytes() if path.is_file() else None

    def local_copy(self, name: str, scratch: Path) -> Path | None:
        path = self.root / name
        return path if path.is_file() else None

    def holds(self, name: str, source: Path) -> bool:
        path = self.root / name
        return path.is_file() and file_hash(path) == file_hash(source)

    def listing(self, prefix: str) -> dict[str, float]:
        written = {}
        for path in filter(Path.is_file, (self.root / prefix).rglob("*")):
            with suppress(FileNotFoundError):  # a write has just finished, under its real name
                written[path.relative_to(self.root).as_posix()] = path.stat().st_mtime
        return written

    def delete(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)
