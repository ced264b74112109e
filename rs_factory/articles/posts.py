"""Turns a delivered article into a post for its brand's site."""

from pathlib import Path

from rs_factory.articles.finishing import DELIVERED
from rs_factory.articles.page.blocks import Blocks
from rs_factory.articles.page.extras import addresses_of, content_of, embeds_of, true_videos
from rs_factory.articles.page.markdown import Body
from rs_factory.articles.values import Article
from rs_factory.engine.factory import Factory
from rs_factory.errors import Text
from rs_factory.posting.channels import Channel
from rs_factory.posting.links import links_of
from rs_factory.posting.post import Post, PostArticle, PostPicture
from rs_factory.posting.source import Cells, Content, PostSource

_CATEGORY = Text("Buying guides", "คู่มือเลือกซื้อ")
_WITHOUT_PRODUCTS = Text("Advice", "เกร็ดความรู้")


def _content(factory: Factory, row_id: str, cells: Cells, scratch: Path) -> Content | None:
    """Build the post. Videos and related articles are looked up now, as they may be newer than the article."""
    if not (article := factory.store.load(row_id, DELIVERED, Article, scratch)):
        return None
    body = Body(article.body)
    renderer = Blocks({name: file.name for name, file in article.pictures.items()}, links_of(factory, row_id))
    category = (_CATEGORY if article.products else _WITHOUT_PRODUCTS)[article.language]
    videos = (post for posts in true_videos(factory, article.products).values() for post in posts)
    page = PostArticle(
        slug=article.slug,
        html="\n\n".join(content_of(article, renderer, factory, row_id, embeds=True)),
        featured=PostPicture(file=article.art.file, alt=article.art.alt),
        category=factory.settings.articles.category or category,
        tags=article.tags,
        true_videos=tuple(address for video in videos for address in addresses_of(video)),
    )
    pictures = tuple(
        PostPicture(file=file, alt=body.pictures[name]) for name, file in article.pictures.items()
    )
    link = article.files[0].link
    post = Post(title=article.title, text=body.description, pictures=pictures, article=page, link=link)
    return Content(article.made_from, {Channel.WEBSITE: post})


POSTS = PostSource(
    asset="article_posts", channels=lambda *_: [Channel.WEBSITE], content=_content, embeds=embeds_of
)
