"""Gathers what a pipeline finished on a day and what waits for review, with each item's files and texts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from rs_factory.catalogue.objections import Objection, ObjectionKind, in_words, of_kind
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger.events import Event
from rs_factory.engine.reconcile import wording
from rs_factory.engine.steps import Display
from rs_factory.errors import FactoryError, Text
from rs_factory.posting.channels import channel_of
from rs_factory.posting.post import Post
from rs_factory.posting.source import PostSource
from rs_factory.report.day import Finished
from rs_factory.report.words import WORDS
from rs_factory.sheet.table import Row
from rs_factory.values import Platform, Status


class MadeItems:
    """`rows` are the sheet's. Where it could not be read, the ledger's last sight of a row serves."""

    def __init__(
        self, factory: Factory, source: PostSource | None, rows: Sequence[Row], scratch: Path
    ) -> None:
        self._factory, self._source, self._scratch = factory, source, scratch
        self._records, self._rows = factory.ledger.records.all(), {row["id"]: row for row in rows}
        self._checker, self._source_rows = FactChecker(factory), factory.source_rows(rows or None)
        self._costs, self._language = factory.ledger.purchases.cost_by_row(), factory.settings.shop.language

    def finished(self, events: Sequence[Event]) -> Iterator[Finished]:
        for event in self._last(events, "done"):
            yield from self._items(event, preview=False)

    def previews(self) -> Iterator[Finished]:
        """Yield every preview that waits for review, however long ago it was made."""
        waiting = {
            row_id
            for row_id, record in self._records.items()
            if self._row(row_id).status is Status.REVIEW and not record.gone_since
        }
        since = min((self._records[row_id].made_at for row_id in waiting), default=self._checker.now)
        for event in self._last(self._factory.ledger.events.between(since, self._checker.now), "review"):
            if event.row_id in waiting:
                yield from self._items(event, preview=True)

    def _last(self, events: Sequence[Event], kind: str) -> list[Event]:
        ours = (
            each for each in events if (each.kind, each.namespace) == (kind, self._factory.pipeline.namespace)
        )
        return list({event.row_id: event for event in ours if event.row_id in self._records}.values())

    def _row(self, row_id: str) -> Row:
        record = self._records[row_id]
        return self._rows.get(row_id) or Row(0, record.facts | record.written | {"status": record.status})

    def _items(self, event: Event, *, preview: bool) -> Iterator[Finished]:
        """Yield an item for each of a row's videos, or one for all its slides. They share its cost."""
        factory, row_id, row = self._factory, event.row_id, self._row(event.row_id)
        pipeline, noun = factory.pipeline, event.noun or factory.pipeline.noun
        displays: Mapping[str, Display] = {}
        posts: Mapping[str, Post] = {}
        with suppress(FactoryError):  # the links matter more than the pictures
            displays = (pipeline.previews if preview else pipeline.displays)(factory, row_id, self._scratch)
            if (
                self._source
                and not preview
                and (content := self._source.content(factory, row_id, row.cells, self._scratch))
            ):
                posts = {str(channel): post for channel, post in content.posts.items()}
        objections = self._objections(row_id, row)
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
                warning=self._warning(objections, noun),
                # The sample's made-up shop is for trying things out, so its files stay on offer.
                may_be_posted=not preview and all(each.subject == "sample" for each in objections),
            )

    def _objections(self, row_id: str, row: Row) -> list[Objection]:
        record, sources = self._records[row_id], self._source_rows.of(row_id, row["made_from"])
        record.read(row, self._factory.pipeline.columns)
        self._checker.look_at_files(record, sources)
        return self._checker.objections(row, record, sources, with_words=True)

    def _warning(self, objections: list[Objection], noun: Text) -> str:
        changes = of_kind(objections, ObjectionKind.CHANGED)
        said = [wording.out_of_date(noun, in_words(changes, ", "))] * bool(changes)
        said += [each.text for each in objections if each not in changes]
        return " ".join(dict.fromkeys(text[self._language] for text in said))

    def _cell_texts(self, row: Row) -> dict[str, str]:
        texts = self._factory.pipeline.columns.texts
        return {WORDS[f"cell_{name}"][self._language]: row[name] for name in texts if row[name]}


def _post_texts(platforms: Sequence[str], posts: Mapping[str, Post]) -> dict[str, str]:
    """Return each different text once, under the names of the platforms that it is for."""
    texts = {name: post.text for name in platforms if (post := posts.get(channel_of(Platform(name))))}
    return {", ".join(name for name in texts if texts[name] == text): text for text in texts.values()}
