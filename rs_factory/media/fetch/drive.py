"""Downloads what a Drive link in a cell points at."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from rs_factory.errors import PassingError, RowError, SetupError, Text
from rs_factory.files import safe_name
from rs_factory.media.fetch.limits import check_size
from rs_factory.polling import Clock
from rs_factory.services.google.drive import DOC, FOLDER, GOOGLE_TYPE, DriveFiles, File, Forbidden
from rs_factory.services.google.links import drive_id, resource_key
from rs_factory.services.google.sign_in import account_name
from rs_factory.settings import Settings


class Drive:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock

    def download(self, link: str, label: Text, into: Path, *, wanted: Callable[[str], bool]) -> list[Path]:
        """Download a file, or a folder's files that `wanted` accepts, in name order. A Doc is saved as .txt."""
        try:
            files = DriveFiles(self._settings, self._clock)
        except SetupError as error:
            # Only rows with Drive links need the sign-in, so the queue goes on.
            raise _to_fix(
                label,
                "is a Drive link, but the factory is not signed in to Google. "
                "Sign it in (see docs/how-to/shared-sheet.md) or use a file in the factory folder",
                "เป็นลิงก์ Drive แต่ระบบยังไม่ได้ลงชื่อเข้าใช้ Google กรุณาลงชื่อเข้าใช้ (ดู docs/how-to/shared-sheet.md) "
                "หรือใช้ไฟล์ในโฟลเดอร์โรงงานแทน",
                detail=str(error),
            ) from None
        deadline = self._clock.now() + self._settings.fetch.timeout_seconds
        try:
            chosen = self._choose(files, link, label, wanted)
            check_size(sum(file.size for file in chosen), label, self._settings.fetch)
            return [self._save(files, file, label, into, deadline) for file in chosen]
        except Forbidden as error:
            raise _to_fix(
                label,
                "may not be downloaded from Drive. Ask its owner to allow downloads",
                "ถูกปิดการดาวน์โหลดใน Drive กรุณาขอให้เจ้าของไฟล์อนุญาตให้ดาวน์โหลด",
                detail=error.detail,
            ) from None

    def _choose(self, files: DriveFiles, link: str, label: Text, wanted: Callable[[str], bool]) -> list[File]:
        file_id = drive_id(link)
        named = self._real(files, files.find(file_id, resource_key(link)) if file_id else None, label)
        if named.mime_type != FOLDER:
            return [named]
        listed = sorted(files.children(named), key=lambda file: file.name.casefold())
        real = [self._real(files, file, label) for file in listed if wanted(_local_name(file))]
        return [file for file in real if file.mime_type != FOLDER]

    def _real(self, files: DriveFiles, file: File | None, label: Text) -> File:
        """Return the file, or a shortcut's target. Raise RowError if it cannot be downloaded."""
        if file and (shortcut := file.shortcut_details):
            file = files.find(shortcut.target_id, shortcut.target_resource_key)
        if file is None:
            account = account_name(self._settings)
            raise _to_fix(
                label,
                f"is private, or is no longer in Drive. Share it with {account}",
                f"ยังไม่ได้แชร์ หรือไม่มีอยู่ใน Drive แล้ว กรุณาแชร์ให้ {account}",
            )
        if file.trashed:
            raise _to_fix(label, "is in Drive's trash. Restore it", "อยู่ในถังขยะของ Drive กรุณากู้คืน")
        if file.mime_type.startswith(GOOGLE_TYPE) and file.mime_type not in (DOC, FOLDER):
            raise _to_fix(
                label,
                "is a Google sheet, slide show or drawing, not a file. Link to the file itself",
                "เป็นชีต สไลด์ หรือภาพวาดของ Google ไม่ใช่ไฟล์ กรุณาใส่ลิงก์ของตัวไฟล์",
            )
        return file

    def _save(self, files: DriveFiles, file: File, label: Text, into: Path, deadline: float) -> Path:
        def keep_to_the_limits() -> None:
            check_size(copy.tell(), label, self._settings.fetch)
            if self._clock.now() > deadline:
                raise PassingError(
                    f"{label.en} took too long to download from Drive.",
                    f"ดาวน์โหลด {label.th} จาก Drive นานเกินกำหนด",
                )

        # Names are not unique in Drive, and ids are.
        path = into / file.id / _local_name(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("w+b") as copy:
                files.read(file, copy, keep_to_the_limits)
                copy.seek(0)
                if file.md5_checksum not in ("", hashlib.file_digest(copy, "md5").hexdigest()):
                    raise PassingError(
                        f"{label.en} arrived damaged from Drive.", f"{label.th} ที่ดาวน์โหลดจาก Drive ไม่สมบูรณ์"
                    )
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return path


def _local_name(file: File) -> str:
    return safe_name(file.name) + (".txt" if file.mime_type == DOC else "")


def _to_fix(label: Text, en: str, th: str, detail: str = "") -> RowError:
    return RowError.to_mend(f"{label.en} {en}", f"{label.th} {th}", detail=detail)
