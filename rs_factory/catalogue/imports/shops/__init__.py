"""Reads the products of a live shop into listings, whichever of the known programs it runs."""

from dataclasses import dataclass

from rs_factory.catalogue.imports.layouts import SHOPIFY, WOOCOMMERCE, Layout
from rs_factory.catalogue.imports.listings import Listing
from rs_factory.catalogue.imports.shops import shopify, woocommerce
from rs_factory.catalogue.imports.shops.site import Refused, Site
from rs_factory.errors import FactoryError, PassingError, RowError

_READERS = ((WOOCOMMERCE, woocommerce.listings), (SHOPIFY, shopify.listings))


@dataclass(frozen=True)
class ShopRead:
    # The layout of the same program's export, whose rows and memory a read shares.
    layout: Layout
    listings: list[Listing]
    # Why the list broke off, if it did.
    gap: FactoryError | None = None


def read_shop(site: Site) -> ShopRead:
    """Read as much as the shop gives. Raise if that is nothing: a shop that lists nothing is not taken for empty."""
    failures: list[FactoryError] = []
    for layout, read in _READERS:
        listings: list[Listing] = []
        try:
            listings.extend(read(site))
        except (Refused, PassingError) as error:
            if listings:
                return ShopRead(layout, listings, error)
            failures.append(error)
            continue
        if not listings:
            raise RowError(
                f"{site.url} lists no products. Check that they are published.",
                f"{site.url} ไม่มีรายการสินค้า กรุณาตรวจว่าเผยแพร่สินค้าแล้ว",
            )
        return ShopRead(layout, listings)
    # "Not found" is what the other program's address gives, so any other failure says more.
    raise min(failures, key=lambda error: (isinstance(error, Refused), "HTTP 404" in error.text.en))
