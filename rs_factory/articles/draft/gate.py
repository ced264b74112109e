"""Checks a draft against its inputs and the shop's other articles, by letters, since Thai has no spaces."""

import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rs_factory.articles.draft.outline import layout_of
from rs_factory.articles.page.markdown import Body
from rs_factory.articles.values import ArticleDraft, Research, Search, Topic
from rs_factory.catalogue.claims import PublicFacts, Unfounded
from rs_factory.catalogue.contacts import ADDRESS
from rs_factory.engine.factory import Factory
from rs_factory.errors import Text
from rs_factory.posting.post_log import PostLog
from rs_factory.sheet.cells import LONGEST_WRITTEN, key
from rs_factory.text import banned_claims, clean, detect
from rs_factory.text.forbidden import letter_runs
from rs_factory.text.sentences import split_at_every_stop
from rs_factory.values import Check, Status

PERSON, TEMPLATE = "a person", "template"
CHECKS = {
    "truth": ("numbers", "claims", "links", "privacy"),
    "originality": ("copying", "duplicate", "keyword"),
    "form": ("reply", "language", "length"),
}
# A keyword may come once in this many letters (about 30 words), and fill this share of them.
_LETTERS_A_KEYWORD, _KEYWORD_SHARE, _KEYWORDS_ALWAYS_FINE = 140, 0.12, 6

# What a check objects to. The words that it found go in the braces.
_NUMBERS = Text(
    "it has numbers that the facts and products do not give in that sense ({})",
    "มีตัวเลขที่ไม่ตรงกับข้อมูลของร้าน ({})",
)
_BANNED = Text("it says what the brand does not allow ({})", "มีคำที่แบรนด์ห้ามใช้ ({})")
_CLAIMS = Text("it makes claims that the facts do not ({})", "มีคำกล่าวอ้างที่ไม่มีในข้อมูลของร้าน ({})")
_LINKS = Text(
    "it has addresses or contacts that the facts do not give ({})", "มีลิงก์หรือช่องทางติดต่อที่ไม่มีในข้อมูลของร้าน ({})"
)
_PRIVATE = Text('it repeats a private note of the brand ("{}")', 'มีข้อความจากบันทึกภายในของแบรนด์ ("{}")')
_COPIED = Text('it takes wording from a search result ("{}")', 'มีข้อความที่ลอกจากผลการค้นหา ("{}")')
_DUPLICATE = Text("it says nearly the same as the article {}", "เนื้อหาเกือบซ้ำกับบทความ {}")

# What a check measured, and its objection if it has one.
Finding = tuple[str, Text | None]
# Takes a draft's text and whether to record it if it is no duplicate (None: always). Returns a duplicate's id.
FindDuplicate = Callable[[str, bool | None], str]
_PREFIX = "articles.sketch/"
# A text is kept as the smallest hashes of its runs of letters (a MinHash sketch).
_NGRAM, _SKETCH_SIZE = 7, 200
# The share of two texts' runs that both have. Changing every tenth word leaves about 0.65.
_DUPLICATE_SIMILARITY = 0.55


def run_gate(
    draft: ArticleDraft, topic: Topic, research: Research, find_duplicate: FindDuplicate
) -> ArticleDraft:
    """Return the draft with its checks and their objections. A person's draft is used whatever they find."""
    body, facts, is_typed = Body(draft.body), _public_facts(topic, research), draft.author == PERSON
    text = f"{draft.title}\n{body.text}"
    # The template only arranges the shop's own words.
    verdicts = [] if draft.author == TEMPLATE else list(_verdicts(draft.title, body, topic, facts))
    figures = facts.contradicted(text) if is_typed else [words for each in verdicts for words in each.figures]
    promises = [words for each in verdicts for words in each.promises]
    banned = banned_claims(text, topic.brand)
    findings = {
        "numbers": _listed(figures, _NUMBERS),
        "claims": _listed(banned, _BANNED) if banned else _listed(promises, _CLAIMS),
        "links": _listed(facts.unknown_contacts("\n".join((text, *body.links))), _LINKS),
        # A model is given the brand's private notes, for their advice.
        "privacy": _listed([line[:60] for line in facts.private_notes(text)], _PRIVATE),
        "copying": _listed(_copied(text, research.search, facts), _COPIED),
        "keyword": _keyword(text, topic),
        "language": _language(text, topic),
        "length": _length(draft),
    }
    clear = not any(problem for _, problem in findings.values())
    duplicate = find_duplicate(_own_text(draft.title, body, topic, research), None if is_typed else clear)
    findings["duplicate"] = _listed([duplicate] if duplicate else [], _DUPLICATE)
    checks = (
        Check(name=name, passed=not problem, measured=seen) for name, (seen, problem) in findings.items()
    )
    problems = (problem for _, problem in findings.values() if problem)
    return draft.replace(checks=tuple(checks), problems=tuple(problems))


def _listed(found: list[str], problem: Text) -> Finding:
    named = ", ".join(list(dict.fromkeys(found))[:6])[:300]
    return (named, problem.format(named)) if found else ("none", None)


def _public_facts(topic: Topic, research: Research) -> PublicFacts:
    lines = [line for part in (*research.passages, *research.answers) for line in part.lines]
    own = (topic.subject, topic.keyword, topic.facts, str(len(topic.items)))
    # A line is read under its heading or question, so it is added alone only if it came from nowhere else.
    known = clean(f"{topic.facts}\n{topic.brand.public}")
    return PublicFacts(topic.brand, topic.items, (*own, *(line for line in lines if line not in known)))


def _verdicts(title: str, body: Body, topic: Topic, facts: PublicFacts) -> Iterator[Unfounded]:
    """Judge each section, without the tables and prices that the factory itself lays out."""
    layout = Body(layout_of(topic)).sections
    laid_out = {(heading, line) for heading, text in layout for line in text.splitlines()}
    names = {item.name: index for index, item in enumerate(topic.items)}
    for heading, text in (("", title), *body.sections):
        own = "\n".join(line for line in text.splitlines() if (heading, line) not in laid_out)
        yield facts.unfounded(f"{heading}\n{own}", about=names.get(heading), is_advice=True)


def _own_text(title: str, body: Body, topic: Topic, research: Research) -> str:
    """Return the draft's letters, without what all of a shop's articles share: its name, facts and how to order."""
    brand, name = topic.brand, key(topic.brand.name)
    usual = {key(line) for line in (brand.call_to_action, *brand.facts, *research.shop_facts)}
    *sections, last = body.sections
    lines = [title, *(line for _, text in sections for line in text.splitlines())]
    lines += [] if name in key(last[0]) and sections else last[1].splitlines()
    return "".join(key(line) for line in dict.fromkeys(lines) if key(line) not in usual).replace(name, "")


def _copied(text: str, search: Search, facts: PublicFacts) -> list[str]:
    """Find wording copied from a search result, other than people's questions and the shop's own words."""
    letters, allowed = key(text), " ".join(map(key, (facts.text, *search.questions)))
    return [
        source[:60]
        for source in (*search.titles, *search.snippets)
        if any(run in letters and run not in allowed for run in letter_runs(key(source)))
    ]


def _keyword(text: str, topic: Topic) -> Finding:
    """Find keyword stuffing. A keyword inside a product's name or description does not count."""
    keyword, text = key(topic.query), key(text)
    letters = len(text)
    given = {key(topic.brand.name)}
    for item in topic.items:
        given.update(map(key, (item.name, *split_at_every_stop(item.description))))
    for line in sorted(given - {""}, key=lambda each: (-len(each), each)):
        text = text if line == keyword else text.replace(line, " ")
    count = text.count(keyword) if len(keyword) > 2 else 0
    # The layout itself names a product in its row, its heading and the alt text of its pictures.
    count -= 4 * sum(key(item.name) == keyword for item in topic.items)
    most = max(
        _KEYWORDS_ALWAYS_FINE,
        int(letters * min(1 / _LETTERS_A_KEYWORD, _KEYWORD_SHARE / (len(keyword) or 1))),
    )
    problem = Text(
        f'it repeats "{topic.query}" {count} times, where {most} is plenty',
        f'ใช้คำว่า "{topic.query}" ซ้ำถึง {count} ครั้ง ซึ่งไม่ควรเกิน {most} ครั้ง',
    )
    return f"{max(count, 0)} times, of at most {most}", problem if count > most else None


def _language(text: str, topic: Topic) -> Finding:
    text = ADDRESS.sub("", text)
    for name in (topic.brand.name, *(item.name for item in topic.items)):
        text = text.replace(name, "")
    found = detect(text)
    problem = Text("it is not in the row's language", "ภาษาไม่ตรงกับช่องภาษาของแถวนี้")
    return found, problem if found != topic.language else None


def _length(draft: ArticleDraft) -> Finding:
    title, body = len(draft.title), len(draft.body)
    problem = Text(
        f"it is too long ({body:,} characters, where a body holds {LONGEST_WRITTEN:,} and a title 200)",
        f"ยาวเกินกว่าที่ช่องจะเก็บได้ ({body:,} ตัวอักษร จากไม่เกิน {LONGEST_WRITTEN:,} และชื่อบทความไม่เกิน 200)",
    )
    return f"{body:,} characters", problem if body > LONGEST_WRITTEN or title > 200 else None


@dataclass(frozen=True)
class ArticleIndex:
    """The fingerprints of the shop's articles in the ledger, as seen from one topic."""

    factory: Factory
    topic: Topic
    is_dry_run: bool = False

    def register(self, text: str, keep: bool | None) -> str:
        """Record the text's fingerprint, and return the id of an earlier article that it repeats, or blank.

        Looking and keeping are one step, so of two rows that are made at once, exactly one is the duplicate.
        """
        sketch, own, others, duplicates = sketch_of(text), _PREFIX + self.topic.id, self._others(), []

        def decide(stored: dict[str, str]) -> dict[str, str]:
            before = json.loads(stored.get(own, "[]"))
            for name, value in stored.items():
                other, row_id = json.loads(value), name.removeprefix(_PREFIX)
                # One that was typed later as a copy of ours does not stop ours from being remade.
                if row_id in others and similarity(sketch, other) >= _DUPLICATE_SIMILARITY > similarity(
                    before, other
                ):
                    duplicates.append(row_id)
            kept = not self.is_dry_run and (keep is None or (keep and not duplicates))
            return {own: json.dumps(sketch)} if kept else {}

        self.factory.ledger.key_values.revise(_PREFIX, decide)
        return min(duplicates, default="")

    def _others(self) -> set[str]:
        """Return the ids of the other articles. A deleted or cancelled row counts only if it is on a site."""
        ledger, records = self.factory.ledger, self.factory.ledger.records.all()
        left = {
            row_id
            for row_id, record in records.items()
            if record.gone_since or record.status is Status.CANCELLED
        }
        posts = PostLog(ledger.database, self.factory.pipeline.namespace).rows(left)
        unposted = {row_id for row_id in left if not any(post.link for post in posts[row_id].posts.values())}
        return records.keys() - unposted - {self.topic.id}


def sketch_of(letters: str) -> list[int]:
    runs = (letters[start : start + _NGRAM] for start in range(len(letters) - _NGRAM + 1))
    return sorted({zlib.crc32(run.encode()) for run in runs})[:_SKETCH_SIZE]


def is_close(one: list[int], other: list[int]) -> bool:
    """Tell whether two texts are so alike that a small change to either could make one a duplicate."""
    return similarity(one, other) >= 0.8 * _DUPLICATE_SIMILARITY


def similarity(one: list[int], other: list[int]) -> float:
    both, sample = set(one) & set(other), sorted({*one, *other})[:_SKETCH_SIZE]
    return len(both.intersection(sample)) / len(sample) if sample else 0
