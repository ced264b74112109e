"""Estimates the cost of rows that have not been made, without fetching their photos."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image

from rs_factory.engine.factory import Factory
from rs_factory.errors import RowError
from rs_factory.sheet.cells import references
from rs_factory.videos.columns import COLUMNS
from rs_factory.videos.costs import price_to_finish
from rs_factory.videos.footage.cutouts import MOST_SEGMENTED
from rs_factory.videos.snapshot import read_product


def usual_costs(factory: Factory, rows: Sequence[Mapping[str, str]]) -> list[float]:
    """Return the cost of each row that can be made, as if nothing had been bought. Raise RowError if none can."""
    bills, errors = [], []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # Random noise is priced in full: it matches no earlier purchase, and has no plain backdrop to remove.
        stand_ins = [scratch / f"{number}.png" for number in range(MOST_SEGMENTED)]
        for file in stand_ins:
            Image.effect_noise((400, 400), 100).convert("RGB").save(file, compress_level=0)
        for cells in rows:
            try:
                bills.append(_usd(factory, cells, stand_ins, scratch))
            except RowError as error:
                errors.append(error)
    if errors and not bills:
        raise errors[0]
    return bills


def _usd(factory: Factory, cells: Mapping[str, str], stand_ins: list[Path], scratch: Path) -> float:
    product = read_product(
        factory.settings, "not yet made", COLUMNS.facts_of(cells) | {"photos": ""}, scratch
    )
    photos = tuple(stand_ins[: len(references(cells.get("photos", "")))])
    return price_to_finish(factory, product.replace(photos=photos), scratch)
