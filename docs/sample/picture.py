"""Draws docs/sample.jpg, the sample's two products in each format: python -m docs.sample.picture"""

import csv
import tempfile
from pathlib import Path

from PIL import Image

from rs_factory.design.theme import choose_theme
from rs_factory.media.cutouts.model import Model
from rs_factory.settings import load_settings
from rs_factory.videos.snapshot import read_product
from rs_factory.videos.theme_sheet import Sampler

ROOT = Path(__file__).resolve().parents[2]
CUP, STAR = "gold-cup", "star-award"
SIZES = "S 35 cm: 850, M 42 cm: 1,250, L 50 cm: 1,650"
# The row, the cells to change in it, the scene's role, the theme and the number of its ground.
SHOWN = (
    (
        CUP,
        {"format": "reel", "photos": "photos/gold-cup-angled.jpg", "hook": "Who takes this home?"},
        "hook",
        "stage",
        0,
    ),
    (STAR, {"format": "showcase", "hook": "คนเก่ง"}, "hook", "stage", 2),
    (CUP, {"format": "prices", "price": SIZES}, "hook", "stage", 3),
    (STAR, {"testimonial": "สวยกว่าในรูปอีก - รีวิวตัวอย่าง ★★★★★"}, "hook", "stage", 4),
    (CUP, {"format": "countdown"}, "item", "studio", 0),
    (STAR, {"old_price": "1,290"}, "offer", "sale", 0),
    (CUP, {}, "ticket", "stage", 0),
)
GAP = 8


def main() -> None:
    settings, frames = load_settings(ROOT / "assets"), []
    with (settings.home / "products.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sampler = Sampler(
            settings, scratch, Model(settings.cutouts.model, settings.home, scratch / "lock").segment
        )
        both = tuple(read_product(settings, row, rows[row], scratch) for row in (CUP, STAR))
        for row, cells, role, theme, ground in SHOWN:
            product = read_product(settings, row, rows[row] | cells, scratch)
            product = product.model_copy(
                update={"post_code": "K7P2", "items": both if role == "item" else ()}
            )
            frames += sampler.frames(
                product, role, [choose_theme(settings.home / "brands/example", theme)[0]], ground
            )
    width, height = frames[0].size
    picture = Image.new("RGB", ((width + GAP) * len(frames) - GAP, height), "white")
    for column, frame in enumerate(frames):
        picture.paste(frame, (column * (width + GAP), 0))
    picture.save(ROOT / "docs/sample.jpg", quality=86, optimize=True)


if __name__ == "__main__":
    main()
