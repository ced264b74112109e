"""The planner's reasons, for planned_for and the weekly page."""

from collections.abc import Iterable

from rs_factory.errors import Text
from rs_factory.planner.settings import ARTICLES
from rs_factory.posting.channels import Channel

OFFER = Text("on offer", "กำลังมีโปร")
NEW = Text("new in the shop", "สินค้าใหม่")
# The same two, of a collection.
OF_THE_FIRST = (
    Text("one of them is on offer", "มีสินค้าที่กำลังมีโปร"),
    Text("one of them is new", "มีสินค้าใหม่"),
)
TESTIMONIAL = Text("a customer has praised it", "มีรีวิวจากลูกค้า")
IN_TURN = Text("its turn to be shown", "ถึงคิวแนะนำ")
FREE = Text("a free format, to keep within the budget", "ใช้รูปแบบที่ไม่มีค่าใช้จ่าย เพื่อไม่ให้เกินงบ")
GUIDE = Text("no guide has these products yet", "สินค้ากลุ่มนี้ยังไม่มีบทความแนะนำ")

GONE = Text("a product is sold out, withdrawn or has changed", "สินค้าหมด เลิกขาย หรือข้อมูลเปลี่ยนไป")
FAILED = Text("it could not be made", "ทำไม่สำเร็จ")
CLOSED = Text("nothing is to be posted that day", "วันนั้นงดโพสต์")
MISSED = Text("its day has passed", "เลยวันที่วางแผนไว้แล้ว")
SURPLUS = Text("the week has enough posts without it", "สัปดาห์นั้นมีโพสต์ครบแล้ว")
FOR_AN_OFFER = Text("an offer that ends soon takes its place", "ให้โปรที่ใกล้หมดเขตลงแทน")
NO_MONEY = Text("the budget has too little left", "งบเหลือไม่พอ")
NO_MESSAGES = Text("LINE has too few messages left that month", "โควตาข้อความ LINE ของเดือนนั้นไม่พอ")

NO_TIME = Text(
    "it has too few times in a day. Add some to post.times", "เวลาโพสต์ต่อวันไม่พอ กรุณาเพิ่มใน post.times"
)
NO_PRODUCTS = Text(
    "no product has a photo and is ready and in stock. Add or import some",
    "ไม่มีสินค้าที่มีรูป พร้อมขาย และยังมีของ กรุณาเพิ่มหรือนำเข้าสินค้า",
)
TOO_FEW = Text(
    "there are too few products for rest_days. Add products, or lower plan.rest_days",
    "สินค้ามีน้อยเกินไปสำหรับ rest_days กรุณาเพิ่มสินค้า หรือลด plan.rest_days",
)
SHOP_IS_DOWN = Text(
    "Nothing more is planned until the shop can be read again.", "ระบบจะไม่วางแผนเพิ่ม จนกว่าจะอ่านข้อมูลร้านได้อีกครั้ง"
)
NO_GUIDE = Text(
    "no category has enough products for a guide unlike the others. Fill in category and description",
    "ไม่มีหมวดหมู่ที่มีสินค้าพอสำหรับบทความที่ไม่ซ้ำกับของเดิม กรุณากรอกหมวดหมู่และรายละเอียดสินค้า",
)

RESTED = Text("back after a rest of {} days", "กลับมาอีกครั้งหลังพัก {} วัน")
WITHDRAWN = Text("withdrawn, as {}", "ถอนออก เพราะ{}")


def leads_up_to(occasion: Text) -> Text:
    return Text(f"for {occasion.en}", f"ต้อนรับ{occasion.th}".rstrip())


def did_well(trait: str, value: object) -> Text:
    return {
        "format": Text(f"the {value} format has done well", f"รูปแบบ {value} ได้ผลดี"),
        "hour": Text(f"posts in the hour from {value}:00 have done well", f"โพสต์ช่วง {value}:00 น. ได้ผลดี"),
        "category": Text(f"posts about {value} have done well", f"โพสต์หมวด {value} ได้ผลดี"),
        "product": Text("it did well before", "เคยได้ผลดี"),
    }[trait]


def joined(reasons: Iterable[Text]) -> Text:
    en, th = zip(*((reason.en, reason.th) for reason in reasons), strict=True)
    return Text("; ".join(en), " / ".join(th))


def left_empty(channel: str, count: int, reason: Text) -> Text:
    name = Text("Articles", "บทความ") if channel == ARTICLES else Text(*[Channel(channel).label] * 2)
    return Text(
        f"{name.en}: {count} fewer than asked for, as {reason.en}.",
        f"{name.th}: วางแผนน้อยกว่าที่ขอ {count} รายการ เพราะ{reason.th}",
    )
