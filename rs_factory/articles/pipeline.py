"""Declares the article pipeline and its steps for the engine."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from rs_factory.articles import art, costs, draft, finishing, research, snapshot
from rs_factory.articles.columns import COLUMNS, topics_table
from rs_factory.articles.draft.gate import CHECKS
from rs_factory.articles.draft.model import model_of
from rs_factory.articles.posts import POSTS
from rs_factory.articles.values import Article
from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.row_inputs import PHOTOS
from rs_factory.engine.steps import Display, Gate, Provider, Step
from rs_factory.errors import Text
from rs_factory.media.fal_jobs import FalJobs
from rs_factory.posting.schedule.planning import PostPlanning
from rs_factory.services.dataforseo import DATAFORSEO, DataForSeo
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.sheet.table import Row
from rs_factory.upgrades.editions import give_editions
from rs_factory.upgrades.first_store import record_store
from rs_factory.upgrades.records import complete_record, hold_back_remakes
from rs_factory.upgrades.text_prices import parse_prices


def _provider(name: str, settings: Settings) -> Provider:
    """Describe a provider. An account that videos use too has one concurrency limit for both pipelines."""
    paid = {
        "dataforseo": ("dataforseo", settings.research.concurrency, ""),
        "claude": ("anthropic", settings.script.concurrency, "anthropic"),
        "gemini": ("gemini", settings.draft.concurrency, "google.genai"),
        "fal": ("fal", settings.footage.concurrency, ""),
    }
    return Provider(name, *paid[name]) if name in paid else Provider(name)


def _reviews(settings: Settings, brand: str) -> bool:
    by_a_model = settings.draft.provider != "template"
    return (by_a_model and settings.draft.review) or find_brand(settings, brand).file.review


def _delivered(factory: Factory, row_id: str, scratch: Path) -> dict[str, Display]:
    article = factory.store.load(row_id, finishing.DELIVERED, Article, scratch)
    return {finishing.PLATFORM: Display(article.art.file)} if article else {}


def checks(factory: Factory, rows: Sequence[Row]) -> dict[str, Callable[[], str]]:
    """List the checks that `rs-factory doctor` runs."""
    return {
        "research": partial(_check_research, factory.settings),
        "draft": partial(_check_draft, factory.settings),
        "art": partial(_check_art, factory),
    }


def _check_research(settings: Settings) -> str:
    if settings.research.provider == "facts":
        return "each row's facts, its products and its brand's public.md"
    with DataForSeo(settings) as service:
        if (usd := service.balance()) < settings.research.usd_per_search:
            raise DATAFORSEO.no_credit(f"${usd:.2f} left")
    return f"DataForSEO accepts the login, and has ${usd:.2f} left"


def _check_draft(settings: Settings) -> str:
    if settings.draft.provider == "template":
        return "a buying guide from the shop's own words"
    waits = (
        "Drafts wait for review."
        if settings.draft.review
        else "Drafts are used unread, as draft.review is off."
    )
    return f"{model_of(settings).check()} {waits}"


def _check_art(factory: Factory) -> str:
    chosen = factory.settings.art
    if chosen.provider == "cover":
        return "a cover in the brand's theme"
    FalJobs(factory.settings, factory.clock, art.COVER).check_key(chosen.text_endpoint)
    return f"fal accepts the key; a picture costs about ${chosen.usd_per_picture:.2f}"


_STEPS = (
    Step(
        "topic",
        Text("Topic and products", "หัวข้อและสินค้า"),
        snapshot.take_snapshot,
        lambda topic: {
            "topic": topic.subject,
            "brand": topic.brand.name,
            "language": topic.language,
            "products": ", ".join(item.name for item in topic.items) or "none",
        },
        lambda _: Provider("sheet"),
        watch=PHOTOS._replace(with_sources=True),
    ),
    Step(
        "research",
        Text("Research", "ค้นคว้า"),
        research.do_research,
        lambda found: {
            "facts": sum(len(passage.lines) for passage in (*found.passages, *found.answers)),
            "people_ask": "\n".join(found.search.questions) or "not known",
        },
        lambda settings: _provider(settings.research.provider, settings),
        redo_words="search ค้นคว้า ค้นหา",
    ),
    Step(
        "draft",
        Text("Draft", "ร่างบทความ"),
        draft.write_draft,
        lambda written: {"title": written.title, "body": written.body, "author": written.author},
        lambda settings: _provider(settings.draft.provider, settings),
        redo_words="text body ร่าง ร่างบทความ เนื้อหา",
        gate=Gate(
            CHECKS, lambda written: (("draft", check) for check in written.checks), draft.require_passed
        ),
    ),
    Step(
        "art",
        Text("Cover", "ภาพปก"),
        art.make_art,
        lambda cover: {"picture": cover.file},
        lambda settings: _provider(settings.art.provider, settings),
        redo_words="cover picture image ภาพปก ปก ภาพ รูป",
        previewed=True,
    ),
    Step(
        "article",
        Text("Page and delivery", "จัดหน้าและส่งไฟล์"),
        finishing.deliver,
        lambda article: {"title": article.title, "link": article.files[0].link},
        lambda settings: Provider(settings.delivery.provider),
        previewed=True,
    ),
)

ARTICLES = Pipeline(
    name="articles",
    job="topic_article",
    partitions="topics",
    noun=Text("article", "บทความ"),
    namespace="articles.",
    id_prefix="T-",
    code_shape="A99A",
    columns=COLUMNS,
    table=topics_table,
    steps=_STEPS,
    text_step="draft",
    row_budget="per_article",
    price=snapshot.price_row,
    source_namespace="",
    reviews=_reviews,
    uses_public_text=lambda _: True,
    cancel_job=lambda factory, job: FalJobs(factory.settings, factory.clock, art.COVER).cancel(job),
    displays=_delivered,
    previews=finishing.previewed,
    choices=costs.choices,
    checks=checks,
    follow_up=PostPlanning(POSTS),
    migrations=(record_store, parse_prices, hold_back_remakes, give_editions),
    complete_record=complete_record,
)
