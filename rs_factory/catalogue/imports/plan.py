"""Compares a catalogue with the sheet and with the last import. Nothing here reads or writes."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import UTC, time
from typing import NamedTuple

from rs_factory.catalogue.imports.memory import Memory, Source
from rs_factory.catalogue.imports.products import Catalogue
from rs_factory.catalogue.money import read_money
from rs_factory.catalogue.prices import PRICE_COLUMNS
from rs_factory.catalogue.stock import WITHDRAWN
from rs_factory.errors import RowError
from rs_factory.sheet.cells import key, narrowed
from rs_factory.sheet.table import ATTACHMENT_SCHEME, Edit, Row
from rs_factory.sheet.times import parse_time
from rs_factory.values import Status

# A file that lacks more than this of its shop's products may well be a filtered export.
_MOST_MISSING, _MOST_MISSING_SHARE = 20, 0.2


@dataclass(frozen=True)
class Origin:
    """What is known of where a catalogue comes from."""

    # The name under which its imports are remembered, and what goes before each of its ids.
    kind: str = ""
    prefix: str = ""
    currency: str = ""
    brand: str = ""
    # Whether it holds all of the shop's products. None if nobody has said.
    is_whole: bool | None = None
    # Whether it would say when a sale ends. A live shop does not.
    has_dates: bool = True


@dataclass
class ImportPlan:
    memory: Memory
    new_rows: list[dict[str, str]] = field(default_factory=list)
    # One for each product on sale that has a row. It has no cells if nothing changes.
    edits: list[Edit] = field(default_factory=list)
    # One for each row whose product has just left the shop.
    withdrawals: list[Edit] = field(default_factory=list)
    # Rows where the shop and a person both changed a cell, and those cells, which stay as typed.
    kept: list[tuple[Row, list[str]]] = field(default_factory=list)
    # Rows of this shop that the catalogue lacks, and that stay because it may be only a part.
    missing: list[Row] = field(default_factory=list)

    @property
    def updates(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.cells]

    def with_pending(self, ids: Set[str]) -> "ImportPlan":
        """Return the plan with these products set to pending, where they have no status."""
        pending = {"status": Status.PENDING.value}
        new_rows = [cells | pending if cells["id"] in ids else cells for cells in self.new_rows]
        edits = [
            Edit(edit.row, {**edit.cells, **pending})
            if not edit.row["status"] and edit.after["id"] in ids
            else edit
            for edit in self.edits
        ]
        return replace(self, new_rows=new_rows, edits=edits)


class _Merged(NamedTuple):
    changes: dict[str, str]
    kept: list[str]
    checksums: dict[str, int]


def _fitted(catalogue: Catalogue, rows: Sequence[Row], memory: Memory) -> Catalogue:
    """Keep a model's sizes apart where the sheet has rows for several of them, which may have videos and posts."""
    if not catalogue.sizes:
        return catalogue
    found = _find_rows(_joined(catalogue.sizes.values()), rows, memory, prefix="")
    apart = {model: sizes for model, sizes in catalogue.sizes.items() if len(sizes.ids & found.keys()) > 1}
    others = Catalogue(
        {each: cells for each, cells in catalogue.products.items() if each not in apart},
        [each for each in catalogue.unpublished if each not in apart],
    )
    whole = _joined([others, *apart.values()])
    sizes = {model: each for model, each in catalogue.sizes.items() if model not in apart}
    return replace(catalogue, products=whole.products, unpublished=whole.unpublished, sizes=sizes)


def _joined(catalogues: Iterable[Catalogue]) -> Catalogue:
    joined = Catalogue()
    for each in catalogues:
        joined.products |= each.products
        joined.unpublished += each.unpublished
    return joined


def make_plan(catalogue: Catalogue, rows: Sequence[Row], memory: Memory, origin: Origin) -> ImportPlan:
    """Decide what to add, update and withdraw. Raise RowError for another shop's products under the same ids."""
    catalogue = _fitted(catalogue, rows, memory)
    if taken := _rows_of_another_shop(catalogue, rows, memory, origin.brand):
        row_id, name = taken[0]["id"], taken[0]["product"][:60]
        raise RowError(
            f'In the sheet, the id {row_id} is "{name}", and these products seem to be another shop\'s, with the '
            "same ids. Nothing was imported. To add them beside those, give a live shop a brand of its own, "
            'or name a file\'s column of codes that differ, as in --column "id=SKU".',
            f'ในชีต รหัส {row_id} คือ "{name}" แต่สินค้าชุดนี้น่าจะเป็นของอีกร้านที่ใช้รหัสซ้ำกัน จึงไม่ได้นำเข้า '
            "กรุณาแยกแบรนด์ให้แต่ละร้าน",
        )
    branded = {"brand": origin.brand} if origin.brand else {}
    plan, found = ImportPlan(memory), _find_rows(catalogue, rows, memory, origin.prefix, origin.brand)
    remembered, other_ids = dict(memory.cells), dict(memory.rows)
    # A row passes from one id to another when a model gains or loses sizes.
    owners = {memory.rows.get(each, each).casefold(): each for each in memory.cells}

    def merge(product_id: str, cells: Mapping[str, str], row: Row) -> Edit:
        owner = owners.get(row["id"].casefold(), product_id)
        last = memory.cells.get(owner, {})
        if owner not in catalogue.products:
            remembered.pop(owner, None)
        changes, kept, remembered[product_id] = _merged(_with_stock_restored(cells, last), row, last)
        if kept:
            plan.kept.append((row, kept))
        place(product_id, row["id"] or product_id)
        return Edit(row, changes if row["id"] else {"id": product_id} | changes)

    def place(product_id: str, row_id: str) -> None:
        for each in _known_as(catalogue, product_id):
            other_ids.pop(each, None)
            if each != row_id:
                other_ids[each] = row_id

    for product_id, cells in catalogue.products.items():
        if row := found.get(product_id):
            # While a sale goes on, the end that an export gave it still holds.
            keeps_end = not origin.has_dates and cells.get("old_price") and row["old_price"]
            told = {name: text for name, text in cells.items() if not (keeps_end and name == "offer_ends")}
            plan.edits.append(merge(product_id, told, row))
        else:
            filled = {name: text for name, text in cells.items() if text}
            plan.new_rows.append({"id": product_id} | filled | branded)
            remembered[product_id] = _checksums(cells)
            place(product_id, product_id)
    gone = {each: found[each] for each in catalogue.left_out if each in found}
    missing = _missing(catalogue, rows, memory, found)
    unsure = set() if origin.is_whole else memory.mixed()
    sure = {each: row for each, row in missing.items() if each not in unsure}
    if origin.is_whole or (origin.is_whole is None and _looks_whole(sure.values(), plan.edits)):
        gone |= sure
    if origin.is_whole is None:
        plan.missing = [row for each, row in missing.items() if each not in gone]
    withdrawals = [merge(product_id, {"stock": WITHDRAWN}, row) for product_id, row in gone.items()]
    plan.withdrawals = [edit for edit in withdrawals if edit.cells]
    source = Source(ids=frozenset(catalogue.ids), currency=origin.currency, brand=origin.brand)
    plan.memory = memory.with_source(source).replace(cells=remembered, rows=other_ids)
    return plan


def _known_as(catalogue: Catalogue, product_id: str) -> list[str]:
    """Return a product's id, and then those that its sizes have on their own."""
    return [product_id, *(sorted(catalogue.sizes[product_id].ids) if product_id in catalogue.sizes else ())]


def _with_stock_restored(cells: Mapping[str, str], last: Mapping[str, int]) -> Mapping[str, str]:
    """Clear `withdrawn` for a product that is listed again by a file that has no stock."""
    # A marketplace's file of descriptions lists even the products that its file of prices calls inactive.
    is_for_sale = "price" in cells or "price" not in last
    return {"stock": ""} | dict(cells) if is_for_sale and _was_withdrawn(last) else cells


def _was_withdrawn(last: Mapping[str, int]) -> bool:
    return last.get("stock") == _checksum("stock", WITHDRAWN)


def _missing(
    catalogue: Catalogue, rows: Sequence[Row], memory: Memory, found: Mapping[str, Row]
) -> dict[str, Row]:
    """Return the rows that earlier imports of the same shop filled, and that this one does not list."""
    earlier, by_id = memory.others_of(catalogue.ids), _by_id(rows)
    numbers = {row.number for row in found.values()}
    return {
        each: row
        for each, last in memory.cells.items()
        if each in earlier and not _was_withdrawn(last)
        if (row := by_id.get(each.casefold()) or by_id.get(memory.rows.get(each, "").casefold()))
        if row.number not in numbers
    }


def _looks_whole(missing: Iterable[Row], stayed: Sequence[Edit]) -> bool:
    """Judge whether a few products have left the shop, or a filter has left them out of the file."""
    categories = [row["category"] for row in missing]
    count = len(categories)
    if count <= 1:
        return len(stayed) > count
    is_few = count <= min(_MOST_MISSING, (count + len(stayed)) * _MOST_MISSING_SHARE)
    left = {edit.after["category"] for edit in stayed}
    return is_few and not (all(categories) and left.isdisjoint(categories))


def _rows_of_another_shop(catalogue: Catalogue, rows: Sequence[Row], memory: Memory, brand: str) -> list[Row]:
    """Return the rows whose ids the file shares, if most of them hold other products: shops number alike."""
    by_id = _by_id(rows)
    known = {each: by_id[each.casefold()] for each in catalogue.products if each.casefold() in by_id}
    strangers = [
        row
        for each, row in known.items()
        if _is_unlike(catalogue.products[each], row, memory.cells.get(each, {}))
    ]
    # A file of one product is more likely to have changed it whole.
    if len(strangers) * 2 > len(known) and len(catalogue.products) > 1:
        return strangers
    branded = [row for row in known.values() if key(row["brand"]) not in ("", key(brand))]
    return branded if brand and len(branded) == len(known) else []


def _is_unlike(cells: Mapping[str, str], row: Row, last: Mapping[str, int]) -> bool:
    """Tell whether a product and its row have several filled columns in common, and differ in all."""
    told = [name for name in ("product", "description", "price", "photos") if cells.get(name) and row[name]]
    return len(told) > 1 and all(
        _checksum(name, cells[name]) not in (_checksum(name, row[name]), last.get(name)) for name in told
    )


def _merged(cells: Mapping[str, str], row: Row, last: Mapping[str, int]) -> _Merged:
    merged = _Merged({}, [], dict(last))
    own_price = False
    for name, text in cells.items():
        # The shop's old price beside a person's own price would show a saving that nobody offers.
        if own_price and name in PRICE_COLUMNS:
            continue
        new, shown = _checksum(name, text), _checksum(name, row[name])
        # Airtable keeps copies of the photos and forgets their links, so the two cannot be compared.
        copied = name not in last and row[name].startswith(ATTACHMENT_SCHEME)
        if copied or new in (shown, last.get(name)) or not (text or name in last):
            merged.checksums.update(_checksums({name: text}))
        elif not row[name] or shown in (last.get(name), last.get(f"narrowed {name}")):
            merged.changes[name] = text
            merged.checksums.update(_checksums({name: text}))
        else:
            # Its checksum stays as it was, so that every import tells of it until it is settled.
            merged.kept.append(name)
        own_price |= name == "price" and new != shown and name not in merged.changes
    return merged


def _checksums(cells: Mapping[str, str]) -> dict[str, int]:
    """Add those of the narrower forms that Airtable may keep, which must not be taken for a person's typing."""
    both = [name for name in ("stock", "offer_ends") if name in cells]
    narrow = {f"narrowed {name}": _checksum(name, narrowed(name, cells[name])) for name in both}
    return {name: _checksum(name, text) for name, text in cells.items()} | narrow


def _checksum(column: str, text: str) -> int:
    """Return a number that stays when a spreadsheet saves 1250.50 as 1,250.5, or a date in its own form."""
    if column == "offer_ends" and text and (moment := parse_time(text, UTC)):
        text = f"{moment:%Y-%m-%d}" if moment.time() == time.min else f"{moment:%Y-%m-%d %H:%M}"
    elif column in PRICE_COLUMNS and (money := read_money(text)):
        text = f"{money.amount:.2f} {money.currency}"
    return zlib.crc32(text.encode())


def _by_id(rows: Sequence[Row]) -> dict[str, Row]:
    return {row["id"].casefold(): row for row in reversed(rows) if row["id"]}


def _find_rows(
    catalogue: Catalogue, rows: Sequence[Row], memory: Memory, prefix: str, brand: str = ""
) -> dict[str, Row]:
    """Find each product's row by its id, then by the row that it or one of its sizes had, then by its name.

    A name serves if only one product has it, and only one row that is no other product's or brand's.
    """
    by_id, ids = _by_id(rows), (*catalogue.products, *catalogue.left_out)
    found = {each: by_id[each.casefold()] for each in ids if each.casefold() in by_id}
    taken = {row.number for row in found.values()}
    for each in ids:
        earlier = (
            by_id.get(memory.rows.get(other, other).casefold()) for other in _known_as(catalogue, each)
        )
        if each not in found and (row := next((r for r in earlier if r and r.number not in taken), None)):
            found[each] = row
            taken.add(row.number)
    spoken_for = {*memory.cells, *memory.rows.values(), *(row["id"] for row in found.values())}
    free: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        is_of_another_brand = brand and key(row["brand"]) not in ("", key(brand))
        if (
            row["id"] not in spoken_for
            and not is_of_another_brand
            and not (prefix and row["id"].startswith(prefix))
        ):
            free[_name(row.cells)].append(row)
    left = {each: _name(cells) for each, cells in catalogue.products.items() if each not in found}
    count = Counter(left.values())
    return found | {each: free[name][0] for each, name in left.items() if count[name] == len(free[name]) == 1}


def _name(cells: Mapping[str, str]) -> str:
    return " ".join(cells.get("product", "").casefold().split())
