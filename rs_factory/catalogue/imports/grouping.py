"""Groups the lines of exports into one listing for each product."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from rs_factory.catalogue.imports import price_lists
from rs_factory.catalogue.imports.export import Export, Line
from rs_factory.catalogue.imports.listings import Listing, ListingState, category_of, row_ids
from rs_factory.catalogue.imports.price_lists import Size
from rs_factory.catalogue.imports.variants import STOCK_FIELDS, stock_of, variants_of
from rs_factory.sheet.cells import key, references
from rs_factory.text import plain_name, plain_text

_OFF_WORDS = (
    "false no 0 draft archived unlisted private hidden inactive deleted suspended discontinued "
    "ไม่ ไม่ใช่ เท็จ เลิกขาย เลิกผลิต"
)
_OFF = frozenset(map(key, _OFF_WORDS.split()))
# WooCommerce writes -1 for a draft, and may guard it with an apostrophe.
_OFF_NUMBER = re.compile(r"'?(?:[-−]1|0)(?:[.,]0+)?|\(1\)|1-")
_TOTALS = frozenset(
    map(key, ("total", "totals", "subtotal", "grand total", "รวม", "รวมทั้งหมด", "รวมทั้งสิ้น", "ยอดรวม"))
)
# A product's lines in each file that has it, by the file's place among the exports.
_Parts = dict[int, list[Line]]


def listings_of(exports: Sequence[Export]) -> list[Listing]:
    """Return the products of some files of one kind, in the order in which they come."""
    prefix = exports[0].layout.prefix
    by_code: dict[str, _Parts] = defaultdict(dict)
    for place, export in enumerate(exports):
        if not prefix:
            price_lists.fill_down(export.lines)
        for code, lines in _grouped(export.lines).items():
            by_code[code][place] = lines
    first_files = {code: next(iter(parts.values())) for code, parts in by_code.items()}
    models = {} if prefix else price_lists.models(first_files)
    ids = row_ids([*sorted(by_code), *sorted(models.keys() - by_code.keys())], prefix)
    listings = {code: _listing(ids[code], parts, exports) for code, parts in by_code.items()}
    for code, sizes in models.items():
        model = _listing(ids[code], _as_one(sizes, by_code), exports)
        model.sizes = [listings[size.code] for size in sizes]
        listings[sizes[0].code] = model
        for size in sizes[1:]:
            del listings[size.code]
    return list(listings.values())


def _grouped(lines: list[Line]) -> dict[str, list[Line]]:
    """Group lines by the shop's own code for the product, or else by its name."""
    parents = {line["sku"]: line["id"] for line in lines if "sku" in line and "id" in line}
    groups: dict[str, list[Line]] = defaultdict(list)
    code = ""
    for line in lines:
        if parent := line.get("parent"):
            code = parent.removeprefix("id:") if parent.startswith("id:") else parents.get(parent, parent)
        elif own := line.get("group") or line.get("id") or line.get("sku"):
            code = own
        elif "product" in line:
            if key(line["product"]) in _TOTALS and "photos" not in line:
                continue
            code = f" {line['product']}"  # no code begins with a space
        elif any(name.startswith("price") for name in line):
            continue  # a total, or a stray: only more photos and text belong to the product above
        groups[unicodedata.normalize("NFKC", code)].append(line)
    return groups


def _as_one(sizes: Sequence[Size], by_code: Mapping[str, _Parts]) -> _Parts:
    parts: _Parts = defaultdict(list)
    for size in sizes:
        named = {"product": size.name} | ({"size": size.label} if size.label else {})
        for place, lines in by_code[size.code].items():
            parts[place] += [line | named for line in lines]
    return parts


def _listing(row_id: str, parts: _Parts, exports: Sequence[Export]) -> Listing:
    """Take from each file what its columns say. A later file overrules an earlier one."""
    listing = Listing(row_id)
    for place, every_line in parts.items():
        export, fields = exports[place], exports[place].kinds
        if fields & {"published", "status", "visibility"} and listing.state in (None, "published"):
            listing.state = _state(every_line)
        lines = [line for line in every_line if not _is_off(line)] or every_line
        own = [line for line in lines if "parent" not in line]
        listing.name = _name([line["product"] for line in own if "product" in line]) or listing.name
        if fields & {"summary", "description"}:
            listing.descriptions = _descriptions(own, by_size=not export.layout.prefix)
        if "photos" in fields:
            listing.photos = _photos(lines)
        if fields & {"price", "sale_price"}:
            listing.variants = variants_of(lines, export, listing.name)
            listing.shows_sales = bool(fields & {"sale_price", "old_price", "sale_ends"})
        if fields & STOCK_FIELDS or (not export.layout.prefix and "status" in fields):
            listing.stock = stock_of(lines, export)
        if "product_url" in fields:
            listing.url = _first(own, "product_url")
        if fields & {"category", "categories", "standard_category"}:
            listing.category = category_of(_first(own, "categories"), is_list=True) or category_of(
                _first(own, "category") or _first(own, "standard_category"), is_list=False
            )
    return listing


def _first(lines: list[Line], name: str) -> str:
    return next((line[name] for line in lines if name in line), "")


def _is_off(line: Line) -> bool:
    return _means_off(line.get("published", "")) or _means_off(line.get("status", ""))


@lru_cache(maxsize=64)
def _means_off(text: str) -> bool:
    return bool(_OFF_NUMBER.fullmatch(text)) or key(text) in _OFF


def _state(lines: list[Line]) -> ListingState:
    own = [line for line in lines if "parent" not in line]
    stating = [line for line in own if "published" in line or "status" in line]
    # In a price list, a size with a blank status is still on sale.
    if stating and all(map(_is_off, [*stating, *(line for line in own if "size" in line)])):
        return "unpublished"
    return "hidden" if _first(own, "visibility").casefold() == "hidden" else "published"


def _name(names: list[str]) -> str:
    """Return what "Polo - Red, S" and "Polo - Blue, M" share. If that is too little, return the first."""
    first, *others = map(plain_name, dict.fromkeys(names or [""]))
    columns = zip(*(name.split() for name in (first, *others)), strict=False)
    shared = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    if shared == first:
        return first
    before_options = re.fullmatch(r"(.+)(?: [-–|/] |, | \().*", f"{shared} ")
    return before_options[1] if before_options else shared if len(shared) * 2 > len(first) else first


def _descriptions(lines: list[Line], *, by_size: bool) -> list[str]:
    """Return a product's descriptions. What a price list says of one size alone is put after that size's name."""
    texts = {
        line["size"]: line["description"]
        for line in lines
        if by_size and {"size", "description"} <= line.keys()
    }
    if len(set(texts.values())) < 2:
        return [_first(lines, "summary"), _first(lines, "description")]
    parts = {size: plain_text(text).split("\n") for size, text in texts.items()}
    shared = set.intersection(*map(set, parts.values()))
    said = (part if part in shared else f"{size}: {part}" for size, each in parts.items() for part in each)
    return ["\n".join(sorted(dict.fromkeys(said), key=lambda part: part not in shared))]


def _photos(lines: list[Line]) -> list[str]:
    def position(line: Line) -> float:
        return int(typed) if (typed := line.get("photo_position", "")).isdecimal() else float("inf")

    ordered = sorted(lines, key=lambda line: ("parent" in line, position(line)))
    cells = dict.fromkeys(
        line[name] for name in ("photos", "variant_photo") for line in ordered if name in line
    )
    return [each for cell in cells for part in cell.split("\n") for each in references(part)]
