"""The messages in post_status and the alerts that say why a post is not going."""

from collections.abc import Sequence
from datetime import date, datetime

from rs_factory.catalogue.objections import Objection, ObjectionKind, in_words, of_kind
from rs_factory.errors import Text
from rs_factory.posting.schedule.post_at import show_day, show_time

INHERITED = Text(
    "post_at was filled in before the factory could post. To post this row, set redo to post.",
    "ช่องเวลาโพสต์ถูกกรอกไว้ก่อนที่ระบบจะโพสต์ได้ หากต้องการโพสต์แถวนี้ ให้ตั้งช่อง redo เป็น post",
)
COPIED_NOW = Text(
    "post_at was copied from a row that has been posted. To post this one now, set redo to post; "
    "or type next or a time.",
    "ช่องเวลาโพสต์ถูกคัดลอกมาจากแถวที่โพสต์ไปแล้ว หากต้องการโพสต์แถวนี้ทันที ให้ตั้งช่อง redo เป็น post "
    "หรือพิมพ์ ถัดไป หรือเวลาที่ต้องการ",
)
AT_REST = Text(
    "The row is a draft or cancelled. Set its status to pending.",
    "แถวนี้ยังเป็นร่างหรือถูกยกเลิก กรุณาตั้งสถานะเป็น รอทำ",
)
SHARED_ID = Text(
    "Two rows have this id. Change or delete the copy.", "มีสองแถวที่ใช้รหัสนี้ กรุณาแก้ไขหรือลบแถวที่คัดลอกมา"
)
IN_REVIEW = Text("It waits for approval.", "รออนุมัติก่อนโพสต์")
IN_ERROR = Text(
    "The row has an error. Mend it, then set the status to pending.",
    "แถวนี้มีข้อผิดพลาด กรุณาแก้ไข แล้วตั้งสถานะเป็น รอทำ",
)
QUIET = Text(
    "That day is one of the quiet days in brand.toml, so this goes out after them.",
    "วันนั้นเป็นวันงดโพสต์ (quiet ใน brand.toml) ระบบจะโพสต์ให้หลังพ้นช่วงนั้น",
)
SHOP_IS_UNREAD = Text(
    "The shop cannot be read, so the price and stock are not sure. This goes out once it can. "
    "To go by the sheet alone, remove [shop] from brand.toml.",
    "อ่านข้อมูลร้านไม่ได้ จึงยืนยันราคาและสต็อกไม่ได้ ระบบจะโพสต์เมื่ออ่านได้อีกครั้ง "
    "หากต้องการใช้ข้อมูลในชีตอย่างเดียว ให้ลบ [shop] ออกจาก brand.toml",
)
BEING_MADE = Text("It is still being made.", "ยังทำไม่เสร็จ")
ADDED_LATER = Text(
    "This channel was added after the row was posted. To post here too, set redo to post.",
    "ช่องทางนี้เพิ่มเข้ามาหลังจากโพสต์แถวนี้ไปแล้ว หากต้องการโพสต์ที่นี่ด้วย ให้ตั้งช่อง redo เป็น post",
)
OTHER_BRAND = Text(
    "It was posted for another brand, so it is left as it is.",
    "โพสต์นี้ลงไว้ในนามแบรนด์อื่น จึงไม่ได้อัปเดต",
)
OTHER_SITE = Text(
    "It was posted to another site than brand.toml now names. Correct it there, or put url back.",
    "โพสต์นี้ลงไว้บนเว็บไซต์อื่น ซึ่งไม่ใช่เว็บไซต์ที่ระบุใน brand.toml ตอนนี้ กรุณาแก้ไขที่เว็บไซต์นั้น หรือใส่ url เดิม",
)
DAY_IS_FULL = Text(
    "That day has no free slot left. Add a time in post_at, or type next.",
    "วันนั้นไม่มีรอบว่างแล้ว กรุณาใส่เวลาเพิ่มในช่องเวลาโพสต์ หรือพิมพ์ ถัดไป",
)
NO_SLOTS = Text(
    "brand.toml gives this channel no times. Type a date and a time in post_at.",
    "ใน brand.toml ไม่มีรอบเวลาของช่องทางนี้ กรุณาพิมพ์วันที่และเวลาในช่องเวลาโพสต์",
)
LOST_TRACK = Text(
    "It may be posted: the ledger has no record of how it ended. Look at the channel. "
    "If it is not there, set redo to post.",
    "อาจโพสต์ไปแล้ว แต่ระบบไม่มีบันทึกผล กรุณาดูที่ช่องทางนั้น หากไม่พบ ให้ตั้งช่อง redo เป็น post",
)
LIVE_WITH_OLD_FACTS = Text("It is live with the old facts.", "โพสต์นี้ยังแสดงข้อมูลเดิมอยู่")
AS_REMINDER = Text("You will be reminded to post it by hand.", "ระบบจะเตือนให้โพสต์เอง")
ABRIDGED = Text("Not every slide fits here. A poster suits it better.", "ลงได้ไม่ครบทุกภาพ ใช้โปสเตอร์จะเหมาะกว่า")
TRIES_AGAIN = Text("It is tried again by itself.", "ระบบจะลองใหม่เอง")
NOT_STORED = Text(
    "The factory holds no delivered {} for this row's id. Set the status to pending to make it.",
    "ไม่พบ{}ที่ส่งมอบแล้วของรหัสนี้ในระบบ ตั้งสถานะเป็น รอทำ เพื่อสร้างใหม่",
)
CHANGED = Text(
    "Something has changed since its {} was made{}. Set the status to pending to make it again.",
    "ข้อมูลเปลี่ยนไปหลังจากทำ{}แล้ว{} ตั้งสถานะเป็น รอทำ เพื่อทำใหม่",
)
NOT_UPDATED = Text("The page was not updated. {}", "ยังไม่ได้อัปเดตหน้าเว็บ {}")
PAGE_IS_WRONG = Text("The page is wrong. {} {}", "หน้าเว็บนี้แสดงข้อมูลไม่ถูกต้อง {} {}")
AND_MORE = Text("And {} more. See post_status.", "และอีก {} รายการ ดูได้ที่ช่องสถานะการโพสต์")
QUIET_IS_UNREADABLE = Text(
    "The quiet days in brand.toml cannot be read, so nothing is posted until they are mended. {}",
    "อ่านวันงดโพสต์ (quiet) ใน brand.toml ไม่ได้ จึงยังไม่โพสต์จนกว่าจะแก้ไข {}",
)


def passed(at: datetime, *, whole_day: bool) -> Text:
    show = show_day if whole_day else show_time
    return Text(
        f"{show(at, 'en')} has passed, so nothing was posted. Type now, next or a later time in post_at.",
        f"{show(at, 'th')} ผ่านไปแล้ว จึงไม่ได้โพสต์ กรุณาพิมพ์ ทันที, ถัดไป หรือเวลาใหม่ในช่องเวลาโพสต์",
    )


def objected(objections: Sequence[Objection], noun: Text) -> Text:
    """Say what the guard has against a post, beginning with what no remake would mend."""
    if first := of_kind(objections, ObjectionKind.HELD, ObjectionKind.UNTRUE):
        return in_words(first)
    if changes := of_kind(objections, ObjectionKind.CHANGED):
        return CHANGED.format(noun, Text(" ({})", " ({})").format(in_words(changes, ", ")))
    return in_words(objections)


def offer_over(last_day: date) -> Text:
    return Text(
        f"The offer lasts only until {show_day(last_day, 'en')}. Post it by then, "
        "or change offer_ends and set the status to pending.",
        f"โปรมีถึงวันที่ {show_day(last_day, 'th')} เท่านั้น กรุณาโพสต์ภายในวันนั้น หรือแก้วันหมดโปรแล้วตั้งสถานะเป็น รอทำ",
    )


def overdue(promised: datetime) -> Text:
    return Text(f"It was due on {show_time(promised, 'en')}.", f"กำหนดเดิมคือ {show_time(promised, 'th')}")
