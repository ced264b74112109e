"""Holds the template's own words. They claim nothing that their blanks do not, and suit any product."""

from typing import NamedTuple

from rs_factory.errors import Text


class Opening(NamedTuple):
    line: Text
    # Where the line is too long to be the title.
    title: Text | None = None


# An opening is used only when the row can fill all its blanks. An offer's size comes first, to be heard early.
OFFER_OPENINGS = (
    Opening(
        Text("{percent}% off {the_name}.", "ลด {percent}% {name}"), Text("{percent}% off", "ลด {percent}%")
    ),
    Opening(
        Text("Save {saving} on {the_name}.", "ประหยัดไปเลย {saving}"), Text("Save {saving}", "ประหยัด {saving}")
    ),
    Opening(Text("Price drop: now {price}!", "ลดแล้ว เหลือ {price}")),
    Opening(Text("Take {percent}% off!", "จัดโปร ลดทันที {percent}%")),
    Opening(Text("{saving} off, right now.", "ตอนนี้ลดให้ {saving}")),
)
# For a price with several amounts, of which each may have its own saving.
WIDE_OFFER_OPENINGS = (
    OFFER_OPENINGS[0],
    Opening(
        Text("Up to {most_percent}% off {the_name}.", "{name} ลดสูงสุด {most_percent}%"),
        Text("Up to {most_percent}% off", "ลดสูงสุด {most_percent}%"),
    ),
    Opening(Text("On sale now: {the_name}.", "{name} ลดราคาแล้ว"), Text("On sale now", "ลดราคาแล้ว")),
)
NAMELESS_OFFER_OPENINGS = (Opening(Text("On sale now.", "ลดราคาแล้ว")),)
PRICE_UNTIL = Opening(Text("{price} until {date}.", "{price} ถึง {date}นี้"))
DEADLINE_OPENINGS = (PRICE_UNTIL, Opening(Text("This offer ends {date}.", "โปรนี้ถึง {date}เท่านั้น")))
QUESTIONS = (
    Opening(Text("Have you seen {the_name}?", "กำลังหา{name}อยู่ไหม")),
    Opening(Text("Could this be the one?", "ใช่แบบที่ตามหาอยู่ไหม")),
    Opening(Text("How about {the_name}?", "ใครหา{name} มาทางนี้")),
    Opening(Text("Still looking for the right one?", "ยังหาที่ถูกใจไม่เจอใช่ไหม")),
)
SHOUTS = tuple(
    Opening(Text(*words))
    for words in (
        ("Look at this!", "ชิ้นนี้ต้องดู!"),
        ("Found it!", "เจอแล้ว!"),
        ("Take a closer look.", "ดูใกล้ๆ สิ!"),
        ("Like the look?", "แบบนี้ชอบไหม"),
        ("Today's pick.", "ชิ้นเด่นวันนี้"),
        ("Wait, look!", "หยุดดูก่อน!"),
        ("See for yourself.", "ดูให้เห็นกับตา"),
    )
)
# These promise an answer, so they need a description.
WHY_QUESTIONS = (
    Opening(Text("Why choose {the_name}?", "ทำไมต้อง{name}")),
    Opening(Text("Why this one?", "{name}ดียังไง")),
)

# The `prices` format opens on its table.
SIZES = (
    Text("Choose from {count} sizes.", "มี {count} ขนาดให้เลือก"),
    Text("Which size is yours?", "เอาขนาดไหนดี"),
)
CHOICES = (Text("Choose from {count}.", "มีให้เลือก {count} แบบ"), Text("Which one is yours?", "เอาแบบไหนดี"))
QUANTITIES = (Text("How many do you need?", "สั่งกี่ชิ้นดี"), Text("Ordering a lot?", "จะสั่งเยอะใช่ไหม"))

# After a hook that does not name the product.
NAMINGS = (
    Text("Introducing {the_name}.", "นี่คือ{name}"),
    Text("Check out {the_name}.", "ขอแนะนำ{name}"),
    Text("Take a look at {the_name}.", "มาดู{name}กัน"),
)
PRICES = (
    Text("Yours for {price}.", "ราคา {price}"),
    Text("The price is {price}.", "เป็นเจ้าของได้ในราคา {price}"),
    Text("Get it for {price}.", "สั่งได้ในราคา {price}"),
)
REDUCED_PRICES = (
    Text("Was {old_price}, now {price}.", "จากปกติ {old_price} เหลือ {price}"),
    Text("Now {price}, down from {old_price}.", "ตอนนี้ {price} จากปกติ {old_price}"),
)
STARTING_PRICES = (Text("Prices start at {price}.", "ราคาเริ่มต้น {price}"),)
REDUCED_STARTING_PRICES = (
    Text("Prices now start at {price}, down from {old_price}.", "ตอนนี้เริ่มต้น {price} จากปกติ {old_price}"),
)
# One size, or one quantity.
OPTIONS = (Text("{label}, {price}.", "{label} {price}"),)
NUMBERED_OPTIONS = (Text("{label}, {price}.", "{label} ราคา {price}"),)
REDUCED_OPTIONS = (Text("{label}, was {old_price}, now {price}.", "{label} จาก {old_price} เหลือ {price}"),)
ASK_FOR_A_PRICE = (Text("Ask us for a price.", "สอบถามราคาได้เลย"),)
# In the price's place, when the hook has said it.
OLD_PRICES = (Text("Down from {old_price}.", "จากปกติ {old_price}"),)
AFTER_THE_PRICE = (Text("Make it yours.", "รับไปได้เลย"), Text("It could be yours.", "ถูกใจก็จัดได้เลย"))
OFFER_ENDS = (Text("Offer ends {date}.", "ถึงวันที่ {date}นี้เท่านั้น"), Text("Until {date}.", "หมดเขต {date}"))
PRICE_ENDS = (Text("This price holds until {date}.", "ราคานี้ถึงวันที่ {date}"),)
PRICES_END = (Text("These prices hold until {date}.", "ราคานี้ถึงวันที่ {date}"),)
ITEMS = (
    Text("{name}, {price}.", "{name} {price}"),
    Text("{name}, for {price}.", "{name} ราคา {price}"),
)
STARTING_ITEMS = (Text("{name}, {price}.", "{name} {price}"),)
REDUCED_ITEMS = (Text("{name}, was {old_price}, now {price}.", "{name} จาก {old_price} เหลือ {price}"),)
SELLERS = (
    Text("From {brand}.", "จาก{brand}"),
    Text("Find it at {brand}.", "พบได้ที่{brand}"),
)
# By the kind of contact.
ORDER_BY = {
    "phone": Text("Call {contact} to order.", "สั่งซื้อโทร {contact}"),
    "line": Text("Order on LINE: {contact}", "สั่งซื้อทางไลน์ {contact}"),
    "website": Text("Order at {contact}", "สั่งซื้อได้ที่ {contact}"),
}
CALLS_TO_ACTION = (
    Text("Message us to order.", "สนใจทักมาสั่งได้เลย"),
    Text("Get in touch today.", "ทักมาสอบถามได้เลย"),
)

# The end card's button, by a pattern for the way to order.
BUTTONS = {
    r"\bLINE\b|\b(?:on|via|our) [Ll]ine\b|(?:ทัก|แอด|ทาง)?(?<!ออน)ไลน์": Text("Order on LINE", "ทักไลน์สั่งเลย"),
    r"(?i)\b(?:call|phone|ring us)\b|โทร(?!ฟี)": Text("Call to order", "โทรสั่งเลย"),
    r"(?i)\b(?:message|dm|inbox|chat|in touch)\b|ทัก(?!ไลน์|ษะ)|อินบ็อกซ์": Text("Message us", "ทักแชทเลย"),
    r"(?i)\b(?:visit us|drop by|come in)\b|แวะ": Text("Visit us", "แวะมาได้เลย"),
}
PLAIN_BUTTONS = (Text("Order now", "สั่งซื้อเลย"), Text("Get in touch", "ติดต่อเรา"))

PRICE_LABEL = Text("Price: {price}", "ราคา {price}")
PRICES_LABEL = Text("Prices:", "ราคา")
OLD_PRICE_LABEL = Text("(was {old_price})", "(ปกติ {old_price})")
CONTACT_LABELS = {
    "phone": Text("Tel: {contact}", "โทร {contact}"),
    "line": Text("LINE: {contact}", "LINE: {contact}"),
    "website": Text("{contact}", "{contact}"),
}
