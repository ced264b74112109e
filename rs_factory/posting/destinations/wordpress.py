"""Posts to the shop's WordPress site: a draft first, which is then published by id."""

import functools
import hashlib
import html
import json
import operator
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from rs_factory.catalogue.contacts import contacts_in
from rs_factory.errors import NotFound, PauseError, RowError, Text
from rs_factory.media.images import inset_jpeg, padded_jpeg
from rs_factory.posting import blocks
from rs_factory.posting.destination import (
    ADOPTED,
    CannotSay,
    Counts,
    Finding,
    Handle,
    Live,
    NotLive,
    PageUpdate,
)
from rs_factory.posting.destinations.account import AccountDestination
from rs_factory.posting.destinations.page_facts import PageFacts, facts_in, media_in, outdated
from rs_factory.posting.post import Post, PostArticle
from rs_factory.services.wordpress import MAY_NOT_PUBLISH, Media, Site, SitePost, as_html, media_slug
from rs_factory.settings import posting

_Fields = dict[str, Any]
_WRITTEN = {"title", "content", "excerpt", "featured_media", "categories", "tags"}
_NO_TITLE = Text("A post on the site needs a title. Type one.", "โพสต์บนเว็บไซต์ต้องมีชื่อเรื่อง กรุณาพิมพ์ชื่อเรื่อง")
_EDITED = Text(
    "Someone has edited the post on the site, so it was left as it is.",
    "มีผู้แก้ไขโพสต์นี้บนเว็บไซต์แล้ว จึงไม่ได้อัปเดตทับ",
)
_REMOVED = Text(
    "Someone has taken the post off the site, so it was left as it is.",
    "มีผู้นำโพสต์นี้ออกจากเว็บไซต์แล้ว จึงไม่ได้อัปเดต",
)
_OLD_MEDIA = Text("an old picture or video", "รูปหรือวิดีโอเดิม")
_MOST_NAMED = 5
# On a phone, a theme may crop a list's pictures to 6:5, which leaves two thirds of a wide one.
UNCROPPED_SHARE = 0.72
# A tall featured image would fill a phone's first screen, and lists would crop its heading.
_BANNER = (1600, 900)


class WordPress(AccountDestination[posting.WordPress]):
    @property
    def account(self) -> str:
        return f"wordpress {self.section.url}"

    @property
    def where_to_look(self) -> Text:
        posts = f"{self.section.url}/wp-admin/edit.php"
        return Text(posts, posts)

    @functools.cached_property
    def _site(self) -> Site:
        return Site(self.settings, self.section)

    def objections(self, post: Post) -> list[Text]:
        return [] if post.title.strip() else [_NO_TITLE]

    def prepare(self, post: Post, handle: Handle) -> None:
        if not handle["post"]:
            self._begin(post, handle)
        elif not (found := self._read(handle)) or found.status == "trash":
            # Publishing by id would bring it back from the trash.
            raise RowError("Someone has removed the draft on the site.", "มีผู้ลบฉบับร่างบนเว็บไซต์")

    def publish(self, post: Post, handle: Handle) -> None:
        if handle[ADOPTED]:
            return
        slug = (post.article.slug if post.article else "") or post.title
        self._site.write_post(int(handle["post"]), {"status": "publish", "slug": re.sub("[<>%]", " ", slug)})

    def find(self, handle: Handle) -> Finding:
        found = self._read(handle)
        if found and found.status == "publish":
            return Live(found.link, _left_out(handle))
        if found and handle[ADOPTED]:
            return Live(found.link, _REMOVED)
        return NotLive() if found and found.slug == _draft_slug(handle) else CannotSay()

    def update(self, post: Post, handle: Handle, before_writing: Callable[[], None]) -> PageUpdate:
        found = self._read(handle)
        if left := self._left_alone(found, post, handle):
            return left
        fields = self._fields(post, handle)
        before_writing()
        # Uploads take a while, and WordPress has no write that fails if the post has changed.
        if left := self._left_alone(found := self._read(handle), post, handle):
            return left
        if not (found and handle[ADOPTED] and _seal(dict(found)) == _seal(fields)):
            handle.save(writing=_words_hash(fields))
            found = self._write(int(handle["post"]), fields, handle)
        self._remember(found, handle, self._facts_of(post))
        return PageUpdate(found.link, written=True, note=_left_out(handle))

    def counts(self, handle: Handle) -> Counts:
        """Count the comments. WordPress itself counts neither views nor likes."""
        return Counts(comments=self._site.comment_count(int(handle["post"])))

    def check(self) -> str:
        user = self._site.me()
        if not (user.capabilities.get("publish_posts") and user.capabilities.get("upload_files")):
            raise PauseError.of(MAY_NOT_PUBLISH, ", ".join(user.roles))
        limit = "" if user.capabilities.get("manage_categories") else ", who can use only existing categories"
        return f"{self.section.url} as {user.name} ({', '.join(user.roles)}){limit}"

    def _begin(self, post: Post, handle: Handle) -> None:
        """Make the draft, unless the site has this row's post or draft from a try that the ledger has lost."""
        # Its real slug comes when it is published: a long Thai one is cut, and would find its neighbours.
        slug = _draft_slug(handle)
        if draft := self._site.post_called(slug):
            self._remember(draft, handle, self._facts_of(post))
            return
        marked = self._site.posts_with(_token(post.mark)) if post.mark else []
        if out := next((each for each in marked if not _is_draft(each)), None):
            handle.save(
                post=str(out.id), written=_exact_hash(out) if _is_sealed(out) else "", **{ADOPTED: "yes"}
            )
            return
        fields = self._fields(post, handle) | {"status": "draft", "slug": slug}
        draft = self._write(marked[0].id if marked else None, fields, handle)
        self._remember(draft, handle, self._facts_of(post))

    def _fields(self, post: Post, handle: Handle) -> _Fields:
        """Build the fields. The content ends in a comment with the row's mark, and a hash that shows edits."""
        fields = (
            self._of_article(post, post.article, handle) if post.article else self._of_media(post, handle)
        )
        fields["title"] = as_html(" ".join(post.title.split()))
        if post.mark:
            fields["content"] += "\n\n" + blocks.block(
                "html", f"<!-- {_token(post.mark)} {_seal(fields)} -->"
            )
        return fields

    def _of_media(self, post: Post, handle: Handle) -> _Fields:
        site, media, for_articles = self._site, [], {"video": "", "poster": ""}
        if post.video:
            cover = site.media(post.video.cover, post.title, post.title)
            clip = site.media(post.video.file, post.title)
            media.append(blocks.video(clip.source_url, cover.source_url, id=clip.id))
            for_articles = {"video": clip.source_url, "poster": cover.source_url}
        for picture in post.pictures:
            slide = site.media(picture.file, post.title, picture.alt)
            media.append(blocks.image(slide.source_url, picture.alt, picture.url or post.url, slide.id))
        handle.save(**for_articles)
        return {
            "content": blocks.media_page(media, post),
            "excerpt": as_html(blocks.excerpt(post)),
            "featured_media": self._featured(post).id,
        }

    def _of_article(self, post: Post, article: PostArticle, handle: Handle) -> _Fields:
        site, content, art = self._site, article.html, article.featured
        for picture in post.pictures:
            content = blocks.with_picture(
                content, picture.file.name, site.media(picture.file, post.title, picture.alt)
            )
        featured = site.media(art.file, post.title, art.alt).id if art else 0
        categories, tags = self._terms("categories", (article.category,)), self._terms("tags", article.tags)
        handle.save(left_out=", ".join(name for name, term in (categories | tags).items() if term is None))
        return {
            "content": content,
            "excerpt": as_html(post.text),
            "featured_media": featured,
            "tags": list(filter(None, tags.values())),
            # With none given, a new post gets the site's default and an old one keeps its own.
            **({"categories": ids} if (ids := list(filter(None, categories.values()))) else {}),
        }

    def _featured(self, post: Post) -> Media:
        """Upload the cover or the first slide with a margin, since its words reach the sides that a theme crops."""
        cover = post.video.cover if post.video else post.pictures[0].file
        framed = inset_jpeg(cover, UNCROPPED_SHARE) if post.video else padded_jpeg(cover, _BANNER)
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, "featured.jpg")).write_bytes(framed)
            return self._site.media(file, post.title, post.title, slug=f"{media_slug(cover)}-featured")

    def _terms(self, kind: Literal["categories", "tags"], names: tuple[str, ...]) -> dict[str, int | None]:
        tidy = dict.fromkeys(" ".join(name.split()) for name in names if name.strip())
        return {name: self._site.term(kind, name) for name in tidy}

    def _write(self, post_id: int | None, fields: _Fields, handle: Handle) -> SitePost:
        written = self._site.write_post(post_id, fields)
        # WordPress drops a featured image that it does not like, and says nothing.
        handle.save(no_cover="yes" if written.featured_media != fields["featured_media"] else "")
        return written

    def _remember(self, written: SitePost, handle: Handle, facts: PageFacts) -> None:
        handle.save(post=str(written.id), written=_exact_hash(written), writing="", facts=json.dumps(facts))

    def _read(self, handle: Handle) -> SitePost | None:
        try:
            return self._site.read_post(int(handle["post"]))
        except NotFound:
            return None

    def _left_alone(self, found: SitePost | None, post: Post, handle: Handle) -> PageUpdate | None:
        if not found or found.status != "publish":
            handle.save(video="", poster="")
            return PageUpdate("", written=False, note=_REMOVED)
        if _words_hash(dict(found)) == handle["writing"]:  # our own last write, whose reply was lost
            self._remember(found, handle, self._facts_on(found))
        if _exact_hash(found) == handle["written"] and not self._site.has_unsaved_edits(found):
            return None
        now = self._facts_of(post)
        earlier = (
            Counter(json.loads(handle["facts"])) if handle["facts"] else self._facts_first_on(found, handle)
        )
        # A person may copy this version's price into the page, and that too will go out of date.
        handle.save(facts=json.dumps(earlier | now))
        if not (post.video and media_slug(post.video.file) in handle["video"]):
            handle.save(video="", poster="")
        still_true = post.article.true_videos if post.article else ()
        old = outdated(self._facts_on(found), earlier, now, still_true)
        return PageUpdate(
            found.link, written=False, note=_EDITED, wrong=_still_shows(old, found) if old else None
        )

    def _facts_of(self, post: Post) -> PageFacts:
        """Return the facts that a post's page would show, without uploading anything."""
        article, files = post.article, [picture.file for picture in post.pictures]
        files += [post.video.file, post.video.cover] if post.video else []
        files += [article.featured.file] if article and article.featured else []
        links = (each.url or post.url for each in post.pictures)
        page = article.html if article else as_html("\n".join((post.text, *links)))
        facts = facts_in(f"<h1>{as_html(post.title)}</h1>{page}", self.section.url)
        return facts | media_in(" ".join(map(media_slug, files)))

    def _facts_on(self, page: SitePost) -> PageFacts:
        cover = self._site.media_address(page.featured_media) if page.featured_media else ""
        facts = facts_in(f"<h1>{page.title}</h1>{page.content}", self.section.url)
        return facts | facts_in(page.excerpt, self.section.url) | media_in(cover)

    def _facts_first_on(self, page: SitePost, handle: Handle) -> PageFacts:
        """Return the facts of the revisions that the factory wrote, for when the ledger lacks them."""
        saved = [page.model_copy(update=dict(each)) for each in self._site.own_revisions(page.id)]
        # A person may edit as the factory's own user.
        ours = [each for each in saved if _exact_hash(each) == handle["written"] or _is_sealed(each)]
        return functools.reduce(operator.or_, map(self._facts_on, ours or saved or [page]))


def _still_shows(facts: list[str], page: SitePost) -> Text:
    as_typed = contacts_in(re.sub("<[^<>]*>", " ", page.content))

    def listed(media: str) -> str:
        parts = (fact.partition(" ") for fact in facts)
        names = (media if kind == "media" else as_typed.get(value, value) for kind, _, value in parts)
        return ", ".join(list(dict.fromkeys(names))[:_MOST_NAMED])

    return Text(
        f"Someone has edited it on the site, so it was not updated, and it still shows {listed(_OLD_MEDIA.en)}. "
        "Correct that in WordPress, in the excerpt and featured image too, or take the page down.",
        f"มีผู้แก้ไขหน้านี้บนเว็บไซต์ ระบบจึงไม่ได้อัปเดตทับ และหน้านี้ยังแสดง {listed(_OLD_MEDIA.th)} "
        "กรุณาแก้ไขใน WordPress รวมทั้งคำอธิบายย่อและรูปประจำเรื่อง หรือนำหน้านี้ออก",
    )


def _token(mark: str) -> str:
    return f"rs-factory-{mark}"


def _is_draft(post: SitePost) -> bool:
    """Tell whether a post is one of the factory's drafts, and has never been published."""
    return post.status == "draft" and post.slug.startswith("draft-")


def _draft_slug(handle: Handle) -> str:
    return f"draft-{handle.key}"


def _exact_hash(post: SitePost) -> str:
    return hashlib.sha256(post.model_dump_json(include=_WRITTEN).encode()).hexdigest()


def _words_hash(fields: _Fields) -> str:
    """Hash a post's words without their markup, which WordPress rewrites for an Author."""
    texts = (re.sub("<[^<>]*>", " ", fields.get(name, "")) for name in ("title", "content", "excerpt"))
    kept = [
        [html.unescape(text).split() for text in texts],
        fields["featured_media"],
        sorted(set(fields.get("tags", ()))),
    ]
    return hashlib.sha256(json.dumps(kept).encode()).hexdigest()


def _seal(fields: _Fields) -> str:
    """Hash the wording, and the addresses that the page shows or links to."""
    addresses = [html.unescape(each) for each in re.findall(r' (?:src|href)="([^"]*)"', fields["content"])]
    return hashlib.sha256(json.dumps([_words_hash(fields), addresses]).encode()).hexdigest()[:16]


def _is_sealed(post: SitePost) -> bool:
    """Tell whether a post is still as the factory wrote it."""
    return f" {_seal(dict(post))} -->" in post.content


def _left_out(handle: Handle) -> Text | None:
    if names := handle["left_out"]:
        return Text(
            f"The site's user may not add the category or tag {names}. Add it in WordPress.",
            f"ผู้ใช้ของเว็บไซต์ไม่มีสิทธิ์เพิ่มหมวดหมู่หรือแท็ก {names} กรุณาเพิ่มเองใน WordPress",
        )
    if handle["no_cover"]:
        return Text(
            "WordPress did not keep the featured image. Set it there.",
            "WordPress ไม่ได้บันทึกรูปประจำเรื่อง กรุณาตั้งค่าเองในเว็บไซต์",
        )
    return None
