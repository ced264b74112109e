"""Lists the channels, each with all that is known of it. A row has one post for each, by account or by reminder."""

from collections.abc import Iterable
from datetime import time
from enum import StrEnum
from typing import Self

from rs_factory.posting.limits import ANYTHING, Limits
from rs_factory.settings.posting import Account, Posting
from rs_factory.values import Platform, Shape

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
