"""The reconciler's test office, with posting. Its runs store a tiny stand-in for each video that they deliver."""

import math
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from unittest import mock

import tomlkit

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger import tables
from rs_factory.engine.ownership import Ownership
from rs_factory.errors import FactoryError
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.post_run import Sender
from rs_factory.posting.schedule.planning import PostPlanning
from rs_factory.posting.source import Content
from rs_factory.settings import load_settings
from rs_factory.videos.pipeline import VIDEOS
from rs_factory.videos.posts import POSTS
from rs_factory_tests.engine.reconcile.office import Office
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.posting.destinations.poster import Killed, make_video

MINUTE, HOUR, DAY = 60, 3600, 86_400


class PostingOffice(Office, ExitStack):
    """It is noon on Friday 15 January 2027, and the slots are 11:30 and 19:00."""

    def __init__(self, home):
        ExitStack.__init__(self)
        self.source, self.delivered = replace(POSTS, content=self.content), {}
        Office.__init__(self, home)
        self.accounts = self.enter_context(Accounts(home, self.clock, "quick"))
        self.enter_context(mock.patch.object(Factory, "open_sheet", return_value=self.sheet))
        self.log = PostLog(self.ledger.database, "")

    def configure(self, **sections):
        (self.home / "factory.toml").write_text(tomlkit.dumps(sections))
        self.read_settings()

    def read_settings(self):
        pipeline = replace(VIDEOS, follow_up=PostPlanning(self.source))
        self.factory = Factory(load_settings(self.home), pipeline, self.clock)
        vars(self.factory)["ledger"] = self.ledger

    def account(self, name):
        service = getattr(self.accounts, name)()
        self.read_settings()
        return service

    def set_brand(self, key="quick", **post):
        file = self.home / "brands" / key / "brand.toml"
        brand = tomlkit.parse(file.read_text()).unwrap()
        file.write_text(tomlkit.dumps(brand | {"post": brand.get("post", {}) | post}))

    def succeed(self, assignment):
        if (taken := super().succeed(assignment)) and not assignment.order.preview:
            self.delivered[assignment.lease.row_id] = self.assignments[
                assignment.lease.row_id
            ].result.made_from
        return taken

    def content(self, factory, row_id, cells, scratch):
        if not (made_from := self.delivered.get(row_id)):
            return None
        seed = list(self.delivered).index(row_id)
        video = make_video(scratch, seed, title=made_from["product"], text=cells["post_text"])
        traits = {"theme": made_from.get("theme", ""), "hook": made_from.get("hook", "")}
        traits["product"] = made_from.get("made_from", row_id)
        return Content(made_from, dict.fromkeys(POSTS.channels(factory.settings, made_from), video), traits)

    def sender(self, row_id):
        return Sender(self.factory, self.source, self, row_id, self.home)

    def tick(self):
        """A pass, a run for each row that is due, and a pass to write what came of them."""
        self.make_a_pass()
        due = self.log.due(self.clock.now())
        for row_id in due:
            with suppress(FactoryError, Killed):
                self.sender(row_id).run()
        if due:
            self.make_a_pass()

    def wait(self, seconds, step=10 * MINUTE):
        """With the factory on."""
        for _ in range(math.ceil(seconds / step)):
            self.clock.sleep(step)
            self.tick()

    def jump_to(self, day, time):
        """With the factory off until then."""
        zone = self.factory.settings.shop.timezone
        self.clock.time = datetime(2027, 1, day, *map(int, time.split(":")), tzinfo=zone).timestamp()
        self.tick()

    def back_up_ledger(self):
        with self.ledger.database.reading() as connection:
            return {
                table: connection.execute(table.select()).all() for table in tables.metadata.sorted_tables
            }

    def restore_ledger(self, backup=None, *, take_over=True):
        """With no backup, the ledger is lost. The factory is refused until a person lets it take over."""
        with self.ledger.database.writing() as connection:
            for table in tables.metadata.sorted_tables:
                connection.execute(table.delete())
                for stored in backup[table] if backup else ():
                    connection.execute(table.insert().values(tuple(stored)))
        assert not self.make_a_pass().planned
        if take_over:
            Ownership(self.factory, self.sheet).take_over()

    @property
    def post_alerts(self):
        return [
            event.message for event in self.ledger.events.between(0, math.inf) if event.kind == "unposted"
        ]


def planned(row):
    """The day and time of each line, such as "15 19:00", or else the whole line."""
    lines = [line.split() for line in row["post_status"].splitlines()]
    return [f"{words[4]} {words[7][:5]}" if words[1] == "planned" else " ".join(words) for words in lines]
