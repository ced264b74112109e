"""The exports that are known by their headers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rs_factory.sheet.cells import key
from rs_factory.sheet.columns import Columns

# Those that --column can name. `price` is the regular one where there is a `sale_price`.
FIELDS = (
    "id",
    "product",
    "description",
    "price",
    "sale_price",
    "old_price",
    "photos",
    "currency",
    "published",
    "size",
    "stock",
    "product_url",
    "category",
)
# How many options of a variant are read, such as its size and its colour.
OPTIONS = range(1, 7)
# Shopee adds "|1|0" to a column's code, Google "g:" in some feeds, and people a unit in brackets.
_HEADER_AFFIX = re.compile(r"^g:|(?:\|\d+)+$|(?<=\w) ?\((?!HTML)[^()]*\)\s*$")


def header_key(header: str) -> str:
    return key(_HEADER_AFFIX.sub("", header.strip()))


@dataclass(frozen=True)
class Layout:
    """The headers of one kind of export. A field's headers are comma-separated, the likeliest first."""

    name: str
    # Goes before the shop's own id, so that two shops' ids never meet and no spreadsheet takes one for a number.
    prefix: str
    # A header row is this layout's if it has one header from each of these.
    marks: tuple[str, ...]
    headers: Mapping[str, str]
    # Rows of help text stand between the header and the products.
    has_instructions: bool = False
    # Columns that a person named, which go before all others.
    chosen: Mapping[str, str] = field(default_factory=dict)

    def fits(self, row: Sequence[str]) -> bool:
        found = set(map(header_key, row))
        return all(not found.isdisjoint(mark) for mark in self._mark_keys)

    def column_indexes(self, row: Sequence[str]) -> dict[str, list[int]]:
        """Find each field's columns. Only photos have several, and "Image 2" counts as "Image"."""
        keys, exact = [header_key(text) for text in row], [key(text) for text in row]
        indexes: dict[str, list[int]] = {}
        for name, header in self.chosen.items():
            found = [n for spelled in (exact, keys) for n, each in enumerate(spelled) if each == key(header)]
            indexes[name] = found[:1]
        taken = {index for found in indexes.values() for index in found}
        for name, headers in self.headers.items():
            stems = [re.sub(r"\d+$", "", each) for each in keys] if name == "photos" else keys
            found = [n for wanted in _keys(headers) for n, stem in enumerate(stems) if stem == wanted]
            if name not in indexes and (free := [n for n in dict.fromkeys(found) if n not in taken]):
                indexes[name] = free if name == "photos" else free[:1]
        return indexes

    @cached_property
    def _mark_keys(self) -> list[list[str]]:
        return [_keys(mark) for mark in self.marks]


def _keys(headers: str) -> list[str]:
    return [header_key(header) for header in headers.split(",")]


def _options(name: str, value: str) -> dict[str, str]:
    return {f"option_name{n}": name.format(n) for n in OPTIONS} | {
        f"option{n}": value.format(n) for n in OPTIONS
    }


SHOPIFY = Layout(
    "Shopify",
    "shopify-",
    marks=("Handle, URL handle", "Title"),
    headers={
        "id": "Handle, URL handle",
        "product": "Title",
        "description": "Body (HTML), Description, Body",
        "price": "Variant Price, Price",
        "old_price": "Variant Compare At Price, Compare-at price",
        "photos": "Image Src, Product image URL",
        "photo_position": "Image Position",
        "variant_photo": "Variant Image, Variant image URL",
        "published": "Published, Published on online store",
        "status": "Status",
        "stock": "Variant Inventory Qty, Inventory quantity",
        "tracker": "Variant Inventory Tracker, Inventory tracker",
        "backorders": "Variant Inventory Policy, Continue selling when out of stock, Inventory policy",
        "product_url": "URL, Product URL",
        "category": "Type, Custom Product Type",
        "standard_category": "Product Category, Standardized Product Type",
        **_options("Option{} Name", "Option{} Value"),
    },
)
WOOCOMMERCE = Layout(
    "WooCommerce",
    "woo-",
    marks=("Name", "Regular price", "Type, Published, Parent, Visibility in catalog"),
    headers={
        "id": "ID",
        "sku": "SKU",
        "parent": "Parent",
        "product": "Name",
        "summary": "Short description",
        "description": "Description",
        "price": "Regular price",
        "sale_price": "Sale price",
        "sale_starts": "Date sale price starts",
        "sale_ends": "Date sale price ends",
        "photos": "Images",
        "published": "Published",
        "visibility": "Visibility in catalog, Visibility in catalogue",
        "availability": "In stock?",
        "stock": "Stock",
        "backorders": "Backorders allowed?",
        "product_url": "Permalink, Product URL, Product Page URL, External URL",
        "categories": "Categories",
        "type": "Type",
        "period": "Meta: _subscription_period",
        "period_count": "Meta: _subscription_period_interval",
        "subscription_price": "Meta: _subscription_price",
        "sign_up_fee": "Meta: _subscription_sign_up_fee",
        **_options("Attribute {} name", "Attribute {} value(s)"),
    },
)
# The first row holds codes, which are the same in every country.
_SHOPEE = Layout(
    "Shopee",
    "shopee-",
    marks=("et_title_product_id, ps_product_name",),
    headers={
        "id": "et_title_product_id, et_title_variation_integration_no",
        "product": "et_title_product_name, ps_product_name",
        "description": "et_title_product_description, ps_product_description",
        "price": "et_title_variation_price, ps_price",
        "photos": "ps_item_cover_image, ps_item_image",
        "stock": "et_title_variation_stock, ps_stock",
        "category": "et_title_product_category, ps_category",
        "variation": "et_title_variation_name",
        **_options("et_title_variation_{}", "et_title_option_for_variation_{}"),
    },
    has_instructions=True,
)
_SHOPEE_WITHOUT_CODES = replace(
    _SHOPEE,
    marks=("Product ID, รหัสสินค้า", "Parent SKU, Variation ID, รหัสตัวเลือกสินค้า"),
    headers={
        "id": "Product ID, รหัสสินค้า",
        "product": "Product Name, ชื่อสินค้า",
        "description": "Product Description, รายละเอียดสินค้า",
        "price": "Price, ราคา",
        "photos": "Cover image, ภาพปก, Item Image, รูปภาพ",
        "stock": "Stock, คลัง, คลังสินค้า",
        "category": "Category, หมวดหมู่",
        "variation": "Variation Name, ชื่อตัวเลือกสินค้า",
    },
)
_LAZADA = Layout(
    "Lazada",
    "lazada-",
    marks=("Product Name, ชื่อสินค้า", "catId, sku.skuId, SellerSKU, Product Images1, รูปภาพสินค้า1"),
    headers={
        "id": "Product ID, Group No",
        "product": "Product Name, ชื่อสินค้า",
        "summary": "Highlights, Short Description, จุดเด่นของสินค้า",
        "description": "Main Description, Long Description, คำอธิบายหลัก, Description",
        "price": "Price, ราคา",
        "sale_price": "SpecialPrice",
        "sale_starts": "SpecialPrice Start, Special Price Start Date",
        "sale_ends": "SpecialPrice End, Special Price End Date",
        "currency": "currencyCode",
        "photos": "Product Images, รูปภาพสินค้า, รูปของสินค้า, Images",
        "status": "status, สถานะสินค้า",
        "stock": "Quantity, จำนวน",
        "variation": "Variations Combo",
    },
    has_instructions=True,
)
_GOOGLE = Layout(
    "Google Merchant",
    "google-",
    marks=("id", "title", "image_link"),
    headers={
        "id": "id",
        "group": "item_group_id",
        "product": "title",
        "description": "description",
        "price": "price",
        "sale_price": "sale_price",
        "sale_period": "sale_price_effective_date",
        "photos": "image_link, additional_image_link",
        "status": "status",
        "availability": "availability",
        "stock": "quantity, quantity_to_sell_on_facebook",
        "product_url": "link",
        "category": "product_type",
        "standard_category": "google_product_category",
        "size": "size",
        "colour": "color",
        "option1": "material",
        "option2": "pattern",
    },
)
KNOWN = (SHOPIFY, _SHOPEE, _LAZADA, _SHOPEE_WITHOUT_CODES, _GOOGLE, WOOCOMMERCE)


def plain_layout(columns: Columns) -> Layout:
    """Return the layout of any other table, which has the headers that the sheet itself understands."""
    more = {
        "id": "sku, รหัสสินค้า",
        "product": "title, รายการ, รายการสินค้า, model, รุ่น",
        "description": "",
        "price": "regular_price, ราคาปกติ, retail_price, ราคาปลีก, unit_price, ราคาต่อหน่วย, ราคาต่อชิ้น",
        "old_price": "",
        "offer_ends": "",
        "photos": "",
        "stock": "inventory, on_hand, stock_quantity, stock_qty",
        "product_url": "permalink",
        "category": "categories, ประเภท, หมวด",
    }
    shared = {
        "sale_ends" if column.name == "offer_ends" else column.name: ",".join(
            filter(None, (column.name, *column.headers.split(), more[column.name]))
        )
        for column in columns.all
        if column.name in more
    }
    others = {
        "sale_price": "sale_price, special_price, ราคาโปร, ราคาพิเศษ",
        "sale_starts": "sale_starts, offer_starts, วันเริ่มโปร",
        "currency": "currency, สกุลเงิน",
        "published": "published",
        "status": "status, สถานะ, สถานะสินค้า",
        "availability": "availability, available, in_stock, stock_status",
        "model": "model, รุ่น, รหัสรุ่น",
        "size": "size, ขนาด, ไซส์, ไซซ์, ขนาดสินค้า, variant, ตัวเลือก",
        "colour": "colour, color, สี",
        "least_quantity": "min_qty, min_quantity, minimum_quantity, moq, จำนวนขั้นต่ำ, ขั้นต่ำ",
        "quantity": "quantity, qty, จำนวน, order_quantity, จำนวนสั่ง, จำนวนสั่งซื้อ",
    }
    return Layout("table", "", marks=(), headers=shared | others)
