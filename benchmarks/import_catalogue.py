"""`rs-factory import` as a process of its own, on a Shopify export and on stand-ins of live shops."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.servers.shops import Product, Shopify, WooCommerce

SIZES = (5_000, 50_000)
HEADERS = [
    "Handle",
    "Title",
    "Body (HTML)",
    "Vendor",
    "Published",
    "Option1 Value",
    "Variant SKU",
    "Variant Price",
]
HEADERS += ["Variant Compare At Price", "Image Src", "Image Position", *(f"Other {n}" for n in range(33))]


def main() -> None:
    print("sheet   products  import      CPU     wall   memory  requests")
    small, large = (_case("CSV", size) for size in SIZES)
    print(
        f"CSV: {small:.1f} CPU s (under 10 s); ten times the products take {large / small:.1f}x (at most 12x)"
    )
    _case("Sheets", SIZES[0])
    live_shops()


def live_shops(size: int = SIZES[0]) -> None:
    for kind in (WooCommerce, Shopify):
        with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop, kind() as site:
            shop.configure(fetch={"allow_private": True})
            for name, rise in (("first", 0), ("again", 10)):
                for n in range(size):
                    title, body, price = _product(n, rise)
                    sizes = [
                        Product(size + 3 * n + k, "SML"[k], 400 + 90 * k, price + 90 * k) for k in range(3)
                    ]
                    photos = tuple(f"https://cdn.example/products/cup-{n}-{k}.jpg" for k in range(4))
                    site.add(n, title, description=body, sizes=sizes, photos=photos, category="Cups")
                cpu, _, megabytes = _measured(site.url, shop.home)
                print(
                    f"{kind.__name__}, {name}: {cpu:.1f} CPU s (under 30 s), {megabytes:.0f} MB (under 300 MB)"
                )
            assert len(shop.rows()) == size


def _case(kind: str, size: int) -> float:
    """The CPU seconds of a first import. A second, with every tenth price changed, is shown too."""
    with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop:
        if kind == "Sheets":
            shop.use_google_sheet()
            shop.configure(sheet={"requests_per_minute": 60})
            shop.sheets.quota = 60
        seconds = []
        for name, rise in (("first", 0), ("again", 10)):
            with (export := Path(folder) / "export.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(_lines(size, rise))
            asked = shop.sheets.count() if shop.sheets else 0
            cpu, wall, megabytes = _measured(export, shop.home)
            requests = shop.sheets.count() - asked if shop.sheets else 0
            print(
                f"{kind:7}{size:9,}  {name:6}{cpu:7.1f} s{wall:7.1f} s{megabytes:6.0f} MB{requests:10}",
                flush=True,
            )
            seconds.append(cpu)
        assert len(shop.rows()) == size
        assert not (shop.sheets and shop.sheets.refused)
    return seconds[0]


def _measured(export: Path | str, home: Path) -> tuple[float, float, float]:
    began = time.perf_counter()
    command = [str(Path(sys.executable).with_name("rs-factory")), "import", str(export), "--home", str(home)]
    command += ["--currency", "THB"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0, "the import failed"
    in_a_megabyte = 10**6 if sys.platform == "darwin" else 10**3
    return used.ru_utime + used.ru_stime, time.perf_counter() - began, used.ru_maxrss / in_a_megabyte


def _product(n: int, rise: int) -> tuple[str, str, int]:
    """A name, a description in HTML and a price. Every other product is Thai."""
    if n % 2:
        name, text = f"ถ้วยรางวัลแชมป์ รุ่น {n}", f"ถ้วยโลหะสีทองบนฐานไม้ รุ่น {n} สลักชื่อฟรี เหมาะกับงานกีฬาสี "
    else:
        name, text = f"Champion Cup {n}", f"Model {n} is a gold cup on a walnut base &amp; is engraved free. "
    body = f'<meta charset="utf-8"><p><span>{text * 4}</span></p>\n<ul>{f"<li>{text}</li>" * 4}</ul>'
    return name, body, 250 + n % 90 + rise * (n % 10 == 0)


def _lines(size: int, rise: int) -> Iterator[list[str]]:
    """Three sizes and one more picture for each product."""
    yield HEADERS
    for n in range(size):
        name, body, amount = _product(n, rise)
        price = f"{amount}.00"
        for line, option in enumerate(("S", "M", "L", "")):
            product = [name, body, "Acme", "true"] if line == 0 else [""] * 4
            variant = [option, f"CUP-{n}-{option}", price, "400.00"] if option else [""] * 4
            photo = [
                f"https://cdn.example/s/files/1/0803/products/cup-{n}-{line}.jpg?v=1426708827",
                str(line + 1),
            ]
            yield [f"champion-cup-{n}", *product, *variant, *photo, *[""] * 33]


if __name__ == "__main__":
    main()
