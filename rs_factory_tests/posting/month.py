"""A month of posting on a virtual clock, with edits, copies, outages, kills and a two-day shutdown.

    python -m rs_factory_tests.posting.month [--rows 100] [--seed 1]

The planner, the ledger, the sender and every destination are the real ones. What went out is read from the services.
"""

import argparse
import heapq
import logging
import random
import re
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import count, pairwise, product
from pathlib import Path
from unittest import mock

import sqlalchemy as sa

from rs_factory.engine.ledger import tables
from rs_factory.errors import FactoryError
from rs_factory.posting.channels import Channel, shapes_for
from rs_factory.posting.post_log import PostLeases
from rs_factory.posting.records import LATE_SECONDS, OUT
from rs_factory.sheet.cells import parse_platforms
from rs_factory_tests.posting.destinations.poster import Inbox, Killed
from rs_factory_tests.posting.office import DAY, HOUR, MINUTE, PostingOffice
from rs_factory_tests.servers.wordpress import WordPressServer

PLATFORMS = "shorts, reels, facebook, tiktok, line, website, square"
MUST_BE_ZERO = ("posted twice", "lost silently", "posted unasked or at an old price", "in a burst")
_TEXT = re.compile(r"([\w-]+): post_text at (\d+)")


class Month:
    def __init__(self, office, wordpress, rows, seed, days=30):
        self.office, self.clock, self.random = office, office.clock, random.Random(seed)
        self.figures, self.script, self.order = Counter(), [], count()
        self.first_times, self.prices_sent = {}, {}
        self._set_up(wordpress)
        self.start, self.end = self.clock.now(), self.clock.now() + days * DAY
        copies, batch = rows // 10, rows // 10 + 3
        for number in range(batch, rows - copies):
            self._at((days - 6) * (number - batch) / (rows - batch), self.add, f"row{number}")
        # The calendar is filled just before the factory goes off.
        for number in range(batch):
            self._at(days * 0.4 - 0.1, self.add, f"row{number}")
        for action, times in ((self.copy, copies), (self.edit, rows // 2), (self.outage, rows // 10)):
            for _ in range(times):
                self._at(self.random.uniform(1, days - 6), action)
        self._at(days * 0.4, self.shut_down)

    def _set_up(self, wordpress):
        office = self.office
        self.site, self.meta = office.accounts.wordpress(wordpress), office.accounts.meta()
        self.inbox = office.enter_context(Inbox(self.clock))
        self.services = {Channel(name): office.account(name) for name in ("youtube", "tiktok", "line")}
        self.accounts = [self.meta, *self.services.values()]
        for service in self.accounts:
            service.processing_seconds = 0
        office.configure(alerts={"urls": [self.inbox.url.replace("http", "json")]})
        office.set_brand(times=["08:00", "11:30", "16:00", "19:00"])

    def run(self):
        with mock.patch.object(PostLeases, "save", self._killing(PostLeases.save)):
            while self.clock.now() < self.end or self._next_due():
                assert self.clock.now() < self.end + 30 * DAY, "the posts never ended"
                while self.script and self.script[0][0] <= self.clock.now():
                    _, _, action, arguments = heapq.heappop(self.script)
                    action(*arguments)
                self._tick()
                coming = [self._next_due(), self.script and self.script[0][0], self.clock.now() + 6 * HOUR]
                self.clock.time = max(self.clock.now() + 20, min(filter(None, coming)))
        self._judge()
        return self.figures

    def add(self, row_id):
        typed = self.random.choices(["next", "now", self._time(), self._time()[:10]], [6, 1, 2, 1])[0]
        self.office.add(row_id, platform=PLATFORMS, post_at=typed)

    def copy(self):
        original = self.random.choice(self.office.sheet.rows)
        self.office.copy(original, product=f"Copy {next(self.order)}", status="pending")
        self.figures["rows copied"] += 1

    def edit(self):
        row = self.random.choice(self.office.sheet.rows[-8:])
        price = str(int(row["price"]) + 10)
        edits = [{"price": price}, {"status": "pending"}, {"post_at": self._time()}, {"post_at": "next"}]
        edits += [{"post_at": ""}, {"status": "cancelled"}, {"redo": "post"}]
        (edit,) = self.random.choices(edits, [4, 3, 3, 2, 1, 1, 1])
        if "redo" in edit and "unclear" in row["post_status"]:
            return  # a person is told to look first
        row |= edit
        if "price" in edit and self.random.random() < 0.8:
            self._in(self.random.uniform(0, DAY), lambda: row.update(status="pending"))
        self.figures["edits"] += 1

    def outage(self):
        service = self.random.choice(self.accounts)
        service.revoked = True
        self._in(self.random.uniform(HOUR, 12 * HOUR), lambda: setattr(service, "revoked", False))
        self.figures["outages of an account"] += 1

    def shut_down(self):
        self.clock.sleep(2 * DAY)

    def _tick(self):
        office = self.office
        office.work()
        for post in office.log.between(self.clock.now() - DAY):
            self.first_times.setdefault((post.row_id, post.channel, post.booking.request), post.booking.at)
        due = office.log.due(self.clock.now())
        for row_id in due:
            if self.random.random() < 0.3:
                service = self.random.choice([*self.accounts, self.site])
                service.fail(
                    self.random.choice(["429", "500", "drop"]), "POST", after=self.random.random() < 0.5
                )
            with suppress(FactoryError, Killed):
                office.sender(row_id).run()
        if due:
            office.make_a_pass()

    def _killing(self, save):
        def save_or_die(leases, post, progress, **more):
            was, entry = post.state, progress.entry
            updated = was == "posted" and progress.edition != post.progress.edition
            dies = self.random.random() < 0.004
            if not dies or self.random.random() < 0.5:
                save(leases, post, progress, **more)
            if updated or (entry and (was, entry.state) == ("preparing", "publishing")):
                (row,) = (row for row in self.office.sheet.rows if row["id"] == post.row_id)
                wanted = row["status"] == "done" and (updated or row["post_at"])
                self.prices_sent[post.row_id, post.channel] = wanted and row["price"]
            if dies:
                self.figures["kills"] += 1
                raise Killed

        return save_or_die

    def _next_due(self):
        """When a sensor's tick would next find anything to do."""
        posts, requests = tables.posts.c, tables.post_requests.c
        with self.office.ledger.database.reading() as connection:
            due = connection.execute(
                sa.select(posts.due_at, posts.held_until).where(posts.due_at.is_not(None))
            )
            times = [max(*each, 1) for each in due]
            return min([*times, *filter(None, [connection.scalar(sa.func.min(requests.plan_at))])], default=0)

    def _judge(self):
        figures, live, rows = self.figures, self._live(), self.office.sheet.rows
        figures.update(dict.fromkeys(MUST_BE_ZERO, 0), rows=len(rows))
        faults = (fault for service in (*self.accounts, self.site) for fault in service.faults)
        figures["requests spoiled"] = sum(not fault.times for fault in faults)
        for (row_id, channel), prices in live.items():
            figures["posts that went out"] += len(prices)
            figures["posted twice"] += len(prices) > 1
            figures["posted unasked or at an old price"] += prices[0] != self.prices_sent.get(
                (row_id, channel)
            )
        alerts = "\n".join(self.office.post_alerts)
        for row, channel in product(rows, shapes_for(parse_platforms(PLATFORMS))):
            figures[_fate(row, channel, (row["id"], channel) in live, alerts)] += 1
        del figures[None]
        sent = defaultdict(list)
        for post in self.office.log.between(0):
            if post.state in OUT:
                first = self.first_times[post.row_id, post.channel, post.booking.request]
                sent[post.channel].append((post.sent_at, post.sent_at - first >= LATE_SECONDS))
        for times in map(sorted, sent.values()):
            figures["posts that went late"] += sum(late for _, late in times)
            # A late post that goes on the heels of another.
            figures["in a burst"] += sum(
                late and b - a < 10 * MINUTE for (a, _), (b, late) in pairwise(times)
            )

    def _live(self):
        """The price in each post that the services hold, by row and channel."""
        texts = [(channel, post.text) for channel, each in self.services.items() for post in each.posts]
        texts += [(Channel.SQUARE, alert.text) for alert in self.inbox.posts if "Time to post" in alert.title]
        texts += [
            (Channel.INSTAGRAM if "instagram" in post.link else Channel.FACEBOOK, post.text)
            for post in self.meta.posts
        ]
        for offset in (0, 100):
            pages = self.site.api("GET", "posts", per_page=100, offset=offset)
            texts += [(Channel.WEBSITE, page["content"]["rendered"]) for page in pages]
        live = defaultdict(list)
        for channel, text in texts:
            row_id, price = _TEXT.search(text).groups()
            live[row_id, channel].append(price)
        return live

    def _time(self):
        at = self.clock.now() + self.random.uniform(HOUR, 4 * DAY)
        return f"{datetime.fromtimestamp(at, self.office.factory.settings.shop.timezone):%Y-%m-%d %H:%M}"

    def _at(self, day, action, *arguments):
        heapq.heappush(self.script, (self.start + day * DAY, next(self.order), action, arguments))

    def _in(self, seconds, action):
        self._at((self.clock.now() + seconds - self.start) / DAY, action)


def _fate(row, channel, is_live, alerts):
    """None for a post that went out and says so."""
    found = re.search(rf"^(?:{channel.label}: (\w+)|(Not planned))", row["post_status"], re.MULTILINE)
    word = found and (found[1] or found[2])
    if word in ("posted", "handed"):
        return None if is_live else "lost silently"
    if word == "unclear" and f"({row['id']})" in alerts:
        return "ended as may be posted"
    if not is_live and (not row["post_at"] or row["status"] == "cancelled"):
        return "withdrawn by a person"
    if not is_live and word in ("held", "failed", "Not planned"):
        return "not posted, and the row says why"
    return "lost silently"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.disable()
    with (
        tempfile.TemporaryDirectory() as home,
        WordPressServer() as wordpress,
        PostingOffice(Path(home)) as office,
    ):
        figures = Month(office, wordpress, options.rows, options.seed).run()
    for name, number in figures.items():
        print(f"{number:6}  {name}")
    raise SystemExit(any(figures[name] for name in MUST_BE_ZERO))


if __name__ == "__main__":
    main()
