"""Gives Dagster the factory's definitions. workspace.yaml and `rs-factory up` load this module."""

import dagster as dg

from rs_factory.defs.build import build_definitions
from rs_factory.execution.dagster_compat import skip_migrations
from rs_factory.settings.starter import home_or_sample


@dg.definitions
def defs() -> dg.Definitions:
    skip_migrations()
    return build_definitions(home_or_sample())
