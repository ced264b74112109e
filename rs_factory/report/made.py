"""Gathers what a pipeline finished on a day and what waits for review, with each item's files and texts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from rs_factory.catalogue.objections import ObjectionKind, in_words, of_kind
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger.events import Event
from rs_factory.engine.reconcile import wording
from rs_factory.engine.steps import Display
from rs_factory.errors import FactoryError, Text
from rs_factory.posting.channels import Channel, channel_of
from rs_factory.posting.post import Post
from rs_factory.posting.schedule.status_cell import StatusWord
from rs_factory.posting.source import PostSource
from rs_factory.report.calendar import CalendarEntry
from rs_factory.report.words import WORDS
from rs_factory.sheet.table import Row
from rs_factory.values import Platform, Status


@dataclass(frozen=True, kw_only=True)
class Finished:
    """One delivered video, article or set of slides. Its files on this machine may be gone by now."""

    noun: Text
    row_id: str = ""
    product: str
    brand: str
    platforms: tuple[str, ...]
    link: str
    usd: float
    cover: Path | None = None
    # What a person would post, in order, each with its alt text.
    files: Mapping[Path, str] = field(default_factory=dict)
    # By the platforms that each is for, or else by its cell's label.
    texts: Mapping[str, str] = field(default_factory=dict)
    # What the guard has against it.
    warning: str = ""
    may_be_posted: bool = True


class MadeItems:
    """Lists one pipeline's items. Where the sheet could not be read, the ledger's last sight of a row serves."""

    def __init__(
        self, factory: Factory, source: PostSource | None, rows: Sequence[Row], scratch: Path
    ) -> None:
        self._factory, self._source, self._scratch = factory, source, scratch
        self._records, self._rows = factory.ledger.records.all(), {row["id"]: row for row in rows}
        self._checker, self._source_rows = FactChecker(factory), factory.source_rows(rows or None)
        self._costs, self._language = factory.ledger.purchases.cost_by_row(), factory.settings.shop.language

    def finished(self, events: Sequence[Event]) -> Iterator[Finished]:
        for event in self._last(events, "done"):
            yield from self._items(event)

    def previews(self) -> Iterator[Finished]:
        waiting = [row_id for row_id, record in self._records.items() if not record.gone_since]
        return self._whenever_made(waiting, Status.REVIEW)

    def to_post(self, due: Sequence[CalendarEntry], events: Sequence[Event]) -> Iterator[Finished]:
        """Yield what is due and must be posted by hand, unless the day's own events show it already."""
        by_hand = (each for each in due if each.by_hand or each.word is StatusWord.HANDED_OVER)
        row_ids = {each.row_id for each in by_hand if each.noun in self._factory.pipeline.nouns}
        row_ids -= {event.row_id for event in self._last(events, "done")}
        return self._whenever_made(row_ids & self._records.keys(), Status.DONE)

    def _whenever_made(self, row_ids: Collection[str], status: Status) -> Iterator[Finished]:
        wanted, now = {row_id for row_id in row_ids if self._row(row_id).status is status}, self._checker.now
        since = min((self._records[row_id].made_at for row_id in wanted), default=now)
        for event in self._last(self._factory.ledger.events.between(since, now), status):
            if event.row_id in wanted:
                yield from self._items(event)

    def _last(self, events: Sequence[Event], kind: str) -> list[Event]:
        ours = (
            each for each in events if (each.kind, each.namespace) == (kind, self._factory.pipeline.namespace)
        )
        return list({event.row_id: event for event in ours if event.row_id in self._records}.values())

    def _row(self, row_id: str) -> Row:
        record = self._records[row_id]
        return self._rows.get(row_id) or Row(0, record.facts | record.written | {"status": record.status})

    def _items(self, event: Event) -> Iterator[Finished]:
        """Yield an item for each of a row's videos, or one for all its slides. They share its cost."""
        factory, row_id, row = self._factory, event.row_id, self._row(event.row_id)
        pipeline, preview = factory.pipeline, event.kind == "review"
        noun = event.noun or pipeline.noun
        displays: Mapping[str, Display] = {}
        posts: Mapping[Channel, Post] = {}
        with suppress(FactoryError):  # the links matter more than the pictures
            displays = (pipeline.previews if preview else pipeline.displays)(factory, row_id, self._scratch)
            if self._source and not preview:
                content = self._source.content(factory, row_id, row.cells, self._scratch)
                posts = content.posts if content else {}
        warnings = self._warnings(row_id, noun, preview=preview)
        groups = [next(files) for _, files in groupby(event.files, lambda file: file.platform)]
        for file in groups:
            # An article's platform is only "article".
            platforms = tuple(name for name in file.platform.split(", ") if name != pipeline.noun.en)
            display = displays.get(file.platform)
            yield Finished(
                noun=noun,
                row_id=row_id,
                product=file.product,
                brand=file.brand,
                platforms=platforms,
                link=file.link,
                usd=self._costs.get(row_id, 0) / len(groups),
                cover=display.cover if display else None,
                files=display.files if display else {},
                texts=_post_texts(platforms, posts) or self._cell_texts(row),
                warning=" ".join(text[self._language] for text in warnings),
                may_be_posted=not preview and not any(warnings.values()),
            )

    def _warnings(self, row_id: str, noun: Text, *, preview: bool) -> dict[Text, bool]:
        """Say what speaks against posting a row's files, and whether each reason rules it out."""
        row, record = self._row(row_id), self._records[row_id]
        if row.status is Status.CANCELLED or record.gone_since:
            return {WORDS["cancelled"]: True}
        # The record now holds the preview's facts, so the guard would pass the older file.
        if record.remarks_status is Status.REVIEW and not preview:
            return {WORDS["replaced"]: True}
        found = self._checker.examine(row_id, row, record, self._source_rows.of(row_id, row["made_from"]))
        changes = of_kind(found, ObjectionKind.CHANGED)
        said = {wording.OUT_OF_DATE.format(noun=noun, what=in_words(changes, ", ")): True} if changes else {}
        # The sample's made-up shop is for trying things out, so its files stay on offer.
        return said | {each.text: not each.is_sample for each in found if each not in changes}

    def _cell_texts(self, row: Row) -> dict[str, str]:
        texts = self._factory.pipeline.columns.texts
        return {WORDS[f"cell_{name}"][self._language]: row[name] for name in texts if row[name]}


def _post_texts(platforms: Sequence[str], posts: Mapping[Channel, Post]) -> dict[str, str]:
    """Return each different text once, under the names of the platforms that it is for."""
    texts = {name: post.text for name in platforms if (post := posts.get(channel_of(Platform(name))))}
    return {", ".join(name for name in texts if texts[name] == text): text for text in texts.values()}
