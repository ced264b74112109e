"""Puts the article together, and delivers it once its draft has passed the gate."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

from rs_factory.articles.costs import price_to_finish
from rs_factory.articles.draft import require_passed
from rs_factory.articles.page.blocks import Blocks
from rs_factory.articles.page.extras import content_of
from rs_factory.articles.page.markdown import Body, is_safe_link
from rs_factory.articles.values import Art, Article, ArticleDraft, Topic, picture_name, thumbnail_name
from rs_factory.catalogue.links import RowLinks
from rs_factory.engine.factory import Factory
from rs_factory.engine.steps import Display
from rs_factory.engine.work import Work
from rs_factory.errors import Text
from rs_factory.files import data_uri
from rs_factory.media.images import padded_jpeg, small_jpeg
from rs_factory.polling import keep_trying
from rs_factory.text import words
from rs_factory.values import DeliveredFile, Location

PLATFORM = "article"
# Stored apart from the asset, which a later preview replaces.
DELIVERED = "delivered"
_LONGEST_NAME, _LONGEST_SLUG = 40, 196
_MOST_TAGS, _LONGEST_TAG = 6, 50
_PICTURE_SIDE, _THUMBNAIL = 1000, (264, 264)


def deliver(work: Work, topic: Topic, draft: ArticleDraft, art: Art) -> Article:
    """A folder with the page, its Markdown and its pictures. A remade article keeps its link."""
    require_passed(draft)
    body = Body(draft.body)
    article = Article(
        title=draft.title,
        body=draft.body,
        language=topic.language,
        brand=topic.brand.key,
        slug=_slug(topic.keyword or draft.title, topic),
        tags=_tags(topic),
        offer_ends=min((item.last_day for item in topic.items if item.last_day), default=None),
        art=art,
        pictures=dict(_pictures(body, topic, work.scratch)),
        products={item.id: item.name for item in topic.items},
        made_from=topic.cells | {"title": topic.title or draft.title, "body": draft.body},
    )
    page = _deliver_files(work, topic, article)
    file = DeliveredFile(
        id=topic.id, product=draft.title, brand=topic.brand.key, platform=PLATFORM, **dict(page)
    )
    article = article.replace(files=(file,))
    notes = [*topic.notes, *draft.notes, *art.notes, *_left_out(body, article, topic)]
    if work.preview:
        notes.insert(0, _invitation_to_review(work, topic, draft, page.link))
    else:
        work.confirm_lease()
        work.factory.store.save(topic.id, DELIVERED, article)
    texts = {"title": "" if topic.title else draft.title, "body": "" if topic.body else draft.body}
    work.finish([file], made_from=article.made_from, texts=texts, notes=notes)
    return article


def previewed(factory: Factory, row_id: str, scratch: Path) -> dict[str, Display]:
    """Build the page of a row at review again, since it may have been delivered to Drive."""
    topic = factory.store.load(row_id, "topic", Topic, scratch)
    article = factory.store.load(row_id, "article", Article, scratch)
    if not (topic and article):
        return {}
    (page := scratch / f"{row_id}.html").write_text(_page_of(article, topic, factory), "utf-8")
    return {PLATFORM: Display(article.art.file, {page: ""})}


def _deliver_files(work: Work, topic: Topic, article: Article) -> Location:
    name = f"{_short(topic.query)} {topic.id}"
    html, markdown = work.scratch / "page.html", work.scratch / "article.md"
    html.write_text(_page_of(article, topic, work.factory), "utf-8")
    if work.preview:
        return work.deliver(html, role="preview", name=f"{name} preview")
    today = work.settings.local(work.now()).date()
    page = _deliver(work, html, role="page", name=name, folder=f"{today} {name}")
    heading = "" if article.body.startswith("# ") else f"# {article.title}\n\n"
    markdown.write_text(f"{heading}{article.body}\n", "utf-8")
    others = {markdown.name: markdown, "article.cover.jpg": article.art.file, **article.pictures}
    # Beside the page, which an earlier try may have delivered on another day.
    for file_name, file in others.items():
        _deliver(work, file, role=file_name, name=file_name, folder=page.folder)
    return page


def _deliver(work: Work, file: Path, *, role: str, name: str, folder: str) -> Location:
    """Deliver one file, retrying in place. On a poor line, restarting dozens of Drive uploads would never end."""
    delivery = work.settings.delivery
    seconds = 3 * delivery.timeout_seconds if delivery.provider == "drive" else 0
    once = partial(work.deliver, file, role=role, name=name, folder=folder)
    return keep_trying(once, seconds=seconds, clock=work, longest_pause=30)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME + 1].rsplit(" ", 1)[0]


def _slug(text: str, topic: Topic) -> str:
    """Shorten a slug at a word's end. WordPress counts nine letters for each Thai one, and would cut mid-word."""

    def fits(slug: str) -> bool:
        return len(quote(slug.strip(), safe=" ")) <= _LONGEST_SLUG

    starts = () if fits(text) else accumulate(words(text, topic.language, topic.brand))
    return max(filter(fits, starts), key=len, default=text).strip()


def _tags(topic: Topic) -> tuple[str, ...]:
    own = [
        tag for tag in (topic.keyword, *(item.name for item in topic.items)) if 0 < len(tag) <= _LONGEST_TAG
    ]
    usual = [tag.lstrip("#") for tag in topic.brand.hashtags] or [topic.brand.name]
    return tuple((own or usual)[:_MOST_TAGS])


def _pictures(body: Body, topic: Topic, scratch: Path) -> Iterator[tuple[str, Path]]:
    """Yield the name and file of each picture that the body shows, resized for the web."""
    photos = _photos(topic)
    thumbnails = {thumbnail_name(item): item.photo for item in topic.items if item.photo}
    for name in body.pictures:
        if name in photos or name in thumbnails:
            content = (
                small_jpeg(photos[name], _PICTURE_SIDE)
                if name in photos
                else padded_jpeg(thumbnails[name], _THUMBNAIL)
            )
            (file := scratch / name).write_bytes(content)
            yield name, file


def _photos(topic: Topic) -> dict[str, Path]:
    of_products = {picture_name(item): item.photos[-1] for item in topic.items if item.photos}
    return of_products | dict(zip(topic.photo_names, topic.photos, strict=True))


def _left_out(body: Body, article: Article, topic: Topic) -> Iterator[Text]:
    if unknown := ", ".join(name for name in body.pictures if name not in article.pictures)[:200]:
        known = ", ".join(_photos(topic)) or "photo.1.jpg"
        yield Text(
            f"The picture {unknown} was left out. Put it in the photos cell, and call it one of: {known}.",
            f"ไม่ได้ใส่รูป {unknown} กรุณาใส่รูปในช่องรูปภาพ แล้วเรียกในเนื้อหาด้วยชื่อ: {known}",
        )
    if broken := ", ".join(address for address in body.links if not is_safe_link(address))[:200]:
        yield Text(
            f"The link to {broken} was left out. Write its whole address, starting with https://.",
            f"ไม่ได้ใส่ลิงก์ {broken} กรุณาเขียนที่อยู่ให้ครบ โดยขึ้นต้นด้วย https://",
        )


def _invitation_to_review(work: Work, topic: Topic, draft: ArticleDraft, link: str) -> Text:
    usd = price_to_finish(work.factory, topic.replace(body=draft.body), work.scratch)
    cost = (
        Text(f"Its cover will cost about ${usd:.2f}. ", f"ค่าทำภาพปกประมาณ ${usd:.2f} ")
        if usd
        else Text("", "")
    )
    return Text(
        f"Preview: {link}\n{cost.en}Check the facts, edit the title and body if need be, "
        "then set the status to approved.",
        f"ตัวอย่าง: {link}\n{cost.th}กรุณาตรวจข้อเท็จจริง แก้ชื่อบทความและเนื้อหาได้ตามต้องการ แล้วตั้งสถานะเป็น อนุมัติ",
    )


def _page_of(article: Article, topic: Topic, factory: Factory) -> str:
    """Build the delivered page: one file that holds its pictures and fonts, so it can be opened from anywhere."""
    import fontpkg_prompt
    from jinja2 import Environment, PackageLoader, StrictUndefined

    sources = {name: data_uri(file.read_bytes(), "image/jpeg") for name, file in article.pictures.items()}
    links = RowLinks(topic.post_code, topic.brand.contacts, topic.items)
    templates = Environment(
        loader=PackageLoader("rs_factory.articles", "page"), undefined=StrictUndefined, autoescape=True
    )
    return templates.get_template("page.html.j2").render(
        article=article,
        brand=topic.brand,
        description=Body(article.body).description,
        cover=data_uri(article.art.file.read_bytes(), "image/jpeg"),
        content="\n".join(content_of(article, Blocks(sources, links), factory, topic.id, embeds=False)),
        fonts={
            weight: data_uri((fontpkg_prompt.ROOT / f"files/Prompt-{style}.ttf").read_bytes(), "font/ttf")
            for weight, style in ((400, "Regular"), (600, "SemiBold"))
        },
    )
