"""Sorts the products that release a0c1155 imported into sources. It kept one list for each kind of export."""

import json
from collections import defaultdict
from collections.abc import Sequence

from rs_factory.catalogue.imports.memory import Memory, Source
from rs_factory.engine.factory import Factory
from rs_factory.errors import RowError
from rs_factory.settings.brands import brand_named
from rs_factory.sheet.table import Row


def sort_imports(factory: Factory, rows: Sequence[Row]) -> None:
    """Give each brand's products a source. Only their brands tell shops apart, and nothing tells price lists."""
    cells = {row["id"].casefold(): row["brand"] for row in rows}
    brands = {typed: _folder(factory, typed) for typed in {"", *cells.values()}}
    for name, stored in factory.ledger.key_values.starting_with("import/").items():
        if (memory := Memory.model_validate_json(stored)).sources:
            continue
        ids, currency = defaultdict(set), json.loads(stored).get("currency", "")
        for each in memory.cells:
            ids[brands[cells.get(memory.rows.get(each, each).casefold(), "")]].add(each)
        sources = tuple(
            Source(ids=frozenset(own), currency=currency, brand=brand, is_mixed=name == "import/table")
            for brand, own in ids.items()
        )
        factory.ledger.key_values.put(name, memory.replace(sources=sources).model_dump_json())


def _folder(factory: Factory, brand: str) -> str:
    try:
        return brand and brand_named(factory.settings, brand).path.name
    except RowError:
        return ""  # a maker's name, whose rows are the default brand's
