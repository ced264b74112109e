"""Defines `PostSource`, which describes a pipeline to the posting code."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.records import Record
from rs_factory.posting.channels import Channel
from rs_factory.posting.post import Post
from rs_factory.settings import Settings

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Content:
    """What a row last delivered, as a post for each channel."""

    # The cells that it was made from, as the row was told when it was delivered.
    made_from: Cells
    posts: Mapping[Channel, Post]
    # What the weekly page compares posts by: "format", "theme", "hook", and "product" for variants of one product.
    traits: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class PostSource:
    # Dagster's names. With no asset for results, none are collected.
    asset: str
    results_asset: str = ""
    # It may raise a RowError that says what to fix.
    channels: Callable[[Settings, Cells], Iterable[Channel]]
    # Given a row's id, its facts and texts, and a scratch folder. None unless all of it was delivered.
    content: Callable[[Factory, str, Cells, Path], Content | None]
    # The addresses of the videos that these rows' pages would embed now. A live page is updated when they change.
    embeds: Callable[[Factory, Mapping[str, Record]], Mapping[str, tuple[str, ...]]] = lambda *_: {}

    @property
    def job(self) -> str:
        return f"send_{self.asset}"

    @property
    def results_job(self) -> str:
        return f"collect_{self.results_asset}"
