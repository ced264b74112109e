"""Reads a WooCommerce shop: its products from the Store API, which needs no key, and its orders with one."""

import itertools
import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, TypeAdapter

from rs_factory.catalogue.imports.listings import Listing, Variant, category_of
from rs_factory.catalogue.imports.shops.site import Refused, Site
from rs_factory.text import plain_name

_PRODUCTS, _ORDERS = "/wc/store/v1/products", "/wc/v3/orders"
_CODE_FIELD = "_wc_order_attribution_utm_content"
# A gallery leaves its frames in a description, and its style sheet without the tags around it.
_GALLERY = re.compile(
    r"#gallery-\d+[^{}<>]{0,80}\{[^{}]{0,500}\}|/\* see gallery_shortcode[^*]{0,80}\*/"
    r"|(?s:<dl class=.gallery-item.{0,3000}?</dl>)"
)


class _Item(BaseModel):
    id: int


class _Prices(BaseModel, coerce_numbers_to_str=True):
    """Amounts in minor units. `sale_price` is not read, as it also shows a sale that has not begun."""

    price: int | str | None = None
    regular_price: int | str | None = None
    price_range: dict[str, int] | None = None
    currency_code: str = ""
    currency_minor_unit: int = 2

    def shown(self, amount: int | str | None) -> str:
        whole = int(amount) if amount and re.fullmatch(r"\d{1,18}", str(amount)) else 0
        return f"{Decimal(whole).scaleb(-self.currency_minor_unit).normalize():f}" if whole else ""


class _Term(BaseModel, coerce_numbers_to_str=True):
    """A category, an attribute, or one of an attribute's values."""

    name: str = ""
    slug: str = ""
    link: str = ""
    value: str | None = None
    terms: list["_Term"] = []


class _Variation(_Item):
    attributes: list[_Term] = []


class _Image(BaseModel):
    src: str


class _Offer(_Item):
    prices: _Prices
    on_sale: bool = False
    is_in_stock: bool = True


class _Product(_Offer):
    name: str
    type: str = ""
    permalink: str = ""
    short_description: str = ""
    description: str = ""
    images: list[_Image] = []
    categories: list[_Term] = []
    attributes: list[_Term] = []
    variations: list[_Variation] = []
    low_stock_remaining: int | None = None
    is_password_protected: bool = False


class _Order(_Item):
    date_created_gmt: str
    meta_data: list[dict[str, Any]] = []


Item = TypeVar("Item", bound=_Item)


def listings(site: Site) -> Iterator[Listing]:
    """Yield the products, and raise where the list breaks off. An id is the shop's own, with no prefix yet."""
    variable = []
    # Asking for "visible" would also leave out those that show only in the shop, or only in its search.
    hidden = {
        each.id for each in _pages(site, _PRODUCTS, TypeAdapter(list[_Item]), catalog_visibility="hidden")
    }
    for product in _pages(site, _PRODUCTS, TypeAdapter(list[_Product])):
        if product.id in hidden:
            continue
        if product.variations:
            variable.append(product)
        else:
            yield _listing(product, {})
    if variable:
        offers = {
            each.id: each for each in _pages(site, _PRODUCTS, TypeAdapter(list[_Offer]), type="variation")
        }
        yield from (_listing(product, offers) for product in variable)


def coded_orders(site: Site, since: date) -> Iterator[tuple[str, str]]:
    """Yield the day and the utm_content of each order that is paid, or waits for a transfer. No more is asked for."""
    wanted = {"_fields": "id,date_created_gmt,meta_data", "include_meta": _CODE_FIELD}
    chosen = {"status": "processing,on-hold,completed", "after": f"{since}T00:00:00", "dates_are_gmt": "true"}
    for order in _pages(site, _ORDERS, TypeAdapter(list[_Order]), **wanted, **chosen):
        if codes := [each.get("value") for each in order.meta_data if each.get("key") == _CODE_FIELD]:
            yield order.date_created_gmt[:10], str(codes[0]).strip().upper()


def _pages(site: Site, route: str, shape: TypeAdapter[list[Item]], **query: str) -> Iterator[Item]:
    query |= {"per_page": "100", "orderby": "id", "order": "asc"}
    link = httpx.URL(f"{site.url}/wp-json{route}", params=query)
    try:
        items, headers = site.get(link, shape)
    except Refused:
        # This form needs no permalinks, and works from any page of the site.
        link = httpx.URL(f"{site.url}/", params=query | {"rest_route": route})
        items, headers = site.get(link, shape)
    total, seen = headers.get("X-WP-Total"), set[int]()
    for page in itertools.count(2):
        if headers.get("X-WP-Total") != total or not seen.isdisjoint(item.id for item in items):
            raise site.incomplete()
        seen.update(item.id for item in items)
        yield from items
        if not items or str(len(seen)) == total:
            break
        items, headers = site.get(link.copy_set_param("page", page), shape)
    if total not in (None, str(len(seen))):
        raise site.incomplete()


def _listing(product: _Product, offers: Mapping[int, _Offer]) -> Listing:
    left, texts = product.low_stock_remaining or 0, (product.short_description, product.description)
    deepest_first = sorted(product.categories, key=lambda category: -category.link.count("/"))
    return Listing(
        str(product.id),
        plain_name(product.name),
        state="hidden" if product.is_password_protected else "published",
        descriptions=[_GALLERY.sub("", text) for text in texts],
        photos=[image.src for image in product.images],
        variants=_variants(product, offers),
        stock=(left if left > 0 else "") if product.is_in_stock else 0,
        url=product.permalink,
        category=next(filter(None, (category_of(each.name, is_list=False) for each in deepest_first)), ""),
    )


def _variants(product: _Product, offers: Mapping[int, _Offer]) -> list[Variant]:
    # The Store API does not say how often a subscription is paid.
    period, prices = None if "subscription" in product.type else "", product.prices
    labels = {(each.name, term.slug): term.name for each in product.attributes for term in each.terms}

    def variant(offer: _Offer, attributes: list[_Term]) -> Variant:
        return Variant(
            price=offer.prices.shown(offer.prices.price),
            old_price=offer.prices.shown(offer.prices.regular_price) if offer.on_sale else "",
            currency=offer.prices.currency_code,
            options={
                each.name: labels.get((each.name, each.value), each.value)
                for each in attributes
                if each.value
            },
            period=period,
            sold_out=not offer.is_in_stock,
        )

    if sizes := [
        variant(offers[each.id], each.attributes) for each in product.variations if each.id in offers
    ]:
        return sizes
    ends = map(prices.shown, (prices.price_range or {}).values())
    ranged = [Variant(end, currency=prices.currency_code, period=period) for end in ends]
    return ranged or [variant(product, [])]
