"""What a command makes sure of before it starts any run."""

from pathlib import Path

from rs_factory.defs.resources import open_factory
from rs_factory.factory import Factory
from rs_factory.starter import home_or_sample


def ready_factory(named: Path | None) -> Factory:
    return open_factory(home_or_sample(named))
