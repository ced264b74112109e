"""Writes the table of sample topics for `rs-factory init --topics`."""

import csv
import io
from pathlib import Path

from rs_factory.errors import SetupError
from rs_factory.files import read_text, write_whole
from rs_factory.settings import Settings
from rs_factory.settings.starter import SAMPLE, SAMPLE_TOPICS
from rs_factory.sheet.table import Table


def write_sample_topics(settings: Settings, table: Table) -> str:
    """Write the sample topics unless the file exists, and return a sentence that says what was done."""
    file, products = settings.path(table.source), settings.path(settings.sheet.source)
    if file.resolve() == products.resolve() and file.suffix.lower() == ".csv":
        raise SetupError(f"{table.source} holds the products. Name another file, such as topics.csv.")
    if file.exists():
        return f"{table.source} is there already."
    if file.suffix.lower() not in (".csv", ".xlsx"):
        raise SetupError(
            f'"{table.source}" cannot hold topics. '
            "Name a .csv or an .xlsx file, or give the link of a Google Sheet or an Airtable base."
        )
    rows = list(csv.DictReader(io.StringIO(read_text(SAMPLE / SAMPLE_TOPICS), newline="")))
    can_be_made = _has_products(products, [row["made_from"] for row in rows])
    if not can_be_made:
        rows = [row | {"status": "", "brand": "", "made_from": ""} for row in rows]
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    write_whole(file, _csv(lines) if file.suffix.lower() == ".csv" else _workbook(lines, table.tab))
    return f"Wrote {table.source}, with {len(rows)} sample topics{'' if can_be_made else ' as drafts'}."


def _has_products(sheet: Path, ids: list[str]) -> bool:
    """Return whether the sheet still has the sample products that the sample topics are about."""
    return sheet.is_file() and all(f"\n{each},".encode() in sheet.read_bytes() for each in ids)


def _csv(lines: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(lines)
    return text.getvalue().encode("utf-8-sig")


def _workbook(lines: list[list[str]], tab: str) -> bytes:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(tab)
    for line in lines:
        sheet.append([cell or None for cell in line])
    book.save(content := io.BytesIO())
    return content.getvalue()
