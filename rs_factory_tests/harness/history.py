"""Looks into a shop's Dagster instance, as its UI would."""

import os
from unittest import mock

import dagster as dg

from rs_factory.defs.pipelines import open_shop
from rs_factory.execution.instance import open_instance


class History:
    def __init__(self, shop):
        with mock.patch.dict(os.environ):
            self.instance = shop.enter_context(open_instance(open_shop(shop.home).main))

    def runs(self, product=None):
        """Oldest first."""
        tags = {"dagster/partition": product} if product else {}
        return self.instance.get_runs(dg.RunsFilter(tags=tags), ascending=True)

    def statuses(self, product=None):
        return [run.status.value for run in self.runs(product)]

    def pid(self, run):
        """The run's process, or None before it has started."""
        started = self.instance.all_logs(run.run_id, of_type=dg.DagsterEventType.RUN_START)
        return started[-1].dagster_event.pid if started else None

    def metadata(self, product, asset):
        wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=[product])
        (latest,) = self.instance.fetch_materializations(wanted, limit=1).records
        made = latest.asset_materialization
        return {key: entry.value for key, entry in made.metadata.items()} | {
            "version": made.tags["dagster/data_version"]
        }

    def check_has_failed(self, product, asset, check):
        """The UI shows only a result that is about the newest materialization."""
        key = dg.AssetCheckKey(dg.AssetKey(asset), check)
        results = self.instance.event_log_storage.get_asset_check_partition_info([key])
        return any(
            (each.partition_key, each.latest_execution_status.value, each.is_current)
            == (product, "FAILED", True)
            for each in results
        )

    def ticks(self):
        """How each sensor's ticks have ended, by its name."""
        return {
            state.instigator_name: {
                str(tick.error) if tick.is_failure else tick.status.value
                for tick in self.instance.get_ticks(state.instigator_origin_id, state.selector_id)
            }
            for state in self.instance.all_instigator_state()
        }

    def slots_taken(self):
        storage = self.instance.event_log_storage
        return sum(
            storage.get_concurrency_info(pool).active_slot_count for pool in storage.get_concurrency_keys()
        )
