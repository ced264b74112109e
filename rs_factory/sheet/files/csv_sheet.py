"""The queue as a CSV file, with published.csv beside it."""

import re
from codecs import BOM_UTF16_BE
from collections.abc import Callable, Sequence

from rs_factory.sheet import published
from rs_factory.sheet.files import saving
from rs_factory.sheet.files.csv_reading import CsvText, decode
from rs_factory.sheet.files.file_sheet import FileSheet
from rs_factory.sheet.grid import Changes, Grid, by_row, check_row_count
from rs_factory.sheet.header import HeaderNames
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.values import DeliveredFile

# Excel runs a cell that begins with one of these signs, unless an apostrophe comes first.
_RUNNABLE = re.compile(r"'*[=+\-@]")


class CsvFile:
    def __init__(
        self, name: str, content: bytes, names: HeaderNames, delimiter: str = ",", code_page: str = ""
    ) -> None:
        """Parse a file's bytes. `delimiter` is used for a file that does not show its own."""
        text, self._encoding = decode(content, code_page)
        parsed = CsvText(text, lambda top: len(names.best_row(top)[1]), delimiter)
        self._content, self._lines, self.delimiter = content, parsed.lines, parsed.delimiter
        self._starts = [0]
        rows = []
        for row, end in parsed.rows():
            rows.append(row)
            self._starts.append(end)
            check_row_count(name, len(rows))
        self.grid = Grid(name, rows)

    @property
    def ends_mid_row(self) -> bool:
        rows = self.grid.rows
        return len(rows) > 1 and len(rows[-1]) < len(rows[-2]) and not self._lines[-1].endswith(("\n", "\r"))

    def changed(self, changes: Changes) -> bytes:
        rows, texts = self.grid.rows, by_row(changes)
        records = ["".join(self._lines[a:b]) for a, b in zip(self._starts, self._starts[1:], strict=False)]
        ending = (records and _ending(records[0])) or "\r\n"
        if max(texts) >= len(records):
            if records and not _ending(records[-1]):
                records[-1] += ending
            records += [ending] * (max(texts) + 1 - len(records))
        old_width = max(map(len, rows), default=0)
        width = max(old_width, 1 + max(column for _, column in changes))
        for row, record in enumerate(records):
            # Other programs expect rows of one length; Excel's "sep=;" line is no row.
            widened = width > old_width and record.strip() and not record.lower().startswith("sep=")
            if row in texts or widened:
                records[row] = self._record(record, texts.get(row, {}), width)
        return _encode("".join(records), self._encoding, self._content)

    def _record(self, record: str, cells: dict[int, str], width: int) -> str:
        sign, ending = re.escape(self.delimiter), _ending(record)
        body = record.removesuffix(ending) + self.delimiter
        fields = re.findall(rf'((?: *"(?:[^"]++|"")*+")?[^{sign}]*){sign}', body)
        fields += [""] * (width - len(fields))
        for column, text in cells.items():
            fields[column] = _field(text)
        return self.delimiter.join(fields) + ending


def _encode(text: str, encoding: str, old: bytes) -> bytes:
    """Encode text so that Excel opens the new bytes as it did the old."""
    if old.startswith(BOM_UTF16_BE):  # Python's "utf-16" reads both byte orders, and writes only one
        return BOM_UTF16_BE + text.encode("utf-16-be")
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        # Without the mark, Excel would read UTF-8 in the machine's old code page.
        return text.encode("utf-8-sig")


def _field(text: str) -> str:
    text = f"'{text}" if _RUNNABLE.match(text) else text
    # Every delimiter is quoted, as another machine's Excel may split on another one.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\n]', text) else text


def _ending(record: str) -> str:
    return record[len(record.rstrip("\r\n")) :]


class CsvSheet(FileSheet):
    def publish(self, files: Sequence[DeliveredFile]) -> None:
        path = self._path.with_name("published.csv")

        def change(content: bytes) -> tuple[bytes | None, None]:
            delimiter = "," if content else saving.load(self._path, self._parse).delimiter
            names = HeaderNames(self._table, published=True)
            file = CsvFile(path.name, content, names, delimiter, self._code_page)
            changes = published.additions(file.grid, self._table, files, self._language)
            return file.changed(changes) if changes else None, None

        if files:
            saving.update(path, change, create=True)

    def _open(self, content: bytes) -> tuple[Rows, Callable[[Batch], bytes]]:
        file = self._parse(content)
        return Rows(file.grid, self._table), lambda batch: file.changed(batch.changes)

    def _parse(self, content: bytes) -> CsvFile:
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise saving.Damaged("it is an Excel workbook under a CSV's name")
        if not content.strip(b"\x00\xef\xbb\xbf\xff\xfe"):
            raise saving.Damaged("it is empty")
        file = CsvFile(self._path.name, content, HeaderNames(self._table), code_page=self._code_page)
        if file.ends_mid_row and saving.being_saved(self._path):
            raise saving.Damaged("its last row is cut short")
        return file
