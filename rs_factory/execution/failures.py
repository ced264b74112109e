"""Turns our errors into Dagster failures, and reads them back from the event log for the reconciler."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast, get_args

import dagster as dg

from rs_factory.engine.reconcile.models import Blame, StepFailure, blame_for
from rs_factory.errors import FactoryError, PassingError, Text, explained, unexpected
from rs_factory.settings import Settings


@contextmanager
def as_dagster_failure(settings: Settings) -> Iterator[None]:
    """Re-raise any error as a redacted `dg.Failure`, which Dagster retries only if the error is passing."""
    # `from None` keeps the original out of the log: only text that has been redacted may reach it.
    try:
        with explained(settings.home):
            yield
    except FactoryError as error:
        raise _failure(error, settings) from None
    except Exception as error:  # noqa: BLE001  # a bug must still end in a message at the row
        raise _failure(unexpected(error), settings, traceback=traceback.format_exc()) from None


def step_failure(event: dg.DagsterEvent) -> StepFailure | None:
    """Read our error from a step's failure event. Return None if the step crashed or was interrupted."""
    data = event.step_failure_data.user_failure_data
    fields = {key: str(entry.value) for key, entry in data.metadata.items()} if data else {}
    if fields.get("blame") not in get_args(Blame):
        return None
    text = Text(fields["message"], fields["message_th"])
    return StepFailure(event.step_key or "", cast(Blame, fields["blame"]), text, fields["detail"])


def _failure(error: FactoryError, settings: Settings, **more: str) -> dg.Failure:
    fields = {
        "blame": blame_for(error),
        "message": error.text.en,
        "message_th": error.text.th,
        "detail": error.detail,
    }
    return dg.Failure(
        settings.redact(str(error)),
        metadata={key: settings.redact(text) for key, text in (fields | more).items()},
        allow_retries=isinstance(error, PassingError),
    )
