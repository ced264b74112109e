"""The queue as a CSV file, read as Excel would show it, with published.csv beside it."""

import csv
import io
import re
from codecs import BOM_UTF16_BE
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rs_factory.files import encoding_of
from rs_factory.sheet import published
from rs_factory.sheet.files import saving
from rs_factory.sheet.files.saving import MOST_BYTES, Damaged, FileSheet
from rs_factory.sheet.grid import Changes, Grid, by_row, check_row_count
from rs_factory.sheet.header import DEEPEST_HEADER, HeaderNames
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.values import DeliveredFile

_KEPT_AS_TEXT = re.compile(r"""'('*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)
# Excel runs a cell that begins with one of these signs, unless an apostrophe comes first.
_RUNNABLE = re.compile(r"'*[=+\-@]")


def decode(content: bytes, code_page: str) -> tuple[str, str]:
    """Return a file's text and its encoding. Raise Damaged, naming the line, if the bytes do not fit it."""
    encoding = encoding_of(content, code_page)
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Damaged(
            f"line {line} is not {encoding} text; save the file as CSV UTF-8, "
            "or name its encoding as sheet.encoding in factory.toml"
        ) from None


class CsvText:
    def __init__(self, text: str, score: Callable[[list[list[str]]], float], usual: str = ",") -> None:
        """Choose the delimiter with which the top rows score highest, or else the usual one."""
        # The csv module's own limit would fail the whole file for one long cell.
        csv.field_size_limit(MOST_BYTES)
        self.lines = io.StringIO(text, newline="").readlines()
        self.delimiter = max(usual + ",;\t|", key=lambda sign: score(self._top_rows(sign)))
        self._has_kept_text = any(start in text for start in ("'=", "'+", "'-", "'@", '="'))

    def rows(self) -> Iterator[tuple[list[str], int]]:
        """Yield each row, and the count of lines up to its end."""
        reader = csv.reader(self.lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        while (start := reader.line_num) < len(self.lines):
            try:
                row = next(reader)
            except csv.Error:
                row = self._loosely(start, reader.line_num)
            if self._has_kept_text:
                row = [_as_typed(cell) if cell.startswith(("'", "=")) else cell for cell in row]
            yield row, reader.line_num

    def _top_rows(self, delimiter: str) -> list[list[str]]:
        top = csv.reader(self.lines, delimiter=delimiter, skipinitialspace=True)
        return [row for row in islice(top, DEEPEST_HEADER) if len(row) > 1]

    def _loosely(self, start: int, end: int) -> list[str]:
        """Read a row with text after a closing quote, as Excel does. Refuse an open quote, which would swallow rows."""
        lines = [*self.lines[start:end], "\n"]
        rows = list(csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True))
        if end - start > 1 or len(rows) != 2:
            raise Damaged(f"a quotation mark on line {start + 1} is not closed")
        return rows[0]


def _as_typed(cell: str) -> str:
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return (kept[1] or kept[2]) if kept else cell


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
