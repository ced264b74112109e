"""Every test here runs on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from rs_factory.engine.ledger import Ledger
from rs_factory.engine.ledger.assignments import Assignment, Lease, Order, close_assignment, open_assignment
from rs_factory_tests.harness.command import ON_WINDOWS
from rs_factory_tests.servers.postgres import PostgresServer
from rs_factory_tests.support import make_settings


@pytest.fixture(scope="session")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """Of a database with nothing in it."""
    address = ""
    if request.param == "postgresql":
        (postgres := request.getfixturevalue("postgres")).empty()
        address = postgres.url
    name = "dad's ร้าน 100%" + ("" if ON_WINDOWS else "?")  # Windows allows no ? in a name
    settings = make_settings(tmp_path / name, cluster={"database_url": address})
    settings.state.mkdir(parents=True)
    return settings.ledger_url


@pytest.fixture
def ledger(url):
    return Ledger.open(url)


def assign_to(ledger, product="cup", attempt=1, **order):
    """As the reconciler does it: whatever assignment the product had is closed."""
    assignment = Assignment(
        Lease(product, attempt), Order(cells={"product": "ถ้วย\0"}, **order), expires_at=100
    )
    with ledger.database.writing() as connection:
        close_assignment(connection, assignment.lease)
        open_assignment(connection, assignment)
    return assignment


def at_once(count, act):
    """What `act(number)` returns in each of `count` threads. Each has a connection of its own."""
    start = threading.Barrier(count)

    def racer(number):
        start.wait()
        return act(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(racer, range(count)))
