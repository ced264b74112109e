"""The facts that a video or an article is made from, as they stand at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Self

from rs_factory.catalogue.prices import PRICE_COLUMNS
from rs_factory.catalogue.products import Product, read_offer_end, read_product
from rs_factory.catalogue.stock import can_be_bought
from rs_factory.errors import Language, RowError, Text
from rs_factory.sheet.cells import means_none, picture_format
from rs_factory.values import Brand, Contacts, Value

Cells = Mapping[str, str]
# In place of an id, for the product of the row itself.
OWN = ""
# In `Facts.files`, the row's own voice recording.
RECORDING = Text("the recording", "เสียงพากย์")
# With one of these of its own, a variant says something else than its source's recording does.
# Not `script`: beside a recording that is its captions, and an approval fills it.
_SAID = ("product", "description", *PRICE_COLUMNS, "hook", "testimonial", "language", "brand")


class BrandFacts(Value):
    """What a brand says of itself in one language. Its colours, music and voice state no facts."""

    key: str
    language: Language
    name: str
    tagline: str = ""
    call_to_action: str = ""
    contacts: Contacts = Contacts()
    facts: tuple[str, ...] = ()
    # The lines of public.md. None where they are not used, or are behind a link and so not known.
    public: tuple[str, ...] | None = None
    banned_claims: tuple[str, ...] = ()
    # What of the sample's would go out under this brand.
    sample_parts: tuple[Text, ...] = ()

    @classmethod
    def of(cls, brand: Brand, language: Language, *, with_public: bool) -> Self:
        lines = (line.strip() for line in brand.public.splitlines())
        public = tuple(line for line in lines if line and not line.startswith("#"))
        fields = brand.model_dump(include=set(cls.model_fields) - {"public"})
        return cls(**fields, language=language, public=public if with_public else None)


@dataclass(slots=True)
class Facts:
    """A row's facts at one moment. Cells are parsed on demand, as a pass builds two of these for each row."""

    # The row's fact cells, and the texts that are part of its file.
    cells: Cells
    # The fact cells of each row that its made_from names.
    sources: Mapping[str, Cells]
    # Whether it is a row of the Products table.
    is_product_row: bool
    brand: BrandFacts | None
    # A version of each kind of file, such as "a photo".
    files: Mapping[Text, str]
    at: float
    zone: tzinfo

    @property
    def is_list(self) -> bool:
        """Tell whether the row is about the products of other rows, as a collection or an article is."""
        return len(self.sources) > 1 or not self.is_product_row

    def product_cells(self) -> Mapping[str, Cells]:
        """Return the cells of each product that the row offers. A variant's blank cells are its source's."""
        if self.is_list:
            return self.sources
        return {OWN: {**next(iter(self.sources.values())), **self.cells} if self.sources else self.cells}

    def descriptions(self) -> str:
        return "\n".join(cells.get("description", "") for cells in self.product_cells().values())

    def products(self) -> dict[str, Product]:
        """Read the products as their cells give them, whether or not their offers have ended.

        A collection's own price and offer count as one more product, which has no name.
        """
        own = {name: self.cells[name] for name in PRICE_COLUMNS if name in self.cells}
        products = {OWN: read_product(OWN, own, self.zone)} if own and self.is_list else {}
        for key, cells in self.product_cells().items():
            try:
                products[key] = read_product(key, cells, self.zone)
            except RowError:
                if not self.is_list or can_be_bought(cells):
                    raise
                # A run leaves it out unread, so its cells must not keep the others from being checked.
                products[key] = Product(id=key, name=cells.get("product", ""), available=False)
        return products

    def ended_offers(self) -> list[str]:
        """Return the products whose offers have ended. Raises RowError for an end that cannot be read."""
        return [key for key, end in self._offer_ends().items() if end and end <= self.moment]

    def first_offer_end(self) -> datetime | None:
        """Return the moment after which a video is not posted, as it was meant to tell of an offer."""
        if not self.is_product_row or ((own := self.cells.get("offer_ends")) and means_none(own)):
            return None
        try:
            ends = self._offer_ends()
        except RowError:
            return None  # the guard holds it
        # A collection outlasts the offers of some of its items. The guard sees that it gives their usual prices.
        if lasting := [end for key, end in ends.items() if key != OWN and not (end and end <= self.moment)]:
            return min(filter(None, (ends[OWN], *lasting)), default=None)
        return min(filter(None, ends.values()), default=None)

    def _offer_ends(self) -> dict[str, datetime | None]:
        shown = {key: each for key, each in self.product_cells().items() if key == OWN or can_be_bought(each)}
        rows = {OWN: self.cells, **shown}
        return {key: read_offer_end(cells.get("offer_ends", ""), self.zone) for key, cells in rows.items()}

    @property
    def recording(self) -> str:
        """Return the cell that names the row's own voice recording, or blank."""
        theirs = {} if self.is_list else next(iter(self.sources.values()), {})
        cell = self.cells.get("voice") or (
            theirs.get("voice", "") if says_the_same(self.cells, theirs) else ""
        )
        return "" if means_none(cell) or picture_format(self.cells) else cell

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(self.at, self.zone)


def says_the_same(variant: Cells, source: Cells) -> bool:
    """Tell whether a variant may use its source's recording."""
    return all(variant.get(column) in (None, source.get(column)) for column in _SAID)
