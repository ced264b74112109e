"""Adds the shop's other posts to an article: its products' videos that are still true, and related articles."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from urllib.parse import urlsplit

from rs_factory.articles.page.blocks import Blocks, link
from rs_factory.articles.page.markdown import Body
from rs_factory.articles.values import Article
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.records import Record, Records
from rs_factory.engine.sources import typed_ids
from rs_factory.errors import Text
from rs_factory.posting import blocks
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.records import PostRecord
from rs_factory.services.wordpress import is_public
from rs_factory.settings.brands import find_brand
from rs_factory.sheet.cells import key
from rs_factory.text import detect
from rs_factory.values import Status

_WATCH = Text("See it on video", "ดูวิดีโอสินค้า")
_RELATED = Text("Related articles", "บทความที่เกี่ยวข้อง")
_AI_COVER = Text("The cover picture was made with AI.", "ภาพปกสร้างด้วย AI")
_MOST_RELATED, _MOST_VISITED = 3, 9
# The share of a topic's runs of four letters that a related one has too.
_RELATED_SCORE = 0.2

_MOST_VIDEOS = 3
# Those that WordPress can embed come first. It shows the others as links.
_BEST_FIRST = tuple(dict.fromkeys((Channel.YOUTUBE, Channel.WEBSITE, Channel.TIKTOK, *Channel)))


def content_of(
    article: Article, renderer: Blocks, factory: Factory, row_id: str, *, embeds: bool
) -> list[str]:
    """Render the body, with videos before its last section, which says how to order, and related articles after."""
    body = renderer.of(Body(article.body))
    last = max(
        (at for at, each in enumerate(body) if each.startswith("<!-- wp:heading -->")), default=len(body)
    )
    language = article.language
    videos = list(islice(_videos(article, factory, embeds), _MOST_VIDEOS))
    related = _related(article, factory, row_id)
    return [
        *body[:last],
        *([blocks.heading(2, _WATCH[language]), *videos] if videos else []),
        *body[last:],
        *([blocks.paragraph(f"<em>{_AI_COVER[language]}</em>")] if article.art.generated else []),
        *([blocks.heading(2, _RELATED[language]), blocks.listing(related)] if related else []),
    ]


def _videos(article: Article, factory: Factory, embeds: bool) -> Iterator[str]:
    true = true_videos(factory, article.products)
    for product_id, name in article.products.items():
        # A link that a person pasted may lead anywhere, so only the factory's own pages are visited.
        shown = (post for post in true[product_id] if not post.is_own_page or is_public(post.link))
        if post := next(shown, None):
            linked = link(post.link, blocks.text(f"{name} ({post.channel.label})"))
            yield (embeds and _player(post, name)) or blocks.paragraph(linked)


def _player(post: PostRecord, name: str) -> str:
    if files := _files_on_the_site(post):
        return blocks.video(*files, name)
    return blocks.embed(post.link, name) if post.channel in (Channel.YOUTUBE, Channel.TIKTOK) else ""


def _related(article: Article, factory: Factory, row_id: str) -> list[str]:
    """Link the site's public articles in the same language that share a product or words of the topic."""
    log, scored = PostLog.of(factory), {}
    runs, products = _ngrams(article.made_from), {each.casefold() for each in article.products}
    for other_id, record in factory.ledger.records.all().items():
        cells = record.made_from
        if other_id != row_id and cells and detect(cells.get("body", "")[:500]) == article.language:
            shared = products & set(typed_ids(cells.get("made_from", "").casefold()))
            if (score := len(runs & _ngrams(cells)) / (len(runs) or 1) + 0.3 * len(shared)) >= _RELATED_SCORE:
                scored[other_id] = (score, cells.get("title", ""))
    posts, found = log.rows(scored), []
    site = find_brand(factory.settings, article.brand).file.post.wordpress
    for other_id in sorted(scored, key=lambda each: (-scored[each][0], each)):
        post = posts[other_id].posts.get(Channel.WEBSITE)
        if post and site and post.link and _host(post.link) == _host(site.url):
            found.append((post.link, scored[other_id][1]))
    public = (
        link(address, blocks.text(title)) for address, title in found[:_MOST_VISITED] if is_public(address)
    )
    return list(islice(public, _MOST_RELATED))


def _host(address: str) -> str:
    """Return an address's host without "www.". The path is ignored, as WordPress may live in a folder."""
    return urlsplit(address).netloc.removeprefix("www.")


def _ngrams(cells: dict[str, str]) -> set[str]:
    letters = key(f"{cells.get('topic', '')}{cells.get('keyword', '')}")
    return {letters[start : start + 4] for start in range(len(letters) - 3)}


def true_videos(factory: Factory, products: Collection[str]) -> dict[str, list[PostRecord]]:
    """List each product's live posts that are up to date, best first."""
    return _still_true(factory, _live(factory, products))


def embeds_of(factory: Factory, articles: Mapping[str, Record]) -> dict[str, tuple[str, ...]]:
    """Return the videos that each article would show now. Only the ledger is read, since every pass asks."""
    true = true_videos(factory, {product for record in articles.values() for product in record.sources})
    found = {}
    for row_id, record in articles.items():
        if shown := [true[product][0] for product in record.sources if true[product]][:_MOST_VIDEOS]:
            found[row_id] = tuple(each for post in shown for each in addresses_of(post))
    return found


def addresses_of(post: PostRecord) -> tuple[str, ...]:
    return _files_on_the_site(post) or (post.link,)


def _files_on_the_site(post: PostRecord) -> tuple[str, str] | None:
    """Return the addresses of the video and its cover in the site's media library, or None."""
    handle = post.progress.entry.handle if post.is_own_page and post.progress.entry else {}
    return (handle["video"], handle["poster"]) if handle.get("video") else None


def _live(factory: Factory, products: Collection[str]) -> dict[str, list[PostRecord]]:
    stored = PostLog(factory.ledger.database, factory.pipeline.source_namespace).rows(products)
    # A destination that cannot learn a post's address gives its own front page.
    return {
        product: [
            post
            for channel in _BEST_FIRST
            if (post := row.posts.get(channel))
            and not post.progress.is_pictures
            and re.match(r"https?://[^/]+/.", post.link)
        ]
        for product, row in stored.items()
    }


def _still_true(factory: Factory, live: Mapping[str, list[PostRecord]]) -> dict[str, list[PostRecord]]:
    namespace = factory.pipeline.source_namespace
    records = Records(factory.ledger.database, namespace).all() if any(live.values()) else {}

    def is_true(post: PostRecord) -> bool:
        record = records.get(post.row_id, Record())
        # Only a done row is compared with the facts, so any other that was once made may be out of date.
        unknown = bool(record.made_from) and record.status is not Status.DONE
        wrong = post.progress.page_is_wrong or post.is_newly_adopted or post.predates(record)
        return not (record.changed or unknown or wrong)

    return {product: list(filter(is_true, posts)) for product, posts in live.items()}
