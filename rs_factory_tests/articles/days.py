"""`make soak-articles`: days of paid articles on real WordPress sites, under faults and kills, then a count.

The reconciler, the steps and the sender are the real ones, on a virtual clock, which Dagster's daemon cannot keep.
"""

import argparse
import html
import multiprocessing
import os
import random
import signal
import tempfile
import warnings
from collections import Counter
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from rs_factory.errors import FactoryError
from rs_factory_tests.articles.topics import Topics
from rs_factory_tests.guard import sitecustomize  # noqa: F401  # refuses every address but this machine's
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.servers.base import FAULT_KINDS, Fault
from rs_factory_tests.servers.wordpress import WordPressServer
from rs_factory_tests.support import VirtualClock

# Each brand's user, permalinks and slots.
_SITES = {
    "north": ("editor", "/%postname%/", ["09:00", "13:00", "17:00"]),
    "south": ("author", "", ["10:00", "14:00", "18:00"]),
    "east": ("author", "/%postname%/", ["09:00", "12:30", "20:00"]),
}
# A post is in its slot if it is nearer to that than the least gap between two posts.
_SLOT_SECONDS = 30 * 60
# A hang takes virtual time and ends as a dropped connection, so that a slow machine times nothing out.
_HANG_SECONDS = 120
_EVENTS = {
    "en": "football golf chess swimming tennis boxing cycling archery rowing dance debate cooking singing running",
    "th": "ฟุตบอล กอล์ฟ หมากรุก ว่ายน้ำ เทนนิส มวย จักรยาน ยิงธนู เรือพาย เต้นรำ โต้วาที ทำอาหาร ร้องเพลง วิ่ง",
}
_WORDS = {
    "en": "handle base plate ribbon shelf stage polish winner coach ceremony cabinet season lettering height medal "
    "captain parent teacher speech ladder window colour weight parcel banner whistle final league trainer lid",
    "th": "หูจับ ฐาน ป้าย ริบบิ้น ชั้นวาง เวที ผู้ชนะ โค้ช พิธี ตู้โชว์ ฤดูกาล ตัวอักษร ความสูง เหรียญ กัปตัน ผู้ปกครอง "
    "คุณครู สุนทรพจน์ หน้าต่าง น้ำหนัก พัสดุ ธง นกหวีด รอบชิง สนาม ฝา ลวดลาย กล่อง ผ้าคลุม ดอกไม้",
}


class Days:
    def __init__(self, shop, wordpress, *, seed, spoiled, killed, a_day=3):
        """`spoiled` is a share of all requests, `killed` one of all runs, and `a_day` is for each site."""
        self.shop, self.random, self.harm = shop, random.Random(seed), Counter()
        self.killed, self.a_day, self.sites = killed, a_day, {}
        self.planned, self.published_at = {}, {}
        self._kills, self._victim, self._requests_left = Counter(), None, 0
        shop.use_google_sheet()
        shop.use_drive()
        self.topics = topics = Topics(shop)
        topics.use_paid_providers("gemini", review=False)
        for brand, (user, permalinks, times) in _SITES.items():
            shop.add_brand(brand, name=f"{brand.title()} Awards")
            accounts = shop.enter_context(Accounts(shop.home, shop.clock, brand))
            self.sites[brand] = accounts.wordpress(wordpress, user, permalinks=permalinks)
            accounts.configure("wordpress", times=times[:a_day])
        topics.products.make_a_pass()
        for server in (
            topics.dataforseo,
            topics.model,
            topics.fal,
            shop.sheets,
            shop.drive,
            *self.sites.values(),
        ):
            server.on_handled = partial(self._after_request, server)
            self._spoil_some(server, spoiled)

    def live_a_day(self):
        """The office types the day's topics at seven in the morning, and nobody looks again."""
        clock, zone = self.shop.clock, self.shop.settings.shop.timezone
        morning = datetime.fromtimestamp(clock.now(), zone).replace(hour=7, minute=0, second=0).timestamp()
        clock.time = morning = morning + 86_400
        for brand, (*_, times) in _SITES.items():
            for slot in times[: self.a_day]:
                hours, minutes = map(int, slot.split(":"))
                self._type_a_topic(brand, morning + (hours - 7) * 3600 + minutes * 60)
        while clock.now() < morning + 15 * 3600:
            # Idle time is skipped up to the next half hour, where every slot lies.
            clock.sleep(30 if self._tick() else 1800 - clock.now() % 1800)

    def count(self):
        """What went wrong, by the servers' own records."""
        posts = [(brand, post) for brand, site in self.sites.items() for post in site.entries("any")]
        found = Counter((brand, html.unescape(post["title"]["raw"]), post["status"]) for brand, post in posts)
        live = {(brand, title, "publish") for brand, title in self.planned}
        late = [
            self.published_at.get((self.sites[brand], post["id"]), 0) - self.planned[key]
            for brand, post in posts
            if (key := (brand, html.unescape(post["title"]["raw"]))) in self.planned
        ]
        self.latest = max(late, default=0)
        links = {row["post_status"].partition(". ")[2].split(" ")[0] for row in self.topics.rows()}
        uploads = Counter(
            (brand, file.read_bytes()) for brand, site in self.sites.items() for file in site.uploads
        )
        return {
            "rows not done": sum(row["status"] != "done" for row in self.topics.rows()),
            "posts missing": len(live - found.keys()),
            "posts twice, or left as drafts": found.total() - len(live & found.keys()),
            "posts outside their slot": sum(not 0 <= seconds < _SLOT_SECONDS for seconds in late),
            "posts with no cover": sum(not post["featured_media"] for _, post in posts),
            "links missing from the sheet": len({post["link"] for _, post in posts} - links),
            "pictures bought twice": _repeats(
                Counter(job.arguments["prompt"] for job in self.topics.fal.charges)
            ),
            "files uploaded twice": _repeats(uploads) + _repeats(Counter(self.shop.drive.paths())),
        }

    def _type_a_topic(self, brand, slot):
        number = len(self.planned)
        language = ("en", "th")[number % 2]
        event, words = _EVENTS[language].split()[number // 2], _WORDS[language].split()
        # The Thai titles begin alike for longer than WordPress keeps of a slug.
        topic = {"en": "Choosing an award for {}", "th": "วิธีเลือกถ้วยรางวัลให้เหมาะกับงานแข่งขัน{}"}[
            language
        ].format(event)
        facts = "\n".join(" ".join(self.random.sample(words, 9)) for _ in range(6))
        product = ("cup", "star")[number // 2 % 2]
        self.topics.add(
            f"t{number}", topic=topic, brand=brand, facts=facts, made_from=product, post_at="next"
        )
        self.planned[brand, topic] = slot

    def _tick(self):
        """What the sensors do. True while there is work."""
        topics, works = self.topics, self.topics.works
        outcome = works.make_a_pass(launch=True)
        for assignment in outcome.opened:
            self._run(assignment.lease.row_id, partial(works.execute, works.start(assignment)))
        for row_id in (due := topics.due()):
            self._run(f"{row_id}'s post", partial(topics.send, row_id))
        unsettled = any(
            row["status"] != "done"
            or (self.planned[row["brand"], row["topic"]] <= self.shop.clock.now() and not _is_posted(row))
            for row in topics.rows()
            if row["status"] != "error"
        )
        return bool(outcome.trouble or outcome.opened or due or unsettled)

    def _run(self, name, work):
        def run():
            with suppress(FactoryError):
                work()

        # Each kind of run is killed at least once, however the dice fall.
        kind = "kills of a post's run" if "post" in name else "kills of an article's run"
        spared = self.random.random() >= self.killed and self.harm[kind]
        # A third death of one row is an error by design. The first run loads what the others would each load.
        if self._kills[name] == 2 or not self.topics.fal.charges or spared:
            return run()
        self._victim = victim = multiprocessing.get_context("fork").Process(target=run)
        self._requests_left = self.random.randint(1, 14)
        victim.start()
        victim.join()
        self._victim = None
        if victim.exitcode == -signal.SIGKILL:
            self._kills[name] += 1
            self.harm[kind] += 1
        else:
            assert victim.exitcode == 0
        return None

    def _after_request(self, server, request):
        """The request has taken effect, and its sender has yet to hear so."""
        route = request.param("rest_route", "")
        if (
            request.method == "POST"
            and route.startswith("/wp/v2/posts/")
            and request.json().get("status") == "publish"
        ):
            self.published_at.setdefault((server, int(route.rpartition("/")[2])), self.shop.clock.now())
        self._requests_left -= 1
        if (victim := self._victim) and victim.pid and not self._requests_left:
            os.kill(victim.pid, signal.SIGKILL)

    def _spoil_some(self, server, share):
        # A 429 is a refusal, so it takes no effect.
        ways = [
            (kind, after) for kind in FAULT_KINDS for after in (False, True) if (kind, after) != ("429", True)
        ]

        def strikes(kind, _request):
            struck = self.random.random() < share / len(ways)
            self.harm["requests spoiled"] += struck
            self.shop.clock.sleep(_HANG_SECONDS * (struck and kind == "hang"))
            return struck

        server.faults += [
            Fault(kind.replace("hang", "drop"), partial(strikes, kind), after, times=-1)
            for kind, after in ways
        ]


def _is_posted(row):
    return row.get("post_status", "").startswith("Website: posted")


def _repeats(counts):
    return counts.total() - len(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    warnings.filterwarnings("ignore", ".* is currently in preview")  # Dagster's
    seed = parser.parse_args().seed
    with (
        tempfile.TemporaryDirectory() as folder,
        WordPressServer() as wordpress,
        Shop(Path(folder) / "shop", VirtualClock()) as shop,
    ):
        days = Days(shop, wordpress, seed=seed, spoiled=0.05, killed=0.3)
        for day in (1, 2, 3):
            days.live_a_day()
            print(f"day {day}: {sum(len(site.entries()) for site in days.sites.values())} posts", flush=True)
        counts, rows = days.count(), days.topics.rows()
        print(f"harm done: {dict(days.harm)}")
        print("paid for {} searches, {} drafts and {} pictures".format(*days.topics.charges))
        print(
            f"covers in the theme, after an unanswered order: {sum('no answer' in row['note'] for row in rows)}"
        )
        print(f"latest post: {days.latest / 60:.1f} minutes after its slot began")
        for row in (row for row in rows if row["status"] != "done" or not _is_posted(row)):
            print(row["id"], row["status"], row["error_message"], row["post_status"])
    for name, count in counts.items():
        print(f"{name}: {count}")
    raise SystemExit(any(counts.values()))


if __name__ == "__main__":
    main()
