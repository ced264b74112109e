"""Estimates what an article still costs, and lists the API keys that buying it needs."""

from contextlib import suppress
from pathlib import Path

from rs_factory.articles.art import buy_picture
from rs_factory.articles.draft import draft_for, require_passed
from rs_factory.articles.draft.gate import TEMPLATE, ArticleIndex
from rs_factory.articles.draft.model import first_draft_usd
from rs_factory.articles.research import research_for
from rs_factory.articles.values import ArticleDraft, Research, Topic
from rs_factory.engine.factory import Factory
from rs_factory.engine.steps import Choices
from rs_factory.engine.stored_takes import NotBought, PricingTakes, StoredTakes
from rs_factory.settings import KeyName, Settings


def needed_keys(settings: Settings, topic: Topic, *, preview: bool) -> list[KeyName]:
    searches = not topic.body and settings.research.provider == "dataforseo"
    chosen: dict[KeyName, bool] = {
        "DATAFORSEO_LOGIN": searches,
        "DATAFORSEO_PASSWORD": searches,
        "ANTHROPIC_API_KEY": not topic.body and settings.draft.provider == "claude",
        "GEMINI_API_KEY": not topic.body and settings.draft.provider == "gemini",
        "FAL_KEY": not preview and settings.art.provider == "fal",
    }
    return [name for name, needed in chosen.items() if needed]


def price_to_finish(factory: Factory, topic: Topic, scratch: Path) -> float:
    """Return the most dollars still to be spent if the first draft passes. Raise if the row cannot be made."""
    settings = factory.settings
    bill: list[float] = []
    if not needed_keys(settings, topic, preview=False):
        return 0

    def takes(step: str) -> PricingTakes:
        return PricingTakes(StoredTakes(factory, topic.id, step, scratch), bill)

    if not topic.body:
        try:
            research = research_for(topic, settings, takes("research"))
        except NotBought:
            bill.append(
                0 if settings.draft.provider == TEMPLATE else first_draft_usd(topic, Research(), settings)
            )
        else:
            with suppress(NotBought):
                index = ArticleIndex(factory, topic, is_dry_run=True)
                draft = draft_for(topic, research, settings, takes("draft"), index.register)
                if draft.author == TEMPLATE:  # a model's drafts may be about to be asked for anew
                    require_passed(draft)
    if settings.art.provider == "fal":
        with suppress(NotBought):
            buy_picture(topic, settings, takes("art"), factory.clock, scratch)
    return sum(bill)


def choices(factory: Factory, row_id: str, scratch: Path) -> Choices | None:
    """Price a preview's answers. Only a model's draft has another take."""
    topic = factory.store.load(row_id, "topic", Topic, scratch)
    research = factory.store.load(row_id, "research", Research, scratch)
    draft = factory.store.load(row_id, "draft", ArticleDraft, scratch)
    if not (topic and research and draft):
        return None
    to_finish = price_to_finish(factory, topic.replace(body=draft.body), scratch)
    if topic.body or factory.settings.draft.provider == TEMPLATE:
        return Choices(to_finish)
    return Choices(to_finish, ("draft",), first_draft_usd(topic, research, factory.settings))
