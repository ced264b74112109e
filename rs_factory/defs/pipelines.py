"""Lists the pipelines. It imports no Dagster, to be quick."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rs_factory.articles.pipeline import ARTICLES
from rs_factory.engine.factory import Pipeline, Shop
from rs_factory.settings import find_home, load_settings
from rs_factory.videos.pipeline import VIDEOS

PIPELINES = (VIDEOS, replace(ARTICLES, source=VIDEOS))


def open_shop(home: Path | None, pipelines: Sequence[Pipeline] = PIPELINES) -> Shop:
    """Open a factory folder, or the default one, with its settings as they are now."""
    return Shop.of(load_settings(find_home(home)), pipelines)
