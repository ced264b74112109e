"""Each migration is safe to kill and to repeat."""

import math
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from rs_factory.engine.ledger import Ledger
from rs_factory.engine.ownership import STORE_KEY
from rs_factory.engine.storage.files import FolderFiles
from rs_factory.engine.storage.store import Store
from rs_factory.videos.posts import POSTS
from rs_factory_tests.faults.rows import run_only
from rs_factory_tests.harness.in_process import GRAPH
from rs_factory_tests.release.shop import unpack_release


def test_the_first_releases_events_and_leases_are_read_whole_after_a_failed_try(quick_shop):
    shop = unpack_release(quick_shop)

    def run(statement):
        with closing(sqlite3.connect(shop.settings.ledger_file)) as ledger, ledger:
            return ledger.execute(statement).fetchall()

    run("""update claims set work_order = json_set(work_order, '$.tests_line', json('true'))""")
    run("""update claims set result = '{"lines": [], "made_from": {}, "script": "Hi"}'""")
    run("create trigger killed before update on claims begin select raise(abort, 'killed'); end")
    stored = run("select * from events")
    with pytest.raises(Exception, match="killed"):
        Ledger.open(shop.settings.ledger_url)
    assert run("select * from events") == stored
    run("drop trigger killed")

    ledger = Ledger.open(shop.settings.ledger_url)

    events = [(event.row_id, len(event.files)) for event in ledger.events.between(0, math.inf)]
    assert events == [("template", 1), ("done", 1), ("review", 1), ("failed", 0)]
    (assignment,) = ledger.assignments.all()
    assert assignment.order.tests_pause
    assert (assignment.result.files, assignment.result.model_extra) == ((), {"script": "Hi"})


def test_the_first_releases_deliveries_are_recorded_once_though_a_pass_is_killed(quick_shop):
    shop, put = unpack_release(quick_shop), FolderFiles.put

    def recorded():
        return sorted(file.parent.name for file in shop.home.glob(".state/media/*/delivered.json"))

    def put_and_die(*arguments):
        put(*arguments)
        raise KeyboardInterrupt

    with mock.patch.object(FolderFiles, "put", put_and_die), pytest.raises(KeyboardInterrupt):
        shop.works.make_a_pass()
    assert len(recorded()) == 1

    shop.works.make_a_pass()

    assert recorded() == ["done", "template"]
    for row_id in recorded():
        (post,) = POSTS.content(shop.works.factory, row_id, {}, shop.home).posts.values()
        assert post.video.file.read_bytes() == (shop.home / shop.row(row_id)["drive_link"]).read_bytes()
    with mock.patch.object(FolderFiles, "listing", side_effect=AssertionError):
        assert shop.works.make_a_pass().planned


def test_only_the_unchanged_rows_of_the_first_release_get_versions_though_a_pass_is_killed(quick_shop):
    shop, save = unpack_release(quick_shop), Store.save_manifest
    shop.type("template", price="999")

    def versions(row_id):
        manifests = (shop.works.factory.store.manifest(row_id, name) for name in GRAPH)
        return {bool(manifest.inputs_version) for manifest in manifests}

    def save_and_die(store, row_id, name, manifest):
        save(store, row_id, name, manifest)
        if name == "voiceover":
            raise KeyboardInterrupt

    with mock.patch.object(Store, "save_manifest", save_and_die), pytest.raises(KeyboardInterrupt):
        shop.works.make_a_pass()
    assert versions("done") == {True, False}

    shop.works.make_a_pass()

    assert (versions("done"), versions("template")) == ({True}, {False})
    (failure,) = run_only(shop, "template", "video", "drive_link").failures
    assert "no longer agree with the row: product" in failure.text.en
    assert run_only(shop, "done", "video", "drive_link").phase == "succeeded"
    assert shop.charges == (0, 0, 0)


def test_the_first_releases_store_is_recorded_only_once_it_is_found(quick_shop):
    shop = unpack_release(quick_shop)
    (shop.home / ".state/media").rename(shop.home / "mine")
    assert "rs-factory move" in str(shop.works.make_a_pass().trouble)
    assert shop.works.factory.ledger.key_values.starting_with("upgrades/") == {}

    shop.configure(storage={"root": "mine"})

    assert shop.works.make_a_pass().trouble is None
    assert shop.works.factory.ledger.key_values.get(STORE_KEY) == "mine"
    assert (shop.works.factory.migrations_due(), shop.charges) == ({}, (0, 0, 0))
