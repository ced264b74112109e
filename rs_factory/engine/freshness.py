"""Gathers the facts that a row used and has now, and asks the guard. Nothing here fetches, makes or buys."""

import functools
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from rs_factory.catalogue import guard
from rs_factory.catalogue.facts import BrandFacts, Facts
from rs_factory.catalogue.guard import Outgoing
from rs_factory.catalogue.objections import Objection, ObjectionKind, of_kind
from rs_factory.catalogue.typed_words import Words
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.ledger.records import Record, Records
from rs_factory.engine.row_inputs import local_public_text
from rs_factory.engine.sources import stored_sources
from rs_factory.engine.steps import UNKNOWN_VERSION, WatchedFiles, have_changed
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Language, RowError, Text
from rs_factory.settings.brands import find_brand, sample_parts
from rs_factory.sheet.cells import tidy
from rs_factory.sheet.columns import LISTING_NAMES
from rs_factory.sheet.table import Row
from rs_factory.values import Brand, Status

_ONLY_A_PREVIEW = Objection(ObjectionKind.CHANGED, "its preview", Text("its preview", "ตัวอย่างที่รออนุมัติ"))
_NO_FILES: Mapping[Text, str] = {}
# A thousand rows share a version, so a record holds only its name.
_BRAND_PREFIX = "brand-facts/"


class Brands:
    """Reads each brand's facts as they are now, and keeps the versions that rows were made from."""

    def __init__(self, factory: Factory) -> None:
        self._factory = factory
        self._uses_public = factory.pipeline.uses_public_text(factory.settings)
        self.current, self.checksum = functools.cache(self._current), functools.cache(self._checksum)

    def stored(self, version: str) -> BrandFacts | None:
        return self._versions.get(version)

    @property
    def former(self) -> list[BrandFacts]:
        """Every version of every brand that a row has used, which may include today's."""
        return list(self._versions.values())

    def facts_of(self, brand: Brand, language: Language) -> BrandFacts:
        return BrandFacts.of(brand, language, with_public=self._uses_public)

    def keep(self, facts: BrandFacts) -> str:
        """Store a brand's facts, and return their version."""
        if (version := fingerprint(facts)) not in self._versions:
            self._factory.ledger.key_values.remember(_BRAND_PREFIX + version, facts.model_dump_json())
            self._versions[version] = facts
        return version

    @functools.cached_property
    def _versions(self) -> dict[str, BrandFacts]:
        stored = self._factory.ledger.key_values.starting_with(_BRAND_PREFIX)
        return {
            key.removeprefix(_BRAND_PREFIX): BrandFacts.model_validate_json(text)
            for key, text in stored.items()
        }

    def _current(self, cell: str, language: Language | None) -> BrandFacts | None:
        """Read a brand's facts, or return None if it cannot be read. Its runs and its posts say why."""
        settings = self._factory.settings
        language = language or settings.shop.language
        try:
            folder = find_brand(settings, cell)
        except RowError:
            return None
        public = local_public_text(settings, folder) if self._uses_public else None
        facts = BrandFacts.of(
            folder.in_language(language, public=public or ""), language, with_public=public is not None
        ).replace(sample_parts=tuple(sample_parts(folder, language)))
        # The guard skips the comparison when it is handed the same object twice.
        return self._versions.get(fingerprint(facts), facts)

    def _checksum(self, cell: str) -> int:
        return zlib.crc32(fingerprint([self.current(cell, "en"), self.current(cell, "th")]).encode()) >> 1


class FactChecker:
    """Gathers facts for the guard. It reads each brand once, so make a new one for each pass."""

    def __init__(self, factory: Factory) -> None:
        self._factory, self._pipeline = factory, factory.pipeline
        self._columns, self._zone = factory.pipeline.columns, factory.settings.shop.timezone
        self._is_product_row = factory.pipeline.inherits
        self._watches = {step.name: step.watch for step in factory.pipeline.steps if step.watch}
        self._files = WatchedFiles(factory.settings)
        self.brands, self.now = Brands(factory), factory.clock.now()

    def objections(
        self,
        row: Row,
        record: Record,
        sources: Sources,
        *,
        with_words: bool,
        outgoing: Outgoing | None = None,
    ) -> list[Objection]:
        """Ask the guard about a row. `record.facts` and `record.changed_files` say how things stand now."""
        used = self.used(record) if record.made_from else None
        words = self._words(row, record) if with_words else None
        found = guard.objections(used, self._current(row, record, sources, used), words, outgoing)
        if used and record.status is Status.DONE and record.remarks_status is Status.REVIEW:
            found.append(_ONLY_A_PREVIEW)  # someone typed done over review, and the file is an older one
        return found

    def examine(
        self, row_id: str, row: Row, record: Record, sources: Sources, outgoing: Outgoing | None = None
    ) -> list[Objection]:
        """Ask the guard about a row outside a pass, after bringing `record` up to its cells and files."""
        record.read(row, self._columns)
        self.recover(row_id, record, sources)
        self.look_at_files(record, sources)
        return self.objections(row, record, sources, with_words=True, outgoing=outgoing)

    def look_at_files(self, record: Record, sources: Sources) -> None:
        """Set `record.changed_files`. This reads the disk, so it is much slower than the other checks."""
        record.changed_files = tuple(
            name
            for name, watch in self._watches.items()
            if name in record.watched
            # A cell that names other files is a change of its own.
            and record.facts.get(watch.column) == record.made_from.get(watch.column)
            and have_changed(self._files.of(watch, record.facts, sources), record.watched[name])
        )

    def recover(self, row_id: str, record: Record, sources: Sources) -> None:
        """Store a version of its brand for a record that names none. The guard needs one."""
        if record.brand:
            return
        if used := self._pipeline.complete_record(self._factory, row_id, record):
            facts: BrandFacts | None = self.brands.facts_of(*used)
        else:
            facts = self.brands.current(record.facts.get("brand") or sources.inherited("brand"), None)
        record.brand = self.brands.keep(facts) if facts else UNKNOWN_VERSION

    def words_checksum(self, row: Row, record: Record, sources: Sources) -> int:
        """Return a checksum that changes when the row's words must be looked at again."""
        typed, brand = "".join(self._typed(row, record)), self.brands.checksum(sources.brand_of(row))
        return zlib.crc32(typed.encode("utf-16-le", "replace"), brand + record.is_exposed)

    def typed_version(self, row: Row, record: Record, sources: Sources) -> str:
        """Return a hash of all that people have typed, and of which offers have ended."""
        ended = []
        with suppress(RowError):
            ended = self.facts(record, sources).ended_offers()
        return fingerprint([record.facts, sources.rows, self._typed(row, record), *ended])

    def remake_token(self, row: Row, record: Record, sources: Sources, found: Iterable[Objection]) -> str:
        """Return a hash of the facts as they are now. A remake that failed is not tried again until it changes."""
        subjects = [each.subject for each in of_kind(found, ObjectionKind.CHANGED)]
        stated = [
            {name: text for name, text in cells.items() if name not in LISTING_NAMES}
            for cells in (record.facts, *sources.rows.values())
        ]
        brand = self.brands.checksum(sources.brand_of(row))
        return fingerprint([subjects, stated, self._typed(row, record), brand])

    def _typed(self, row: Row, record: Record) -> list[str]:
        return [record.persons_text(row, column) for column in self._columns.texts]

    def facts(self, record: Record, sources: Sources) -> Facts:
        """Return the row's facts as they are now, without its brand and its files."""
        return Facts(record.facts, sources.rows, self._is_product_row, None, _NO_FILES, self.now, self._zone)

    def used(self, record: Record) -> Facts:
        cells = record.unread_facts | record.made_from if record.unread_facts else record.made_from
        brand, files = self.brands.stored(record.brand), self._versions(record, "as used")
        return Facts(cells, record.sources, self._is_product_row, brand, files, record.made_at, self._zone)

    def _current(self, row: Row, record: Record, sources: Sources, used: Facts | None) -> Facts:
        # A text that was cleared, or that is the factory's, asks for nothing new.
        cells = record.facts | {
            column: record.persons_text(row, column) or record.made_from[column]
            for column in self._columns.texts
            if column in record.made_from
        }
        language = used.brand.language if used and used.brand else None
        brand = self.brands.current(sources.brand_of(row), language)
        files = self._versions(record, "changed")
        return Facts(cells, sources.rows, self._is_product_row, brand, files, self.now, self._zone)

    def _versions(self, record: Record, version: str) -> Mapping[Text, str]:
        if not record.changed_files:
            return _NO_FILES
        return {self._watches[name].label: version for name in record.changed_files}

    def _words(self, row: Row, record: Record) -> Words:
        texts, ours = self._columns.texts, record.written | record.due
        return Words(
            typed={column: text for column in texts if (text := record.persons_text(row, column))},
            written={column: ours[column] for column in texts if column in ours},
            former_prices=record.former_prices,
            former_brands=self.brands.former,
            accepted=record.accepted_doubts,
        )


def objections_to_delivery(
    factory: Factory,
    row_id: str,
    made_from: Mapping[str, str],
    texts: Mapping[str, str],
    captions: Iterable[str],
) -> list[Objection]:
    """Ask the guard about a stored file that was made from these cells, and that goes out with these texts."""
    columns, checker = factory.pipeline.columns, FactChecker(factory)
    record = factory.ledger.records.one(row_id)
    row = Row(0, record.facts | {name: texts[name] for name in columns.texts if texts.get(name)})
    record.made_from = {
        name: tidy(text) if name in columns.texts else text for name, text in made_from.items()
    }
    table = Records(factory.ledger.database, factory.pipeline.source_namespace)
    sources = stored_sources(table, row_id, row["made_from"], same_table=factory.pipeline.inherits)
    said = "\n".join((*(made_from.get(name, "") for name in columns.texts), *captions))
    return checker.examine(row_id, row, record, sources, _outgoing(factory, row_id, record, said))


def _outgoing(factory: Factory, row_id: str, record: Record, words: str) -> Outgoing | None:
    """Gather what a row's words were written from, which its first step stored."""
    if not (snapshot := factory.store.manifest(row_id, factory.pipeline.steps[0].name)):
        return None
    cells, texts = dict(snapshot.value), factory.pipeline.columns.texts
    brand, typed = Brand.model_validate(cells.pop("brand")), [cells.pop(name, "") for name in texts]
    if not (knowledge := (brand.as_written or brand).knowledge):
        return None
    folder = find_brand(factory.settings, brand.key)
    now = folder.in_language(cells["language"], public=local_public_text(factory.settings, folder) or "")
    public = (each.model_dump_json(exclude={"knowledge", "as_written"}) for each in (brand, now))
    return Outgoing(
        words,
        knowledge=knowledge,
        public="".join((json.dumps(cells, ensure_ascii=False), *public)),
        typed="\n".join(typed),
        written="\n".join(record.written.get(name, "") for name in texts),
    )


def out_of_date(factory: Factory, rows: Sequence[Row] | None = None) -> dict[str, list[str]]:
    """Return what has changed, by the id of each done row. With no `rows`, the cells are the last pass's."""
    records, source_rows = factory.ledger.records.all(), factory.source_rows(rows)
    checker, found = FactChecker(factory), {}
    known = [
        Row(0, record.facts | {"id": row_id, "status": record.status})
        for row_id, record in records.items()
        if not record.gone_since
    ]
    for row in known if rows is None else rows:
        if row.status is not Status.DONE or not (record := records.get(row["id"])) or not record.made_from:
            continue
        sources = source_rows.of(row["id"], row["made_from"])
        changed = of_kind(checker.examine(row["id"], row, record, sources), ObjectionKind.CHANGED)
        # The ledger does not hold people's texts, only whether the last pass found them changed.
        texts = [name for name in record.changed if rows is None and name in factory.pipeline.columns.texts]
        if subjects := [*(objection.subject for objection in changed), *texts]:
            found[row["id"]] = subjects
    return found
