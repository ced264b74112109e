"""A shop's topics table, the people who type in it, and the vendors behind it."""

import tempfile
from pathlib import Path

from rs_factory.articles.pipeline import ARTICLES
from rs_factory.articles.posts import POSTS
from rs_factory.engine.reconcile.models import RowRequest
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.post_run import Sender
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.servers import dataforseo, gemini
from rs_factory_tests.servers.anthropic import AnthropicServer
from rs_factory_tests.servers.fal import FalServer

FACTS = (
    "A cup with handles is easy for two children to lift together.\n"
    "A heavy base keeps it upright on an outdoor table.\n"
    "Keep the plate to 3 lines."
)
THAI_FACTS = "ถ้วยมีหูจับยกถ่ายรูปได้ถนัดมือ\nฐานหินมีน้ำหนัก วางแล้วมั่นคง ไม่ล้มง่าย\nข้อความบนป้ายไม่ควรเกิน 3 บรรทัด"
_HEADERS = ["id", "topic", "facts", "status"]


class _Works(InProcess):
    """A factory serves until the settings change, so that SQLAlchemy compiles each query once."""

    _factory = None

    @property
    def factory(self):
        if not self._factory or self._factory.settings != self.shop.settings:
            self._factory = super().factory
        return self._factory


class Topics:
    """It starts on the free providers, with two products that have no video."""

    def __init__(self, shop):
        """In a shop with a Google Sheet, the topics are a tab of it."""
        self.shop, self.file = shop, shop.home / "topics.csv"
        self.works, self.products = _Works(shop, ARTICLES), _Works(shop)
        self._save([])
        shop.configure(articles={"source": shop.sheets.link if shop.sheets else self.file.name})
        shop.add(
            "cup", product="Gold Cup", description="It stands on a walnut base.", price="1250", status=""
        )
        shop.add("star", product="Star Award", description="A star, 20 cm tall.", price="890", status="")

    def use_dataforseo(self):
        self.dataforseo = self.shop.enter_context(dataforseo.DataForSeoServer())
        self.shop.configure(research={"provider": "dataforseo", "base_url": self.dataforseo.url})
        self._secrets(DATAFORSEO_LOGIN=dataforseo.LOGIN, DATAFORSEO_PASSWORD=dataforseo.PASSWORD)
        return self.dataforseo

    def use_model(self, name, **settings):
        if name == "claude":
            self.model = self.shop.enter_context(AnthropicServer())
            self.shop.configure(script={"base_url": self.model.url})
        else:
            self.model = self.shop.enter_context(gemini.GeminiServer())
            self.shop.configure(draft={"base_url": self.model.url})
            self._secrets(GEMINI_API_KEY=gemini.KEY)
        self.shop.configure(draft={"provider": name} | settings)
        return self.model

    def use_fal(self):
        self.fal = self.shop.enter_context(FalServer(self.shop.clock))
        self.shop.configure(art={"provider": "fal"}, footage={"base_url": self.fal.url})
        return self.fal

    def use_paid_providers(self, model="claude", **settings):
        self.use_dataforseo()
        self.use_model(model, **settings)
        self.use_fal()

    @property
    def charges(self):
        """How many searches, drafts and pictures were paid for."""
        return len(self.dataforseo.charges), len(self.model.charges), len(self.fal.charges)

    def add(self, id, **cells):
        usual = {"id": id, "topic": "Choosing a sports day cup", "facts": FACTS, "status": "pending"}
        self._save([*self.rows(), usual | cells])

    def type(self, row_id, /, **cells):
        self._save([row | cells if row["id"] == row_id else row for row in self.rows()])

    def delete(self, row_id):
        self._save([row for row in self.rows() if row["id"] != row_id])

    def make(self, row_id="t1", /, **cells):
        """Add the row or type in it, work through the queue, and read it."""
        if any(row["id"] == row_id for row in self.rows()):
            self.type(row_id, **cells)
        else:
            self.add(row_id, **cells)
        self.products.make_a_pass()
        self.works.run()
        return self.row(row_id)

    def make_only(self, *steps):
        """As a person would from Dagster's UI."""
        (assignment,) = self.works.make_a_pass(ask=RowRequest("t1", str(steps), tuple(sorted(steps)))).opened
        self.works.execute(assignment, steps)
        self.works.make_a_pass()
        return self.row()

    def send(self, row_id):
        """What a run of send_article_posts does."""
        with tempfile.TemporaryDirectory() as scratch:
            Sender(self.works.factory, POSTS, self.works, row_id, Path(scratch)).run()

    def due(self):
        return PostLog(self.works.factory.ledger.database, ARTICLES.namespace).due(self.shop.clock.now())

    def publish(self, row_id="t1", /, **cells):
        """As `make`, and then post it or bring its post up to date."""
        self.make(row_id, **{"post_at": "now"} | cells)
        for due in self.due():
            self.send(due)
        self.works.make_a_pass()
        return self.row(row_id)

    def rows(self):
        return self.shop.sheets.rows("Topics") if self.shop.sheets else self.shop._read_csv(self.file.name)

    def row(self, row_id="t1"):
        (row,) = (row for row in self.rows() if row["id"] == row_id)
        return dict.fromkeys(ARTICLES.columns.names, "") | row

    def page(self, row_id="t1"):
        return (self.shop.home / self.row(row_id)["link"]).read_text()

    def _save(self, rows):
        headers = list(dict.fromkeys([*_HEADERS, *(key for row in rows for key in row)]))
        if self.shop.sheets:
            self.shop.sheets.set_rows(
                [headers, *([row.get(key, "") for key in headers] for row in rows)], "Topics"
            )
        else:
            self.shop._write_csv(self.file.name, headers, rows)

    def _secrets(self, **secrets):
        with (self.shop.home / ".env").open("a") as file:
            file.writelines(f"{name}={secret}\n" for name, secret in secrets.items())
