"""Finds and copies files in the factory folder. A cell can name nothing outside it, and none of its secrets."""

import errno
import os
import re
import shutil
from pathlib import Path, PureWindowsPath

from rs_factory.errors import RowError, Text
from rs_factory.media.fetch.limits import check_size
from rs_factory.media.fetch.names import Kind, folded, is_of_kind
from rs_factory.settings import Settings

_GOOGLE_SECRET = re.compile(rb'"(private_key|client_secret|refresh_token)"\s*:')


def copy(
    typed: str, label: Text, into: Path, *, kind: Kind, base: Path | None, settings: Settings
) -> list[Path]:
    try:
        files = find(typed, label, kind=kind, base=base, settings=settings)
        for file in files:
            _check_allowed(file, typed, label, settings)
            check_size(file.stat().st_size, label, settings.fetch)
        return [Path(shutil.copyfile(file, into / file.name)) for file in files]
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise RowError.to_mend(
            f"{label.en} cannot be read: {typed[:200]}. Check the name, close any program that has the "
            "file open",
            f"อ่าน{label.th} ไม่ได้: {typed[:200]} กรุณาตรวจชื่อไฟล์และปิดโปรแกรมที่เปิดไฟล์นี้อยู่",
            detail=error.strerror or "",
        ) from None


def find(typed: str, label: Text, *, kind: Kind, base: Path | None, settings: Settings) -> list[Path]:
    place = _place(typed, label, base or settings.home, settings)
    if not place.is_dir():
        return [place]
    return [file for file in place.iterdir() if is_of_kind(file.name, kind) and file.is_file()]


def _place(typed: str, label: Text, base: Path, settings: Settings) -> Path:
    path = Path(typed.replace("\\", "/").replace("\0", ""))
    if PureWindowsPath(typed).drive and not path.is_absolute():
        raise _outside(typed, label)
    # Checked before it is looked for, so that the message never tells what exists elsewhere.
    _check_allowed(base / path, typed, label, settings)
    place = base
    for part in path.parts:
        place = _child(place, part)
    _check_allowed(place, typed, label, settings)
    if settings.cluster.broker_url.get_secret_value():
        _check_on_every_machine(place, typed, label, settings)
    if not typed or not (place.is_file() or place.is_dir()):
        raise RowError.to_mend(
            f"{label.en} was not found in the factory folder: {typed}. "
            "Correct the name (such as photos/cup.jpg) or add the file",
            f"ไม่พบ{label.th} ในโฟลเดอร์โรงงาน: {typed} กรุณาแก้ชื่อไฟล์ (เช่น photos/cup.jpg) หรือเพิ่มไฟล์",
        )
    return place


def _child(folder: Path, name: str) -> Path:
    """Return the folder's entry of that name, or else the only one whose name looks the same."""
    exact = folder / name
    if exact.exists() or not folder.is_dir():
        return exact
    alike = [entry for entry in folder.iterdir() if folded(entry.name) == folded(name)]
    return alike[0] if len(alike) == 1 else exact


def _check_allowed(path: Path, typed: str, label: Text, settings: Settings) -> None:
    home, real = Path(os.path.realpath(settings.home)), Path(os.path.realpath(path))
    if not real.is_relative_to(home):
        raise _outside(typed, label)
    hidden = any(part.startswith(".") for part in real.relative_to(home).parts)
    # No media is JSON, and a Google key is, under whatever name it was saved.
    if hidden or real.suffix.lower() == ".json" or _is_secret(real, settings):
        raise RowError.to_mend(
            f"{label.en} names one of the factory's own private files: {typed}. Name a media file instead",
            f"{label.th} ชี้ไปที่ไฟล์ภายในของระบบ: {typed} กรุณาระบุไฟล์สื่อแทน",
        )


def _check_on_every_machine(path: Path, typed: str, label: Text, settings: Settings) -> None:
    """Refuse a file that not every worker has, or the row's result would depend on which worker took it."""
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(settings.home / "brands")):
        raise RowError.to_mend(
            f"{label.en} is a file on one machine, and this factory runs on several: {typed}. "
            "Put it in Google Drive and paste its link",
            f"{label.th} เป็นไฟล์ที่อยู่ในเครื่องเดียว แต่ระบบนี้ทำงานบนหลายเครื่อง: {typed} "
            "กรุณาอัปโหลดไฟล์ขึ้น Google Drive และวางลิงก์แทน",
        )


def _is_secret(file: Path, settings: Settings) -> bool:
    """Return whether a file holds secrets. A Google key is known by its content, since copies get any name."""
    if not file.is_file():
        return False
    names = (".env", "factory.toml", settings.google.service_account, settings.google.oauth_client)
    secrets = map(settings.path, names)
    with file.open("rb") as content:
        holds_a_key = _GOOGLE_SECRET.search(content.read(4096))
    return bool(holds_a_key) or any(secret.is_file() and file.samefile(secret) for secret in secrets)


def _outside(typed: str, label: Text) -> RowError:
    return RowError.to_mend(
        f"{label.en} is outside the factory folder: {typed}. Copy it into the factory folder and name it "
        "from there (such as photos/cup.jpg)",
        f"{label.th} อยู่นอกโฟลเดอร์โรงงาน: {typed} กรุณาคัดลอกไฟล์เข้ามาในโฟลเดอร์โรงงาน "
        "และระบุชื่อจากในนั้น (เช่น photos/cup.jpg)",
    )
