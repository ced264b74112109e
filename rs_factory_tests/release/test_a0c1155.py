"""A factory that release a0c1155 left opens whole, and the upgrade buys and posts nothing."""

import json
import math
import shutil
import tarfile
import tomllib
from datetime import datetime
from pathlib import Path
from unittest import mock

import pytest

from rs_factory.engine.assets import inputs_version
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.ledger.records import Changes
from rs_factory.engine.live_shop import recall
from rs_factory.engine.storage.store import Store
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.post_run import Sender
from rs_factory.videos.posts import POSTS
from rs_factory.videos.values import VideoProduct
from rs_factory_tests.articles.topics import Topics
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.release.rows import take_keys


class UpgradedShop:
    """The folder that make_a0c1155.py packed at 14:00 on 15 January 2027. Its stand-ins have charged nothing yet.

    | Row's id    | Is done, with paid takes, and                                       |
    | `live`      | is on YouTube                                                       |
    | `planned`   | is to be posted on the 16th at 10:00                                |
    | `sizes`     | has a sale on two sizes, which that release left out                |
    | `offer`     | has an offer until the 31st                                         |
    | `stale`     | had its price changed, so its post of 13:00 was held                |
    | `own-voice` | is planned for the 20th. It has the shop's own `stock` and `category` |
    | `article`   | is a topic, made from `live` and `offer`, and planned for the 25th  |
    """

    def __init__(self, shop):
        self.shop, self.topics = shop, Topics(shop)
        shutil.rmtree(shop.home / "brands")
        with tarfile.open(Path(__file__).with_name("a0c1155.tar.xz")) as archive:
            archive.extractall(shop.home, filter="data")
        stored = tomllib.loads((shop.home / "factory.toml").read_text(encoding="utf-8"))
        del stored["video"]["ffmpeg"]
        shop.configure(**stored)
        self.topics.use_dataforseo()
        shop.use_paid_providers()
        self.youtube = shop.enter_context(Accounts(shop.home, shop.clock, "siam")).youtube()
        self.run_at(15, "14:05", work=False)

    def run_at(self, day, time, *, work=True):
        """Make and post all that is due then."""
        shop, works = self.shop, self.topics.products
        moment = datetime(2027, 1, day, *map(int, time.split(":")), tzinfo=shop.settings.shop.timezone)
        shop.clock.time = moment.timestamp()
        for _ in range(2 * work):
            works.run()
            self.topics.works.run()
            for row_id in PostLog(works.factory.ledger.database, "").due(shop.clock.now()):
                with works.factory.scratch.folder(f"post {row_id}", 0) as scratch:
                    Sender(works.factory, POSTS, works, row_id, scratch).run()
            for row_id in self.topics.due():
                self.topics.send(row_id)

    def out_of_date(self):
        return out_of_date(self.topics.products.factory) | out_of_date(self.topics.works.factory)

    @property
    def charges(self):
        return (*self.shop.charges, len(self.topics.dataforseo.charges))

    @property
    def posted(self):
        return [post.title for post in self.youtube.posts]


@pytest.fixture
def upgraded(quick_shop):
    return UpgradedShop(quick_shop)


def test_the_upgrade_changes_no_true_row_and_each_planned_post_goes_once_at_its_time(upgraded):
    shop, topics = upgraded.shop, upgraded.topics
    rows, bought, published = [*shop.rows(), *topics.rows()], take_keys(shop.home), shop.published()
    events = topics.works.factory.ledger.events
    past = events.between(0, math.inf)
    assert upgraded.out_of_date() == {"stale": ["price"]}

    upgraded.run_at(15, "14:05")
    upgraded.run_at(16, "09:59")

    assert upgraded.out_of_date() == {"stale": ["price"]}
    for before, after in zip(rows, [*shop.rows(), *topics.rows()], strict=True):
        reworded = ("note", "post_status") if before["id"] == "stale" else ()
        assert {name: after[name] for name in before if name not in reworded} == {
            name: before[name] for name in before if name not in reworded
        }
    assert "held" in shop.row("stale")["post_status"]
    assert (upgraded.posted, shop.published()) == ([], published)
    (alert,) = events.between(0, math.inf)[len(past) :]
    assert alert.kind == "outdated"
    assert [row["id"] for row in rows if f"({row['id']})" in alert.message] == ["stale"]

    upgraded.run_at(16, "10:00")
    assert upgraded.posted == ["Cup planned"]
    upgraded.run_at(20, "10:00")
    upgraded.run_at(25, "10:00")
    assert upgraded.posted == ["Cup planned", "Cup own-voice"]
    assert "handed over" in topics.row("article")["post_status"]
    assert (upgraded.charges, take_keys(shop.home)) == ((0, 0, 0, 0), bought)


def stored_but_for_prices(shop):
    def read(fields):
        parsed = ("price", "offer_ends", "price_cells", "inputs_version")
        return {name: value for name, value in fields.items() if name not in parsed}

    files = shop.home.glob(".state/media/*/*.json")
    return {file: json.loads(file.read_bytes(), object_hook=read) for file in files}


@pytest.mark.parametrize("killed_after", ["script", "product", "draft"])
def test_every_asset_opens_and_stays_current_though_the_parsing_of_prices_is_killed(upgraded, killed_after):
    factories, save = (upgraded.topics.products.factory, upgraded.topics.works.factory), Store.save_manifest

    def assets():
        for factory in factories:
            for row_id in factory.ledger.records.all():
                steps = (step for step in factory.pipeline.steps if factory.store.manifest(row_id, step.name))
                yield from ((factory.store, row_id, step) for step in steps)

    def current():
        return [
            (row_id, step.name)
            for store, row_id, step in assets()
            if store.manifest(row_id, step.name).inputs_version
            == inputs_version([store.manifest(row_id, name) for name in step.inputs], "")
        ]

    def migrate():
        for factory in factories:
            factory.migrate(factory.open_sheet().read())

    def save_and_die(store, row_id, name, manifest):
        save(store, row_id, name, manifest)
        if name == killed_after:
            raise KeyboardInterrupt

    before = current()
    with mock.patch.object(Store, "save_manifest", save_and_die), pytest.raises(KeyboardInterrupt):
        migrate()
    migrate()

    assert {("offer", "video"), ("article", "draft")} <= set(before)
    assert current() == before
    assert all(
        store.load(row_id, step.name, step.output, upgraded.shop.home) for store, row_id, step in assets()
    )
    offer = factories[0].store.load("offer", "product", VideoProduct, upgraded.shop.home)
    assert (offer.price.on_sale(), offer.last_day.day) == (True, 31)


def test_the_migrations_change_only_prices_and_versions_and_hold_back_only_the_row_that_was_already_stale(
    upgraded,
):
    shop, factory = upgraded.shop, upgraded.topics.products.factory
    before = stored_but_for_prices(shop)

    factory.migrate(factory.open_sheet().read())

    assert before
    assert stored_but_for_prices(shop) == before
    assert [row_id for row_id, each in factory.ledger.records.all().items() if each.remake_tried] == ["stale"]


def test_remaking_what_the_release_made_buys_nothing(upgraded):
    shop, topics = upgraded.shop, upgraded.topics
    scripts = {row_id: shop.row(row_id)["script"] for row_id in ("live", "sizes", "offer")}
    for row_id in scripts:
        shop.type(row_id, status="pending")
    topics.type("article", status="pending")

    upgraded.run_at(15, "14:05")

    assert {row_id: shop.row(row_id)["script"] for row_id in scripts} == scripts
    assert {shop.row(row_id)["status"] for row_id in scripts} == {"done"}
    assert topics.row("article")["error_message"] == ""
    assert (upgraded.charges, upgraded.posted) == ((0, 0, 0, 0), [])


def test_a_shops_own_format_and_testimonial_cells_change_no_old_row_until_they_are_edited(upgraded):
    shop, theirs = upgraded.shop, {"format": "Poster", "testimonial": "Lovely cups. - Ann"}
    for row_id in ("live", "planned"):
        shop.type(row_id, **theirs)
    shop.type("live", status="pending")
    script = shop.row("live")["script"]

    upgraded.run_at(15, "14:05")
    upgraded.run_at(16, "10:00")

    live = shop.row("live")
    assert (live["status"], live["script"], live["drive_link"][-4:]) == ("done", script, ".mp4")
    assert theirs.items() <= live.items()
    assert (upgraded.charges, upgraded.posted) == ((0, 0, 0, 0), ["Cup planned"])
    assert upgraded.out_of_date() == {"stale": ["price"]}
    shop.type("live", format="carousel")
    upgraded.run_at(16, "10:05")
    assert upgraded.out_of_date()["live"] == ["format"]


def test_a_row_of_the_release_gets_the_new_look_when_it_is_remade_at_no_cost(upgraded):
    upgraded.shop.configure(video={"style": "story"})
    upgraded.shop.type("live", status="pending")
    works = upgraded.topics.products
    works.run()
    (cut,) = works.factory.store.manifest("live", "video").value["cuts"]
    assert "product_clear" in [check["name"] for check in cut["checks"] if check["passed"]]
    assert works.factory.store.manifest("live", "footage").value["shots"][-1]["subject"]["details"]
    assert upgraded.charges == (0, 0, 0, 0)


@pytest.mark.parametrize("ran_first", [True, False], ids=["after the first pass", "while it was stopped"])
@pytest.mark.usefixtures("stock_videos")
def test_a_changed_price_is_remade_before_its_planned_post_goes(upgraded, ran_first):
    shop = upgraded.shop
    shop.configure(script={"provider": "template"})
    upgraded.run_at(15, "14:05", work=ran_first)
    shop.type("own-voice", price="475")
    shop.type("planned", price="490")

    upgraded.run_at(16, "10:00")
    # Its new words need a new voice, which only a person may ask for.
    assert (upgraded.posted, upgraded.charges) == ([], (0, 0, 0, 0))
    assert "held" in shop.row("planned")["post_status"]
    # Its recording may speak the old price.
    assert shop.row("own-voice")["status"] == "review"
    shop.type("own-voice", status="approved")
    upgraded.run_at(20, "10:00")

    (post,) = upgraded.youtube.posts
    assert ("475" in post.text, "450" in post.text) == (True, False)
    assert "475" in shop.row("own-voice")["script"]
    assert upgraded.charges == (0, 0, 0, 0)


@pytest.mark.parametrize("remade", [False, True])
@pytest.mark.usefixtures("stock_videos")
def test_a_post_of_the_release_gets_the_edition_that_it_shows(upgraded, remade):
    factory = upgraded.topics.products.factory
    record = factory.ledger.records.one("live")
    if remade:
        record.written = record.written | {"finished_at": "2027-01-15 14:00:00"}
        factory.ledger.records.commit(Changes(factory.ledger.records.queue(), {"live": record}))

    upgraded.run_at(15, "14:05")

    stored = PostLog.of(factory).rows(["live", "planned"])
    (live,), (planned,) = (row.posts.values() for row in stored.values())
    assert (live.predates(record), live.edition is None, planned.edition) == (remade, False, None)
    assert (upgraded.charges, upgraded.posted) == ((0, 0, 0, 0), [])


def test_the_releases_imports_are_sorted_into_a_source_for_each_brand(upgraded):
    shop, factory = upgraded.shop, upgraded.topics.products.factory
    shop.add_brand("other")
    shop.append(id="woo-2", product="Pin", brand="Other")
    stored = {"currency": "USD", "cells": {"woo-1": {}, "woo-2": {}}, "rows": {"woo-1": "live"}}
    factory.ledger.key_values.put("import/WooCommerce", json.dumps(stored))

    upgraded.run_at(15, "14:05")

    memory = recall(factory, "WooCommerce")
    assert [(source.ids, source.brand) for source in memory.sources] == [
        ({"woo-1"}, ""),
        ({"woo-2"}, "other"),
    ]
    assert (memory.others_of({"woo-1"}), memory.currency_of({"woo-2"}, "")) == (set(), "USD")
