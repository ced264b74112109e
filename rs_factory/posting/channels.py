"""Lists the channels and what each takes, and checks a post against that. A row has one post for each channel."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import time
from enum import StrEnum
from typing import Self

from rs_factory.errors import Text
from rs_factory.posting.post import Post, PostPicture, PostVideo
from rs_factory.settings.posting import Account, Posting
from rs_factory.sheet.cells import utf16_length
from rs_factory.values import Platform, Shape

_CHARACTERS = Text("{:,} characters", "{:,} ตัวอักษร")
_BYTES = Text("5,000 English or 1,600 Thai letters", "5,000 ตัวอักษรอังกฤษ หรือ 1,600 ตัวอักษรไทย")
_TOO_MUCH_TEXT = Text("{} takes at most {}. Shorten post_text.", "{} รับได้ไม่เกิน {} กรุณาย่อช่อง post_text")
_TAKES_NO = Text("{} takes no {}", "{} ไม่รับ{}")
_TOO_SHORT = Text("video under {} seconds. Make it longer.", "วิดีโอที่สั้นกว่า {} วินาที กรุณาทำให้ยาวขึ้น")
_TOO_LONG = Text("video over {} seconds. Shorten the script.", "วิดีโอที่ยาวเกิน {} วินาที กรุณาย่อบทให้สั้นลง")
_TOO_NARROW = Text(
    "video under {} pixels wide. Raise video.short_side, and remake it.",
    "วิดีโอที่กว้างน้อยกว่า {} พิกเซล กรุณาเพิ่มค่า video.short_side แล้วทำวิดีโอใหม่",
)
_TOO_WIDE = Text(
    "video over {} pixels wide. Lower video.short_side, and remake it.",
    "วิดีโอที่กว้างเกิน {} พิกเซล กรุณาลดค่า video.short_side แล้วทำวิดีโอใหม่",
)
_TOO_LARGE = Text("file over {} MB. Make the video shorter.", "ไฟล์ที่ใหญ่เกิน {} MB กรุณาทำวิดีโอให้สั้นลง")


@dataclass(frozen=True, kw_only=True)
class Limits:
    characters: float = math.inf
    # YouTube's way, by which a Thai letter is three.
    counts_bytes: bool = False
    hashtags: float = math.inf
    mentions: float = math.inf
    # How many pictures one post holds.
    pictures: float = 10
    articles: bool = False
    video: bool = True
    seconds: tuple[float, float] = (0, math.inf)
    width: tuple[float, float] = (0, math.inf)
    megabytes: float = math.inf
    # The limits of a 9:16 video, where they differ.
    reel: "Limits | None" = None

    def length(self, text: str) -> int:
        return len(without_angles(text).encode(errors="replace")) if self.counts_bytes else utf16_length(text)

    def takes(self, post: Post) -> bool:
        """Tell whether the network has a place for this kind of post."""
        return self.articles if post.article else bool(post.video or self.pictures)

    def fit(self, post: Post) -> Post:
        """Return the post with the media that the network takes: a cover for a video, or fewer pictures."""
        if post.video and not self.video:
            cover = PostPicture(file=post.video.cover, alt=post.title)
            return post.replace(video=None, pictures=(cover,))
        if not 0 < self.pictures < len(post.pictures):
            return post
        alone = tuple(each for each in post.pictures if not each.in_series)
        return post.replace(pictures=alone[: int(self.pictures)])

    def objections(self, name: str, post: Post) -> Iterator[Text]:
        """Say what the network of that name would reject, and what to change."""
        for count, most, what in (
            (self.length(post.text), self.characters, _BYTES if self.counts_bytes else _CHARACTERS),
            (len(re.findall(r"#\w", post.text)), self.hashtags, Text("{:,} hashtags", "{:,} แฮชแท็ก")),
            (len(re.findall(r"@\w", post.text)), self.mentions, Text("{:,} mentions", "{:,} การกล่าวถึง")),
        ):
            if count > most:
                yield _TOO_MUCH_TEXT.format(name, what.format(most))
        if post.video:
            limits = self.reel if self.reel and post.video.shape is Shape.TALL else self
            yield from (_TAKES_NO.format(name, fault) for fault in limits._faults(post.video))

    def _faults(self, video: PostVideo) -> Iterator[Text]:
        (shortest, longest), (narrowest, widest) = self.seconds, self.width
        width = video.shape.size(video.short_side)[0]
        for is_beyond, limit, fault in (
            (video.seconds < shortest, shortest, _TOO_SHORT),
            (video.seconds > longest, longest, _TOO_LONG),
            (width < narrowest, narrowest, _TOO_NARROW),
            (width > widest, widest, _TOO_WIDE),
            (video.file.stat().st_size > self.megabytes * 1e6, f"{self.megabytes:,}", _TOO_LARGE),
        ):
            if is_beyond:
                yield fault.format(limit)


ANYTHING = Limits(pictures=math.inf, articles=True)


def without_angles(text: str) -> str:
    """Replace the two signs that YouTube refuses anywhere."""
    return text.replace("<", "‹").replace(">", "›")


def short_title(title: str, most: int) -> str:
    """Put a title on one line, and cut it at a space, so that no word or price is left half there."""
    title = " ".join(title.split()) or "…"
    return title if len(title) <= most else title[:most].rsplit(maxsplit=1)[0][: most - 1] + "…"


# A channel that has not been verified by phone takes 15 minutes.
_YOUTUBE = Limits(characters=5000, counts_bytes=True, pictures=0, seconds=(0, 900))
_INSTAGRAM = Limits(
    characters=2200, hashtags=30, mentions=20, seconds=(3, 900), width=(0, 1920), megabytes=300
)
_FACEBOOK = Limits(characters=63_206, seconds=(1, 14_400), reel=Limits(seconds=(3, 90), width=(540, 4096)))
_TIKTOK = Limits(characters=2200, pictures=35, seconds=(3, 600), megabytes=4000)
_LINE = Limits(characters=5000, pictures=12, megabytes=200)
_PINTEREST = Limits(characters=500, pictures=1, seconds=(4, 900))
_GOOGLE = Limits(characters=1500, pictures=1, video=False)


class Channel(StrEnum):
    """Each is its name, its label, its limits, and the hosts of its posts' links."""

    label: str
    limits: Limits
    hosts: list[str]

    YOUTUBE = "youtube", "YouTube", _YOUTUBE, "youtube.com youtu.be"
    INSTAGRAM = "instagram", "Instagram", _INSTAGRAM, "instagram.com"
    FACEBOOK = "facebook", "Facebook", _FACEBOOK, "facebook.com fb.watch fb.com"
    TIKTOK = "tiktok", "TikTok", _TIKTOK, "tiktok.com"
    LINE = "line", "LINE", _LINE, "line.me line.biz lin.ee"
    WEBSITE = "website", "Website"
    # The platform names a shape and no service, so it is always a reminder.
    SQUARE = "square", "Square"
    THREADS = "threads", "Threads", Limits(characters=500, seconds=(0, 300)), "threads.com threads.net"
    PINTEREST = "pinterest", "Pinterest", _PINTEREST, "pinterest.com pin.it"
    GOOGLE_BUSINESS = "google_business", "Google Business", _GOOGLE, "business.google.com g.page"
    LINKEDIN = "linkedin", "LinkedIn", Limits(characters=3000, pictures=20), "linkedin.com lnkd.in"
    TWITTER = "twitter", "X", Limits(characters=280, pictures=4, seconds=(0, 140)), "x.com twitter.com"
    BLUESKY = "bluesky", "Bluesky", Limits(characters=300, pictures=4, megabytes=50), "bsky.app"
    TELEGRAM = "telegram", "Telegram", Limits(characters=1024, megabytes=50), "t.me"
    REDDIT = "reddit", "Reddit", Limits(characters=40_000, pictures=1), "reddit.com redd.it"
    SNAPCHAT = "snapchat", "Snapchat", Limits(pictures=1, seconds=(5, 60)), "snapchat.com"
    DISCORD = "discord", "Discord", Limits(characters=2000, megabytes=25), "discord.com"
    SLACK = "slack", "Slack", Limits(characters=40_000), "slack.com"

    def __new__(cls, value: str, label: str = "", limits: Limits = ANYTHING, hosts: str = "") -> Self:
        channel = str.__new__(cls, value)
        channel._value_, channel.label, channel.limits, channel.hosts = value, label, limits, hosts.split()
        return channel


def channel_of(platform: Platform) -> Channel:
    aliases = {Platform.SHORTS: Channel.YOUTUBE, Platform.REELS: Channel.INSTAGRAM}
    return aliases.get(platform) or Channel(platform.value)


def shapes_for(platforms: Iterable[Platform]) -> dict[Channel, Shape]:
    """Return a row's channels, each with its video's shape. Of two shapes for one channel, 9:16 wins."""
    shapes: dict[Channel, Shape] = {}
    for platform in platforms:
        if shapes.get(channel := channel_of(platform)) is not Shape.TALL:
            shapes[channel] = platform.shape
    if Channel.FACEBOOK in shapes and Shape.TALL in shapes.values():
        shapes[Channel.FACEBOOK] = Shape.TALL
    return shapes


def accounts_for(posting: Posting, channel: Channel) -> list[Account]:
    """Return the brand's accounts that reach a channel. New posts go by the first."""
    return [account for served, account in posting.accounts() if served == channel]


def times_for(posting: Posting, channel: Channel) -> tuple[time, ...]:
    """Return the channel's slots in a day, earliest first."""
    own = (account.times for account in accounts_for(posting, channel) if account.times is not None)
    return next(own, posting.times)
