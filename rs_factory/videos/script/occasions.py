"""Offers a script's opening lines for an occasion that the row names, such as a wedding. They claim no fact."""

import re

from rs_factory.errors import Text
from rs_factory.text.headlines import is_qualified

# Each key matches the words for an occasion. The first two matches are used, so the most specific come first.
_OCCASIONS = {
    r"retire(?:ment|es?)|เกษียณ": (
        Text("Is someone retiring?", "หาของขวัญวันเกษียณอยู่ไหม"),
        Text("For all those years of work.", "แทนคำขอบคุณในวันเกษียณ"),
    ),
    r"graduat(?:ions?|es)|รับปริญญา|ปัจฉิม": (
        Text("Graduation coming up?", "ใกล้วันเรียนจบแล้วใช่ไหม"),
        Text("For the new graduate.", "ยินดีกับคนเก่งที่เรียนจบ"),
    ),
    r"weddings?|งานแต่ง|ของชำร่วย": (
        Text("A wedding coming up?", "ใกล้วันงานแต่งแล้วใช่ไหม"),
        Text("For the big day.", "เพื่อวันสำคัญของบ่าวสาว"),
    ),
    r"mother['’]?s day|วันแม่": (
        Text("Ready for Mother's Day?", "วันแม่ปีนี้ ให้อะไรดี"),
        Text("This one is for Mum.", "บอกรักแม่ด้วยสิ่งนี้"),
    ),
    r"father['’]?s day|วันพ่อ": (
        Text("Ready for Father's Day?", "วันพ่อปีนี้ ให้อะไรดี"),
        Text("This one is for Dad.", "บอกรักพ่อด้วยสิ่งนี้"),
    ),
    r"valentine|วาเลนไทน์": (
        Text("Ready for Valentine's Day?", "วาเลนไทน์นี้ ให้อะไรดี"),
        Text("For the one you love.", "ให้คนที่คุณรัก"),
    ),
    r"christmas|คริสต์มาส": (
        Text("Ready for Christmas?", "พร้อมรับคริสต์มาสหรือยัง"),
        Text("One for the Christmas list.", "คริสต์มาสนี้ต้องมี"),
    ),
    r"songkran|สงกรานต์": (
        Text("Ready for Songkran?", "พร้อมรับสงกรานต์หรือยัง"),
        Text("One for Songkran.", "สงกรานต์นี้ต้องมี"),
    ),
    r"new year|ปีใหม่": (
        Text("Ready for the New Year?", "พร้อมรับปีใหม่หรือยัง"),
        Text("Start the year with this.", "ปีใหม่นี้ต้องมี"),
    ),
    r"birthdays?|วันเกิด": (
        Text("A birthday coming up?", "ใกล้วันเกิดใครอยู่หรือเปล่า"),
        Text("Make their birthday.", "วันเกิดปีนี้ ให้อะไรดี"),
    ),
    r"housewarming|ขึ้นบ้านใหม่": (
        Text("Off to a housewarming?", "ขึ้นบ้านใหม่ ให้อะไรดี"),
        Text("For the new home.", "ต้อนรับบ้านหลังใหม่"),
    ),
    r"employee of|(?:staff|employee|service) (?:awards?|recognition)|พนักงานดีเด่น": (
        Text("Who stood out this year?", "ปีนี้ใครคือคนเก่งของทีม"),
        Text("Say thank you to your best.", "ขอบคุณคนเก่งของทีม"),
    ),
    r"sports days?|กีฬาสี": (
        Text("Sports day coming up?", "ใกล้งานกีฬาสีแล้วใช่ไหม"),
        Text("Get set for sports day.", "กีฬาสีปีนี้ พร้อมหรือยัง"),
    ),
    r"(?:marathon|fun run|finisher) (?:medals?|troph\w+)|งานวิ่ง": (
        Text("Putting on a race?", "กำลังจัดงานวิ่งอยู่ไหม"),
        Text("See you at the finish line.", "เจอกันที่เส้นชัย"),
    ),
    r"tournaments?|competitions|ทัวร์นาเมนต์|(?:งาน|การ)แข่งขัน": (
        Text("A tournament coming up?", "ใกล้วันแข่งแล้วใช่ไหม"),
        Text("Ready for the final?", "พร้อมสำหรับรอบชิงหรือยัง"),
    ),
    r"troph(?:y|ies)|medals?(?!-)|(?<!medal )awards?(?![- ]winning)|champion['’]?s? (?:\w+ )?cup"
    "|(?:ถ้วย|โล่|เหรียญ)รางวัล|^รางวัล|โล่ประกาศ": (
        Text("Who takes this home?", "ใครจะได้รางวัลนี้ไป"),
        Text("Give them a win to keep.", "ให้คนเก่งได้ภูมิใจ"),
        Text("Handing out prizes soon?", "ใกล้วันมอบรางวัลแล้วใช่ไหม"),
        Text("Fit for a winner.", "คู่ควรกับคนเก่ง"),
        Text("Who's the champion?", "ใครคือแชมป์"),
        Text("Need an award?", "หารางวัลอยู่ไหม"),
        Text("For the proud moment.", "เพื่อวันที่ภูมิใจ"),
    ),
    r"gifts?(?![- ](?:box|wrap|bag))|(?<!กล่อง)(?<!ห่อ)ของขวัญ|ของฝาก": (
        Text("Stuck for a gift?", "ยังคิดไม่ออกว่าจะให้อะไร"),
        Text("Here is a gift idea.", "ไอเดียของขวัญมาแล้ว"),
    ),
}
# A prize that the product has won is not an occasion to buy it for.
_HAS_WON = re.compile(r"(?i)\b(?:won|winner of|winning|awarded)\b|ได้(?:รับ)?(?:ถ้วย|โล่|เหรียญ)?รางวัล|การันตี")


def occasion_openings(sentences: list[str]) -> tuple[Text, ...]:
    text = "\n".join(one for one in sentences if not is_qualified(one) and not _HAS_WON.search(one))
    named = [
        openings
        for pattern, openings in _OCCASIONS.items()
        if re.search(f"(?im)(?<![A-Za-z])(?:{pattern})(?![A-Za-z])", text)
    ]
    return tuple(opening for openings in named[:2] for opening in openings)
