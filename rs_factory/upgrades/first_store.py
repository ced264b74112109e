"""Adds what release f35550f did not keep of its media store: its place, deliveries and versions."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from rs_factory.catalogue.objections import ObjectionKind, of_kind
from rs_factory.engine.assets import inputs_version
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger import Ledger
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.ownership import STORE_KEY, holds_purchases, require_same_store
from rs_factory.engine.storage.store import Store
from rs_factory.sheet.table import Row


def record_store(factory: Factory, rows: Sequence[Row]) -> None:
    """Record where the store is. This comes first, and raises until it is found, since the others read it."""
    find_store(factory, factory.ledger)
    require_same_store(factory)


def find_store(factory: Factory, ledger: Ledger) -> None:
    """Give a ledger that names no store the one in the settings, unless what it bought is not there."""
    if holds_purchases(factory.store.files, ledger) is not False:
        ledger.key_values.remember(STORE_KEY, factory.settings.storage.root)


def stored_assets(factory: Factory, rows: Sequence[Row]) -> defaultdict[str, set[str]]:
    """Return the ids of the rows that have each asset stored."""
    found, pipeline = defaultdict(set), factory.pipeline
    # A new shop has nothing to look for. One that lost its ledger still has its links.
    if any(row[pipeline.columns.link] for row in rows) or factory.ledger.records.all():
        for name in factory.store.files.listing(""):
            if asset := re.fullmatch(rf"{re.escape(pipeline.namespace)}([^./]+)/(\w+)\.json", name):
                found[asset[2]].add(asset[1])
    return found


def record_deliveries(factory: Factory, rows: Sequence[Row]) -> None:
    """Store a `delivered` manifest, from which posts are made, for each video that was delivered."""
    stored = stored_assets(factory, rows)
    for row_id in stored["drive_link"] - stored["delivered"]:
        _record(factory.store, row_id)


def _record(store: Store, row_id: str) -> None:
    assets = [store.manifest(row_id, name) for name in ("video", "drive_link", "voiceover", "footage")]
    if len(finished := [each for each in assets if each and not each.preview]) < len(assets):
        return
    video, links, voiceover, footage = (each.value for each in finished)
    cuts, files = video["cuts"], links.get("files", links.get("lines", ()))
    passed = all(check["passed"] for cut in cuts for check in cut["checks"])
    if not passed or [file["platform"] for file in files] != [", ".join(cut["platforms"]) for cut in cuts]:
        return
    synthetic = voiceover["synthetic"] or any(shot["generated"] for shot in footage["shots"])
    value = {"video": video | {"synthetic": synthetic}, "files": files}
    store.save_manifest(row_id, "delivered", finished[0].replace(value=value))


def version_assets(factory: Factory, rows: Sequence[Row]) -> None:
    """Give the assets of each unchanged row their versions. One that has none counts as out of date."""
    records, checker, no_sources = factory.ledger.records.all(), FactChecker(factory), Sources()
    for row in rows:
        record = records.get(row_id := row["id"])
        first = record and factory.store.manifest(row_id, factory.pipeline.steps[0].name)
        if not (record and first) or first.inputs_version:
            continue
        record.read(row, factory.pipeline.columns)
        checker.recover(row_id, record, no_sources)
        # Files are not looked at, since they have a version of their own.
        if not of_kind(checker.objections(row, record, no_sources, with_words=True), ObjectionKind.CHANGED):
            _version(factory, row_id, checker.typed_version(row, record, no_sources), record.watched)


def _version(factory: Factory, row_id: str, typed_version: str, watched: Mapping[str, str]) -> None:
    stored = {step.name: factory.store.manifest(row_id, step.name) for step in factory.pipeline.steps}
    # The last goes first, so that after a kill an input with a version is still one that was made again later.
    for step in reversed(factory.pipeline.steps):
        manifest, inputs = stored[step.name], [stored[name] for name in step.inputs]
        if manifest and not any(each and each.inputs_version for each in (manifest, *inputs)):
            versioned = manifest.replace(
                inputs_version=inputs_version(inputs, typed_version), files_version=watched.get(step.name, "")
            )
            factory.store.save_manifest(row_id, step.name, versioned)
