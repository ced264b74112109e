"""Telling a text file's encoding from its bytes, and writing it back so that it opens the same way."""

import codecs
import re
from dataclasses import dataclass

from rs_factory.sheet.files.saving import Damaged

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_THAI_IN_UTF8 = re.compile(rb"(?:\xe0[\xb8\xb9][\x80-\xbf]){3}")
_THAI_IN_CP874 = re.compile(rb"[\xa1-\xfb]{3}|(?<![A-Za-z])\xdf ?\d|\d ?\xdf|\d ?\xba\.")


@dataclass(frozen=True)
class Encoding:
    codec: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.codec)
        except UnicodeEncodeError:
            # Without the mark, Excel would read UTF-8 in the machine's old code page.
            return text.encode("utf-8-sig")


def decode(content: bytes) -> tuple[str, Encoding]:
    encoding = _detect(content)
    try:
        return content[len(encoding.mark) :].decode(encoding.codec), encoding
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Damaged(f"line {line} is not {encoding.codec} text; save the file as CSV UTF-8") from None


def _detect(content: bytes) -> Encoding:
    for mark, codec in _MARKS.items():
        if content.startswith(mark):
            return Encoding(codec, mark)
    # In UTF-16 every other byte of Latin or Thai text is 00 or 0E.
    for codec, high in (("utf-16-le", content[1:400:2]), ("utf-16-be", content[:400:2])):
        if high.count(0) + high.count(0x0E) > len(high) / 2:
            return Encoding(codec)
    if content.isascii():
        return Encoding("ascii")
    try:
        content.decode()
    except UnicodeDecodeError:
        if not _THAI_IN_UTF8.search(content):
            return Encoding("cp874" if _THAI_IN_CP874.search(content) else "cp1252")
    return Encoding("utf-8")
