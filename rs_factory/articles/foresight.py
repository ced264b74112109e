"""Tells the planner whether a guide that it has in mind would pass the gate, and what it would cost."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rs_factory.articles.costs import price_to_finish
from rs_factory.articles.draft.gate import ArticleIndex, is_close, run_gate, sketch_of
from rs_factory.articles.draft.guide import write_guide
from rs_factory.articles.research.own_facts import own_facts
from rs_factory.articles.snapshot import read_topic
from rs_factory.catalogue.products import Product
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Order, Sources
from rs_factory.engine.sources import typed_ids
from rs_factory.errors import RowError
from rs_factory.sheet.table import Row
from rs_factory.values import Status

Cells = Mapping[str, str]


class GuideCheck:
    """Writes the built-in guide in memory. A model's draft has the same facts, and so is no more alike."""

    def __init__(
        self, factory: Factory, brand: str, products: Mapping[str, Product], topics: Sequence[Row]
    ) -> None:
        self._factory, self._brand, self._products = factory, brand, products
        self._unwritten = [row.cells for row in topics if row.status is not Status.DRAFT and not row["body"]]
        self._tried: dict[tuple[str, str], tuple[list[int], float | None]] = {}

    def price(self, cells: Cells, coming: Sequence[Cells]) -> float | None:
        """Return a guide's cost, or None if it fails a check, or is close to a written article or one to come."""
        sketch, usd = self._draft(cells)
        others = (self._draft(each)[0] for each in (*coming, *self._unwritten))
        return None if usd is None or any(is_close(sketch, other) for other in others) else usd

    def _draft(self, cells: Cells) -> tuple[list[int], float | None]:
        if (key := (cells.get("topic", ""), cells.get("made_from", ""))) not in self._tried:
            self._tried[key] = [], None
            ids = [each for each in typed_ids(key[1]) if each in self._products]
            sources = Sources(rows={each: self._products[each].facts | {"photos": ""} for each in ids})
            order = Order(cells={"brand": self._brand, **cells, "photos": ""}, sources=sources)
            with suppress(RowError), tempfile.TemporaryDirectory() as scratch:
                self._tried[key] = self._judge(order, Path(scratch))
        return self._tried[key]

    def _judge(self, order: Order, scratch: Path) -> tuple[list[int], float | None]:
        topic, sketch = read_topic(self._factory, "not yet made", order, scratch), list[int]()

        def find_duplicate(text: str, _: bool | None) -> str:
            sketch.extend(sketch_of(text))
            return ArticleIndex(self._factory, topic, is_dry_run=True).register(text, None)

        research = own_facts(topic, for_a_model=False)
        draft = run_gate(write_guide(topic, research), topic, research, find_duplicate)
        return sketch, None if draft.problems else price_to_finish(self._factory, topic, scratch)
