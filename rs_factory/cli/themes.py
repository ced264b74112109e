"""`rs-factory themes`: one product in every theme and format."""

import io
import tempfile
from pathlib import Path

import typer

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Order
from rs_factory.errors import SetupError
from rs_factory.files import write_whole
from rs_factory.settings import load_settings
from rs_factory.settings.starter import home_or_sample
from rs_factory.videos.pipeline import VIDEOS
from rs_factory.videos.snapshot import read_order
from rs_factory.videos.theme_sheet import draw_theme_sheet

_BARE = "Themes are drawn from a row that has a product's name and a photo. Add those first."


def show_themes(home_option: Path | None, row_id: str) -> None:
    settings = load_settings(home_or_sample(home_option))
    factory = Factory(settings, VIDEOS)
    rows = factory.open_sheet().read()
    if row_id:
        row = next((row for row in rows if row["id"].casefold() == row_id.casefold()), None)
    else:
        row = next((row for row in rows if row["product"] and row["photos"]), None)
    if row is None:
        raise SetupError(
            f"No row has the id {row_id}. See rs-factory status for the ids." if row_id else _BARE
        )
    order = Order(cells=dict(row.cells), sources=factory.source_rows(rows).of(row["id"], row["made_from"]))
    picture, file = io.BytesIO(), settings.home / "themes.png"
    with tempfile.TemporaryDirectory() as scratch:
        product = read_order(settings, row["id"], order, Path(scratch), factory.clock.now())
        if not all(each.photos for each in product.items or [product]):
            raise SetupError(_BARE)
        draw_theme_sheet(settings, product, Path(scratch)).save(picture, "PNG", compress_level=3)
    write_whole(file, picture.getvalue())
    typer.echo(f"{product.name}, in every theme and format: {file}")
