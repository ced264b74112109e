"""A carousel of five slides from three 12-megapixel photos, in a new process: its time and its peak memory.

It counts the imports, finding the product in each photo, the layout gate and the JPEGs, but no cut-out.
"""

import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from PIL import Image, ImageOps

SAMPLE = Path(__file__).parent.parent / "assets"
ROWS = {
    "English": ("Champion's Gold Cup", "A mirror gold finish. A solid walnut base. It comes in a gift box."),
    "Thai": ("ถ้วยแชมป์", "ชุบทองเงา ไม่ลอก\nใส่โลโก้ได้\nฐานไม้จริง ตั้งมั่นคง"),
}


def main() -> None:
    print("Five slides, in at most 3 s and 500 MB:")
    with tempfile.TemporaryDirectory() as folder:
        for photo in SAMPLE.glob("photos/gold-cup-*.jpg"):
            ImageOps.pad(Image.open(photo), (3024, 4032), color="#333").save(
                Path(folder, photo.name), quality=92
            )
        for language, row in ROWS.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                seconds, cpu_seconds, peak = process.submit(_measure, *row, Path(folder)).result()
            print(f"{language:10}{seconds:5.1f} s, {cpu_seconds:5.1f} CPU s, {peak / 1e6:4.0f} MB")


def _measure(name: str, description: str, folder: Path) -> tuple[float, float, int]:
    from rs_factory.settings import Settings
    from rs_factory.videos.footage.subjects import with_subjects
    from rs_factory.videos.ingredients import logo_of
    from rs_factory.videos.script import writer_for
    from rs_factory.videos.snapshot import read_product
    from rs_factory.videos.values import Footage, Shot

    settings = Settings(home=SAMPLE)
    unstored: Any = SimpleNamespace(number=1, reuse_or_make=lambda _inputs, _kind, make: make())
    cells = {
        "product": name,
        "description": description,
        "price": "S 350, M 450, L 550",
        "format": "carousel",
    }
    product = read_product(settings, "cup", cells | {"platform": "facebook"}, folder)
    script, logo = writer_for(settings).write(product, unstored), logo_of(product, settings, folder)
    photos = Footage(
        shots=tuple(Shot(file=file, kind="still") for file in sorted(folder.glob("gold-*.jpg"))[::-1])
    )
    began, cpu_began = time.perf_counter(), time.process_time()
    from rs_factory.videos.pictures.drawing import draw_pictures

    made = draw_pictures(
        settings, product, script, with_subjects(photos, product, "", folder, unstored), logo, 0, folder
    )
    assert len(made.slides) == 5, len(made.slides)
    assert all(check.passed for check in made.checks)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return time.perf_counter() - began, time.process_time() - cpu_began, peak


if __name__ == "__main__":
    main()
