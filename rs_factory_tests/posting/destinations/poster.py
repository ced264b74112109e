"""One post on its way to one destination, with the journal in memory."""

import io
from base64 import b64decode
from collections import Counter
from dataclasses import dataclass

from PIL import Image

from rs_factory.errors import LeaseLost, PassingError
from rs_factory.posting.channels import Channel
from rs_factory.posting.destinations import destination_for
from rs_factory.posting.post import Post, PostArticle, PostPicture, PostVideo
from rs_factory.posting.publish import publish_once, updating
from rs_factory.posting.publish.publish_once import Entry
from rs_factory.settings import load_settings
from rs_factory.settings.brands import find_brand
from rs_factory.values import Shape
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.social import Published, SocialServer

TEXT = "ถ้วยแชมป์ 🏆 ราคา 1,200 บาท\n\n#ถ้วยรางวัล #trophy"
# The head of an MP4, which WordPress looks for.
_MP4 = b"\0\0\0\x20ftypisom\0\0\2\0isomiso2avc1mp41"


class Killed(BaseException):
    """As with SIGKILL, no handler of ours sees it."""


class MemoryJournal:
    def __init__(self):
        self.stored, self.writes = None, 0
        self.on_written = lambda: None

    def read(self):
        return self.stored and Entry.model_validate_json(self.stored)

    def replace(self, old, new):
        if old != self.read():
            raise LeaseLost("Another process has this post.")
        self.stored, self.writes = new.model_dump_json(), self.writes + 1
        self.on_written()


class Inbox(SocialServer):
    """Takes alerts as Apprise's json:// sends them."""

    def handle(self, request):
        alert = request.json()
        file, *more = [b64decode(attached["base64"]) for attached in alert["attachments"]] or [b""]
        self.uploaded_bytes += sum(map(len, (file, *more)))
        pictures = [(each, "") for each in (file, *more)]
        self.posts.append(Published(alert["message"], file, title=alert["title"], pictures=pictures))
        return Reply(200, b"ok")


def picture(file, seed=0, size=(64, 36)):
    Image.new("RGB", size, (seed % 16 * 16, seed // 16 % 16 * 16, 90)).save(content := io.BytesIO(), "JPEG")
    file.write_bytes(content.getvalue())
    return file


def changed(post, **fields):
    """A field of the post's video or article is set there. An article's text is called `excerpt`."""
    if "excerpt" in fields:
        fields["text"] = fields.pop("excerpt")
    for name in ("video", "article"):
        if part := getattr(post, name):
            own = {key: fields.pop(key) for key in list(fields) if key in type(part).model_fields}
            fields[name] = part.model_copy(update=own)
    assert set(fields) <= set(Post.model_fields)
    return post.model_copy(update=fields)


def make_video(folder, seed=0, **fields):
    (file := folder / f"ถ้วย {seed}.mp4").write_bytes(_MP4 + f"{seed:04}".encode() * 500)
    cover = picture(folder / f"cover {seed}.jpg", seed)
    video = PostVideo(file=file, cover=cover, shape=Shape.TALL, seconds=22)
    return changed(Post(title="ถ้วยแชมป์", text=TEXT, video=video, consented=True), **fields)


def make_pictures(folder, seed=0, slides=2, size=(32, 40), **fields):
    pictures = tuple(
        PostPicture(
            file=picture(folder / f"slide {seed} {number}.jpg", seed, (size[0] + number, size[1])),
            alt=f'ถ้วย "ทอง" & เงิน {number}',
            name=f"ถ้วย {number}",
            price=f"{number + 1},200 บาท",
            url=f"https://shop.example/cup?a=1&utm_content={number}",
        )
        for number in range(slides)
    )
    return changed(Post(title="ถ้วยแชมป์", text=TEXT, pictures=pictures, consented=True), **fields)


def make_article(folder, seed=0, text="ถ้วยสูง 30 ซม.", **fields):
    photo = PostPicture(file=picture(folder / f"ถ้วย-{seed}.jpg", seed), alt='ถ้วยทอง "แชมป์"')
    html = (
        f"<!-- wp:paragraph -->\n<p>{text}</p>\n<!-- /wp:paragraph -->\n\n<!-- wp:image -->\n"
        f'<figure class="wp-block-image"><img src="{photo.file.name}" alt="ถ้วยทอง"/></figure>\n<!-- /wp:image -->'
    )
    post = Post(title="วิธีเลือกถ้วยรางวัล", text="", pictures=(photo,), article=PostArticle(html=html))
    return changed(post, **fields)


class Poster:
    """Every call reads the settings and makes the destination anew, as a new process would."""

    def __init__(self, accounts, channel, service, post):
        self.accounts, self.channel, self.service, self.post = accounts, channel, service, post
        self.clock, self.journal = accounts.clock, MemoryJournal()

    @property
    def destination(self):
        settings = load_settings(self.accounts.home)
        brand, sent_by = find_brand(settings, ""), (self.entry or Entry()).sent_by
        return destination_for(settings, brand, self.channel, self.clock, post=self.post, sent_by=sent_by)

    @property
    def entry(self):
        return self.journal.read()

    def change(self, **fields):
        self.post = changed(self.post, **fields)

    def next_post(self, post):
        self.post, self.journal = post, MemoryJournal()

    def send(self):
        return publish_once.send(self.destination, self.post, self.journal, self.clock)

    def confirm(self):
        return publish_once.confirm(self.destination, self.journal, self.clock)

    def reopen(self):
        return publish_once.reopen(self.destination, self.journal, self.clock)

    def update(self):
        updating.update(self.destination, self.post, self.journal, self.clock, lambda: None)
        return self.entry

    def counts(self):
        return publish_once.counts(self.destination, self.entry)

    def persist(self, call=None):
        """Call again after each passing error or kill, a minute later."""
        errors = Counter()
        while errors.total() < 6:
            try:
                return (call or self.send)()
            except (PassingError, Killed) as error:
                errors[str(error)] += 1
                self.clock.sleep(60)
        raise AssertionError(f"It never ended: {errors}")


@dataclass(frozen=True)
class Kind:
    """One way of posting: the channel, the method of Accounts that sets it up, and what is posted."""

    channel: Channel
    account: str
    shape: Shape | None = Shape.TALL
    slides: int = 0

    def post(self, folder, seed=0, **fields):
        if self.slides:
            return make_pictures(folder, seed, self.slides, **fields)
        if self.shape:
            return make_video(folder, seed, **{"shape": self.shape} | fields)
        return make_article(folder, seed, **fields)


KINDS = {
    "reminder": Kind(Channel.TIKTOK, ""),
    "youtube": Kind(Channel.YOUTUBE, "youtube"),
    "facebook reel": Kind(Channel.FACEBOOK, "meta"),
    "facebook video": Kind(Channel.FACEBOOK, "meta", Shape.PORTRAIT),
    "instagram": Kind(Channel.INSTAGRAM, "meta"),
    "tiktok": Kind(Channel.TIKTOK, "tiktok"),
    "line": Kind(Channel.LINE, "line"),
    "wordpress video": Kind(Channel.WEBSITE, "wordpress", Shape.WIDE),
    "wordpress article": Kind(Channel.WEBSITE, "wordpress", None),
}
PICTURES = {
    "reminder pictures": Kind(Channel.TIKTOK, "", slides=2),
    "facebook pictures": Kind(Channel.FACEBOOK, "meta", slides=2),
    "instagram picture": Kind(Channel.INSTAGRAM, "meta", slides=1),
    "instagram carousel": Kind(Channel.INSTAGRAM, "meta", slides=2),
    "tiktok pictures": Kind(Channel.TIKTOK, "tiktok", slides=2),
    "threads pictures": Kind(Channel.THREADS, "zernio", slides=2),
    "line pictures": Kind(Channel.LINE, "line", slides=2),
    "wordpress pictures": Kind(Channel.WEBSITE, "wordpress", slides=2),
}
ALL_KINDS = KINDS | PICTURES


def kinds(*, without=()):
    return [name for name in KINDS if not name.startswith(without)]
