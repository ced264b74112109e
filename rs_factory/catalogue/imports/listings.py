"""What a shop says of its products, in one form whatever the source."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from rs_factory.sheet.cells import key
from rs_factory.text import plain_name

ListingState = Literal["published", "unpublished", "hidden"]

_LONGEST_ID = 64
_NO_CATEGORY = frozenset(map(key, ("uncategorized", "uncategorised", "ไม่มีหมวดหมู่")))


@dataclass(slots=True)
class Variant:
    """One thing that can be bought. Amounts and dates are the shop's own text, and blank if it gives none."""

    # The regular price, where there is a `sale_price`.
    price: str = ""
    sale_price: str = ""
    old_price: str = ""
    currency: str = ""
    sale_starts: str = ""
    sale_ends: str = ""
    # What tells it from the other variants, such as {"Size": "M", "Colour": "Red"}.
    options: Mapping[str, str] = field(default_factory=dict)
    # How often a subscription is paid, such as "month" or "3 months". None if the source does not say.
    period: str | None = ""
    sign_up_fee: str = ""
    sold_out: bool = False


@dataclass(slots=True)
class Listing:
    """One product. None means that the source says nothing of a thing, which is not the same as blank."""

    # The id that its row gets.
    id: str
    name: str = ""
    state: ListingState | None = None
    # The short and the long description, which may be HTML.
    descriptions: Sequence[str] | None = None
    photos: Sequence[str] | None = None
    variants: Sequence[Variant] | None = None
    # Whether the source would show a sale, if there were one.
    shows_sales: bool = True
    # How many are left. Blank when it can be bought and is not counted.
    stock: int | Literal[""] | None = None
    url: str | None = None
    category: str | None = None
    # In a price list with a line for each size: each of those lines as a product of its own.
    sizes: Sequence["Listing"] = ()


def row_ids(codes: Iterable[str], prefix: str) -> dict[str, str]:
    """Give each of a shop's codes an id that a row may have."""
    ids: dict[str, str] = {}
    taken: set[str] = set()
    for code in codes:
        row_id = prefix + code
        # Ids that differ only in case are one id to the factory.
        if (
            not re.fullmatch(rf"[A-Za-z0-9][\w-]{{,{_LONGEST_ID - 1}}}", row_id, re.ASCII)
            or row_id.lower() in taken
        ):
            row_id = _made_usable(prefix or "item-", code)
        ids[code] = row_id
        taken.add(row_id.lower())
    return ids


def _made_usable(prefix: str, code: str) -> str:
    digest = hashlib.sha256(code.encode()).hexdigest()[:10]
    words = "-".join(re.findall(r"[a-z0-9]+", code.lower()))[: _LONGEST_ID - len(prefix) - len(digest) - 1]
    return prefix + "-".join(filter(None, (words.rstrip("-"), digest)))


@lru_cache(maxsize=1024)
def category_of(text: str, *, is_list: bool) -> str:
    """Return the most exact of a product's categories: "Cups" of "Sale, Awards > Cups"."""
    # Shopee writes "100636-Home/Decor", or the number alone.
    if numbered := re.match(r"\d{3,}(?:-|$)", text):
        text = text[numbered.end() :].replace("/", ">")
    paths = [
        path for path in (re.split(r"(?<!\\),", text) if is_list else [text]) if key(path) not in _NO_CATEGORY
    ]
    deepest = max(paths, key=lambda path: path.count(">"), default="")
    return plain_name(deepest.rpartition(">")[2].replace("\\,", ",").strip())
