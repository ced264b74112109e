"""Raises one alert for a sensor that keeps failing, which Dagster would show only on that sensor's page."""

import json
from contextlib import suppress

import dagster as dg
import sqlalchemy as sa

from rs_factory.engine.alerts import send_alerts
from rs_factory.engine.factory import Factory
from rs_factory.errors import Text

_KEY = "failing-sensors"
# So many ticks in a row make a sensor a failing one, or a mended one.
_FAILURES_IN_A_ROW = 3
_LOOK_SECONDS = 15
_DETAIL_LENGTH = 300
_ADVICE = Text(
    "Restart `rs-factory up`. If that does not help, run `rs-factory doctor`, and look under Automation in the UI.",
    "กรุณาปิดแล้วเปิด rs-factory up ใหม่ หากยังไม่หาย ให้รัน rs-factory doctor และดูที่หน้า Automation ใน Dagster",
)


class SensorWatch:
    def __init__(self, factory: Factory, instance: dg.DagsterInstance) -> None:
        self._factory, self._instance, self._look_at = factory, instance, 0.0
        self._since = factory.clock.now()

    def look(self, *, excused: bool = False) -> None:
        """Check the sensors, if it is time. `excused` ignores all failures so far, whose cause was reported."""
        now = self._factory.clock.now()
        if excused:
            self._since = now
        elif now >= self._look_at:
            self._look_at = now + _LOOK_SECONDS
            with suppress(sa.exc.SQLAlchemyError, dg.DagsterError):  # `up` must outlast a database's outage
                self._announce(now)

    def _announce(self, now: float) -> None:
        factory = self._factory
        errors, known = self._errors(), set(json.loads(factory.ledger.key_values.get(_KEY) or "[]"))
        failing = {name for name, last in errors.items() if len(last) == _FAILURES_IN_A_ROW and all(last)}
        mended = {name for name, last in errors.items() if len(last) == _FAILURES_IN_A_ROW and not any(last)}
        if news := sorted(failing - known):
            lines = [
                _ADVICE[factory.settings.shop.language],
                *(f"{name}: {factory.settings.redact(errors[name][0])[:_DETAIL_LENGTH]}" for name in news),
            ]
            factory.alert("broken", str(now), "\n".join(lines))
        if (still := (known | failing) - mended) != known:
            factory.ledger.key_values.put(_KEY, json.dumps(sorted(still)))
        if still:  # the sensor that sends alerts may be among them
            send_alerts(factory)

    def _errors(self) -> dict[str, list[str]]:
        """Read each sensor's last ended ticks, newest first. A tick that did not fail is an empty text."""
        found = {}
        for state in self._instance.all_instigator_state():
            ticks = self._instance.get_ticks(
                state.instigator_origin_id, state.selector_id, after=self._since, limit=_FAILURES_IN_A_ROW + 1
            )
            errors = []
            for tick in (tick for tick in ticks if tick.status.value != "STARTED"):
                error = tick.error if tick.is_failure else None
                while error and error.cause:
                    error = error.cause
                errors.append(error.message.strip() if error else "failed" * tick.is_failure)
            found[state.instigator_name] = errors[:_FAILURES_IN_A_ROW]
        return found
