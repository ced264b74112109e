"""Stand-ins for a WooCommerce and a Shopify shop. A test edits `products` in place, between reads or during one."""

import base64
import html
from dataclasses import dataclass, field

from rs_factory_tests.servers.base import Reply, Server

WEB_PAGE = Reply(200, b"<!DOCTYPE html><html><body>Opening soon</body></html>", {"Content-Type": "text/html"})
KEY, SECRET = "ck_read_only", "cs_not_to_be_shown"


@dataclass
class Product:
    id: int
    name: str
    price: float | None = None
    sale_price: float | None = None
    sale_has_begun: bool = True
    in_stock: bool = True
    left: int | None = None
    # WooCommerce also has "catalog" and "search", for a product that shows only there.
    visibility: str = "visible"
    description: str = ""
    category: str = ""
    photos: tuple[str, ...] = ()
    # Each is a product whose name is its size.
    sizes: list["Product"] = field(default_factory=list)

    @property
    def on_sale(self):
        return bool(self.sale_price and self.sale_has_begun)

    @property
    def now(self):
        return self.sale_price if self.on_sale else self.price


class _Shop(Server):
    def __init__(self):
        super().__init__()
        self.products: dict[int, Product] = {}

    def add(self, id, name, price=None, **more):
        product = self.products[id] = Product(id, name, price, **more)
        return product


class WooCommerce(_Shop):
    """The Store API, shaped as WooCommerce 10.7 answers, and the orders of REST v3, as its reference has them."""

    def __init__(self):
        super().__init__()
        self.currency, self.has_permalinks, self.orders = "THB", True, []

    def order(self, code, day, status="processing"):
        meta = {
            "_wc_order_attribution_utm_content": code,
            "_wc_order_attribution_user_agent": "Somchai's phone",
        }
        self.orders.append(
            {
                "id": 9000 + len(self.orders),
                "status": status,
                "date_created_gmt": f"{day}T05:00:00",
                "billing": {"first_name": "Somchai", "phone": "0812345678"},
                "meta_data": [{"id": 1, "key": key, "value": value} for key, value in meta.items() if value],
            }
        )
        return self.orders[-1]

    def handle(self, request):
        pretty = self.has_permalinks and request.path.startswith("/wp-json/")
        route = request.param("rest_route") or (request.path.removeprefix("/wp-json") if pretty else "")
        if route == "/wc/v3/orders":
            return self._orders(request)
        if route != "/wc/store/v1/products":
            return Reply(404, WEB_PAGE.body, WEB_PAGE.headers)
        asked = request.param("catalog_visibility")
        shown = {asked, "visible"} if asked in ("catalog", "search") else {asked}
        listed = [(each, None) for each in self.products.values() if not asked or each.visibility in shown]
        if request.param("type") == "variation":
            listed = [(size, each) for each in self.products.values() for size in each.sizes]
        listed.sort(key=lambda each: each[0].id, reverse=request.param("order") != "asc")
        return _page(request, listed, lambda each: self._product(*each))

    def _orders(self, request):
        if (
            request.headers.get("Authorization")
            != f"Basic {base64.b64encode(f'{KEY}:{SECRET}'.encode()).decode()}"
        ):
            return Reply(401, {"code": "woocommerce_rest_cannot_view"})
        wanted, after = request.param("status", "").split(","), request.param("after", "")
        orders = [
            each for each in self.orders if each["status"] in wanted and each["date_created_gmt"] > after
        ]
        return _page(request, orders, dict)

    def _product(self, product, parent):
        def minor(amount):
            return str(round((amount or 0) * 100))

        amounts = sorted(size.now for size in product.sizes)
        low = amounts[0] if amounts else product.now
        ranged = (
            {"min_amount": minor(low), "max_amount": minor(amounts[-1])} if len(set(amounts)) > 1 else None
        )
        terms = [{"id": 0, "name": size.name, "slug": size.name.lower()} for size in product.sizes]
        return {
            "id": product.id,
            "name": html.escape((parent or product).name),
            "parent": parent.id if parent else 0,
            "type": "variation" if parent else "variable" if product.sizes else "simple",
            "permalink": f"{self.url}/product/{product.id}/",
            "short_description": "",
            "description": product.description,
            "on_sale": product.on_sale or any(size.on_sale for size in product.sizes),
            "prices": {
                "price": minor(low),
                "regular_price": minor(product.price or low),
                "sale_price": minor(product.sale_price or low),
                "price_range": ranged,
                "currency_code": self.currency,
                "currency_minor_unit": 2,
            },
            "images": [{"id": 1, "src": photo} for photo in product.photos],
            "categories": [
                {"name": html.escape(name), "link": f"{self.url}/product-category/{'x/' * depth}"}
                for depth, name in enumerate((product.category or "Uncategorized").split(" > "))
            ],
            "attributes": [{"id": 1, "name": "Size", "has_variations": True, "terms": terms}]
            if terms
            else [],
            "variations": [
                {"id": size.id, "attributes": [{"name": "Size", "value": size.name.lower()}]}
                for size in product.sizes
            ],
            "is_purchasable": bool(low),
            "is_in_stock": product.in_stock,
            "low_stock_remaining": product.left,
        }


def _page(request, items, shown):
    size, page = int(request.param("per_page", 10)), int(request.param("page", 1))
    if size > 100:
        return Reply(400, {"code": "rest_invalid_param"})
    return Reply(
        200, list(map(shown, items[(page - 1) * size : page * size])), {"X-WP-Total": str(len(items))}
    )


class Shopify(_Shop):
    """The public products.json, which has no currency, no counts and no total."""

    # The shop's own, and that of a visitor's cart.
    currencies = ("THB", "THB")

    def handle(self, request):
        if currency := dict(zip(("/meta.json", "/cart.js"), self.currencies, strict=True)).get(request.path):
            return Reply(200, {"currency": currency})
        if request.path != "/products.json":
            return WEB_PAGE if request.path == "/" else Reply(404, WEB_PAGE.body, WEB_PAGE.headers)
        size, page = min(int(request.param("limit", 30)), 250), int(request.param("page", 1))
        if size * page > 25_000:
            return Reply(400, {"errors": "Page * Limit exceeds the 25000 limit."})
        listed = [each for each in self.products.values() if each.visibility != "hidden"]
        return Reply(200, {"products": list(map(self._product, listed[(page - 1) * size : page * size]))})

    def _product(self, product):
        variants = [
            {
                "option1": each.name if product.sizes else "Default Title",
                "option2": None,
                "price": f"{each.now or 0:.2f}",
                "compare_at_price": f"{each.price:.2f}" if each.on_sale else None,
                "available": each.in_stock and product.in_stock,
            }
            for each in product.sizes or [product]
        ]
        return {
            "id": product.id,
            "handle": f"item-{product.id}",
            "title": product.name,
            "body_html": product.description or None,
            "product_type": product.category.rpartition(" > ")[2],
            "options": [{"name": "Size" if product.sizes else "Title", "position": 1}],
            "variants": variants,
            "images": [{"src": photo} for photo in product.photos],
        }
