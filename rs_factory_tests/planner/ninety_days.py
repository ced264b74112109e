"""Unattended days on a virtual clock: a live shop, the planner, paid providers and three channels.

The shop changes prices, sells out and goes down for days; people edit, cancel and delete planned rows; and the
factory is killed at a random write to its ledger. What the channels receive is judged by the shop at that moment.

    python -m rs_factory_tests.planner.ninety_days [DAYS] [SEED]
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from unittest import mock

from rs_factory.engine import live_shop
from rs_factory.engine.factory import Shop
from rs_factory.engine.ledger.database import Database
from rs_factory.planner.unattended import is_due, plan_unattended
from rs_factory.posting.post_log import PostLog
from rs_factory_tests.planner.planning_shop import PlanningShop
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.servers.shops import WooCommerce
from rs_factory_tests.servers.web import WebServer

PER_WEEK = {"facebook": 7, "shorts": 2, "line": 1}
REST_DAYS, PER_DAY, PER_MONTH = 30, 3, 14
CATEGORIES = ("Cups", "Medals", "Plaques", "Shields")
# The minutes of the day at which something happens. The factory comes back soon after each, in case it was killed.
NIGHT, MORNING, POSTS = 10, 9 * 60, (11 * 60 + 30, 19 * 60)


class Killed(BaseException):
    pass


class Days:
    def __init__(self, shop, seed, *, products=60, days_ahead=14, eventfulness=1):
        self.shop, self.random, self.eventfulness = shop, random.Random(seed), eventfulness
        accounts = shop.enter_context(Accounts(shop.home, shop.clock))
        self.channels = {"facebook": accounts.meta(), "shorts": shop.youtube, "line": accounts.line()}
        self.channels["facebook"].processing_seconds = 0
        self.channels["line"].quota = 5 * self.channels["line"].friends
        self.woo, self.web = shop.enter_context(WooCommerce()), shop.enter_context(WebServer())
        for _ in range(products):
            self._add_product()
        shop.use_paid_providers()
        shop.configure(fetch={"allow_private": True}, budget={"per_day": PER_DAY, "per_month": PER_MONTH})
        plan = {"per_week": PER_WEEK, "rest_days": REST_DAYS, "days_ahead": days_ahead}
        shop.brand(plan=plan, shop={"url": self.woo.url})
        # Each post as its platform, time and words.
        self.posts, self.days_down, self.may_be_down = [], 0, True
        self.happened, self.faults = Counter(), []
        # The rows that people touched, as they were before.
        self.touched, self.first_day = {}, shop.now().date() + timedelta(1)

    def run(self, days):
        self._tick()
        for day in range(days):
            midnight = datetime.combine(
                self.first_day + timedelta(day), datetime.min.time(), self.shop.now().tzinfo
            )
            # The shop stays up in the last days, so that what an outage held has time to go.
            self.may_be_down = day < days - 3
            self.channels["line"].used *= midnight.day != 1
            for minute in (NIGHT, MORNING, *POSTS):
                self.shop.clock.time = max(self.shop.clock.now(), midnight.timestamp() + 60 * minute)
                {NIGHT: self._shop_changes, MORNING: self._people_act}.get(minute, lambda: None)()
                with self._perhaps_killed() as ended:
                    self._tick()
                    ended.append(True)
                for _ in range(0 if ended else 2):
                    self.shop.clock.sleep(600)
                    self._tick()
        return self._judge(days)

    def _tick(self):
        factories = Shop([self.shop.works.factory])
        try:
            if live_shop.is_due(factories.main):
                live_shop.read_shops(factories.main)
            self.shop.run()
            while is_due(factories):
                plan_unattended(factories)
                self.shop.run()
        finally:
            self._receive()

    def _happens(self, what, chance):
        happens = self.random.random() < chance * self.eventfulness
        self.happened[what] += happens
        return happens

    def _add_product(self):
        n = len(self.woo.products) + 1
        photo = (self.shop.home / self.shop.photo("next.png", (n * 3, 90, 250 - n))).read_bytes()
        link = self.web.put(f"/{n}.png", photo)
        self.woo.add(n, f"Model X{n}", self._price(), category=CATEGORIES[n % 4], photos=(link,))

    def _price(self):
        return self.random.randrange(201, 900, 2)

    def _coming(self):
        soon = f"{self.shop.now() + timedelta(hours=1):%Y-%m-%d %H:%M}"
        rows = (row for row in self.shop.rows() if row["planned_for"] and row["id"] not in self.touched)
        return sorted((row for row in rows if row["post_at"] > soon), key=lambda row: row["post_at"])

    def _shop_changes(self):
        """It changes the products that are about to be posted, since others would test nothing."""

        def one():
            made_from = self.random.choice(self._coming()[:6])["made_from"]
            return self.woo.products[int(self.random.choice(re.findall(r"\d+", made_from)))]

        self.woo.faults.clear()
        if self._happens("new price", 0.4):
            product = one()
            product.price, product.sale_price = self._price(), None
        if self._happens("sale", 0.1):
            product = one()
            product.sale_price = product.price - 50
        if self._happens("sell-out", 0.25):
            one().in_stock = False
        if self._happens("restock", 0.2) and (
            gone := [p for p in self.woo.products.values() if not p.in_stock]
        ):
            gone[0].in_stock = True
        if self._happens("new product", 0.1):
            self._add_product()
        self.days_down = max(0, self.days_down - 1)
        if not self.days_down and self._happens("outage", 0.05):
            self.days_down = self.random.randint(1, 3)
        if self.days_down and self.may_be_down:
            self.happened["day down"] += 1
            self.woo.fail("500", times=1000)

    def _people_act(self):
        acts = {
            "edit": lambda row_id: self.shop.type(row_id, hook="Just look at this"),
            "cancel": lambda row_id: self.shop.type(row_id, status="cancelled"),
            "delete": self.shop.delete,
        }
        for name, act in acts.items():
            if self._happens(name, 0.06):
                row = self.random.choice([row for row in self._coming() if row["status"] == "pending"])
                self.touched[row["id"]] = row | {"act": name}
                act(row["id"])
        for row in self.shop.rows():
            if "posted" in row["post_status"] and not row["enquiries"]:
                self.shop.type(row["id"], enquiries=str(self.random.randrange(4)))

    @contextmanager
    def _perhaps_killed(self):
        """From a random write on, the ledger takes no more, as if the process had gone."""
        left, writing = (
            [self.random.randrange(40) if self._happens("kill drawn", 0.25) else 10**9],
            Database.writing,
        )

        def dying(database):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return writing(database)

        with mock.patch.object(Database, "writing", dying), suppress(Killed):
            yield []
        self.happened["kill"] += left[0] < 0

    def _receive(self):
        for platform, server in self.channels.items():
            for post in server.posts[sum(each[0] == platform for each in self.posts) :]:
                shown = json.loads(post.file) if post.file else {}
                cards = (
                    json.dumps(server.flex, ensure_ascii=False)
                    if platform == "line" and post.pictures
                    else ""
                )
                parts = (post.text, shown.get("said", ""), *shown.get("prices", ()), cards)
                words = "\n".join((*parts, *(alt or "" for _, alt in post.pictures)))
                self.posts.append((platform, self.shop.now(), words))
                self.faults += (
                    f"{self.shop.now()} {platform} {fault}: {words}" for fault in self.untruths(words)
                )

    def untruths(self, words):
        products = [self.woo.products[int(n)] for n in dict.fromkeys(re.findall(r"Model X(\d+)", words))]
        ceilings = {int(n.replace(",", "")) for n in re.findall(r"under ([\d,]+)", words)}
        amounts = {int(n.replace(",", "")) for n in re.findall(r"(\d[\d,]*) baht", words)}
        true = {n for each in products for n in (each.now, each.price, each.price - each.now)}
        if not products or not all(each.in_stock for each in products):
            yield "offers nothing, or what is sold out"
        if amounts - true - ceilings or not {each.now for each in products} <= amounts:
            yield "gives a wrong price"
        if any(each.now >= ceiling for each in products for ceiling in ceilings):
            yield "has a false ceiling"
        if "Three " in words and len(products) != 3:
            yield "miscounts"

    def _judge(self, days):
        rows, ledger, zone = self.shop.rows(), self.shop.works.factory.ledger, self.shop.now().tzinfo
        end = str(self.first_day + timedelta(days))
        struck = [row for row in self.touched.values() if row["act"] != "edit"]
        held = [row for row in rows if row["planned_for"] and row["status"] != "cancelled"] + struck
        slots = Counter((row["platform"], row["post_at"][:10]) for row in held)
        self.faults += (f"{slot} was planned twice" for slot, count in slots.items() if count > 1)
        self.faults += (
            f"{row['id']} was edited by a person, and then by the planner"
            for row in rows
            if self.touched.get(row["id"], {}).get("act") == "edit" and row["status"] == "cancelled"
        )
        leads = defaultdict(list)
        for row in (row for row in rows if "posted" in row["post_status"]):
            leads[row["platform"], row["made_from"].split(",")[0]].append(
                datetime.fromisoformat(row["post_at"])
            )
        for lead, times in leads.items():
            self.faults += (
                f"{lead} had no rest" for a, b in pairwise(sorted(times)) if (b - a).days < REST_DAYS
            )
        repeated = Counter((platform, words) for platform, _, words in self.posts)
        self.faults += (f"{post} was posted twice" for post, count in repeated.items() if count > 1)
        spent = Counter()
        for purchase in ledger.purchases.since(0):
            for period in ("%Y-%m-%d", "%Y-%m"):
                spent[datetime.fromtimestamp(purchase.made_at, zone).strftime(period)] += purchase.usd
        self.faults += (
            f"${usd} in {period}"
            for period, usd in spent.items()
            if usd > (PER_DAY if period[8:] else PER_MONTH)
        )
        # A weekly pattern puts a whole week's posts in any seven days. For the days left over, the sheet tells.
        whole = str(self.first_day + timedelta(days // 7 * 7))
        odd = {(row["platform"], row["id"][5:11]) for row in (*rows, *struck) if row["planned_for"]}
        asked = days // 7 * sum(PER_WEEK.values()) + sum(whole <= _day(day) < end for _, day in odd)
        asked -= sum(row["post_at"] < end for row in struck)
        return {
            "slots": asked,
            "posts": len(self.posts),
            "on a later day": sum(
                f"{datetime.fromtimestamp(post.sent_at, zone):%y%m%d}" != post.row_id[5:11]
                for post in PostLog.of(self.shop.works.factory).between(0)
                if post.sent_at
            ),
            "usd": {period: round(usd, 2) for period, usd in spent.items() if not period[8:]},
            "replaced": sum("withdrawn, as" in row["planned_for"] for row in rows),
            "alerts": Counter(e.kind for e in ledger.events.between(0, 1e12) if e.kind != "done"),
            "happened": self.happened,
            "faults": self.faults,
        }


def _day(packed):
    return f"20{packed[:2]}-{packed[2:4]}-{packed[4:]}"


if __name__ == "__main__":
    days, seed = (*map(int, sys.argv[1:]), *(90, 0)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as folder, PlanningShop(Path(folder) / "shop") as shop:
        print(json.dumps(Days(shop, seed).run(days), indent=1))
        for row in shop.rows():
            if (
                row["post_at"]
                and row["post_at"] < f"{shop.now():%Y-%m-%d}"
                and "posted" not in row["post_status"]
            ):
                print(row["id"], row["status"], row["post_status"], row["error_message"], row["note"])
