"""`rs-factory run` and `rs-factory redo`."""

from pathlib import Path

from rs_factory.execution.processes import importing, start_spare_worker


def work_through_queue(home_option: Path | None, redo: tuple[str, tuple[str, ...]] | None = None) -> int:
    start_spare_worker()
    # Only now, so that our imports and the worker's take a core each.
    with importing():
        from rs_factory.cli.clean import clean_daily
        from rs_factory.cli.plan import catch_up
        from rs_factory.cli.run_loop import PipelineQueue, RunLoop
        from rs_factory.cli.start import ready_shop
        from rs_factory.engine.reconcile.models import PassOptions
        from rs_factory.engine.reconcile.shell import reconcile
        from rs_factory.errors import SetupError
        from rs_factory.execution.instance import open_instance
        from rs_factory.execution.runs import DagsterRuns
        from rs_factory.settings import find_home

    shop = ready_shop(find_home(home_option) if redo else home_option)
    factories = [each for each in shop if not redo or each.pipeline.step_names >= set(redo[1])]
    if not factories:
        raise SetupError("That is a step of articles, which are off: articles.source names no table.")
    if not redo:
        catch_up(shop)
    options = PassOptions(launch=True, only=redo and redo[0], test_pause_now=True, redo=redo)
    with open_instance(shop.main) as instance:
        runs = DagsterRuns(instance)
        # A redo must know the rows in its made_from as they are now.
        for earlier in shop[: shop.index(factories[0])]:
            reconcile(earlier, runs, PassOptions())
        exit_code = RunLoop(runs, [PipelineQueue(factory, options) for factory in factories]).run()
        if exit_code == 0:  # not after Ctrl-C, nor while something needs mending
            clean_daily(instance, shop)
        return exit_code
