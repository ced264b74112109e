"""A shop that makes and posts to the YouTube stand-in with the real steps, but for the encode.

Its "video" is a file that lists what the video would say and show, so that a test can read what was received.
"""

import json
import math
from contextlib import suppress
from datetime import datetime, timedelta
from unittest import mock

import tomlkit

from rs_factory.engine.takes import file_hash
from rs_factory.errors import FactoryError, Text
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.post_run import Sender
from rs_factory.videos import finishing, ingredients
from rs_factory.videos.posts import POSTS
from rs_factory.videos.render.render import Rendered
from rs_factory.videos.values import Cut
from rs_factory.videos.voice import local
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.support import VirtualClock

PHONE = "081-111-1111"


class PostingShop(Shop):
    def __init__(self, home):
        super().__init__(home, VirtualClock())
        self.works = InProcess(self)
        self.enter_context(mock.patch.object(finishing, "render", _listing))
        self.enter_context(mock.patch.object(ingredients, "probe"))
        self.enter_context(mock.patch.object(local, "why_silent", return_value=Text("No voice.", "ไม่มีเสียง")))
        self.configure(shop={"language": "en"}, cutouts={"provider": "off"})
        self.brand(contacts={"phone": PHONE})
        self.youtube = self.enter_context(Accounts(home, self.clock)).youtube()
        self.youtube.processing_seconds = 0

    def add(self, id, **cells):
        super().add(id, **{"platform": "shorts", "language": "en", "price": "450"} | cells)

    def brand(self, **keys):
        file = self.home / "brands/example/brand.toml"
        file.write_text(tomlkit.dumps(tomlkit.parse(file.read_text()).unwrap() | keys))

    def now(self):
        return datetime.fromtimestamp(self.clock.now(), self.settings.shop.timezone)

    def day(self, days):
        return f"{self.now() + timedelta(days):%d %b %Y}"

    def send(self):
        factory = self.works.factory
        due = PostLog(factory.ledger.database, "").due(self.clock.now())
        for row_id in due:
            with suppress(FactoryError), factory.scratch.folder(f"post {row_id}", 0) as scratch:
                Sender(factory, POSTS, self.works, row_id, scratch).run()
        return due

    def run(self):
        """Make and post until nothing is left to do, as `rs-factory run` does."""
        for _ in range(20):
            self.works.run()
            if not self.send():
                return
        raise AssertionError("a post was always due")

    @property
    def received(self):
        """Each public post, as its text and all that its video says."""
        return [f"{post.text}\n{post.file.decode()}" for post in self.youtube.posts]

    def alerts(self, *kinds):
        events = self.works.factory.ledger.events.between(0, math.inf)
        return [event.message for event in events if event.kind in kinds]


def _listing(product, cues, voiceover, footage, music, logo, *, settings, takes, scratch):
    shown = {
        "said": "".join(
            word.text + " " * (word.text[-1] != " " and product.language == "en") for word in voiceover.words
        ),
        "prices": [each.price.shown("en") for each in product.items or [product]],
        "phone": product.brand.contacts.phone,
        "photos": [f"photo:{file_hash(shot.file)}" for shot in footage.shots],
        "logo": f"logo:{file_hash(logo.file)}",
    }
    (file := scratch / "video.mp4").write_text(json.dumps(shown, ensure_ascii=False))
    cuts = (
        Cut(shape=shape, platforms=product.platforms, file=file, cover=logo.file, seconds=20, checks=())
        for shape in product.shapes
    )
    return Rendered(cuts=tuple(cuts), notes=(), theme="stage", format=product.format or "showcase")
