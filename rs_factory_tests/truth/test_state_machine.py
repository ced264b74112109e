"""Facts change at any moment, and what is judged is what the destination received. RS_EXAMPLES makes it longer."""

import os
import random
import re
from datetime import timedelta
from itertools import count
from unittest import mock

import pytest
from PIL import Image

from rs_factory.engine.reconcile.models import RowRequest
from rs_factory.engine.takes import file_hash
from rs_factory.errors import LeaseLost
from rs_factory.posting.post_log import PostLog
from rs_factory_tests.harness.in_process import GRAPH
from rs_factory_tests.truth.posting_shop import PHONE

PRODUCTS = ("a", "b", "c")
# The variant and the collection, with the rows that they are made from.
MADE_FROM = {"v": ("a",), "set": ("b", "c")}
MOVES = 45


class World:
    """It keeps its own account of what is true, and asks the factory nothing."""

    def __init__(self, shop, seed):
        self.shop, self.random = shop, random.Random(seed)
        # Every amount has four digits and is used once, so that an old one cannot pass for another.
        self.amounts, self.serial = count(1010, 137), count(1)
        self.price, self.sale, self.sold_out, self.earlier = {}, {}, set(), {}
        self.phone, self.wrong_captions, self.untrue = PHONE, set(), []
        shop.brand(review=seed % 3 == 0)
        for row in PRODUCTS:
            self.price[row] = next(self.amounts)
            shop.add(row, price=self.price[row], photos=self.new_photo(row), post_at=self.when())
        for row, sources in MADE_FROM.items():
            cells = {"product": f"Cup {row}", "made_from": " ".join(sources), "post_at": self.when()}
            shop.append(id=row, status="pending", **cells)
        self._watch_the_destination()

    def when(self):
        return self.random.choice(["now", "next", f"{self.shop.day(1)} 10:00", f"{self.shop.day(2)} 18:00"])

    def new_photo(self, row):
        Image.new("RGB", (400, 400), (next(self.serial) % 256, 90, 90)).save(
            self.shop.home / f"photos/{row}.png"
        )
        return f"photos/{row}.png"

    def change_a_fact(self):
        shop, row = self.shop, self.random.choice(PRODUCTS)
        match self.random.choice(
            ["price", "price", "undo", "sale", "stock", "phone", "photo", "logo", "caption"]
        ):
            case "price" | "undo" as change:
                new = self.earlier.get(row) if change == "undo" else None
                self.earlier[row], self.price[row] = self.price[row], new or next(self.amounts)
                self.sale.pop(row, None)
                shop.type(row, price=self.price[row], old_price="", offer_ends="")
            case "sale":
                ends = shop.now().replace(second=0, microsecond=0) + timedelta(
                    hours=self.random.choice([-1, 1, 9])
                )
                self.sale[row] = (sale := next(self.amounts)), ends
                self.price[row] = sale + 60
                shop.type(row, price=sale, old_price=sale + 60, offer_ends=f"{ends:%d %b %Y %H:%M}")
            case "stock":
                self.sold_out ^= {row}
                shop.type(row, stock="หมด" if row in self.sold_out else str(next(self.serial)))
            case "phone":
                self.phone = f"089-000-{next(self.serial):04}"
                shop.brand(contacts={"phone": self.phone})
            case "photo":
                self.new_photo(row)
            case "logo":
                Image.new("RGB", (200, 200), (9, 9, next(self.serial) % 256)).save(self.logo)
            case "caption":
                amount = self.random.choice([self.asked(row), self.asked(row), next(self.amounts)])
                shop.type(row, post_text=f"Only {amount} baht, delivery 40 baht. Call {self.phone}")

    def sometimes_change(self, chance):
        if self.random.random() < chance:
            self.change_a_fact()

    def execute(self, assignment, steps):
        """Run the steps one at a time, with changes and passes between them."""
        works, step = self.shop.works, self.shop.works.step

        def amid_changes(*arguments):
            self.sometimes_change(0.04)
            return step(*arguments)

        with mock.patch.object(works, "step", amid_changes):
            works.execute(assignment, steps)

    def move(self):
        shop, works = self.shop, self.shop.works
        row = shop.row(self.random.choice([*PRODUCTS, *MADE_FROM]))
        match self.random.choice(
            ["fact", "fact", "work", "work", "work", "send", "wait", "look", "some steps"]
        ):
            case "fact":
                self.change_a_fact()
            case "work":
                for assignment in works.make_a_pass(launch=True).opened:
                    self.execute(works.start(assignment), None)
            case "send":
                shop.send()
            case "wait":
                works.make_a_pass()
                shop.clock.sleep(self.random.choice([600, 3 * 3600, 8 * 3600]))
            case "look":
                self.look_after(row)
            case "some steps":
                steps = tuple(step for step in GRAPH if step == "drive_link" or self.random.random() < 0.6)
                works.make_a_pass(ask=RowRequest(row["id"], run_id := f"by hand {next(self.serial)}", steps))
                try:
                    self.execute(works.factory.ledger.assignments.of_run(run_id), steps)
                except LeaseLost:
                    return

    def look_after(self, row):
        """Do what the row asks for. A careful person clears a caption that it doubts, and never approves one."""
        said = f"{row['note']} {row['error_message']} {row['post_status']}"
        if re.search("post_text (still )?gives", said):
            self.shop.type(row["id"], post_text="")
        if row["status"] in ("review", "error"):
            self.shop.type(row["id"], status="approved" if row["status"] == "review" else "pending")

    def settle(self):
        """Make every fact true and sellable, and then do only what the rows ask for."""
        for row in PRODUCTS:
            self.sale.pop(row, None)
            self.shop.type(row, price=self.price[row], old_price="", offer_ends="", stock="")
        self.sold_out.clear()
        self.random = mock.Mock(random=lambda: 1)
        for _ in range(12):
            self.shop.run()
            for row in self.shop.rows():
                self.look_after(row)
            log, now = PostLog(self.shop.works.factory.ledger.database, ""), self.shop.clock.now()
            self.shop.clock.time = min((post.due_at for post in log.between(now) if post.due_at), default=now)
            if len(self.shop.youtube.posts) == len(self.shop.rows()):
                return

    @property
    def logo(self):
        return self.shop.home / "brands/example/logo.png"

    def asked(self, row):
        amount, ends = self.sale.get(row, (0, None))
        return amount if ends and self.shop.now() < ends else self.price[row]

    def judge(self, post):
        said, row = f"{post.text}\n{post.file.decode()}", post.title.split()[-1]
        products = [each for each in MADE_FROM.get(row, (row,)) if each not in self.sold_out]
        true = {str(amount) for each in products for amount in (self.asked(each), self.price[each])}
        true |= {self.phone, f"logo:{file_hash(self.logo)}"}
        true |= {f"photo:{file_hash(self.shop.home / f'photos/{each}.png')}" for each in products}
        given = {
            each.replace(",", "")
            for each in re.findall(r"(?:photo|logo):\w+|\d{3}-\d{3}-\d{4}|\b(?!202[67]\b)\d,?\d{3}\b", said)
        }
        # A caption may give an old price that is also today's old_price, so the price asked must be there too.
        if given - true or not {str(self.asked(each)) for each in products} <= given or not products:
            self.untrue.append((row, given - true, said))

    def _watch_the_destination(self):
        server = self.shop.youtube
        handle = server.handle

        def watched(request):
            if str(request) == "PUT /upload/youtube/v3/videos":
                self.sometimes_change(0.4)
            before, reply = len(server.posts), handle(request)
            for post in server.posts[before:]:
                self.judge(post)
            return reply

        server.handle = watched


@pytest.mark.parametrize("seed", range(int(os.environ.get("RS_EXAMPLES", 3))))
def test_nothing_untrue_goes_out_and_all_that_is_true_does(shop, seed):
    world = World(shop, seed)
    for _ in range(MOVES):
        world.move()
    world.settle()

    assert world.untrue == []
    posted = sorted(post.title.split()[-1] for post in shop.youtube.posts)
    assert posted == sorted([*PRODUCTS, *MADE_FROM]), "\n".join(map(repr, shop.rows()))
