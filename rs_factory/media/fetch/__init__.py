"""Turns what a cell names (a path, a web link or a Drive link) into files of our own."""

import re
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from rs_factory.errors import RowError, Text
from rs_factory.media.fetch import local
from rs_factory.media.fetch.names import INVISIBLE, Kind, is_of_kind, name_order
from rs_factory.polling import SystemClock
from rs_factory.services.google.links import drive_id
from rs_factory.settings import Settings

_LINK = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_BARE_LINK = re.compile(r"(www\.[^/\s]+|drive\.google\.com)/", re.IGNORECASE)
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "<": ">"}


class Fetcher:
    """Fetches a cell's files. `from_elsewhere` is offered each link first, and may return its file."""

    def __init__(
        self,
        settings: Settings,
        from_elsewhere: Callable[[str, Text, Path, Kind], Path | None] = lambda *_: None,
    ) -> None:
        self._settings, self._from_elsewhere = settings, from_elsewhere

    def fetch(
        self, reference: str, label: Text, into: Path, *, kind: Kind, base: Path | None = None
    ) -> list[Path]:
        """Copy the one file named, or a folder's files of this kind, under `into`. Return them in name order."""
        reference = _tidied(reference)
        into.mkdir(parents=True, exist_ok=True)
        # A folder to each fetch, so that two files of the same name can both keep it.
        into = Path(tempfile.mkdtemp(dir=into))
        if not is_link(reference):
            files = local.copy(reference, label, into, kind=kind, base=base, settings=self._settings)
        elif own := self._from_elsewhere(reference, label, into, kind):
            files = [own]
        elif drive_id(reference):
            from rs_factory.media.fetch.drive import Drive

            drive = Drive(self._settings, SystemClock())
            files = drive.download(reference, label, into, wanted=lambda name: is_of_kind(name, kind))
        else:
            from rs_factory.media.fetch.web import download

            files = [download(reference, label, into, kind=kind, limits=self._settings.fetch)]
        if not files:
            raise RowError.to_mend(
                f"{label.en} is a folder with no {kind} files in it. Add some or name another folder",
                f"{label.th} เป็นโฟลเดอร์ที่ไม่มีไฟล์ชนิดที่ใช้ได้ กรุณาเพิ่มไฟล์หรือเปลี่ยนโฟลเดอร์",
            )
        return sorted(files, key=name_order)


def local_files(
    settings: Settings, references: Iterable[str], kind: Kind, base: Path | None = None
) -> list[Path]:
    """Return the named files that are on this machine now, without copying them. Links are skipped."""
    files = []
    for reference in map(_tidied, references):
        if not is_link(reference):
            with suppress(RowError, OSError):
                files += sorted(local.find(reference, Text("", ""), kind=kind, base=base, settings=settings))
    return files


def is_link(reference: str) -> bool:
    return bool(_LINK.match(_tidied(reference)))


def _tidied(reference: str) -> str:
    """Remove what copying and pasting adds to a path or link, such as the quotes that Windows puts around it."""
    text = INVISIBLE.sub("", reference).strip()
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1]:
        text = text[1:-1].strip()
    return f"https://{text}" if _BARE_LINK.match(text) else text
