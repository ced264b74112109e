"""Declares what a network takes, and checks a post against that."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rs_factory.errors import Text
from rs_factory.posting.post import Post, PostPicture, PostVideo
from rs_factory.values import Shape


@dataclass(frozen=True, kw_only=True)
class Limits:
    characters: float = math.inf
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
        # The first slide draws the eye, and the last says how to order.
        first, *middle, last = post.pictures
        most = int(self.pictures)
        return post.replace(pictures=(first, *middle[: most - 2], last)[:most])

    def objections(self, name: str, post: Post) -> Iterator[Text]:
        """Say what the network of that name would reject, and what to change."""
        for count, most, what in (
            (length(post.text), self.characters, Text("characters", "ตัวอักษร")),
            (len(re.findall(r"#\w", post.text)), self.hashtags, Text("hashtags", "แฮชแท็ก")),
            (len(re.findall(r"@\w", post.text)), self.mentions, Text("mentions", "การกล่าวถึง")),
        ):
            if count > most:
                yield shorten(name, Text(f"{most:,} {what.en}", f"{most:,} {what.th}"))
        if post.video:
            limits = self.reel if self.reel and post.video.shape is Shape.TALL else self
            for fault in limits._faults(post.video):
                yield Text(f"{name} takes no {fault.en}", f"{name} ไม่รับ{fault.th}")

    def _faults(self, video: PostVideo) -> Iterator[Text]:
        (shortest, longest), (narrowest, widest) = self.seconds, self.width
        width = video.shape.size(video.short_side)[0]
        if video.seconds < shortest:
            yield Text(
                f"video under {shortest} seconds. Make it longer.",
                f"วิดีโอที่สั้นกว่า {shortest} วินาที กรุณาทำให้ยาวขึ้น",
            )
        if video.seconds > longest:
            yield Text(
                f"video over {longest} seconds. Shorten the script.",
                f"วิดีโอที่ยาวเกิน {longest} วินาที กรุณาย่อบทให้สั้นลง",
            )
        if width < narrowest:
            yield Text(
                f"video under {narrowest} pixels wide. Raise video.short_side, and remake it.",
                f"วิดีโอที่กว้างน้อยกว่า {narrowest} พิกเซล กรุณาเพิ่มค่า video.short_side แล้วทำวิดีโอใหม่",
            )
        if width > widest:
            yield Text(
                f"video over {widest} pixels wide. Lower video.short_side, and remake it.",
                f"วิดีโอที่กว้างเกิน {widest} พิกเซล กรุณาลดค่า video.short_side แล้วทำวิดีโอใหม่",
            )
        if video.file.stat().st_size > self.megabytes * 1e6:
            yield Text(
                f"file over {self.megabytes:,} MB. Make the video shorter.",
                f"ไฟล์ที่ใหญ่เกิน {self.megabytes:,} MB กรุณาทำวิดีโอให้สั้นลง",
            )


ANYTHING = Limits(pictures=math.inf, articles=True)


def shorten(name: str, most: Text) -> Text:
    return Text(
        f"{name} takes at most {most.en}. Shorten post_text.",
        f"{name} รับได้ไม่เกิน {most.th} กรุณาย่อช่อง post_text",
    )


def length(text: str) -> int:
    """Count characters as the apps do, in UTF-16 units: an emoji is two."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def short_title(title: str, most: int) -> str:
    """Put a title on one line, and cut it at a space, so that no word or price is left half there."""
    title = " ".join(title.split()) or "…"
    return title if len(title) <= most else title[:most].rsplit(maxsplit=1)[0][: most - 1] + "…"
