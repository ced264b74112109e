"""Runs a step and stores its value as an asset. A partial run may not deliver from stale assets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from rs_factory.catalogue.objections import ObjectionKind, in_words, of_kind
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.steps import Step, WatchedFiles, have_changed, version_of
from rs_factory.engine.storage.store import Manifest
from rs_factory.engine.stored_takes import NotBought
from rs_factory.engine.takes import fingerprint
from rs_factory.engine.work import Work
from rs_factory.errors import FactoryError, Language, Outdated, PassingError, RowError
from rs_factory.sheet.table import Row
from rs_factory.values import Brand, Status, Value


def run_step(work: Work, step: Step, inputs: Mapping[str, Value | None]) -> Value:
    order, (first, *_, last) = work.order, work.pipeline.steps
    if order.refusal:
        raise RowError.of(order.refusal)
    # Also before the step with the gate, whose stored value is what reports show.
    is_late = step is last or bool(step.gate and order.only)
    # Any step would otherwise work from, pay for, or blame cells that the row no longer has.
    reads_old_cells = (
        order.only and first.name in inputs and first.name not in order.only and not _is_current(work, first)
    )
    if order.only and (is_late or reads_old_cells) and (outdated := _outdated(work, step)):
        names = ", ".join(outdated if is_late else [first.name])
        raise RowError(
            f"Nothing was delivered, because these no longer agree with the row: {names}. Materialize them too, "
            "or set the status to pending.",
            f"ยังไม่ได้ส่งมอบ เพราะส่วนเหล่านี้ไม่ตรงกับข้อมูลในแถวแล้ว: {names} กรุณาสั่งทำส่วนเหล่านี้ด้วย หรือตั้งสถานะเป็น รอทำ",
        )
    if is_late:
        require_current_facts(work, inputs.get(first.name))
    files = version_of(_watched(work, step)) if step.watch else ""
    value = step.run(work, **inputs)
    if files and have_changed(_watched(work, step), files):
        raise PassingError("A file was replaced while it was being read.", "มีการเปลี่ยนไฟล์ระหว่างที่ระบบกำลังอ่าน")
    return value


def save_asset(work: Work, asset: str, value: Value) -> None:
    work.confirm_lease()
    step = work.pipeline.step(asset)
    work.factory.store.save(
        work.row_id,
        asset,
        value,
        preview=work.preview and step.previewed,
        inputs_version=_inputs_version(work, step),
        files_version=version_of(_watched(work, step)) if step.watch else "",
    )


def load_asset(work: Work, asset: str) -> Value | None:
    """Load a stored asset, or raise RowError naming the steps to make first. One that the row skips is None."""
    if asset not in work.pipeline.step_names:
        return None
    kind = work.pipeline.step(asset).output
    value = work.factory.store.load(work.row_id, asset, kind, work.scratch, previews=work.preview)
    if value is None:
        noun, names = work.pipeline.noun, ", ".join(_unmade(work, asset))
        raise RowError(
            f"These must be made first, as they are not stored or are damaged: {names}. "
            f"Set the status to pending to make the whole {noun.en}.",
            f"ต้องทำส่วนเหล่านี้ก่อน เพราะยังไม่มีหรือไฟล์เสียหาย: {names} ตั้งสถานะเป็น รอทำ เพื่อสร้าง{noun.th}ทั้งหมด",
        )
    return value


def _unmade(work: Work, asset: str) -> list[str]:
    only = work.order.only
    *parts, _ = (step.name for step in work.pipeline.steps)
    return [
        name for name in parts if name == asset or (only and name not in only and not _manifest(work, name))
    ]


def _outdated(work: Work, before: Step) -> list[str]:
    """Return the stale steps that this run does not remake. Staleness passes through selected steps too."""
    outdated: list[str] = []
    for step in work.pipeline.steps[: work.pipeline.steps.index(before)]:
        if step.inputs.keys() & outdated or not _is_current(work, step):
            outdated.append(step.name)
    return [name for name in outdated if name not in work.order.only]


def _is_current(work: Work, step: Step) -> bool:
    if not (manifest := _manifest(work, step.name)):
        return False
    if manifest.files_version and have_changed(_watched(work, step), manifest.files_version):
        return False
    unchanged = manifest.inputs_version == _inputs_version(work, step)
    return unchanged or (bool(step.inputs) and _would_be_the_same(work, step))


def _would_be_the_same(work: Work, step: Step) -> bool:
    """Tell whether rerunning a step gives its stored value. It may not use the cell that changed."""
    try:
        inputs = {name: load_asset(work, name) for name in step.inputs}
        afresh = step.run(replace(work, is_dry_run=True), **inputs)
        return fingerprint(afresh) == fingerprint(load_asset(work, step.name))
    except (NotBought, RowError):
        return False


def _inputs_version(work: Work, step: Step) -> str:
    return inputs_version([_manifest(work, name) for name in step.inputs], work.order.version)


def inputs_version(inputs: Sequence[Manifest | None], typed_version: str) -> str:
    """Hash what an asset is made from: its inputs' values or, for the first step, what people have typed."""
    return fingerprint([each and each.value for each in inputs] or typed_version)


def _watched(work: Work, step: Step) -> Sequence[Path]:
    order = work.order
    return WatchedFiles(work.settings).of(step.watch, order.cells, order.sources) if step.watch else ()


def _manifest(work: Work, asset: str) -> Manifest | None:
    return work.factory.store.manifest(work.row_id, asset)


@runtime_checkable
class _Branded(Protocol):
    brand: Brand
    language: Language


def require_current_facts(work: Work, snapshot: object) -> None:
    """Raise Outdated if anything has changed since `snapshot`, the first step's value, was taken."""
    factory, order, row_id = work.factory, work.order, work.row_id
    checker, columns = FactChecker(factory), factory.pipeline.columns
    if isinstance(snapshot, _Branded):
        work.brand_version = checker.brands.keep(checker.brands.facts_of(snapshot.brand, snapshot.language))
    record = replace(
        factory.ledger.records.all()[row_id],
        status=Status.PROCESSING,
        made_from=columns.facts_of(order.cells),
        sources=order.sources.rows,
        brand=work.brand_version,
        watched=work.watched_versions(),
        made_at=order.at,
        unread_facts={},
    )
    rows = _rows_now(factory)
    same_id = [row for row in rows or () if row["id"] == row_id]
    row = same_id[0] if len(same_id) == 1 else Row(0, record.facts)
    if row["made_from"] and factory.source and (source_rows := _rows_now(factory.source)) is not None:
        factory = factory.with_source_rows(factory.source, source_rows)
    sources = factory.source_rows(rows).of(row_id, row["made_from"]) if row["made_from"] else order.sources
    record.read(row, columns)
    checker.look_at_files(record, sources)
    if changes := of_kind(checker.objections(row, record, sources, with_words=False), ObjectionKind.CHANGED):
        what, noun = in_words(changes, ", "), work.pipeline.noun
        raise Outdated(
            f"Nothing was delivered, because something has changed since the row was read: {what.en}. "
            f"Set the status to pending to make the whole {noun.en}.",
            f"ยังไม่ได้ส่งมอบ เพราะข้อมูลเปลี่ยนไปหลังจากอ่านแถวนี้: {what.th} ตั้งสถานะเป็น รอทำ เพื่อสร้าง{noun.th}ทั้งหมด",
        )


def _rows_now(factory: Factory) -> list[Row] | None:
    """Read the sheet again. Return None if it is rationed or unreachable: the last pass's rows then serve."""
    try:
        return None if factory.allowance else factory.open_sheet().read()
    except FactoryError:
        return None
