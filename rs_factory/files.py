"""Writes files atomically, makes safe file names, and reads text in whatever encoding it was saved."""

import base64
import hashlib
import io
import os
import re
import sys
import time
import unicodedata
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Three Thai letters, or baht beside a figure. No library chooses the code page well from one short cell. Offered
# only cp874 and cp1252, chardet 7.8 misreads 18 of the 72 cases in test_files.py, and charset-normalizer 24.
_THAI = re.compile(rb"[\xa1-\xfb]{3}|(?<![A-Za-z\xc0-\xff])\xdf ?\d|\d ?(\xdf|\xba\.)")
# Disks allow 255 bytes, and Thai takes three a letter. The rest is room for " (2)" and a suffix.
_MAX_BYTES = 180
# Enough of a long name's end to keep its suffix, or the id and shape that tell two videos apart.
_TAIL_BYTES = 40
# Windows allows a whole path 260 letters, of which the factory keeps 100 for its folder.
_MAX_LETTERS = 100
# A virus scanner, a sync client or another of our processes holds a file for a moment.
_HELD_SECONDS = 3
_FORBIDDEN = re.compile(r'[\s<>:"/\\|?*]+')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_INVISIBLE = ("Cc", "Cf", "Cs")


def chunks(stream: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: stream.read(1 << 20), b"")


def sha256_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def path_from(folder: Path, typed: str) -> Path:
    """Return the path that a setting names: from `folder`, or from the user's own folder after a ~."""
    # A shop may have its media store in a folder that is really named ~.
    if os.path.lexists(folder / typed):
        return folder / typed
    return folder / os.path.expanduser(typed)  # noqa: PTH111  # Path's raises for ~nobody


def data_uri(content: bytes, mime_type: str) -> str:
    """Return content as a data: URI, or blank for no content."""
    return f"data:{mime_type};base64,{base64.b64encode(content).decode()}" if content else ""


@contextmanager
def staged(
    content: bytes | Iterable[bytes], folder: Path, *, prefix: str = "", mode: int = 0o666
) -> Iterator[Path]:
    """Write a hidden file, synced to disk, for the caller to move into place. Remove it if the caller does not."""
    part = folder / f".{prefix}{uuid.uuid4().hex}.part"
    try:
        with open(part, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if not mode & 0o077:
                _keep_private(part)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        yield part
    finally:
        with suppress(OSError):
            part.unlink()


def write_whole(path: Path, content: bytes | Iterable[bytes], *, mode: int = 0o666) -> None:
    """Write a file atomically, so that no reader sees a part of it. Give a secret `mode=0o600`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with staged(content, path.parent, mode=mode) as part:
        replace_file(part, path)


def replace_file(part: Path, target: Path) -> None:
    """Move a file over another. Windows refuses while any program has either open, so wait a little for that."""
    deadline = time.monotonic() + _HELD_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            part.replace(target)
            return
        time.sleep(0.05)
    part.replace(target)


def _keep_private(file: Path) -> None:
    """Let only this user open a file on Windows, which ignores a file's mode."""
    if sys.platform == "win32":
        import win32security as security

        token = security.OpenProcessToken(-1, security.TOKEN_QUERY)  # -1 is this process
        user, _ = security.GetTokenInformation(token, security.TokenUser)
        # P inherits nothing from the folder, and FA is full access.
        only_user = f"D:P(A;;FA;;;{security.ConvertSidToStringSid(user)})"
        allowed = security.ConvertStringSecurityDescriptorToSecurityDescriptor(
            only_user, security.SDDL_REVISION_1
        )
        with suppress(security.error):  # a memory stick has no permissions
            security.SetFileSecurity(str(file), security.DACL_SECURITY_INFORMATION, allowed)


def encoding_of(content: bytes, code_page: str = "") -> str:
    """Name a file's encoding: a form of Unicode, or else `code_page`, or else Windows' Thai or Western one."""
    if b"\0" not in content:  # as UTF-16 has, which may also pass for UTF-8
        with suppress(UnicodeDecodeError):
            has_mark = content.decode().startswith("\ufeff")
            return "utf-8-sig" if has_mark else "ascii" if content.isascii() else "utf-8"
    import chardet  # late, since it and its models are slow to load

    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=_UNICODE,
        no_match_encoding=None,
        compat_names=False,
    )
    if found["encoding"] and found["confidence"] > 0.5:
        return found["encoding"]
    return code_page or ("cp874" if _THAI.search(content) else "cp1252")


def read_text(path: Path) -> str:
    """Read a file that a person wrote, with plain line ends. Raise UnicodeDecodeError if it is not text."""
    content = path.read_bytes()
    return io.TextIOWrapper(io.BytesIO(content), encoding_of(content)).read()


def safe_name(text: str, otherwise: str = "file") -> str:
    """Turn any text into a file name that every disk, Drive and sync client accepts."""
    spaced = _FORBIDDEN.sub(" ", unicodedata.normalize("NFC", text))
    visible = "".join(letter for letter in spaced if unicodedata.category(letter) not in _INVISIBLE)
    name = _shortened(visible.strip(" .")) or otherwise
    return f"_{name}" if WINDOWS_DEVICE.match(name) else name


def file_name(preferred: str, file: PurePath) -> str:
    """Return a safe file name that has the suffix of `file`."""
    suffix = file.suffix or "".join(re.findall(r"\.[a-z0-9]{2,4}$", preferred))
    return safe_name(preferred.removesuffix(suffix), "file") + suffix


def _shortened(name: str) -> str:
    encoded = name.encode()
    if len(encoded) <= _MAX_BYTES and len(name) <= _MAX_LETTERS:
        return name
    end = len(encoded[: _MAX_BYTES - _TAIL_BYTES - len("…".encode())].decode(errors="ignore"))
    end = min(end, _MAX_LETTERS - _TAIL_BYTES - 1)
    start = len(name) - len(encoded[-_TAIL_BYTES:].decode(errors="ignore"))
    # A vowel or tone mark stays with its letter.
    while end and _is_mark(name[end]):
        end -= 1
    while start < len(name) and _is_mark(name[start]):
        start += 1
    return f"{name[:end]}…{name[start:]}"


def _is_mark(letter: str) -> bool:
    return unicodedata.category(letter) == "Mn" or letter == "ำ"
