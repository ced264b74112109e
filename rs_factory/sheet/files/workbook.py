"""The queue as an Excel workbook: a zip of parts, of which a write replaces only those that it must change.

Loading and saving through openpyxl would drop formulas' cached values, shapes and newer kinds of dropdown.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import count
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from rs_factory.errors import SetupError
from rs_factory.sheet import published
from rs_factory.sheet.files import saving, xlsx_reading, xlsx_writing
from rs_factory.sheet.files.saving import MOST_BYTES, Damaged, FileSheet, too_large
from rs_factory.sheet.files.xlsx_reading import number_formats
from rs_factory.sheet.grid import Grid
from rs_factory.sheet.header import require_tab, tab_named
from rs_factory.sheet.rows import Batch, Rows
from rs_factory.values import DeliveredFile

_WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"


class Workbook:
    def __init__(self, name: str, content: bytes) -> None:
        self._name = name
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise SetupError(
                f"{name} has a password or is in the old .xls form. Save it as .xlsx with no password.",
                f"{name} มีรหัสผ่านหรือเป็นไฟล์ .xls แบบเก่า กรุณาบันทึกเป็น .xlsx โดยไม่ใส่รหัสผ่าน",
            )
        with _damage_named(), ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
                raise too_large(name)
            # Excel takes either slash in a part's name, and finds a part whatever its case.
            self._parts = {
                part.filename.replace("\\", "/").lstrip("/"): archive.read(part)
                for part in archive.infolist()
            }
            self._spellings = {part.lower(): part for part in self._parts}
            self._types = self._stored("[Content_Types].xml")
            self._main = self._related("", "officeDocument")[0]
            self._root = fromstring(self._parts[self._main])
            targets = self._targets(self._main, "worksheet")
            self.tabs = {
                tab.attrib["name"]: targets[relation]
                for tab in self._root.iterfind("{*}sheets/{*}sheet")
                if (relation := xlsx_reading.relation_id(tab)) in targets
            }

    def grid(self, title: str) -> Grid:
        part, properties = self.tabs[title], self._root.find("{*}workbookPr")
        with _damage_named():
            styles = self._shared("styles")
            lookups = xlsx_reading.Lookups(
                strings=list(self._shared("sharedStrings").iterfind("{*}si")),
                formats=number_formats(styles),
                struck_styles=xlsx_reading.struck_styles(styles),
                links=self._targets(part, "hyperlink"),
                from_1904=properties is not None and properties.get("date1904") in ("1", "true"),
            )
            return xlsx_reading.read_grid(f"{self._name} ({title})", self._parts[part], lookups)

    def add_tab(self, title: str) -> str:
        if not re.fullmatch(r"[^\[\]:*?/\\]{1,31}", title):
            raise SetupError(
                f'Excel cannot name a tab "{title}". Change sheet.published_tab in factory.toml.'
            )
        ids = [int(tab.attrib["sheetId"]) for tab in self._root.iterfind("{*}sheets/{*}sheet")]
        paths = (posixpath.join(posixpath.dirname(self._main), f"worksheets/sheet{n}.xml") for n in count(1))
        part = self.tabs[title] = next(path for path in paths if self._stored(path) not in self._parts)
        relations = fromstring(self._parts[self._relations_of(self._main)])
        taken = {relation.get("Id") for relation in relations}
        new_id = next(f"rId{n}" for n in count(1) if f"rId{n}" not in taken)
        # The strict and the usual form of xlsx differ in these addresses, so they are copied.
        kind = next(kind for r in relations if (kind := r.attrib["Type"]).endswith("/worksheet"))
        space = self._root.tag[1:].partition("}")[0]
        self._parts[part] = f'<worksheet xmlns="{space}"><sheetData/></worksheet>'.encode()
        self._append(self._types, "Types", f'Override PartName="/{part}" ContentType="{_WORKSHEET}"')
        self._append(
            self._relations_of(self._main),
            "Relationships",
            f'Relationship Id="{new_id}" Type="{kind}" Target="worksheets/{posixpath.basename(part)}"',
        )
        self._append(
            self._main,
            "sheets",
            f'sheet xmlns:r="{kind.removesuffix("/worksheet")}" name={quoteattr(title)} '
            f'sheetId="{max(ids) + 1}" r:id="{new_id}"',
        )
        return title

    def with_batch(self, title: str, batch: Batch) -> bytes:
        """Return the file with a batch's cells changed, its merges undone, and its new rows taken into their table."""
        part, changes, new_rows = self.tabs[title], batch.changes, batch.new_rows
        with _damage_named():
            xml = xlsx_writing.patch(self._parts[part].decode(), changes)
            self._parts[part] = xlsx_writing.lengthen(
                xlsx_writing.unmerge(xml, batch.split), new_rows
            ).encode()
            for table in self._related(part, "table"):
                xml = xlsx_writing.widen_table(self._parts[table].decode(), changes)
                self._parts[table] = xlsx_writing.lengthen(xml, new_rows).encode()
            self._recalculate_on_opening()
        content = io.BytesIO()
        with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, data in self._parts.items():
                archive.writestr(name, data)
        return content.getvalue()

    def _recalculate_on_opening(self) -> None:
        """Make Excel recalculate on opening, since formulas may use our cells and it rejects a stale chain of them."""
        self._sub(self._main, r"""\sfullCalcOnLoad=["']\w+["']""", "")
        self._sub(self._main, r"(<(?:\w+:)?calcPr)\b", r'\1 fullCalcOnLoad="1"')
        for chain in self._related(self._main, "calcChain"):
            del self._parts[chain]
            for index in (self._types, self._relations_of(self._main)):
                self._sub(index, r"(?i)<[^<>]*calcChain[^<>]*>(</(\w+:)?(Override|Relationship)>)?", "")

    def _sub(self, part: str, pattern: str, replacement: str) -> None:
        self._parts[part] = re.sub(pattern, replacement, self._parts[part].decode()).encode()

    def _append(self, part: str, parent: str, element: str) -> None:
        self._sub(part, rf"</((?:\w+:)?){parent}>", rf"<\g<1>{element}/>\g<0>")

    def _targets(self, part: str, kind: str) -> dict[str, str]:
        """Return what a part refers to, by the id of each reference: another part's name, or an address."""
        targets = {}
        for relation in fromstring(self._parts.get(self._relations_of(part), b"<none/>")):
            if relation.get("Type", "").endswith(f"/{kind}"):
                target = relation.attrib["Target"]
                if relation.get("TargetMode") != "External":
                    path = posixpath.join(posixpath.dirname(part), target.replace("\\", "/"))
                    target = self._stored(posixpath.normpath(path).lstrip("/"))
                targets[relation.attrib["Id"]] = target
        return targets

    def _stored(self, part: str) -> str:
        """Return a part's name as the zip spells it."""
        return self._spellings.get(part.lower()) or self._spellings.get(unquote(part).lower(), part)

    def _relations_of(self, part: str) -> str:
        folder, name = posixpath.split(part)
        return self._stored(posixpath.join(folder, "_rels", f"{name}.rels"))

    def _related(self, part: str, kind: str) -> list[str]:
        return [target for target in self._targets(part, kind).values() if target in self._parts]

    def _shared(self, kind: str) -> Element:
        return fromstring(next((self._parts[part] for part in self._related(self._main, kind)), b"<none/>"))


class XlsxSheet(FileSheet):
    def publish(self, files: Sequence[DeliveredFile]) -> None:
        def change(content: bytes) -> tuple[bytes | None, None]:
            book, wanted = Workbook(self._path.name, content), self._table.published_tab
            title = tab_named(wanted, book.tabs) or book.add_tab(wanted)
            changes = published.additions(book.grid(title), self._table, files, self._language)
            return book.with_batch(title, Batch(changes)) if changes else None, None

        if files:
            saving.update(self._path, change)

    def _open(self, content: bytes) -> tuple[Rows, Callable[[Batch], bytes]]:
        book = Workbook(self._path.name, content)
        grid = cache(book.grid)
        title = require_tab(self._table, list(book.tabs), grid)
        return Rows(grid(title), self._table), partial(book.with_batch, title)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError) as error:
        raise Damaged(f"it is not a whole xlsx workbook: {error}") from None
