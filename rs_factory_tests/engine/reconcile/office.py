"""The real reconciler and ledger, with a sheet in memory and runs that end when and how a test says."""

import math
from contextlib import suppress
from pathlib import Path
from unittest import mock

import sqlalchemy as sa

from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import Brands
from rs_factory.engine.ledger import Ledger, tables
from rs_factory.engine.ledger.assignments import Result
from rs_factory.engine.ledger.database import Database
from rs_factory.engine.reconcile import shell
from rs_factory.engine.reconcile.models import PassOptions, RowRequest, Run, StepFailure
from rs_factory.engine.takes import Quote
from rs_factory.errors import LeaseLost, NoAnswer, PassingError, Text
from rs_factory.sheet.grid import Grid
from rs_factory.sheet.rows import Rows
from rs_factory.values import DeliveredFile
from rs_factory.videos.columns import COLUMNS, products_table
from rs_factory.videos.pipeline import VIDEOS
from rs_factory_tests.support import VirtualClock, make_settings

_TABLE = products_table(make_settings(Path()))


class MemorySheet:
    """Rows are dicts that a test edits in place. They are found again by the code that real sheets use."""

    def __init__(self):
        self.rows, self.published = [], []
        self.writes, self.stamped = 0, ""
        # "read", "write" or "publish", or "write answer" or "publish answer" to fail after taking effect.
        self.failing = set()
        # What people do between the next read and its write.
        self.meanwhile = []

    def read(self):
        self._pass("read")
        return self._products().rows

    def write(self, edits):
        while self.meanwhile:
            self.meanwhile.pop(0)()
        self._pass("write")
        self.writes += 1
        batch = self._products().plan(edits)
        changes, landed = batch.changes, batch.landed
        by_row = {}
        for (row, column), text in changes.items():
            by_row.setdefault(row - 1, {})[COLUMNS.names[column]] = str(text)
        for index, cells in by_row.items():
            self.change(self.rows[index], cells)
        self._pass("write answer")
        return landed

    def stamp(self):
        return self.stamped

    def swap_stamp(self, old, new):
        self.stamped = new if self.stamped == old else self.stamped
        return self.stamped == new

    def change(self, row, cells):
        row |= cells

    def publish(self, lines):
        self._pass("publish")
        self.writes += 1
        self.published += [line.link for line in lines if line.link not in self.published]
        self._pass("publish answer")

    def _pass(self, point):
        if point in self.failing:
            raise (NoAnswer if "answer" in point else PassingError)("The sheet did not answer.")

    def _products(self):
        cells = [list(COLUMNS.names), *([row[column] for column in COLUMNS.names] for row in self.rows)]
        return Rows(Grid("Products", cells), _TABLE)


class Office:
    """Also the reconciler's `Runs`. The brand `careful` has review switched on."""

    def __init__(self, home, sheet=None, **sections):
        for brand in ("quick", "careful"):
            (folder := home / "brands" / brand).mkdir(parents=True, exist_ok=True)
            (folder / "brand.toml").write_text(f'name = "Cups"\nreview = {str(brand == "careful").lower()}')
        (home / ".state").mkdir(exist_ok=True)
        self.home, self.clock, self.sheet = home, VirtualClock(), sheet or MemorySheet()
        self.ledger = _ledger_in_memory(home)
        self.runs, self.ended_runs, self.partitions, self.started = {}, [], set(), []
        self.waiting = 0
        self.configure(**sections)

    def configure(self, **sections):
        settings = make_settings(self.home, **{"shop": {"language": "en"}} | sections)
        self.factory = Factory(settings, VIDEOS, self.clock)
        vars(self.factory)["ledger"] = self.ledger

    def add(self, id, **cells):
        usual = {"id": id, "product": f"Cup {id}", "price": "100", "brand": "quick", "status": "pending"}
        self.sheet.rows.append(row := dict.fromkeys(COLUMNS.names, "") | usual | cells)
        return row

    def add_running(self, id, **cells):
        row = self.add(id, **cells)
        self.make_a_pass()
        return row

    def add_made(self, id, **cells):
        row = self.add(id, **cells)
        self.work()
        return row

    def copy(self, row, **cells):
        self.sheet.rows.append(copy := row | cells)
        return copy

    def make_a_pass(self, *, start=True, failing=(), **wishes):
        self.sheet.failing = set(failing)
        with mock.patch.object(Factory, "open_sheet", return_value=self.sheet):
            outcome = shell.reconcile(self.factory, self, PassOptions(**{"launch": True} | wishes))
        self.started += [assignment.lease.row_id for assignment in outcome.opened]
        for assignment in outcome.opened if start else ():
            self.start(assignment)
        return outcome

    def work(self):
        """Passes, with every run succeeding, until none is left."""
        for _ in range(30):
            for assignment in self.assignments.values():
                self.succeed(assignment)
            outcome = self.make_a_pass()
            if not self.assignments:
                return outcome
        raise AssertionError("the queue never emptied")

    def ask(self, product, *, whole_graph=True, delivers=True, **options):
        only = ("video",) if not delivers else () if whole_graph else ("video", "drive_link")
        ask = RowRequest(product, f"asked {product} {len(self.started)}", only)
        return self.make_a_pass(launch=False, ask=ask, **options)

    def start(self, assignment):
        self.ledger.assignments.start(assignment.lease, f"run {assignment.lease}", assignment.expires_at)
        self.runs[assignment.lease] = Run("running")

    def succeed(self, assignment):
        """Says whether the ledger took the result."""
        product, order = assignment.lease.row_id, assignment.order
        self.runs[assignment.lease] = Run("succeeded")
        if not order.delivers:
            return False
        ours = {
            column: f"{product}: {column} at {order.cells.get('price')}" for column in ("script", "post_text")
        }
        link = f"{product}: {'preview' if order.preview else 'video'}"
        facts = {column: text for column, text in order.cells.items() if column in COLUMNS.facts}
        brands = Brands(self.factory)
        brand = brands.current(order.cells.get("brand") or order.sources.inherited("brand"), "en")
        result = Result(
            files=(DeliveredFile(id=product, product="", brand="", platform="", folder="", link=link),),
            made_from=facts | {"script": order.cells.get("script", ours["script"])},
            brand=brands.keep(brand) if brand else "",
            notes=(Text(link, link),) if order.preview else (),
            **{column: text for column, text in ours.items() if column not in order.cells},
        )
        with suppress(LeaseLost):
            self.ledger.assignments.finish(assignment.lease, result)
            return True
        return False

    def fail(self, assignment, *blames):
        failures = (
            StepFailure("video", blame, Text(f"A {blame} fault.", "ขัดข้อง"), "stderr") for blame in blames
        )
        self.runs[assignment.lease] = Run("failed", tuple(failures))

    def buy(self, assignment, usd):
        quote = Quote(provider="kling", usd=usd, inputs={})
        return self.ledger.purchases.reserve(
            assignment, "take", quote, self.factory.limits(assignment), self.clock.now()
        )

    def outlast_leases(self):
        self.clock.sleep(self.factory.settings.queue.lease_seconds + 1)

    def redos(self, product, step):
        return self.ledger.takes.number(product, step) - 1

    def back_up(self):
        return _ENGINE.raw_connection().serialize()

    def restore(self, backup):
        _ENGINE.raw_connection().deserialize(backup)

    @property
    def assignments(self):
        return {assignment.lease.row_id: assignment for assignment in self.ledger.assignments.all()}

    @property
    def alerts(self):
        return sorted(event.kind for event in self.ledger.events.between(0, math.inf) if event.kind != "done")

    def look(self, assignment):
        return self.runs.get(assignment.lease)

    def end_run(self, assignment):
        self.ended_runs.append(assignment.lease.row_id)

    def count_waiting(self):
        return self.waiting

    def add_partitions(self, name, products):
        self.partitions.update(products)


def _ledger_in_memory(home):
    """A file's connections and syncs would be most of these tests' time."""
    database = Database(f"sqlite:///{home}/ledger")
    database.engine = _ENGINE
    with database.writing() as connection:
        for table in tables.metadata.sorted_tables:
            table.create(connection, checkfirst=True)
            connection.execute(table.delete())
    return Ledger(database)


# One for all offices, since an engine compiles each statement once.
_ENGINE = sa.create_engine("sqlite://", poolclass=sa.StaticPool)
