"""The posting office, with its table in the Airtable stand-in and every call really made."""

from contextlib import ExitStack, suppress
from dataclasses import replace

from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import reconcile
from rs_factory.errors import FactoryError
from rs_factory.posting.post_log import PostLog
from rs_factory.sheet.airtable.preparing import prepare
from rs_factory.videos.posts import POSTS
from rs_factory_tests.engine.reconcile.office import Office
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.posting.office import MINUTE, PostingOffice
from rs_factory_tests.servers.airtable import AirtableServer


class AirtableOffice(PostingOffice):
    """Its base is as `init` leaves it."""

    def __init__(self, home):
        ExitStack.__init__(self)
        self.source, self.delivered = replace(POSTS, content=self.content), {}
        self.base = self.enter_context(AirtableServer())
        Office.__init__(self, home)
        self.base.clock = self.clock
        self.accounts = self.enter_context(Accounts(home, self.clock, "quick"))
        self.accounts.secret("AIRTABLE_API_KEY", self.base.token)
        self.read_settings()
        self.log = PostLog(self.ledger.database, "")
        prepare(self.factory.allowance.api(self.base.link), self.factory.settings, self.factory.table)

    def configure(self, calls=1000, **sections):
        airtable = {"base_url": self.base.url, "calls_per_month": calls}
        super().configure(sheet={"source": self.base.link}, airtable=airtable, **sections)

    def add(self, id, **cells):
        usual = {"id": id, "product": f"Cup {id}", "price": "100", "brand": "quick", "status": "pending"}
        return self.base.append(**usual | cells)

    def type(self, row_id, **cells):
        self.base.type(self.base.find(id=row_id), **cells)

    def row(self, row_id):
        (row,) = (row for row in self.base.rows() if row["id"] == row_id)
        return row

    def make_a_pass(self, **wishes):
        """As the sensor makes it, unless `routine` is False."""
        outcome = reconcile(self.factory, self, PassOptions(**{"launch": True, "routine": True} | wishes))
        for assignment in outcome.opened:
            self.started.append(assignment.lease.row_id)
            self.start(assignment)
        return outcome

    def tick(self):
        """What `up` does in a turn. A run ends well by the next one."""
        for assignment in self.assignments.values():
            self.succeed(assignment)
        outcome = self.make_a_pass()
        for row_id in self.log.due(self.clock.now()):
            with suppress(FactoryError):
                self.sender(row_id).run()
        return outcome

    def wait(self, seconds, step=10 * MINUTE):
        """With the factory on. The calls that it took."""
        calls = self.base.count("/v0/")
        super().wait(seconds, step)
        return self.base.count("/v0/") - calls

    def leave(self, calls):
        """Lower the factory's allowance, so that it has this many calls left."""
        self.configure(calls=self.base.count("/v0/") + calls)

    def use_up_spare_calls(self, but=0):
        allowance = self.factory.allowance
        for _ in range(allowance.spare() - but):
            allowance._take_turn()
