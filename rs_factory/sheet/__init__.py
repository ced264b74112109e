"""The queue as people keep it: a CSV file, an Excel workbook, a Google Sheet or an Airtable table."""

from collections.abc import Callable

from rs_factory.errors import SetupError
from rs_factory.settings import Settings
from rs_factory.sheet.airtable.allowance import Allowance
from rs_factory.sheet.files.csv_sheet import CsvSheet
from rs_factory.sheet.table import Sheet, Table

__all__ = ["Allowance", "open_sheet"]


def open_sheet(
    settings: Settings,
    table: Table,
    before_request: Callable[[], None] = lambda: None,
    allowance: Allowance | None = None,
    *,
    cache_layout: bool = False,
) -> Sheet:
    """Open a table's sheet without reading it. `before_request` runs before each request to Google, and may wait.

    Airtable rations its calls, so it needs an `allowance`. With `cache_layout`, it saves calls by remembering its
    fields.
    """
    if table.is_airtable:
        from rs_factory.sheet.airtable.sheet import AirtableSheet

        assert allowance, "every call must be counted: use Factory.open_sheet"
        return AirtableSheet(settings, table, allowance, cache_layout=cache_layout)
    if table.is_google_sheet:
        from rs_factory.sheet.google.sheet import GoogleSheet

        return GoogleSheet(settings, table, before_request)
    path = settings.path(table.source)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return CsvSheet(path, settings, table)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from rs_factory.sheet.files.workbook import XlsxSheet

        return XlsxSheet(path, settings, table)
    raise SetupError(
        f'{table.section}.source is "{table.source}". '
        "It must be a .csv file, an .xlsx file, or the link of a Google Sheet or an Airtable table."
    )
