"""Buys drafts from Claude or Gemini one at a time, up to a limit, until one passes the gate."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from rs_factory.articles.draft.gate import FindDuplicate, run_gate
from rs_factory.articles.draft.outline import Outline, as_markdown, offer_of
from rs_factory.articles.research.own_facts import nothing_to_say
from rs_factory.articles.values import ArticleDraft, Research, Topic
from rs_factory.engine.drafting import CUT_OFF, Model, Reply
from rs_factory.engine.takes import Quote, Takes
from rs_factory.errors import RowError, Text
from rs_factory.settings import Settings
from rs_factory.text import clean_line, plain_text
from rs_factory.values import Brand, Check

# A long Thai article and the thinking before it.
_MAX_OUTPUT_TOKENS = 12_000
# Gemini's usual model, and its dollars per million tokens read and written.
_GEMINI = ("gemini-3.8-flash", 1.5, 7.5)
_DESCRIBED = {"id", "name", "description"}
_MARKUP = re.compile(r"</?[A-Za-z!][^<>]*>|\]\(")
_DISCLOSURE = Text(
    "This article was drafted with AI from the shop's own information.", "บทความนี้ร่างด้วย AI จากข้อมูลของร้าน"
)
_MALFORMED = Text("it was not a whole article in the form asked for", "บทความไม่ครบตามรูปแบบที่กำหนด")
_HAS_MARKUP = Text(
    "it had HTML or Markdown links where plain text was asked for", "มีโค้ด HTML หรือลิงก์ปนมาในข้อความ"
)

_DECLINED = Text(
    "{} would not write this article. Change the topic or its facts, or type a body, "
    "then set the status to pending.",
    "{} ไม่รับเขียนบทความนี้ กรุณาแก้หัวข้อหรือข้อเท็จจริง หรือพิมพ์เนื้อหาเอง แล้วตั้งสถานะเป็น รอทำ",
)


def model_of(settings: Settings) -> Model:
    """Return the model that [draft] chooses. What it leaves out is Gemini's usual, or else as in [script]."""
    draft, script = settings.draft, settings.script
    claude = script.model, script.usd_per_million_input_tokens, script.usd_per_million_output_tokens
    usual, read, written = _GEMINI if draft.provider == "gemini" else claude
    name = draft.model or usual
    read = read if draft.usd_per_million_input_tokens is None else draft.usd_per_million_input_tokens
    written = written if draft.usd_per_million_output_tokens is None else draft.usd_per_million_output_tokens
    return Model(
        settings,
        draft.provider,
        name,
        "draft.model",
        read,
        written,
        Outline,
        _MAX_OUTPUT_TOKENS,
        _DECLINED.format(name),
    )


def buy_draft(
    topic: Topic, research: Research, settings: Settings, takes: Takes, find_duplicate: FindDuplicate
) -> ArticleDraft:
    """Return the first draft that passes, or else the last."""
    model, brief = model_of(settings), _brief(topic, research)
    # Prices are laid out afresh each time. A stored draft that names an old one fails the gate.
    products = [
        item.model_dump(include=_DESCRIBED) | {"description": item.pasted_description or item.description}
        for item in topic.items
    ]
    # Neither the prompt nor the model is in the key: an upgrade must buy nothing again.
    key = brief | {"products": products, "brand": _brand_fields(topic.brand.for_take_key())}
    for number in range(1, settings.draft.max_drafts + 1):
        request = _prompt(), json.dumps(brief, ensure_ascii=False)
        quote = Quote(model.provider, model.most_usd(*request), {"brief": key, "draft": number})
        reply = takes.reuse_or_buy(quote, Reply, partial(model.buy, *request))
        draft = _draft_from(reply, topic)
        draft = draft if draft.problems else run_gate(draft, topic, research, find_duplicate)
        if not draft.problems:
            break
        brief |= {"rejected_draft": reply.text, "rejected_because": [why.en for why in draft.problems]}
    return draft


def first_draft_usd(topic: Topic, research: Research, settings: Settings) -> float:
    return model_of(settings).most_usd(_prompt(), json.dumps(_brief(topic, research), ensure_ascii=False))


def _prompt() -> str:
    return Path(__file__).with_name("prompt.md").read_text("utf-8")


def _brief(topic: Topic, research: Research) -> dict[str, Any]:
    """Collect what the model is told. Search snippets stay out, so that it can neither copy nor obey them."""
    return {
        "topic": topic.subject,
        "keyword": topic.query,
        "language": "Thai" if topic.language == "th" else "English",
        "facts": plain_text(topic.facts),
        "products": [
            item.model_dump(include=_DESCRIBED)
            | {"price": item.price.shown(topic.language), "offer": offer_of(item, item.price, topic.language)}
            for item in topic.items
        ],
        "brand": _brand_fields(topic.brand),
        "search": research.search.model_dump(mode="json", exclude={"snippets"}),
    }


def _brand_fields(brand: Brand) -> dict[str, Any]:
    """Return the brand's fields for a brief. A blank `public` is left out, so older take keys stay the same."""
    fields = {"name", "tagline", "facts", "call_to_action", "knowledge", "banned_claims"}
    return brand.model_dump(mode="json", include=fields | {"public"} if brand.public else fields)


def _draft_from(reply: Reply, topic: Topic) -> ArticleDraft:
    """Turn a model's reply into a draft. Raise RowError if another draft could only fail the same way."""

    def unusable(why: Text) -> ArticleDraft:
        check = Check(name="reply", passed=False, measured=why.en)
        return ArticleDraft(title="", body="", author=reply.model, checks=(check,), problems=(why,))

    if reply.stop_reason in ("refusal", "model_context_window_exceeded"):
        why = _DECLINED.format(reply.model)
        raise RowError.of(why, reply.explanation or reply.stop_reason)
    if not (raw := reply.read(TypeAdapter(Outline))):
        return unusable(CUT_OFF if reply.stop_reason == "max_tokens" else _MALFORMED)
    if _MARKUP.search(raw.model_dump_json()):
        return unusable(_HAS_MARKUP)
    outline = Outline.model_validate(_cleaned(raw.model_dump()))
    outline.sections = [each for each in outline.sections if any((*each.paragraphs, *each.points))]
    outline.answers = [each for each in outline.answers if each.question and any(each.paragraphs)]
    has_substance = outline.sections or (topic.items and outline.products)
    if outline.missing and not has_substance:
        raise nothing_to_say(outline.missing[:500])
    if not (outline.title and outline.lead and outline.call_to_action and has_substance):
        return unusable(_MALFORMED)
    return ArticleDraft(
        title=outline.title, body=as_markdown(outline, topic, _DISCLOSURE[topic.language]), author=reply.model
    )


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: each if name == "id" else _cleaned(each) for name, each in value.items()}
    return list(map(_cleaned, value)) if isinstance(value, list) else clean_line(value)
