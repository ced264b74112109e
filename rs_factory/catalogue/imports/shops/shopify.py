"""Reads a Shopify shop's public products.json."""

import itertools
from collections.abc import Iterator

import httpx
from pydantic import BaseModel, Field, TypeAdapter

from rs_factory.catalogue.imports.listings import Listing, Variant
from rs_factory.catalogue.imports.shops.site import Site
from rs_factory.errors import FactoryError
from rs_factory.text import plain_name

_A_PAGE = 250


class _Variant(BaseModel, coerce_numbers_to_str=True):
    price: str | None = None
    compare_at_price: str | None = None
    available: bool = True
    option1: str | None = None
    option2: str | None = None
    option3: str | None = None


class _Named(BaseModel):
    name: str = ""


class _Image(BaseModel):
    src: str


class _Product(BaseModel):
    handle: str
    title: str = ""
    body_html: str | None = None
    product_type: str | None = None
    options: list[_Named] = []
    variants: list[_Variant] = []
    images: list[_Image] = []


class _Page(BaseModel):
    products: list[_Product]


class _Money(BaseModel):
    currency: str = Field(pattern="^[A-Z]{3}$")


_PAGE, _MONEY = TypeAdapter(_Page), TypeAdapter(_Money)


def listings(site: Site) -> Iterator[Listing]:
    """Yield the products, and raise where the list breaks off. An id is the shop's own, with no prefix yet."""
    # From the site's root, since a collection has a products.json too, with only its own products.
    link, seen = httpx.URL(site.url).join("/products.json"), set[str]()
    currency = ""
    for page in itertools.count(1):
        products = site.get(link.copy_with(params={"limit": _A_PAGE, "page": page}), _PAGE)[0].products
        if not products:
            return
        currency = _currency(site, link) if page == 1 else currency
        for product in products:
            # Shopify gives no total. A product that comes twice shows that the pages have shifted.
            if product.handle in seen:
                raise site.incomplete()
            seen.add(product.handle)
            yield _listing(product, link, currency)


def _currency(site: Site, link: httpx.URL) -> str:
    """Return the shop's own currency if a visitor's cart is in it too. Otherwise the list may be in either."""
    try:
        own, shown = (site.get(link.join(path), _MONEY)[0].currency for path in ("/meta.json", "/cart.js"))
    except FactoryError:
        return ""
    return own if own == shown else ""


def _listing(product: _Product, link: httpx.URL, currency: str) -> Listing:
    names = [option.name for option in product.options] or ["option1", "option2", "option3"]
    variants = [
        Variant(
            price=each.price or "",
            old_price=each.compare_at_price or "",
            currency=currency,
            options={
                name: value
                for name, value in zip(names, (each.option1, each.option2, each.option3), strict=False)
                if value
            },
            sold_out=not each.available,
        )
        for each in product.variants
    ]
    return Listing(
        product.handle,
        plain_name(product.title),
        descriptions=[product.body_html or ""],
        photos=[image.src for image in product.images],
        variants=variants,
        stock=0 if variants and all(each.sold_out for each in variants) else "",
        url=str(link).removesuffix(".json") + f"/{product.handle}",
        category=plain_name(product.product_type or ""),
    )
