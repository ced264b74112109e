"""What the stand-ins of the posting services share, so that one suite can question them all."""

import io
from dataclasses import dataclass, field

from PIL import Image

from rs_factory_tests.servers.base import Server


@dataclass
class Published:
    text: str
    file: bytes
    link: str = ""
    ai_label: bool = False
    title: str = ""
    # Each picture's bytes and its alt text.
    pictures: list[tuple[bytes, str]] = field(default_factory=list)


class SocialServer(Server):
    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        # What the public can see, and how many bytes of video have arrived, kept or not.
        self.posts: list[Published] = []
        self.uploaded_bytes = 0
        self.revoked = False
        # The next so many videos are accepted, and then fail in processing.
        self.bad_videos = 0
        self.processing_seconds = 20
        # Of every post. What is left out is hidden.
        self.counts = {"views": 1200, "likes": 34, "comments": 5}

    def take_bad_video(self):
        bad, self.bad_videos = self.bad_videos > 0, max(0, self.bad_videos - 1)
        return bad

    def processed(self, since):
        return since is not None and self.clock.now() >= since + self.processing_seconds


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def jpeg_size(content):
    """None for what is no JPEG."""
    return Image.open(io.BytesIO(content)).size if content.startswith(b"\xff\xd8") else None
