"""`rs-factory worker`."""

from contextlib import suppress
from pathlib import Path

from rs_factory.cli.start import check_cluster
from rs_factory.defs.build import build_definitions
from rs_factory.defs.pipelines import open_shop
from rs_factory.errors import SetupError
from rs_factory.execution.instance import open_instance


def take_steps(home_option: Path | None, at_once: int) -> None:
    with suppress(KeyboardInterrupt):
        shop = open_shop(home_option)
        if not shop.settings.cluster.broker_url.get_secret_value():
            raise SetupError(
                "A worker needs cluster.broker_url. On one machine, `rs-factory up` needs no worker."
            )
        check_cluster(shop.settings)
        with open_instance(shop.main):
            pass  # its settings and tables are now there for the steps
        # Only now, since it needs the cluster extra.
        from rs_factory.execution.cluster_worker import Worker

        Worker(shop, build_definitions, say=lambda line: print(line, flush=True)).serve(at_once)
