"""Builds posting's assets, sensor and schedule. Posting has its own jobs, so its failure fails no done row."""

import json
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg

from rs_factory.defs.daily import own_job, result_or_failure, scheduled
from rs_factory.engine.delivery import address_of
from rs_factory.engine.factory import Factory, Pipeline, Shop
from rs_factory.errors import FactoryError
from rs_factory.execution.executor import heartbeat
from rs_factory.execution.failures import as_dagster_failure
from rs_factory.execution.runs import DagsterRuns
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import GIVEN_UP, PostRecord
from rs_factory.posting.schedule.planning import sources_of
from rs_factory.posting.schedule.post_at import show_time
from rs_factory.posting.schedule.status_cell import word_for
from rs_factory.posting.source import PostSource
from rs_factory.settings import Settings, load_settings

if TYPE_CHECKING:
    from rs_factory.posting.publish.post_run import Sender

# Just under four turns of the daemon's loop.
_SENSOR_SECONDS = 19
# A run has this long to take its post, before another is asked for.
_LAUNCH_SECONDS = 55
# Runs started by one tick: for posts that are due, and to check those that are only planned.
_MOST_SENDING, _MOST_CHECKING = 6, 2
_MOST_LISTED = 50


def build_posting(settings: Settings, pipelines: Sequence[Pipeline]) -> dg.Definitions:
    assets, sending_jobs, schedules = [], [], []
    for factory, source in sources_of(Shop.of(settings, pipelines)):
        assets.append(posts := _posts_asset(factory, source))
        sending_jobs.append(own_job(source.job, posts))
        if source.results_asset:
            assets.append(results := _results_asset(factory, source))
            schedules.append(_results_schedule(factory, source, own_job(source.results_job, results)))
    sensors = [_posts_sensor(settings, pipelines, sending_jobs)] if sending_jobs else []
    jobs = [*sending_jobs, *(schedule.job for schedule in schedules)]
    return dg.Definitions(assets=assets, jobs=jobs, sensors=sensors, schedules=schedules)


def _posts_asset(built: Factory, source: PostSource) -> dg.AssetsDefinition:
    pipeline = built.pipeline

    @dg.asset(
        name=source.asset,
        # Not `deps`, which would open the upstream IO manager, and that needs an assignment.
        ins={
            pipeline.steps[-1].name: dg.AssetIn(dagster_type=dg.Nothing, input_manager_key="nothing_to_store")
        },
        partitions_def=dg.DynamicPartitionsDefinition(name=pipeline.partitions),
        group_name="posting",
        io_manager_key="nothing_to_store",
        description="The row's posts. It sends only what the sheet says is due, and never sends a post twice.",
    )
    def posts(context: dg.AssetExecutionContext) -> dg.MaterializeResult[Any]:
        from rs_factory.posting.publish.post_run import Sender

        with as_dagster_failure(built.settings), tempfile.TemporaryDirectory() as scratch:
            factory, runs = _with_current_settings(built), DagsterRuns(context.instance)
            sender = Sender(factory, source, runs, context.partition_key, Path(scratch), context.log)

            def renew() -> bool:
                sender.leases.renew()
                runs.note_alive(context.run.run_id)
                return True  # a post whose lease is lost stops only itself

            with heartbeat(factory, renew):
                worked = sender.run()
            metadata = _row_metadata(sender)
        failed = ", ".join(
            post.channel.label for post in worked if post.state in GIVEN_UP or post.progress.trouble
        )
        return result_or_failure(metadata, failed and f"Not posted: {failed}. See post_status.")

    return posts


def _results_asset(built: Factory, source: PostSource) -> dg.AssetsDefinition:
    @dg.asset(
        name=source.results_asset,
        deps=[source.asset],
        group_name="posting",
        io_manager_key="nothing_to_store",
        description="Views, likes and comments of the posts whose turn it is to be counted.",
    )
    def results(context: dg.AssetExecutionContext) -> dg.MaterializeResult[Any]:
        from rs_factory.posting.results import collect_results

        with as_dagster_failure(built.settings):
            counted = collect_results(_with_current_settings(built), context.log)
        views = [post.counts.views for post in counted if post.counts.views is not None]
        links = {
            f"{post.row_id} {post.channel.label}": _link_or_state(post, built.settings)
            for post in counted[:_MOST_LISTED]
        }
        return dg.MaterializeResult(
            metadata={"posts": len(counted), "views": sum(views) if views else None, **links}
        )

    return results


def _posts_sensor(
    settings: Settings, pipelines: Sequence[Pipeline], jobs: Sequence[Any]
) -> dg.SensorDefinition:
    # Opened once, since a tick that finds nothing is then one indexed query.
    sources = sources_of(Shop.of(settings, pipelines))

    @dg.sensor(
        jobs=jobs, minimum_interval_seconds=_SENSOR_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING
    )
    def posts_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Starts a run for each row that has a post to send, or a planned one to check."""
        now = sources[0][0].clock.now()
        launched = {
            key: at
            for key, at in json.loads(context.cursor or "{}").items()
            if 0 <= now - at < _LAUNCH_SECONDS
        }
        requests = []
        for factory, source in sources:
            namespace = factory.pipeline.namespace
            due = PostLog.of(factory).due(now)
            for sends, most in ((True, _MOST_SENDING), (False, _MOST_CHECKING)):
                # A row that was just checked need not wait to be sent.
                keys = {f"{namespace}{row_id} {sends}": row_id for row_id in due if due[row_id] is sends}
                for key in [key for key in keys if key not in launched][:most]:
                    launched[key] = now
                    requests.append(dg.RunRequest(job_name=source.job, partition_key=keys[key]))
        skip_reason = None if requests else "No post is due."
        return dg.SensorResult(requests, skip_reason=skip_reason, cursor=json.dumps(launched))

    return posts_sensor


def _results_schedule(factory: Factory, source: PostSource, job: Any) -> dg.ScheduleDefinition:
    @scheduled(job, "40 * * * *", factory.settings, name=f"{source.results_asset}_schedule")
    def schedule() -> dg.RunRequest | dg.SkipReason:
        """Hourly, so that no day is missed by a PC that is off at night. Each post has its own interval."""
        due = PostLog.of(factory).to_count(factory.clock.now())
        return dg.RunRequest() if due else dg.SkipReason("No post is due to be counted.")

    return schedule


def _with_current_settings(factory: Factory) -> Factory:
    return Factory(load_settings(factory.settings.home), factory.pipeline)


def _row_metadata(sender: "Sender") -> dict[str, Any]:
    """Describe each of the row's posts: what became of it or when it goes, its text and its file."""
    stored, factory, content = sender.log.row(sender.row_id), sender.factory, None
    with suppress(FactoryError):
        content = sender.content(stored.request) if stored.request and stored.request.cells else None
    shown: dict[str, Any] = {}
    for channel, post in stored.posts.items():
        shown[channel.label] = _link_or_state(post, factory.settings)
        if outgoing := content and content.posts.get(channel):
            shown[f"{channel.label} text"] = outgoing.title if outgoing.article else outgoing.text
            if role := outgoing.video.shape if outgoing.video else outgoing.article and "page":
                address = address_of(factory.pipeline.namespace + post.row_id, role)
                shown[f"{channel.label} file"] = dg.MetadataValue.url(address)
    later = "This is as the run found it. The row's post_status cell has any later change."
    return shown | {"note": later if shown else "The row asks for no post. Type a time in its post_at cell."}


def _link_or_state(post: PostRecord, settings: Settings) -> str | dg.UrlMetadataValue:
    if post.link:
        return dg.MetadataValue.url(post.link)
    entry = post.progress.entry
    if said := (entry and entry.note) or post.progress.trouble or post.progress.objection:
        return said.en
    if post.state is not State.PREPARING:
        return word_for(post, held=False).value.en
    if post.booking.at is None:
        return "not planned"
    at = show_time(settings.local(post.booking.at), "en")
    return f"planned for {at}" if post.booking.ready else f"not ready to go at {at}"
