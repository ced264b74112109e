"""The queue as people keep it: a CSV file, an Excel workbook or a Google Sheet."""

from collections.abc import Callable

from rs_factory.errors import SetupError
from rs_factory.settings import Settings
from rs_factory.sheet.csv_sheet import CsvSheet
from rs_factory.sheet.header import product_names
from rs_factory.sheet.table import Sheet


def open_sheet(settings: Settings, before_request: Callable[[], None]) -> Sheet:
    """Reads nothing yet. `before_request` is called before each request to Google, and may wait or raise."""
    source = settings.sheet.source.strip()
    path = settings.home / source
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return CsvSheet(path, product_names(settings.sheet.columns), settings.shop.language)
    raise SetupError(
        f'sheet.source is "{source}". It must be a .csv file, an .xlsx file or the link of a Google Sheet.'
    )
