"""Delivers files to a folder on this machine."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath

from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.errors import PassingError, PauseError, is_disk_full
from rs_factory.files import chunks, file_name, replace_file, safe_name, sha256_of, staged
from rs_factory.settings import Settings
from rs_factory.values import Location


class FolderDelivery:
    def __init__(self, settings: Settings, key_values: KeyValues) -> None:
        self._home = settings.home
        self._root = settings.path(settings.delivery.folder)
        self._key_values = key_values

    def deliver(
        self, file: Path, *, role: str, name: str, folder: str, still_ours: Callable[[], None]
    ) -> Location:
        digest = sha256_of(file)
        # Recorded before the copy, so that after a crash the file is still known for ours.
        self._key_values.remember(f"folder/content/{role}/{digest}", "ours")
        with self._plain_errors():
            target = self._target(role, PurePosixPath(safe_name(folder), file_name(name, file)))
            # In the root, so that no date folder appears before its first file does.
            prefix = f"{hashlib.sha256(role.encode()).hexdigest()[:16]}-"
            if not _holds(target, digest):
                _copy_whole(file, self._root, prefix, target, still_ours)
            for left_by_a_killed_try in self._root.glob(f".{prefix}*.part"):
                left_by_a_killed_try.unlink(missing_ok=True)
        link = target.relative_to(self._home) if target.is_relative_to(self._home) else target
        return Location(link=link.as_posix(), folder=target.parent.name)

    def withdraw(self, role: str) -> bool:
        relative = self._key_values.get(f"folder/slot/{role}")
        if relative and not self._is_someone_elses(self._root / relative, role):
            with self._plain_errors():
                (self._root / relative).unlink(missing_ok=True)
        return bool(relative)

    def check(self) -> str:
        with self._plain_errors():
            nearest = next(folder for folder in (self._root, *self._root.parents) if os.path.lexists(folder))
            with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
                trial.write(b"0")
        return f"files go to {self._root}"

    def _target(self, role: str, preferred: PurePosixPath) -> Path:
        key = f"folder/slot/{role}"
        relative = self._key_values.get(key) or self._key_values.remember(key, self._reserve(preferred, role))
        if self._is_someone_elses(self._root / relative, role):
            beside = PurePosixPath(relative).with_name(preferred.name)
            relative = self._key_values.replace(key, relative, self._reserve(beside, role))
        return self._root / relative

    def _reserve(self, preferred: PurePosixPath, role: str) -> str:
        """Reserve the first of "name", "name (2)"... that no file and no other role has."""
        numbered = (preferred.with_stem(f"{preferred.stem} ({n})") if n > 1 else preferred for n in count(1))
        return next(
            relative
            for relative in map(str, numbered)
            if not os.path.lexists(self._root / relative)
            # Windows and macOS take "Cup" and "cup" for one name.
            and self._key_values.remember(f"folder/name/{relative.casefold()}", role) == role
        )

    def _is_someone_elses(self, target: Path, role: str) -> bool:
        if target.is_file():
            return self._key_values.get(f"folder/content/{role}/{sha256_of(target)}") is None
        return target.is_dir()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if is_disk_full(error):
                raise
            raise PauseError(
                f"Files cannot be saved in {self._root}. Check that it is a folder that can be written to, "
                "or change delivery.folder.",
                f"บันทึกไฟล์ลงใน {self._root} ไม่ได้ กรุณาตรวจว่าเป็นโฟลเดอร์ที่เขียนได้ หรือเปลี่ยนค่า delivery.folder",
                detail=str(error),
            ) from error


def _copy_whole(file: Path, root: Path, prefix: str, target: Path, still_ours: Callable[[], None]) -> None:
    root.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("rb") as source, staged(chunks(source), root, prefix=prefix) as part:
            still_ours()
            target.parent.mkdir(exist_ok=True)
            _replace(part, target)
    except FileNotFoundError as error:
        # A racing delivery of this role finished first, and swept our part away.
        if not _holds(target, sha256_of(file)):
            raise PassingError(
                "The file was moved while it was being saved.", "ไฟล์ถูกย้ายระหว่างที่กำลังบันทึก"
            ) from error


def _replace(part: Path, target: Path) -> None:
    try:
        replace_file(part, target)
    except PermissionError as error:
        if not target.exists():
            raise
        # Windows does not replace a file that a player has open. The step's retries wait for it to close.
        raise PassingError(
            f'"{target.name}" cannot be replaced. Close any program that has it open, '
            "then set the status to pending.",
            f'เขียนทับไฟล์ "{target.name}" ไม่ได้ กรุณาปิดโปรแกรมที่เปิดไฟล์นี้อยู่ แล้วตั้งสถานะเป็น รอทำ',
            detail=str(error),
        ) from error


def _holds(target: Path, digest: str) -> bool:
    return target.is_file() and sha256_of(target) == digest
