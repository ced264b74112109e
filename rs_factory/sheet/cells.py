"""Tidies and parses cells as people really type them."""

import json
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta

from rs_factory.errors import Language, RowError
from rs_factory.sheet.columns import Columns
from rs_factory.sheet.table import Row
from rs_factory.values import Platform

# Excel holds 32,767 UTF-16 units in a cell, and an emoji takes two.
LONGEST_WRITTEN = 16_000
_LONGEST_QUOTED = 40

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# The two joiners hold an emoji sequence together, so they go only from the ends.
_OUTER = " \t\n\u1680\u202f\u205f\u3000\u200c\u200d" + "".join(map(chr, range(0x2000, 0x200B)))
_NOT_A_LETTER = re.compile(r"[^\w\u0e31-\u0e3a\u0e47-\u0e4e]|_")

# No count has a fraction, so 1.200 is 1,200. 3.000 may be a 3 that is shown with decimals.
_NUMBER = r"\d{1,3}[, ]\d{3}|[1-9]\d{0,2}\.(?!000)\d{3}|\d{1,6}"
_UNIT = r"chats?|[ei]nquir(?:y|ies)|people|persons?|customers?|calls?|คน|ราย|ครั้ง|แช[ทต]|ท่าน|สาย"
_COUNT = re.compile(rf"(?i)({_NUMBER})(?:[.,]0{{1,2}})? ?(?:{_UNIT})?")


def trimmed(text: str) -> str:
    """Remove invisible characters and outer spaces, and make line breaks plain."""
    if text.replace("\n", "").isprintable():
        return text.strip()
    return _UNSEEN.sub("", _LINE_BREAK.sub("\n", text)).replace("\xa0", " ").strip(_OUTER)


def tidy(text: str) -> str:
    """Trim text and cap its length, so that every kind of sheet can hold it and give it back unchanged."""
    text = trimmed(text)
    return text if len(text) <= LONGEST_WRITTEN else text[: LONGEST_WRITTEN - 1] + "…"


def utf16_length(text: str) -> int:
    """Count characters as Google and the social apps do: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def key(text: str) -> str:
    """Reduce a word to a key for comparing, without its case, spaces, punctuation and Thai keying habits."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("เเ", "แ")
    return _NOT_A_LETTER.sub("", folded)


def _by_key(spellings: Mapping[str, str]) -> dict[str, str]:
    return {key(word): meaning for meaning, words in spellings.items() for word in (meaning, *words.split())}


_PLATFORMS = _by_key(
    {
        "tiktok": "tt tiktok_shop ติ๊กต็อก ติ๊กต๊อก ติกต็อก ติ๊กตอก ติกตอก",
        "reels": "reel ig_reels ig_reel instagram_reels instagram_reel fb_reels fb_reel facebook_reels "
        "facebook_reel ig_story ig_stories instagram_story instagram_stories รีล รีลส์ ไอจี_รีล ไอจี_รีลส์",
        "shorts": "short youtube_shorts youtube_short yt_shorts yt_short ชอร์ต ชอร์ตส์ ช็อต ยูทูบ_ชอร์ต ยูทูป_ชอร์ต",
        "line": "line_voom line_oa voom ไลน์",
        "instagram": "ig insta ig_feed instagram_feed ไอจี อินสตาแกรม",
        "facebook": "fb fb_feed facebook_feed fb_page facebook_page เฟซบุ๊ก เฟซบุ๊ค เฟสบุ๊ค เฟสบุ๊ก เฟสบุค เฟซ เฟส",
        "square": "1:1 1x1 จัตุรัส สี่เหลี่ยมจัตุรัส",
        "youtube": "yt ยูทูบ ยูทูป",
        "website": "web site wordpress เว็บ เว็บไซต์ เวป",
        "threads": "thread เธรด เธรดส์ เทรด เทรดส์",
        "pinterest": "pin pins พินเทอเรสต์ พินเทอเรส พินเทอร์เรส",
        "google_business": "google gbp gmb google_business_profile google_my_business google_maps กูเกิล",
        "linkedin": "ลิงก์อิน ลิงค์อิน ลิงกต์อิน",
        "twitter": "x ทวิตเตอร์ ทวิต",
        "bluesky": "bsky บลูสกาย",
        "telegram": "เทเลแกรม",
        "reddit": "เรดดิต",
        "snapchat": "สแนปแชต สแนปแชท",
        "discord": "ดิสคอร์ด",
        "slack": "สแล็ก",
    }
)
_LANGUAGES = _by_key(
    {
        "th": "tha thai th-TH ไทย ภาษาไทย",
        "en": "eng english en-US en-GB อังกฤษ ภาษาอังกฤษ",
    }
)
_PICTURE_FORMATS = _by_key(
    {
        "carousel": "carousels carrousel carousal slides slide album photo_album photos pictures images "
        "คารูเซล คาโรเซล แคโรเซล สไลด์ ภาพสไลด์ อัลบั้ม อัลบัม อัลบั้มรูป ภาพชุด ชุดภาพ หลายภาพ",
        "poster": "posters photo picture image single_image single_photo โปสเตอร์ ภาพเดี่ยว รูปเดี่ยว ภาพนิ่ง "
        "รูป ภาพ รูปภาพ",
    }
)
_VIDEO_FORMATS = _by_key(
    {
        "reel": "reels รีล รีลส์ เต็มจอ",
        "showcase": "story โชว์เคส โชว์สินค้า",
        "prices": "price pricing price_list sizes ราคา ตารางราคา",
        "testimonial": "testimonials review reviews รีวิว รีวิวลูกค้า",
        "countdown": "top ranking นับถอยหลัง เคานต์ดาวน์ จัดอันดับ",
    }
)
_NONE = _by_key({"none": "no off no_music without_music silent mute ไม่มี ไม่ ไม่ใส่ ไม่เอา ไม่ใช้ ปิด"})
_LIST_BREAK = re.compile(r"[,;/|+&\n，、]|\band\b|และ|กับ", re.IGNORECASE)
_BEFORE_A_LINK = re.compile(r"[,;|\s]+(?=https?://)", re.IGNORECASE)
_FILE_ENDS = r"(?<=\.(?:jpg|png|gif|bmp|tif|mp4|mov|mkv))|(?<=\.(?:jpeg|heic|webp|avif|tiff|webm))"
# A bar is rare in a link and has no place in a file's name. In a link, only one beside a space or an end divides.
_BAR_BY_A_LINK = re.compile(r"\s\||\|(?!\S)|^\|")
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_BRACKETED_LIST = re.compile(rf"\[\s*+(?:{_QUOTED}[\s,]*+)*+\]")
_AFTER_A_FILE = re.compile(rf"""(?:{_FILE_ENDS})"? *[,;]""", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR)!)")


def _listed(text: str, known: dict[str, str]) -> tuple[list[str], list[str]]:
    """Parse a list into known meanings and unknown words. "IG Reels" is one name, and "IG TikTok" two."""
    found, unknown = [], []
    for part in _LIST_BREAK.split(trimmed(text)):
        words = [word for word in part.split() if key(word)]
        while words:
            size = next((size for size in (3, 2, 1) if key("".join(words[:size])) in known), 0)
            if not size:
                unknown.append(" ".join(words))
                break
            found.append(known[key("".join(words[:size]))])
            del words[:size]
    return list(dict.fromkeys(found)), unknown


def parse_platforms(text: str) -> tuple[Platform, ...]:
    found, unknown = _listed(text, _PLATFORMS)
    if unknown:
        word, known = unknown[0][:60], ", ".join(Platform)
        if any(spelling in key(word) for spelling in _PICTURE_FORMATS):
            raise RowError.to_mend(
                f'"{word}" does not belong in platform. For pictures, type carousel or poster in the format '
                "column, leave only the network's name in platform",
                f'"{word}" ไม่ใช่ชื่อแพลตฟอร์ม หากต้องการภาพนิ่ง กรุณาพิมพ์ carousel หรือ poster ในช่องรูปแบบ (format) '
                "และใส่เฉพาะชื่อแพลตฟอร์มในช่องนี้",
            )
        raise RowError.to_mend(
            f'The platform "{word}" is not known. Choose from {known}',
            f'ไม่รู้จักแพลตฟอร์ม "{word}" กรุณาเลือกจาก {known}',
        )
    return tuple(map(Platform, found))


def picture_format(cells: Mapping[str, str]) -> str:
    """Return "carousel" or "poster" if a row's own format cell asks for pictures, and else blank."""
    return _PICTURE_FORMATS.get(key(typed), "") if (typed := cells.get("format")) else ""


def video_format(cells: Mapping[str, str]) -> str:
    """Return the video format that a row's format cell names, and else blank."""
    return _VIDEO_FORMATS.get(key(typed), "") if (typed := cells.get("format")) else ""


def parse_language(text: str) -> Language | None:
    if not key(text):
        return None
    if key(text) not in _LANGUAGES:
        raise RowError.to_mend(
            f'The language "{text[:60]}" is not known. Write th or en',
            f'ไม่รู้จักภาษา "{text[:60]}" กรุณาใส่ ไทย หรือ อังกฤษ',
        )
    return "th" if _LANGUAGES[key(text)] == "th" else "en"


def parse_redo(text: str, steps: Mapping[str, str]) -> tuple[str, ...] | None:
    """Return the steps that a redo cell names, by name or by a synonym, or None if a word is unknown."""
    found, unknown = _listed(re.sub(r"(?i)\b(redo|new)\b|^ทำ|ใหม่", " ", text), _by_key(steps))
    if unknown or (key(text) and not found):
        return None
    return tuple(step for step in steps if step in found)


def references(text: str) -> tuple[str, ...]:
    """Split a cell into paths and links. A path may hold commas, so a comma ends one only after a file's suffix."""
    pieces = (piece for line in _lines_of_list(trimmed(text)) for piece in _BEFORE_A_LINK.split(line))
    parts = (part for piece in pieces for part in _divided(piece))
    # Windows' "Copy as path" adds the quotes.
    return tuple(filter(None, (trimmed(part).rstrip(",;").strip('"“”') for part in parts)))


def _lines_of_list(text: str) -> list[str]:
    """Split a cell into lines, or into items if it is a list in JSON's or Python's form, as feeds write them."""
    if not _BRACKETED_LIST.fullmatch(text):
        return text.split("\n")
    with suppress(ValueError):
        return list(json.loads(text))
    return [item[1:-1] for item in re.findall(_QUOTED, text)]


def _divided(piece: str) -> list[str]:
    if "://" in piece.partition("|")[0]:
        return _BAR_BY_A_LINK.split(piece)
    return [part for between in piece.split("|") for part in _AFTER_A_FILE.split(between)]


def means_none(text: str) -> bool:
    return key(text.replace("เพลง", "")) in _NONE or trimmed(text) in ("-", "–", "—")


def quoted(typed: str) -> str:
    """Shorten a cell to quote it in a message."""
    words = " ".join(typed.split())
    return words if len(words) <= _LONGEST_QUOTED else f"{words[:_LONGEST_QUOTED]}…"


def check_cells(row: Row, columns: Columns) -> None:
    """Refuse a cell that is too long, or that shows a formula's error in place of its text."""
    for each in (column for column in columns.all if not column.lenient):
        column, text, limit = each.name, row[each.name], each.longest
        if each.role in ("fact", "text") and _FORMULA_ERROR.fullmatch(text):
            raise RowError.to_mend(
                f"The {column} cell shows {text}. Correct its formula",
                f"ช่อง {column} แสดงค่า {text} กรุณาแก้สูตรในช่องนั้น",
            )
        if len(text) > limit and each.role != "output":
            raise RowError.to_mend(
                f"The {column} cell has {len(text):,} characters, and the limit is {limit:,}. Shorten it",
                f"ช่อง {column} ยาว {len(text):,} ตัวอักษร เกินขีดจำกัด {limit:,} ตัวอักษร กรุณาย่อให้สั้นลง",
            )


def narrowed(column: str, text: str) -> str:
    """Return an imported cell as a field of numbers, or of dates alone, can hold it without promising more."""
    if column == "offer_ends" and re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d", text):
        return str(date.fromisoformat(text[:10]) - timedelta(days=1))
    return "0" if column == "stock" and text in ("out", "withdrawn") else text


def read_count(cell: str) -> int | None:
    """Read "3", "๓ คน", "none" or a running tally such as "2+1". Return None for a blank or anything else."""
    if not cell or len(cell) > 200:
        return None
    parts = [_COUNT.fullmatch(part.strip()) for part in cell.split("+") if part.strip()]
    if parts and all(parts):
        return sum(int(re.sub("[,. ]", "", part[1])) for part in parts if part)
    return 0 if means_none(cell) else None
