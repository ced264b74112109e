"""Makes a Google Sheet ready for the office: tabs, headers, dropdowns and status colours."""

from rs_factory.errors import Language
from rs_factory.services.google.sheets import Json, SheetsApi
from rs_factory.settings import Settings
from rs_factory.sheet import published
from rs_factory.sheet.google import updates
from rs_factory.sheet.google.tab import Tab, fields, read_tab
from rs_factory.sheet.grid import Changes
from rs_factory.sheet.header import Header, HeaderNames, find_tab, tab_named
from rs_factory.sheet.rows import Rows
from rs_factory.sheet.table import Table
from rs_factory.sheet.words import status_word
from rs_factory.values import Status

_COLOURS = {
    Status.PENDING: "FFF2CC",
    Status.PROCESSING: "CFE2F3",
    Status.REVIEW: "FCE5CD",
    Status.APPROVED: "D9D2E9",
    Status.DONE: "D9EAD3",
    Status.ERROR: "F4CCCC",
    Status.CANCELLED: "E6E6E6",
}


def prepare(settings: Settings, table: Table) -> str:
    """Add whatever the sheet lacks, in one batch, and say what was done. What is there stays as it is."""
    api = SheetsApi(settings, table.source, lambda: None)
    wanted = fields(
        tab="merges,basicFilter,tables,conditionalFormats", cell="userEnteredValue,dataValidation"
    )
    every = {tab.title: tab for tab in map(read_tab, api.tabs(wanted))}
    requests: list[Json] = []

    def found_or_added(found: str | None, title: str) -> Tab:
        if found:
            return every[found]
        tab, create = updates.new_tab(title)
        requests.append(create)
        return tab

    language = settings.shop.language
    main = found_or_added(find_tab(table, list(every), lambda title: every[title].grid), table.tab)
    requests += _set_up_tab(main, table, language)
    titles = [main.title]
    if table.published_tab:
        files = found_or_added(tab_named(table.published_tab, every), table.published_tab)
        requests += _headers(files, published.additions(files.grid, table, [], language))
        titles.append(files.title)
    if requests:
        api.update(requests)
    return f"The {' and '.join(titles)} tabs {'are now' if requests else 'were already'} set up."


def _set_up_tab(tab: Tab, table: Table, language: Language) -> list[Json]:
    names, header = HeaderNames(table), Header(0, {}, language)
    if tab.grid.used_height():
        rows = Rows(tab.grid, table)
        header, language = rows.header, rows.status_language
    columns, headers = names.extend(tab.grid, header, (*table.columns.on_screen, *table.columns.usual))
    requests = _headers(tab, headers)
    if tab.height <= header.row + 1:
        requests.append({"appendDimension": {"sheetId": tab.id, "dimension": "ROWS", "length": 100}})

    def below(name: str) -> Json:
        across = {"startColumnIndex": columns[name], "endColumnIndex": columns[name] + 1}
        return {"sheetId": tab.id, "startRowIndex": header.row + 1, **across}

    words = {status_word(status, language): colour for status, colour in _COLOURS.items()}
    choices = {each.name: each.choices[language].split() for each in table.columns.all if each.choices}
    for name, options in ({"status": list(words)} | choices).items():
        if "dataValidation" not in tab.cell(header.row + 1, columns[name]) and not tab.is_typed(
            columns[name]
        ):
            # Not strict: a cell may list several platforms, or use another word that the factory knows.
            rule = {"condition": _condition("ONE_OF_LIST", options), "showCustomUi": True, "strict": False}
            requests.append({"setDataValidation": {"range": below(name), "rule": rule}})
    if "id" not in header.columns and not tab.is_typed(columns["id"]):
        as_text = {"userEnteredFormat": {"numberFormat": {"type": "TEXT"}}}  # or a typed 007 becomes 7
        requests.append(_format(below("id"), as_text, "userEnteredFormat.numberFormat"))
    coloured = [
        rule.get("booleanRule", {}).get("condition")
        for rule in tab.described.get("conditionalFormats", ())
        if any(area.get("startColumnIndex", 0) == columns["status"] for area in rule["ranges"])
    ]
    for word, colour in words.items():
        if (condition := _condition("TEXT_EQ", [word])) not in coloured:
            rule = {
                "ranges": [below("status")],
                "booleanRule": {"condition": condition, "format": _fill(colour)},
            }
            requests.append({"addConditionalFormatRule": {"rule": rule, "index": 0}})
    return requests


def _headers(tab: Tab, headers: Changes) -> list[Json]:
    cells = updates.text_cells(headers)
    requests = updates.widen(tab, cells) + updates.put(tab, cells) + updates.widen_filter(tab, cells)
    if headers and not tab.grid.used_height():
        bold = {"userEnteredFormat": {"textFormat": {"bold": True}}}
        requests.append(
            _format({"sheetId": tab.id, "endRowIndex": 1}, bold, "userEnteredFormat.textFormat.bold")
        )
    return requests


def _format(area: Json, cell: Json, field: str) -> Json:
    return {"repeatCell": {"range": area, "cell": cell, "fields": field}}


def _condition(kind: str, words: list[str]) -> Json:
    return {"type": kind, "values": [{"userEnteredValue": word} for word in words]}


def _fill(colour: str) -> Json:
    shares = (level / 255 for level in bytes.fromhex(colour))
    return {"backgroundColorStyle": {"rgbColor": dict(zip(("red", "green", "blue"), shares, strict=True))}}
