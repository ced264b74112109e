"""Declares what a network takes, and checks a post against that."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rs_factory.errors import Text
from rs_factory.posting.post import Post, PostPicture, PostVideo
from rs_factory.sheet.cells import utf16_length
from rs_factory.values import Shape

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
