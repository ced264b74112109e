"""The status words that the factory knows. The first Thai one of each is what it writes."""

from functools import lru_cache

from rs_factory.errors import Language
from rs_factory.sheet.cells import key
from rs_factory.sheet.table import TYPED_DRAFT
from rs_factory.values import Status

_STATUS_WORDS = {
    Status.DRAFT: "ร่าง ฉบับร่าง แบบร่าง draft",
    Status.PENDING: "รอทำ รอ รอดำเนินการ รอคิว รอผลิต todo queued waiting",
    Status.PROCESSING: "กำลังทำ กำลังดำเนินการ กำลังผลิต กำลังประมวลผล in_progress running",
    Status.REVIEW: "รอตรวจ รอตรวจสอบ รออนุมัติ in_review",
    Status.APPROVED: "อนุมัติ อนุมัติแล้ว approve",
    Status.DONE: "เสร็จแล้ว เสร็จ เสร็จสิ้น สำเร็จ เรียบร้อย complete completed finished",
    Status.ERROR: "ผิดพลาด ข้อผิดพลาด ล้มเหลว failed",
    Status.CANCELLED: "ยกเลิก ยกเลิกแล้ว cancel canceled",
}
_STATUSES = {
    key(word): status.value or TYPED_DRAFT
    for status, words in _STATUS_WORDS.items()
    for word in (*status.split(), *words.split())
}


@lru_cache(maxsize=256)
def status_value(typed: str) -> str:
    """Return the `Status` value of a known word, and any other as typed. "done?" is a question, not a status."""
    return typed if "?" in typed else _STATUSES.get(key(typed), typed)


def status_word(value: str, language: Language) -> str:
    if language == "th" and value and value in _STATUS_WORDS:
        return _STATUS_WORDS[Status(value)].split()[0]
    return value


def language_of(word: str) -> Language:
    return "th" if any("ก" <= letter <= "๛" for letter in word) else "en"
