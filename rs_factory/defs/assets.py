"""Builds an asset from each step of a pipeline, whose parameters become its inputs, and the assets' resources."""

import base64
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

import dagster as dg
from pydantic import Field

from rs_factory.defs.pipelines import open_shop
from rs_factory.engine.assets import load_asset, run_step, save_asset
from rs_factory.engine.delivery import address_of
from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.reconcile.wording import NOT_DELIVERED
from rs_factory.engine.steps import FileRole, Gate, Step, Summary
from rs_factory.engine.takes import fingerprint
from rs_factory.engine.work import Work
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.media.images import small_jpeg
from rs_factory.values import Value

UP_TO_DATE = "up_to_date"
_PICTURE_SIDE = 420


class Take(dg.Config):
    new_take: bool = Field(False, description="Make, and pay for, a new take in place of the stored one.")


def build_assets(factory: Factory) -> list[dg.AssetsDefinition]:
    rows = dg.DynamicPartitionsDefinition(name=factory.pipeline.partitions)
    return [_asset(factory, step, rows) for step in factory.pipeline.steps]


def _asset(factory: Factory, step: Step, rows: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    provider, delay = step.provider(factory.settings), factory.settings.queue.retry_seconds
    delivers = step is factory.pipeline.steps[-1]
    checks = [
        dg.AssetCheckSpec(
            name, asset=step.name, description=", ".join(measures), blocking=True, partitions_def=rows
        )
        for name, measures in (step.gate.checks if step.gate else {}).items()
    ]
    if delivers:
        meaning = (
            "Fails once the row's cells or files change. `rs-factory backfill --out-of-date` remakes those."
        )
        checks.append(
            dg.AssetCheckSpec(UP_TO_DATE, asset=step.name, description=meaning, partitions_def=rows)
        )

    @dg.asset(
        name=step.name,
        description=inspect.getdoc(step.run),
        ins={name: dg.AssetIn(dagster_type=kind) for name, kind in step.inputs.items()},
        dagster_type=cast(dg.DagsterType, step.output),
        partitions_def=rows,
        group_name=factory.pipeline.name,
        kinds={provider.name} - {""},
        pool=provider.pool,
        retry_policy=dg.RetryPolicy(3, delay, dg.Backoff.EXPONENTIAL, dg.Jitter.PLUS_MINUS),
        config_schema=None if step.redo_words is None else Take.to_fields_dict(),
        required_resource_keys={"work"},
        check_specs=checks,
    )
    def asset(context: dg.AssetExecutionContext, **inputs: Value | None) -> Iterator[object]:
        work: Work = context.resources.work
        work.log = context.log
        with as_dagster_failure(work.settings):
            if (context.op_execution_context.op_config or {}).get("new_take"):
                # Retries and re-executions share their root run, so together they ask once.
                asked_by = context.run.root_run_id or context.run.run_id
                work.factory.ledger.takes.ask_for_new(work.lease, step.name, asked_by)
            value = run_step(work, step, inputs)
            parts = _input_summaries(work, inputs) if delivers else {}
            summary = {**step.summary(value), **parts, **_origin(work, step), **_left_to_do(work)}
            metadata = {key: _metadata_value(work, entry) for key, entry in summary.items()}
            metadata |= _delivered_cover(work)
            version = dg.DataVersion(fingerprint(value))
        yield dg.Output(value, metadata=metadata, data_version=version)
        if delivers:
            yield dg.AssetCheckResult(check_name=UP_TO_DATE, passed=True)
        if step.gate:
            yield from _check_results(step.gate, value)
            with as_dagster_failure(work.settings):
                step.gate.require_passed(value)

    return asset


def _check_results(gate: Gate, value: Value) -> Iterator[dg.AssetCheckResult]:
    for name, measures in gate.checks.items():
        found = {
            f"{part} {check.name}": check for part, check in gate.measures(value) if check.name in measures
        }
        yield dg.AssetCheckResult(
            check_name=name,
            passed=all(check.passed for check in found.values()),
            metadata={
                key: ("" if check.passed else "FAILED: ") + check.measured for key, check in found.items()
            },
        )


def _input_summaries(work: Work, inputs: Mapping[str, Value | None]) -> Summary:
    """Gather the name, words and picture, so that the delivering asset's page shows the whole row."""
    summaries = (work.pipeline.step(name).summary(value) for name, value in inputs.items() if value)
    entries = (entry for each in summaries for entry in each.items())
    return {
        key: entry for key, entry in entries if key == "picture" or not isinstance(entry, FileRole | Path)
    }


def _delivered_cover(work: Work) -> dict[str, dg.MarkdownMetadataValue]:
    """Dagster hides an embedded picture behind a click, and shows one that the UI's own server can serve."""
    covers = (role for link, role in work.roles.items() if "cover" in role and "://" not in link)
    if not (role := next(covers, None)):
        return {}
    return {"picture": dg.MetadataValue.md(f"![picture]({address_of(work.lease.key, role)}?small)")}


def _left_to_do(work: Work) -> Summary:
    """Warn that a run of only some steps delivers nothing, and return the warning as metadata."""
    if work.order.delivers:
        return {}
    said = NOT_DELIVERED.format(names=", ".join(work.order.only), noun=work.pipeline.noun).en
    work.log.warning(said)
    return {"left_to_do": said}


def _origin(work: Work, step: Step) -> Summary:
    """Describe whether the result was bought or reused, what it cost, and how to get a new take."""
    taken = work.takes_by_step.values()
    origin = "; ".join(dict.fromkeys(origin for takes in taken for origin in takes.origins))
    said: Summary = {
        "origin": origin or "made free",
        "spent_usd": round(sum((takes.spent for takes in taken), 0.0), 4),
    }
    if step.redo_words is None:
        return said
    how = "use the redo cell, `rs-factory redo`, or `new_take: true` in the launchpad"
    return {**said, "take": work.takes(step.name).number, "for_a_new_take": how}


def _metadata_value(
    work: Work, entry: str | float | Path | FileRole
) -> str | float | dg.MarkdownMetadataValue | dg.UrlMetadataValue:
    if isinstance(entry, FileRole):
        return dg.MetadataValue.url(address_of(work.lease.key, "preview" if work.preview else entry.name))
    if isinstance(entry, str) and entry in work.roles and "://" not in entry:
        return dg.MetadataValue.url(address_of(work.lease.key, work.roles[entry]))
    if isinstance(entry, Path):
        encoded = base64.b64encode(small_jpeg(entry, _PICTURE_SIDE)).decode()
        return dg.MetadataValue.md(f"![picture](data:image/jpeg;base64,{encoded})")
    is_link = isinstance(entry, str) and re.fullmatch(r"https?://\S+", entry)
    return dg.MetadataValue.url(str(entry)) if is_link else entry


def work_resource(home: Path, pipelines: Sequence[Pipeline]) -> dg.ResourceDefinition:
    @dg.resource(description="The run's assignment, the ledger, the media store and a scratch folder.")
    def work(context: dg.InitResourceContext) -> Iterator[Work]:
        assert context.run is not None
        shop = open_shop(home, pipelines)
        assignment = shop.ledger.assignments.of_run(context.run.run_id)
        (factory,) = (each for each in shop if each.pipeline.namespace == assignment.lease.namespace)
        factory.sweep_scratch()
        with factory.scratch.folder(assignment.lease.key, assignment.lease.attempt) as scratch:
            yield Work(factory, assignment, scratch)

    return work


class MediaIOManager(dg.IOManager):
    """Serves a bucket too, since dagster-gcp's IO managers pickle: no player opens that, and loading runs code."""

    def __init__(self, work: Work) -> None:
        self._work = work

    def handle_output(self, context: dg.OutputContext, obj: Value) -> None:
        asset, settings = context.asset_key.to_user_string(), self._work.settings
        with as_dagster_failure(settings):
            save_asset(self._work, asset, obj)
        context.add_output_metadata(
            {"manifest": f"{settings.storage.root}/{self._work.lease.key}/{asset}.json"}
        )

    def load_input(self, context: dg.InputContext) -> Value | None:
        with as_dagster_failure(self._work.settings):
            return load_asset(self._work, context.asset_key.to_user_string())


@dg.io_manager(
    required_resource_keys={"work"},
    description="Hands assets to and from the media store: playable files and a JSON manifest, never a pickle.",
)
def media_io_manager(context: dg.InitResourceContext) -> MediaIOManager:
    return MediaIOManager(context.resources.work)


class NothingToStore(dg.IOManager):
    """Stores nothing, for assets that run without an assignment. Dagster's in-memory manager needs one process."""

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        pass

    def load_input(self, context: dg.InputContext) -> None:
        pass
