"""Reads the testimonial cell: a customer's words, then a dash and a name, and any stars."""

import re
from collections.abc import Mapping

from rs_factory.errors import Language, Text
from rs_factory.sheet.cells import key, means_none, quoted, video_format
from rs_factory.text import clean_line, detect, plain_text
from rs_factory.text.headlines import is_qualified, width, without_full_stop
from rs_factory.values import Value

# These tell a listener that the next words are not the shop's own.
OPENINGS = (
    Text("In a customer's words.", "เสียงจากลูกค้า"),
    Text("From a customer's review.", "รีวิวจากลูกค้า"),
)
_SAID_BY = Text("Says {}.", "รีวิวจาก {}")
LONGEST = 500
_LONGEST_NAME, _LONGEST_HIGHLIGHT = 60, 44

_PRAISE = re.compile(
    r"(?i)\b(?:lov|beaut|perfect|great|good|best|better|amaz|excellent|gorgeous|stunning|wonderful|fantastic|brilliant"
    r"|superb|awesome|nice|happ|delight|thrill|impress|recommend|quality|worth|fast|quick|thank|again|proud|favou?rite)"
    r"|สวย|ดีมาก|ดีเยี่ยม|ดีจริง|ชอบ|ประทับใจ|ถูกใจ|คุ้ม|เยี่ยม|สุดยอด|น่ารัก|ตรงปก|ตรงเวลา|ส่งไว|ส่งเร็ว|รวดเร็ว|คุณภาพ|เนี้ยบ"
    r"|ประณีต|ปราณีต|เรียบร้อย|อร่อย|หอม|ขอบคุณ|แนะนำ|ไม่ผิดหวัง|บริการดี|งานดี"
)
_RESERVATION = re.compile(r"(?i)\b(?:but|(?:al)?though|however|yet|at first|worried)\b|แต่|ตอนแรก|ทีแรก")
_TITLE = r"(?:Khun|Mrs?|Ms|Miss|Dr|K)\b|คุณ(?!ภาพ|ค่า|สมบัติ)|ครู|อาจารย์|ผอ\.|นาย|นาง|โรงเรียน|ร\.ร\.|บริษัท|ลูกค้า"
_CAPITALISED = re.compile(r"(?:(?:[A-Z@(]\S*|(?<= )\d\S*|of|from|at|in|and|the|&)(?: |$))+")
# A dash inside a word or a range, as in Mary-Jane or 3-5 days, leads to no name.
_BEFORE_A_NAME = re.compile(
    r"(?:\s[-~]+|[–—―](?!\d)|(?<=[ก-๎.!”\"])-+|\n(?=by |from |จาก|โดย))\s*(?:by |from |จาก ?|โดย ?)?"
    rf"|(?:\n|\s\(|\s(?:จาก|โดย) ?)(?={_TITLE})|(?<=[”\"]),?\s+(?=[A-Zก-ฮเ-ไ])"
    r"|(?<=[.!])\n+(?=[A-Z][a-z]+(?: [A-Z]\w*\.?)?$)"
)
_NAME_FIRST = re.compile(
    rf"((?:{_TITLE})[^:\n]{{1,30}}?|[^:\n]{{1,40}}(?=: *[“\"]))(?::| [-–—] )\s*(.+)", re.DOTALL
)
# What a shop notes after the name is not for showing.
_DATE_OR_PHONE = re.compile(r" \(?(?:\d{1,4}[/.-]\d\d?[/.-]\d{2,4}|(?:\+66|0)[\d -]{8,12})\)?$")
_IN_QUOTES = re.compile(r"[“\"„«'‘]([^“”\"]*)[”\"»'’][.,]?")

_STAR = "[★⭐🌟✭✮]\ufe0f?"
_SCORE = r"(?P<score>[1-5๑-๕](?:[.,]\d)?|five|four|three|ห้า|สี่|สาม)"
_SPELLED = {"five": "5", "four": "4", "three": "3", "ห้า": "5", "สี่": "4", "สาม": "3"}
_STAR_SIGNS = re.compile(
    rf"(?<![\w.]){_SCORE} ?{_STAR}(?! ?{_STAR})"
    rf"|(?P<row>(?:{_STAR} ?)+|\*{{3,5}}(?=\s|$))(?P<half>½)?(?P<empty>[☆✩ ]*[☆✩])?"
    r"(?: ?(?P<after>[1-5](?:\.\d)?)(?:/5)?(?=\s*(?:$|[-–—\n“\"])))?"
)
# A score that stands apart from the sentence. In "I give it 5 stars" it is part of the customer's words.
_STARS_IN_WORDS = re.compile(
    r"(?im)(?:^|(?<=[.!,”\"|–—-])|(?<=[ก-๎])(?<!ให้)(?<!ระดับ)(?<!โรงแรม)(?<!เอาไป)(?= )|(?= ?[(\[]))"
    rf" ?[(\[]?(?<!\d[.,-]){_SCORE}(?: ?(?:/|out of) ?[5๕](?: stars| ดาว)?|[ -]?(?:stars?|ดาว|\*))[)\]]?"
    r"(?:[.!:,|]+(?!\d)|(?= *(?:$|[-–—“\"])| (?-i:[A-Zก-ฮเ-ไ])))"
)
_AFTER_THE_NAME = re.compile(
    rf"(?i)(?<=\w) {_SCORE}(?: ?(?:/|out of) ?5(?: stars)?|[ -]?(?:stars?|\*))[.!]?$"
)
_SENTENCES = re.compile(r"(?<=[.!?])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.) +(?=[A-Zก-ฮเ-ไ])")
_PHRASES = re.compile(r",(?: and)? | [-–—] |(?<=[ก-๎]) (?=[ก-ฮเ-ไ])")


class Testimonial(Value):
    """What a customer said. The words are as typed, on one line and without markup or emoji."""

    words: str
    name: str = ""
    # Out of five, or 0 if none were typed.
    stars: float = 0

    @property
    def highlight(self) -> str:
        """Return the best few words to show large, or nothing if no short part is true alone."""
        parts = [self.words]
        for sentence in _SENTENCES.split(self.words):
            # A phrase taken from "not cheap, pretty or fast" would say the opposite.
            parts += [sentence, *([] if is_qualified(sentence) else _PHRASES.split(sentence))]
        short = [without_full_stop(part) for part in parts if width(part) <= _LONGEST_HIGHLIGHT]
        praise = filter(_PRAISE.search, short if width(self.words) > _LONGEST_HIGHLIGHT * 0.7 else [])
        # With no word of praise to go by, the first phrase serves only if the rest takes nothing back.
        is_fair = width(self.words) <= _LONGEST_HIGHLIGHT or (
            self.stars >= 4 and not _RESERVATION.search(self.words)
        )
        first = next((part for part in short if is_fair and self.words.startswith(part)), "")
        return min(praise, key=lambda part: abs(width(part) - 20), default=first)

    @property
    def posted(self) -> str:
        rating = "⭐" * int(self.stars) if self.stars == int(self.stars) else f"⭐ {self.stars:g}/5"
        return f"{rating}\n“{self.words}”" + (self.name and f" — {self.name}")

    def said_by(self, language: Language) -> str:
        """Write the line that names the customer, or nothing if the row's voice cannot say the name."""
        name = self.name.rstrip(".") if language == "en" else self.name
        return _SAID_BY[language].format(name) if name and detect(name) in ("en", language) else ""

    def is_quoted_by(self, line: str, language: Language) -> bool:
        said, words = key(line), key(self.words)
        return bool(said) and (said in words or words in said or line == self.said_by(language))


def testimonial_to_show(cells: Mapping[str, str]) -> tuple[Testimonial | None, tuple[Text, ...]]:
    """Read a row's testimonial, unless the row asks for a video of another format."""
    return read_testimonial(
        cells.get("testimonial", "") if video_format(cells) in ("", "testimonial") else ""
    )


def read_testimonial(cell: str) -> tuple[Testimonial | None, tuple[Text, ...]]:
    """Read the cell's first testimonial. A cell with none only earns a note, since the column may be the shop's."""
    if not cell.strip() or means_none(cell):
        return None, ()
    # A line that ends in a name ends a testimonial, unless only stars follow it.
    lines = cell.strip().splitlines()[:40]
    named = (n for n in range(1, len(lines)) if _read("\n".join(lines[:n]))[0].name)
    end = next((n for n in named if _read("\n".join(lines[n:]))[0].name), None)
    found, is_marked = _read("\n".join(cell.strip().splitlines()[:end]))
    if len(found.words) > LONGEST:
        why = Text(f"Keep to {LONGEST} characters of it.", f"กรุณาเลือกมาไม่เกิน {LONGEST} ตัวอักษร")
    elif not _is_words(found.words) or not (is_marked or _PRAISE.search(found.words)):
        why = Text("Type the customer's words, a dash and a name.", "กรุณาพิมพ์คำพูดของลูกค้า ตามด้วยขีด (-) และชื่อ")
    else:
        return found, (_ONLY_THE_FIRST,) * bool(end)
    typed = quoted(cell)
    return None, (Text(f'testimonial "{typed}" was left out. {why.en}', f'ไม่ได้ใช้รีวิวลูกค้า "{typed}" {why.th}'),)


def _read(typed: str) -> tuple[Testimonial, bool]:
    """Split a text into words, name and stars, and say whether any of its marks show it to be a quotation."""
    text, stars = _without_stars(typed)
    text = plain_text(text).strip()
    # After a name, a score needs no mark to set it apart.
    if (score := _AFTER_THE_NAME.search(text)) and _without_name(text[: score.start()])[1]:
        text, stars = text[: score.start()], stars or _score(score["score"])
    words, name = _without_name(text)
    words = " ".join(words.split()).strip(" -–—|,")
    inside = _IN_QUOTES.fullmatch(words)
    found = Testimonial(words=clean_line(inside[1] if inside else words), name=name, stars=stars)
    return found, bool(inside or name or stars)


def _without_stars(text: str) -> tuple[str, float]:
    """Take out the rating. One or two lone stars are decoration, and several ratings give none."""
    scores = {_score(found["score"]) for found in _STARS_IN_WORDS.finditer(text)}
    for found in _STAR_SIGNS.finditer(text := _STARS_IN_WORDS.sub(" ", text)):
        count = len(re.findall(rf"{_STAR}|\*", found["row"] or "")) + 0.5 * bool(found["half"])
        if score := found["score"] or found["after"]:
            scores.add(_score(score))
        elif count >= 3 or found["empty"]:
            scores.add(count)
    rest = re.sub(r"[(\[]\s*[)\]]", "", _STAR_SIGNS.sub(" ", text))
    return rest, scores.pop() if len(scores) == 1 and max(scores) <= 5 else 0


def _score(typed: str) -> float:
    return float(_SPELLED.get(typed.lower(), typed).replace(",", "."))


def _without_name(text: str) -> tuple[str, str]:
    text = _DATE_OR_PHONE.sub("", text).rstrip(" \n-–—|,")
    # The last mark is tried first, but a bracket may be part of the name after a dash.
    for mark in sorted(_BEFORE_A_NAME.finditer(text), key=lambda mark: ("(" in mark[0], -mark.start())):
        words, name = text[: mark.start()].strip(), clean_line(text[mark.end() :]).strip(" ,")
        name = name.removesuffix(")") if "(" not in name else name
        if words and "\n" not in text[mark.end() :] and _is_a_name(name, words, mark[0]):
            return words, name
    first = _NAME_FIRST.fullmatch(text)
    return (first[2], clean_line(first[1])) if first else (text, "")


def _is_a_name(name: str, words: str, mark: str) -> bool:
    """Tell a name from more of the customer's words, as in "Great cup - would buy again"."""
    if not _is_words(name, least=1) or len(name) > _LONGEST_NAME or re.search(r"[!?“”\"]", name):
        return False
    if _IN_QUOTES.fullmatch(words.rstrip(" -–—")):
        return True
    if not mark.strip(" ,"):
        return False
    is_short = width(name) <= 20 and not re.search(r"^\d|[a-z] [a-z]", name)
    return bool(
        re.match(_TITLE, name) or (not _PRAISE.search(name) and (is_short or _CAPITALISED.fullmatch(name)))
    )


def _is_words(text: str, least: int = 3) -> bool:
    is_a_file = re.search(r"(?i)://|^www\.|^#|\.(?:jpe?g|png|pdf|mp4)$", text)
    return not is_a_file and sum(map(str.isalpha, text)) >= least


_ONLY_THE_FIRST = Text(
    "Only the first testimonial in the cell was used. For each other, add a row that is made from this one.",
    "ใช้เฉพาะรีวิวแรกในช่อง หากต้องการใช้รีวิวอื่น กรุณาเพิ่มแถวใหม่ที่สร้างจากแถวนี้",
)
