import sys

import pytest

from rs_factory.cli.start import check_cluster
from rs_factory.errors import PassingError, RowError, SetupError, Text
from rs_factory.media.fetch import Fetcher
from rs_factory_tests.harness.command import free_port
from rs_factory_tests.servers.postgres import PostgresServer
from rs_factory_tests.servers.redis import RedisServer
from rs_factory_tests.support import make_settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a cluster runs only on Linux")

SHARED = {
    "sheet": {"source": "https://docs.google.com/spreadsheets/d/abc/edit"},
    "storage": {"root": "gs://trophies"},
    "delivery": {"provider": "drive"},
}


def cluster(home, database_url=None, broker_url=None, **sections):
    addresses = {
        "database_url": f"postgresql://127.0.0.1:{free_port()}/a" if database_url is None else database_url,
        "broker_url": f"redis://127.0.0.1:{free_port()}" if broker_url is None else broker_url,
    }
    return make_settings(home, **SHARED | {"cluster": addresses} | sections)


@pytest.mark.parametrize(
    ("local", "key"),
    [
        ({"database_url": ""}, "cluster.database_url"),
        ({"sheet": {}}, "sheet.source"),
        ({"storage": {}}, "storage.root"),
        ({"delivery": {}}, "delivery.provider"),
    ],
)
def test_a_broker_is_refused_beside_anything_local(tmp_path, local, key):
    with pytest.raises(SetupError, match=rf"disk\. Set {key} to [^,]+$"):
        check_cluster(cluster(tmp_path, **local))


@pytest.mark.parametrize("module", ["dagster_celery", "dagster_postgres", "redis"])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SetupError, match=r"pip install '\.\[cluster\]'"):
        check_cluster(cluster(tmp_path))
    assert check_cluster(make_settings(tmp_path)) == "One machine, with SQLite."


@pytest.mark.parametrize(
    "address",
    [
        {"database_url": "postgresql://me:hush@hush@127.0.0.1/a"},
        {"database_url": "postgresql://me:hush/hush@127.0.0.1/a"},
        {"database_url": "mysql://me:hush@127.0.0.1/a"},
        {"broker_url": "redis://:12#hush@127.0.0.1"},
        {"broker_url": "amqp://me:hush@127.0.0.1"},
    ],
)
def test_an_address_that_would_be_misread_is_refused_without_being_repeated(tmp_path, address):
    with pytest.raises(SetupError, match=f"cluster.{next(iter(address))} must look like") as raised:
        check_cluster(cluster(tmp_path, **address))
    assert "hush" not in str(raised.value)


def test_the_check_tells_which_servers_and_workers_answer(tmp_path):
    with PostgresServer() as postgres, RedisServer() as redis:
        from rs_factory.execution.step_messages import StepMessages

        database = postgres.url
        assert check_cluster(cluster(tmp_path, database, "")) == "One machine, with PostgreSQL."
        settings = cluster(tmp_path, database, redis.url)
        assert check_cluster(settings).startswith("No worker")
        StepMessages(settings).announce_worker("attic-1")
        assert check_cluster(settings).endswith("Workers: attic-1.")
        for wrong in (
            cluster(tmp_path, database.replace("42@", "43@"), redis.url),
            cluster(tmp_path, database, redis.url.replace("42@", "43@")),
        ):
            with pytest.raises(PassingError, match="password") as raised:
                check_cluster(wrong)
            assert "hush" not in str(raised.value)


@pytest.mark.parametrize("typed", ["photos/cup.png", "photos/not here.png", "brands/../photos/cup.png"])
def test_a_row_may_name_no_local_file_but_a_brands(shop, tmp_path, typed):
    fetcher, label = Fetcher(cluster(shop.home)), Text("Photo 1", "รูปที่ 1")
    assert fetcher.fetch("brands/example/logo.png", label, tmp_path, kind="image")
    with pytest.raises(RowError, match=r"Photo 1 is a file on one machine.*Google Drive"):
        fetcher.fetch(typed, label, tmp_path, kind="image")
