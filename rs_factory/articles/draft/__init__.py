"""Writes the article's title and body, from a person's text, a model's draft or the shop's facts."""

import re

from rs_factory.articles.draft.gate import PERSON, TEMPLATE, ArticleIndex, FindDuplicate, run_gate
from rs_factory.articles.draft.guide import write_guide
from rs_factory.articles.draft.model import buy_draft
from rs_factory.articles.values import ArticleDraft, Research, Topic
from rs_factory.engine.takes import Takes
from rs_factory.engine.work import Work
from rs_factory.errors import RowError, Text
from rs_factory.settings import Settings
from rs_factory.text import plain_name

_ADD_FACTS = Text(
    "Change the topic, its facts or its products, or type a body, then set the status to pending.",
    "กรุณาแก้หัวข้อ ข้อเท็จจริง หรือสินค้า หรือพิมพ์เนื้อหาเอง แล้วตั้งสถานะเป็น รอทำ",
)
_OR_REDO = Text(
    " To buy new drafts, type draft in the redo cell.", " หากต้องการซื้อร่างใหม่ ให้พิมพ์ draft ในช่องทำใหม่ (redo)"
)


def write_draft(work: Work, topic: Topic, research: Research) -> ArticleDraft:
    """The title and the body, measured by the gate."""
    index = ArticleIndex(work.factory, topic, is_dry_run=work.is_dry_run)

    def find_duplicate(text: str, keep: bool | None) -> str:
        work.confirm_lease()
        return index.register(text, keep)

    if topic.body:
        return _typed(topic, research, index)
    draft = draft_for(topic, research, work.settings, work.takes("draft"), find_duplicate)
    title = _one_line(topic.title) or draft.title
    return draft.replace(title=title, notes=(*research.notes, *draft.notes))


def draft_for(
    topic: Topic, research: Research, settings: Settings, takes: Takes, find_duplicate: FindDuplicate
) -> ArticleDraft:
    if settings.draft.provider == TEMPLATE:
        return run_gate(write_guide(topic, research), topic, research, find_duplicate)
    return buy_draft(topic, research, settings, takes, find_duplicate)


def require_passed(draft: ArticleDraft) -> None:
    if draft.problems:
        more = Text("", "") if draft.author == TEMPLATE else _OR_REDO
        raise RowError(
            f"The draft was not used: {'; '.join(why.en for why in draft.problems)}. {_ADD_FACTS.en}{more.en}",
            f"ร่างบทความใช้ไม่ได้ เพราะ{' และ'.join(why.th for why in draft.problems)} {_ADD_FACTS.th}{more.th}",
        )


def _typed(topic: Topic, research: Research, index: ArticleIndex) -> ArticleDraft:
    """Use a typed body as the draft. A person's words win, so the gate's objections become notes."""
    heading = re.match(r"# +(.+)", topic.body)
    title = _one_line(topic.title) or (heading and plain_name(heading[1])) or topic.subject
    draft = run_gate(
        ArticleDraft(title=title, body=topic.body, author=PERSON), topic, research, index.register
    )
    notes = (
        Text(f"The body was used as typed, but {why.en}.", f"ใช้เนื้อหาตามที่พิมพ์ไว้ แต่{why.th}")
        for why in draft.problems
    )
    return draft.replace(checks=(), problems=(), notes=tuple(notes))


def _one_line(typed: str) -> str:
    return " ".join(typed.split())
