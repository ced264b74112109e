"""Writes every picture and tune in assets/ again, from fixed seeds."""

from pathlib import Path

from docs.sample import artwork, music
from docs.sample.camera import Camera
from docs.sample.trophies import SITTINGS

ASSETS = Path(__file__).resolve().parents[2] / "assets"


def _announced(name: str) -> Path:
    print(f"Making assets/{name}", flush=True)
    path = ASSETS / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def main() -> None:
    artwork.logo().save(_announced("brands/example/logo.png"), optimize=True)
    for title, piece in music.PIECES.items():
        music.record(piece, _announced(f"brands/example/music/{title}.mp3"))
    for product, sitting in SITTINGS.items():
        parts = sitting.build()
        for name, view in sitting.views.items():
            path = _announced(f"photos/{product}-{name}.jpg")
            photo = Camera(parts, sitting.paper, view).photograph()
            photo.save(path, quality=89, subsampling="4:4:4", optimize=True)


if __name__ == "__main__":
    main()
