"""Gathers what an article can draw on: the shop's own words, and what people search for."""

from collections.abc import Iterable

from rs_factory.articles.research.own_facts import own_facts
from rs_factory.articles.values import Research, Search, Topic
from rs_factory.engine.takes import Quote, Takes
from rs_factory.engine.work import Work
from rs_factory.errors import RowError
from rs_factory.services.dataforseo import DataForSeo
from rs_factory.services.http import Rejected
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.text import clean_line

_MOST_RESULTS = 10


def do_research(work: Work, topic: Topic) -> Research:
    """The row's facts, the brand's public text on the topic and, with an account, what ranks and what people ask."""
    return research_for(topic, work.settings, work.takes("research"))


def research_for(topic: Topic, settings: Settings, takes: Takes) -> Research:
    if topic.body:
        return Research()
    found = own_facts(topic, for_a_model=settings.draft.provider != "template")
    if settings.research.provider == "facts":
        return found
    return found.replace(search=search(topic, settings, takes))


def search(topic: Topic, settings: Settings, takes: Takes) -> Search:
    """Buy one search from DataForSEO for the row's keyword, language and country."""
    location = find_brand(settings, topic.brand.key).file.location_code or settings.research.location_code
    # Without its colons, no keyword is an operator such as site:, which costs five times as much.
    keyword = " ".join(topic.query.replace(":", " ").casefold().split())

    def buy() -> tuple[Search, float]:
        try:
            with DataForSeo(settings) as service:
                page = service.search(keyword, topic.language, location)
        except Rejected as error:
            raise RowError.to_mend(
                "DataForSEO would not search for this row. Change its keyword",
                "DataForSEO ไม่รับคำค้นของแถวนี้ กรุณาแก้ช่องคำค้น (keyword)",
                detail=error.detail,
            ) from None
        found = Search(
            questions=_plain(page.questions, 150),
            related=_plain(page.related, 100),
            titles=_plain(page.titles, 150),
            snippets=_plain(page.snippets, 4000, most=3 * _MOST_RESULTS),
        )
        return found, page.usd

    inputs = {"keyword": keyword, "language": topic.language, "location": location}
    return takes.reuse_or_buy(Quote("dataforseo", settings.research.usd_per_search, inputs), Search, buy)


def _plain(texts: Iterable[str], longest: int, most: int = _MOST_RESULTS) -> tuple[str, ...]:
    lines = (clean_line(text[:longest]) for text in texts)
    return tuple(dict.fromkeys(filter(None, lines)))[:most]
