"""Finds what the shop has to say on a topic, in the row and in the brand's facts and public.md."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from rs_factory.articles.values import Passage, Research, Topic
from rs_factory.errors import Language, RowError, Text
from rs_factory.text import detect, plain_text, thai, without_markup
from rs_factory.text.headlines import is_qualified

_HASHES = re.compile(r"(#{1,6}) +(.+)")
_HEADING = re.compile(r"\*\*([^*]{1,80}?):?\*\*:?|([^:]{1,60}):")
_ASKS = re.compile(r"(?i)(?:Q\d*|question|ถาม|คำถาม) ?[:.] *")
_ANSWERS = re.compile(r"(?i)(?:A\d*|answer|ตอบ|คำตอบ) ?: *")
_THAI_QUESTION = re.compile(
    "(?:(?<!ผ้า)(?<!เส้น)(?<!ด้าย)ไหม|มั้ย|หรือไม่|หรือเปล่า|เท่าไ(?:หร่|ร)|อย่างไร|ยังไง|เมื่อไ(?:หร่|ร)"
    "|(?:อะไร|ไหน)(?:ได้)?บ้าง|ไหนดี|(?<!ไม่)กี่[ก-๎]{2,8})(?:คะ|ครับ)?$"
)
# "Not very dear" ends as "how much?" does.
_THAI_NOT_VERY = re.compile("ไม่(?!เกิน|ต่ำกว่า|น้อยกว่า|รวม)[ก-๎]{0,14}เท่าไ(?:หร่|ร)(?:ครับ)?$")
_LIST_ITEM = re.compile(r"(?:[-*+•·]|\d{1,2}[.)]) ")
_STEP = re.compile(r"([0-9]{1,2})[.)] +")
_OF_QUESTIONS = re.compile(
    r"(?i)(?:common |frequently asked |customers['’]? )?(?:faqs?|questions|q ?& ?a)|คำถาม(?:ที่พบบ่อย|ยอดฮิต)?|ถาม.?ตอบ"
)
# Headings that name a side of any product, and not which product is meant.
_OF_ANY_PRODUCT = re.compile(
    r"(?i)sizes?|care|prices?|facts|general|ordering|ขนาด|การดูแล(?:รักษา)?|ราคา|ทั่วไป|ข้อเท็จจริง|การสั่งซื้อ"
)
_LONGEST_QUESTION = 120
# Below every level of Markdown heading.
_LABEL, _QUESTION = 7, 8


@dataclass
class TextSection:
    """Lines of typed text, with the headings or the question that they stand under."""

    # From the outermost heading down to its own.
    headings: tuple[str, ...] = ()
    is_answer: bool = False
    lines: list[str] = field(default_factory=list)

    # For a question, the heading that says what it is about.
    subject: str = ""

    @property
    def passage(self) -> Passage:
        heading = ": ".join(filter(None, (self.subject, *self.headings[-1:])))
        return Passage(heading=heading, lines=tuple(self.lines))


def _sections_of(typed: str) -> list[TextSection]:
    """Split a text in order. An answer runs on to a blank line, or to the list that its question broke into."""
    above: dict[int, str] = {}
    parts, is_answering, in_a_list, after_a_gap = [TextSection()], False, False, False
    for level, words, is_listed in _lines(typed):
        if not words:
            after_a_gap = True
            continue
        if level:
            above = {each: heading for each, heading in above.items() if each < level} | {level: words}
            parts.append(TextSection(tuple(above.values()), _is_question(words) or level == _QUESTION))
            is_answering = level == _QUESTION
            in_a_list = in_a_list and is_answering and not is_listed
        else:
            answer = parts[-1].lines
            # A condition stays with its answer wherever it stands, since a bare "Yes." would be untrue.
            belongs = not answer or is_qualified(words) or (is_listed and answer[0].endswith(":"))
            if is_answering and not belongs and (after_a_gap or (is_listed and in_a_list)):
                del above[_QUESTION]
                parts.append(TextSection(tuple(above.values())))
                is_answering = False
            in_a_list = in_a_list if is_answering else is_listed
            parts[-1].lines.append(words)
        after_a_gap = False
    _name_subjects(parts, has_title=typed.lstrip().startswith("# "))
    return parts


def _name_subjects(parts: list[TextSection], *, has_title: bool) -> None:
    """Give each question the heading that it stood under, as an article gathers its questions in one place."""
    asked = Counter(part.headings[-1] for part in parts if part.is_answer)
    has_title = has_title and len({part.headings[0] for part in parts if part.headings}) == 1
    for part in (part for part in parts if part.is_answer):
        *above, question = part.headings
        subjects = [
            heading
            for heading in above[has_title:]
            if not (
                _is_question(heading)
                or _OF_QUESTIONS.fullmatch(heading)
                or heading.lower() in question.lower()
            )
            and (asked[question] > 1 or not _OF_ANY_PRODUCT.fullmatch(heading))
        ]
        part.subject = ", ".join(subjects)


def _is_question(line: str) -> bool:
    if len(line) > _LONGEST_QUESTION:
        return False
    return line.endswith("?") or bool(_THAI_QUESTION.search(line) and not _THAI_NOT_VERY.search(line))


def _lines(typed: str) -> Iterator[tuple[int, str, bool]]:
    """Yield each line as its level as a heading (0 for none), its words, and whether it is in a list."""
    # Tags span lines, so HTML is read whole. Markdown is read by the line, which keeps its headings.
    source = plain_text(typed) if re.search(r"</\w+>|<br", typed) else typed
    after_question = False
    for line in map(str.strip, source.replace("\xa0", " ").splitlines()):
        if not (words := " ".join(without_markup(line).split())):
            yield 0, "", False
            continue
        asked, mark, answer = _without(_ASKS, words).partition("? ")
        if hashes := _HASHES.fullmatch(line):
            yield len(hashes[1]), words.rstrip(":"), False
        elif mark and len(asked) < _LONGEST_QUESTION and ". " not in asked:
            yield _QUESTION, f"{asked}?", False
            yield 0, _without(_ANSWERS, answer), False
        elif _ASKS.match(words) or _is_question(words):
            yield _QUESTION, _without(_ASKS, words), bool(_LIST_ITEM.match(line))
        elif _HEADING.fullmatch(line) and not (after_question or _LIST_ITEM.match(line)):
            yield _LABEL, words.rstrip(": "), False
        elif words.count("; ") > 1 and not after_question:
            yield from ((0, each[0].upper() + each[1:], True) for each in words.split("; ") if each)
        elif words := _without(_ANSWERS, words):
            # A step keeps its number.
            if step := _STEP.match(line):
                words = f"{step[1]}. {_without(_STEP, words)}"
            yield 0, words, bool(_LIST_ITEM.match(line))
        after_question = not mark and (_is_question(words) or bool(_ASKS.match(words)))


def _without(label: re.Pattern[str], words: str) -> str:
    return words[found.end() :] if (found := label.match(words)) else words


_OF_THE_SHOP = re.compile(
    r"(?i)\b(?:facts|true of|about us|why (?:us|choose)|ordering|how to order)\b|ข้อเท็จจริง|เกี่ยวกับ(?:เรา|ร้าน)|วิธีสั่ง|การสั่ง"
)
_QUESTIONS = re.compile(r"(?i)\b(?:faqs?|questions|q ?& ?a)\b|คำถาม|ถาม.?ตอบ")
_STOP_WORDS = frozenset(
    """
    about after best buying choose choosing does every from good guide have into know make much need right should
    that their them these they things this tips ways what when where which with your
    การ ความ วิธี เลือก ซื้อ สำหรับ อย่างไร ยังไง อะไร แบบ ไหน ให้ ได้ ที่ และ หรือ ของ กับ ต้อง ควร เป็น ไหม ทำไม คู่มือ เรื่อง แนะนำ งาน
    """.split()  # noqa: SIM905  # a list of quoted Thai words is far harder to read
)
_MOST_ANSWERS, _MOST_SHOP_FACTS, _MOST_PUBLIC_LETTERS = 5, 6, 4000
# One short sentence is a caption, not an article.
_LEAST_LETTERS = 40


def own_facts(topic: Topic, *, for_a_model: bool) -> Research:
    """Collect the shop's facts on the topic. A model reads all of public.md, so it needs no matching lines."""
    typed, known = _sections_of(topic.facts), list(_public_parts(topic.brand.public, topic.language))
    stems = _stems_of(topic)
    # The brand's name is in every text, so its words say nothing. A topic of those alone is the shop's trade.
    terms = {stem for stem in stems if stem not in topic.brand.name.casefold()}
    general = [*topic.brand.facts, *(line for part in known if _is_general(part) for line in part.lines)]
    parts = [part for part in (*typed, *_within(_MOST_PUBLIC_LETTERS, _on_topic(known, terms))) if part.lines]
    has_products = any(item.description or item.price.kind != "none" for item in topic.items)
    if not parts and not has_products:
        fitting = [line for line in general if _mentions(line, terms) or (stems and not terms)]
        parts = [TextSection(lines=list(_distinct(fitting, [])))]
    said = [line for part in parts for line in part.lines]
    enough = has_products or sum(map(len, said)) >= _LEAST_LETTERS
    if not enough and not (for_a_model and topic.brand.public.strip()):
        raise nothing_to_say()
    usual = [part for part in known if part.is_answer and any(map(_QUESTIONS.search, part.headings))]
    answers = [part for part in parts if part.is_answer]
    answers += [part for part in usual if part not in answers][: max(0, _MOST_ANSWERS - len(answers))]
    return Research(
        passages=tuple(_passages(part for part in parts if not part.is_answer)),
        answers=tuple(part.passage for part in answers),
        shop_facts=_distinct(general, said),
        notes=tuple(_unanswered(part) for part in typed if part.is_answer and not part.lines),
    )


def nothing_to_say(detail: str = "") -> RowError:
    return RowError.to_mend(
        "There is too little to say on this topic. Type a few things that you know in the facts cell, one a "
        "line, or in the brand's public.md, or put the ids of products in made_from",
        "ข้อมูลของหัวข้อนี้ยังน้อยเกินกว่าจะเขียนได้ กรุณาพิมพ์สิ่งที่ร้านรู้ลงในช่องข้อเท็จจริง (facts) บรรทัดละข้อ "
        "หรือในไฟล์ public.md ของแบรนด์ หรือใส่รหัสสินค้าในช่อง made_from",
        detail=detail,
    )


def _public_parts(public: str, language: Language | None = None) -> Iterator[TextSection]:
    return (
        part
        for part in _sections_of(public)
        if part.lines and language in (None, detect(" ".join(part.lines)))
    )


def _stems_of(topic: Topic) -> set[str]:
    """Return the stems of the words that say what the topic is about."""
    about = f"{topic.subject} {topic.keyword}".casefold()
    found = re.findall("[a-z]{4,}", about)
    found += [word for run in thai.RUN.findall(about) for word in thai.split(run, topic.brand.unbroken_words)]
    # Five letters are a stem that "engrave" and "engraving" share.
    return {
        word.removesuffix("s")[:5] if word.isascii() else word
        for word in found
        if len(word) > 2 and word not in _STOP_WORDS
    }


def _mentions(text: str, terms: set[str]) -> int:
    return sum(bool(re.search(rf"(?i)(?<![a-z]){term}", text)) for term in terms)


def _on_topic(known: list[TextSection], terms: set[str]) -> Iterator[TextSection]:
    for part in known:
        if _is_general(part):
            continue
        if part.headings and _mentions(part.headings[-1], terms):
            yield part
        elif not part.is_answer and terms:
            yield TextSection(
                lines=[line for line in part.lines if _mentions(line, terms) >= min(2, len(terms))]
            )


def _is_general(part: TextSection) -> bool:
    return not part.is_answer and bool(part.headings and _OF_THE_SHOP.search(part.headings[-1]))


def _within(letters: int, parts: Iterable[TextSection]) -> Iterator[TextSection]:
    for part in parts:
        if (size := sum(map(len, part.lines))) <= letters:
            letters -= size
            yield part


def _passages(parts: Iterable[TextSection]) -> list[Passage]:
    """Merge the lines under each heading into one passage, even where a question came between them."""
    lines: dict[str, tuple[str, ...]] = {}
    for passage in (part.passage for part in parts):
        heading = "" if _QUESTIONS.search(passage.heading) else passage.heading
        lines[heading] = tuple(dict.fromkeys((*lines.get(heading, ()), *passage.lines)))
    return [Passage(heading=heading, lines=lines[heading]) for heading in sorted(lines, key=bool)]


def _distinct(facts: list[str], already_said: list[str]) -> tuple[str, ...]:
    """Drop the facts that repeat another or what is already said. Of two alike, the fuller one is kept."""

    def repeats(fact: str, other: str) -> bool:
        blocks = SequenceMatcher(None, fact, other, autojunk=False).get_matching_blocks()
        return sum(block.size for block in blocks if block.size > 3) >= 0.55 * len(fact)

    kept: list[str] = []
    for fact in sorted(facts[: 3 * _MOST_SHOP_FACTS], key=len, reverse=True):
        if not any(repeats(fact, other) for other in (*kept, *already_said[:60])):
            kept.append(fact)
    return tuple(sorted(kept, key=facts.index)[:_MOST_SHOP_FACTS])


def _unanswered(part: TextSection) -> Text:
    question = part.headings[-1]
    return Text(
        f'"{question}" has no answer in facts. Type one on the line below it.',
        f'คำถาม "{question}" ยังไม่มีคำตอบในช่องข้อเท็จจริง กรุณาพิมพ์คำตอบในบรรทัดถัดไป',
    )
