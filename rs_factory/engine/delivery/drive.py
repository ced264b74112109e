"""Delivers files to Google Drive."""

import hashlib
import io
import mimetypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from rs_factory.engine.delivery.shop_folder import FLICKER_SECONDS, ShopFolder
from rs_factory.engine.ledger.key_values import KeyValues
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import NotFound, PassingError, RowError
from rs_factory.files import file_name, safe_name
from rs_factory.polling import Clock, keep_trying
from rs_factory.services.google.drive import DriveFiles, File, UploadContent
from rs_factory.services.google.drive_errors import Forbidden, no_room
from rs_factory.services.google.sign_in import account_name
from rs_factory.settings import Settings
from rs_factory.values import Location

_TRIAL_NAME = ".rs-factory-check"
# More than one row's files take.
_ROOM_BYTES = 100e6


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
