"""Holds the formats. Each is a file with one `FORMAT` value, and the file's name is its word in the sheet."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rs_factory.videos.render.sources import MediaSource
from rs_factory.videos.values import VideoProduct

if TYPE_CHECKING:
    from rs_factory.videos.render.scenes.scene import Format


def found_names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__))


NAMES = found_names()


def format_named(name: str) -> Format:
    # Imported when needed, since drawing brings in OpenCV and most commands draw nothing.
    found: Format = importlib.import_module(f"{__name__}.{name}").FORMAT
    return found


def format_for(product: VideoProduct, sources: Sequence[MediaSource]) -> str:
    """Name the row's format: the one in its cell, or else the one that suits it."""
    wanted = product.format, "testimonial" * bool(product.testimonial), "countdown" * bool(product.items)
    return next((name for name in wanted if name in NAMES), format_for_material(sources))


def format_for_material(sources: Sequence[MediaSource]) -> str:
    """Name the format that suits the pictures: `reel` if there is a clip, or if most of the photos are busy."""
    plain = sum(source.subject.plain for source in sources)
    return "reel" if any(source.clip for source in sources) or 2 * plain < len(sources) else "showcase"
