"""Delivers files to the shop's folder in Google Drive, where each thing is made once, however many runs ask for it.

An id is stored before its file is created, so a repeat or a racing run names the same file.
"""

import hashlib
import io
import mimetypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import NotFound, PassingError, PauseError, RowError, SetupError
from rs_factory.files import file_name, safe_name
from rs_factory.polling import Clock, keep_trying
from rs_factory.services.google.drive import (
    FOLDER,
    DriveFiles,
    File,
    Forbidden,
    IdTaken,
    UploadContent,
    no_room,
)
from rs_factory.services.google.links import named_id, resource_key
from rs_factory.services.google.sign_in import account_name
from rs_factory.settings import Settings
from rs_factory.values import Location

# Drive may answer 404 for minutes after a create, but only for a moment once it has shown the file.
APPEAR_SECONDS = 480
FLICKER_SECONDS = 10
_TRIAL_NAME = ".rs-factory-check"
# More than one row's files take.
_ROOM_BYTES = 100e6


class ShopFolder:
    def __init__(self, settings: Settings, key_values: KeyValues, clock: Clock) -> None:
        """Look up the top folder first, so that lost access is never mistaken for a deleted file."""
        self.files = DriveFiles(settings, clock)
        self.top = _top_folder(self.files, settings)
        self._key_values = key_values

    def subfolder(self, name: str, guard: Callable[[], None] = lambda: None) -> File:
        def choose_id() -> str:
            already_there = self.files.children(self.top, name=name, mimeType=FOLDER)
            return already_there[0].id if already_there else self.files.new_id()

        def create(file_id: str) -> None:
            guard()
            self.files.create(self.top, {"id": file_id, "name": name, "mimeType": FOLDER})

        return self.ensure(f"folder/{name}", choose_id, create)

    def ensure(self, name: str, choose_id: Callable[[], str], create: Callable[[str], None]) -> File:
        """Return the file remembered under `name`. Create it if it is new, trashed or deleted."""
        key = f"drive/{self.top.id}/{name}"
        file_id = self._key_values.get(key) or self._key_values.remember(key, choose_id())
        file = self._find_or_create(file_id, create)
        if file is None or file.trashed:
            file = self._find_or_create(self._key_values.replace(key, file_id, choose_id()), create)
        if file is None or file.trashed:
            raise PassingError("The file keeps vanishing from Google Drive.", "ไฟล์หายไปจาก Google Drive ซ้ำอีก")
        return file

    def trash(self, name: str) -> bool:
        """Move the file remembered under `name` to the trash, and return whether one is remembered."""
        file_id = self._key_values.get(f"drive/{self.top.id}/{name}")
        if file_id and (file := self.files.find(file_id)) and not file.trashed:
            self.files.trash(file)
        return bool(file_id)

    def _find_or_create(self, file_id: str, create: Callable[[str], None]) -> File | None:
        """Find or create the file with this id. Return None if it was deleted, as an id cannot be reused."""
        seen = f"drive/seen/{file_id}"
        if self._key_values.get(seen):
            return self.files.find(file_id, patience=FLICKER_SECONDS)
        file = self.files.find(file_id)
        if file is None:
            made_now = False
            with suppress(IdTaken):
                create(file_id)
                made_now = True
            file = self.files.find(file_id, patience=APPEAR_SECONDS)
            if file is None and made_now:
                raise NotFound(
                    "Google Drive took the file, but had still not shown it after eight minutes.",
                    "Google Drive รับไฟล์แล้ว แต่รอแปดนาทีก็ยังไม่ปรากฏ",
                )
        if file:
            self._key_values.remember(seen, "yes")
        return file


def _top_folder(files: DriveFiles, settings: Settings) -> File:
    link = settings.delivery.drive_folder
    if not (folder_id := named_id(link)):
        raise SetupError(
            "Set delivery.drive_folder in factory.toml to the link of a Drive folder.",
            "กรุณาใส่ลิงก์โฟลเดอร์ Drive ที่ delivery.drive_folder ใน factory.toml",
        )
    folder = files.find(folder_id, resource_key(link))
    if folder is None:
        account = account_name(settings)
        raise PauseError(
            f"The Drive folder cannot be found. Check delivery.drive_folder, and share it with {account}.",
            f"ไม่พบโฟลเดอร์ใน Drive กรุณาตรวจค่า delivery.drive_folder และแชร์โฟลเดอร์ให้ {account}",
        )
    if folder.trashed or folder.mime_type != FOLDER:
        raise PauseError(
            "delivery.drive_folder is in the trash, or is not a folder. Restore it, or name another folder.",
            "delivery.drive_folder อยู่ในถังขยะหรือไม่ใช่โฟลเดอร์ กรุณากู้คืน หรือระบุโฟลเดอร์อื่น",
        )
    return folder


class DriveDelivery:
    def __init__(self, settings: Settings, key_values: KeyValues, clock: Clock) -> None:
        self._settings, self._key_values, self._clock = settings, key_values, clock

    def deliver(
        self, file: Path, *, role: str, name: str, folder: str, still_ours: Callable[[], None]
    ) -> Location:
        shop = ShopFolder(self._settings, self._key_values, self._clock)
        name = file_name(name, file)
        folder = self._key_values.remember(f"drive/{shop.top.id}/folder-of/{role}", safe_name(folder))
        with file.open("rb") as stream:
            checksum = hashlib.file_digest(stream, "md5").hexdigest()
            content = UploadContent(
                stream, mimetypes.guess_type(name)[0] or "application/octet-stream", still_ours
            )

            mark = {"slot": fingerprint(role)}
            subfolder = cache(lambda: shop.subfolder(folder, still_ours))

            def choose_id() -> str:
                # A restored ledger has forgotten the file that it delivered. The mark tells that from a person's.
                named = shop.files.children(subfolder(), name=name)
                return (
                    next((each.id for each in named if each.app_properties == mark), "")
                    or shop.files.new_id()
                )

            def create(file_id: str) -> None:
                shop.files.create(subfolder(), {"id": file_id, "name": name, "appProperties": mark}, content)

            remote = shop.ensure(f"slot/{role}", choose_id, create)
            if remote.md5_checksum != checksum:
                remote = self._rewrite(shop.files, remote, content)
        if remote.md5_checksum != checksum:
            raise PassingError("The file reached Google Drive damaged.", "ไฟล์ที่ส่งขึ้น Google Drive ไม่สมบูรณ์")
        return Location(link=remote.web_view_link, folder=folder)

    def withdraw(self, role: str) -> bool:
        return ShopFolder(self._settings, self._key_values, self._clock).trash(f"slot/{role}")

    def check(self) -> str:
        shop = ShopFolder(self._settings, self._key_values, self._clock)
        # Only a file with content meets the storage rules, which a folder or an empty file passes.
        content = UploadContent(io.BytesIO(b"0"), "text/plain")
        for earlier in shop.files.children(shop.top, name=_TRIAL_NAME):
            with suppress(NotFound):
                if not shop.files.remove(earlier):
                    # An account that may remove nothing uses one trial file for good.
                    shop.files.rewrite(earlier, content)
                    break
        else:
            self._remove(shop.files, shop.files.create(shop.top, {"name": _TRIAL_NAME}, content))
        free = None if shop.top.drive_id else shop.files.free_bytes()
        if free is not None and free < _ROOM_BYTES:
            raise no_room(self._settings, f"{free / 1e6:.0f} MB free")
        return f'Drive folder "{shop.top.name}" takes files from {account_name(self._settings)}'

    def _rewrite(self, files: DriveFiles, remote: File, content: UploadContent) -> File:
        try:
            return files.rewrite(remote, content)
        except Forbidden as refusal:
            self.check()  # if Drive takes new files, only this row is held up
            raise RowError.to_mend(
                f'"{remote.name}" is locked in Google Drive, so it cannot be replaced. '
                "Unlock it or move it to the trash",
                f'ไฟล์ "{remote.name}" ใน Google Drive ถูกล็อก จึงเขียนทับไม่ได้ กรุณาปลดล็อกหรือย้ายไปถังขยะ',
                detail=refusal.detail,
            ) from None

    def _remove(self, files: DriveFiles, trial: File) -> None:
        try:
            files.remove(trial)  # not timed, as a try that hung would use up the wait
        except PassingError:
            with suppress(PassingError):  # if it is still there after this, the next check removes it
                keep_trying(lambda: files.remove(trial), seconds=FLICKER_SECONDS, clock=self._clock)
