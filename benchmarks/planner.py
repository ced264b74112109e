"""The planner against simulated audiences, and `rs-factory plan` as a process of its own on a large catalogue."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.planner.audience import DAYS, Audience, enquiries_by_rotation, enquiries_when_learning

SEEDS, PRODUCTS = 40, 5_000


def main() -> None:
    _time_a_month()
    print(f"simulated, {DAYS} days, {SEEDS} audiences   learning  rotation    gain (95%)   worst   best")
    for name, has_tastes in (("tastes differ", True), ("tastes do not", False)):
        audiences = [Audience(seed, has_tastes=has_tastes) for seed in range(SEEDS)]
        learned, rotated = np.array(
            [(enquiries_when_learning(a), enquiries_by_rotation(a)) for a in audiences]
        ).T
        gains = learned / rotated - 1
        print(
            f"{name:34}{learned.sum():9,}{rotated.sum():10,}{learned.sum() / rotated.sum() - 1:+8.1%}"
            f" ±{1.96 * gains.std(ddof=1) / SEEDS**0.5:5.1%}{gains.min():+8.1%}{gains.max():+8.1%}",
            flush=True,
        )


def _time_a_month() -> None:
    with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop") as shop:
        shop.add_brand("example", plan={"per_week": {"facebook": 7, "tiktok": 4, "line": 1}})
        with (shop.home / "products.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, _product(0))
            writer.writeheader()
            writer.writerows(map(_product, range(PRODUCTS)))
        command = [
            str(Path(sys.executable).with_name("rs-factory")),
            "plan",
            "--days",
            "30",
            "--home",
            shop.home,
        ]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, used = os.wait4(process.pid, 0)
        wall, rows = time.perf_counter() - began, len(shop.rows()) - PRODUCTS
        assert status == 0, "planning failed"
        cpu = used.ru_utime + used.ru_stime
        print(
            f"{rows} rows for a month, from {PRODUCTS:,} products: {cpu:.1f} CPU s, {wall:.1f} s (under 5 s)"
        )


def _product(n: int) -> dict[str, str]:
    """Every other one is Thai, a third have sizes, and a tenth are on offer."""
    name, text = (
        (f"ถ้วยรางวัลแชมป์ รุ่น {n}", f"ถ้วยโลหะสีทองบนฐานไม้ รุ่น {n} สลักชื่อฟรี เหมาะกับงานกีฬาสี ")
        if n % 2
        else (f"Champion Cup {n}", f"Model {n} is a gold cup on a walnut base, and is engraved free. ")
    )
    price = 250 + n % 900
    return {
        "id": f"cup-{n}",
        "product": name,
        "description": text * 4,
        "price": f"S {price} / M {price + 100} / L {price + 200}" if n % 3 == 0 else str(price),
        "old_price": str(price + 90) if n % 10 == 1 and n % 3 else "",
        "category": f"Range {n % 40}",
        "photos": f"https://cdn.example/cup-{n}.jpg",
        "status": "",
    }


if __name__ == "__main__":
    main()
