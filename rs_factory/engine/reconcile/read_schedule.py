"""Decides when to read a sheet whose calls are rationed.

A routine pass reads when the next poll is due, or when a plan made from the rows as last read has work in it.
That plan is never carried out, so nothing is done on old rows. They serve only for it and for reports.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pydantic import BaseModel

from rs_factory.engine.factory import Factory
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import FactoryError, PassingError, PauseError, Text
from rs_factory.sheet import Allowance
from rs_factory.sheet.table import Row

# Trying a row in a paused queue takes the calls of about ten polls.
_POLLS_BETWEEN_TRIES = 5
_FAILURES_WITH_NO_WAIT, _FIRST_WAIT_SECONDS = 3, 30
# How long a reading serves the rows of another table that are made from its rows.
_SOURCES_SECONDS = 300


class _Trouble(BaseModel):
    text: Text
    detail: str
    passing: bool
    unreadable: bool

    def error(self) -> FactoryError:
        return (PassingError if self.passing else PauseError)(self.text.en, self.text.th, detail=self.detail)


class _LastPass(BaseModel):
    """The last pass that called the sheet."""

    section: str
    source: str
    # A hash of its settings, so that a mended token or a raised allowance takes effect at once.
    version: str
    at: float = 0
    planned_at: float = 0
    # Failed passes in a row. A pass counts as failed until it ends well, so a killed one stays counted.
    failures: int = 1
    trouble: _Trouble | None = None


class ReadSchedule:
    """Decides whether one pass reads the sheet. Use it under the reconciler's lock."""

    def __init__(self, factory: Factory, allowance: Allowance) -> None:
        self._factory, self._allowance, self._reading = factory, allowance, False
        table, last = factory.table, _last_pass(factory, factory.pipeline.namespace)
        version = fingerprint(
            [table.source, table.tab, table.published_tab, table.headers, allowance.version]
        )
        if not last or last.version != version:
            last = _LastPass(section=table.section, source=table.source, version=version)
        self._last = last
        # After trouble, what the sheet remembers of itself may be wrong.
        self.cache_layout = not (last.failures or last.trouble)

    def affordable(self, options: PassOptions) -> PassOptions:
        """Start no rows when the month's Airtable quota is nearly spent, and retry a pause less often."""
        if not self._allowance.spare():
            return replace(options, launch=False, ask=None, remake=())
        queue = self._factory.ledger.records.queue()
        if queue.pause_reason and options.launch and not options.test_pause_now:
            try_again_at = queue.try_again_at + _POLLS_BETWEEN_TRIES * self._allowance.poll_seconds()
            return replace(options, launch=self._factory.clock.now() >= try_again_at)
        return options

    def begin(self, options: PassOptions, have_work: Callable[[Sequence[Row]], bool]) -> bool:
        """Tell whether to read the sheet now. While backing off from a failure, raise that failure again."""
        last, now = self._last, self._factory.clock.now()
        if last.failures:
            is_down = last.trouble and last.trouble.unreadable
            asked = options.test_pause_now or not (options.routine or is_down)
            self._reading = asked or not 0 <= now - last.at < self._backoff()
            if last.trouble and not self._reading:
                raise last.trouble.error()
        else:
            polls = self._allowance.spare() > 0 and not 0 <= now - last.at < self._allowance.poll_seconds()
            wanted = self._factory.ledger.key_values.get(_wanted_key(self._factory.pipeline.namespace))
            at_once = polls or wanted == repr(last.planned_at) or not options.routine
            known = None if at_once else last_rows(self._factory)
            self._reading = known is None or have_work(known.rows)
        if self._reading:
            self._keep(at=now, failures=last.failures + 1)
        return self._reading

    def end(
        self, rows: Sequence[Row] | None, trouble: FactoryError | None, *, unwritten: int
    ) -> FactoryError | None:
        """Record the pass, and return the error to report. `rows` is None if the pass made no plan."""
        if self._reading:
            passing = trouble is not None and not isinstance(trouble, PauseError)
            told = trouble and _Trouble(
                text=trouble.text,
                detail=self._factory.settings.redact(trouble.detail),
                passing=passing,
                unreadable=rows is None,
            )
            # Lasting trouble with Published alone is no reason to hold up the rows.
            failed = rows is None or unwritten or passing
            self._keep(trouble=told, failures=self._last.failures if failed else 0)
        if rows is not None:
            keep_rows(self._factory, rows)
            self._keep(planned_at=self._last.at)
        trouble = trouble or (self._last.trouble.error() if self._last.trouble else None)
        return trouble or (None if self._allowance.spare() else self._allowance.spent())

    def _backoff(self) -> float:
        if (beyond := self._last.failures - _FAILURES_WITH_NO_WAIT) <= 0:
            return 0
        return min(_FIRST_WAIT_SECONDS << min(beyond - 1, 20), self._allowance.poll_seconds())

    def _keep(self, **fields: object) -> None:
        self._last = self._last.model_copy(update=fields)
        key = f"{self._factory.pipeline.namespace}last-pass"
        self._factory.ledger.key_values.put(key, self._last.model_dump_json())


def must_wait_for_sources(factory: Factory) -> bool:
    """Tell whether the source table was read too long ago. If so, ask its next pass to read it."""
    namespace = factory.pipeline.source_namespace
    last = None if namespace == factory.pipeline.namespace else _last_pass(factory, namespace)
    if not last or getattr(factory.settings, last.section).source != last.source:
        return False
    if old := not 0 <= factory.clock.now() - last.planned_at <= _SOURCES_SECONDS:
        factory.ledger.key_values.put(_wanted_key(namespace), repr(last.planned_at))
    return old


def _last_pass(factory: Factory, namespace: str) -> _LastPass | None:
    return factory.ledger.key_values.load(f"{namespace}last-pass", _LastPass)


def _wanted_key(namespace: str) -> str:
    """Return the key that asks for a fresh read. Its value is the time of the read that is too old."""
    return f"{namespace}read-wanted"


class LastRows(BaseModel):
    source: str
    at: float
    rows: list[Row]


def last_rows(factory: Factory) -> LastRows | None:
    known = factory.ledger.key_values.load(_rows_key(factory), LastRows)
    return known if known and known.source == factory.table.source else None


def keep_rows(factory: Factory, rows: Sequence[Row]) -> None:
    known = LastRows(source=factory.table.source, at=factory.clock.now(), rows=list(rows))
    factory.ledger.key_values.put(_rows_key(factory), known.model_dump_json())


def rows_to_count(factory: Factory) -> list[Row]:
    """Return the rows for a report, from the cache if the last poll is recent."""
    allowance = factory.allowance
    known = last_rows(factory) if allowance else None
    if allowance and known and factory.clock.now() - known.at <= allowance.poll_seconds():
        return known.rows
    return _read(factory)


def rows_to_show(factory: Factory) -> list[Row]:
    """Return fresh rows for a person to see, or cached ones if the month's calls are running short."""
    allowance = factory.allowance
    if allowance and not allowance.is_on_course() and (known := last_rows(factory)):
        return known.rows
    return _read(factory)


def _read(factory: Factory) -> list[Row]:
    rows = factory.open_sheet().read()
    if factory.allowance:
        keep_rows(factory, rows)  # so the next pass sees whatever work is in them
    return rows


def _rows_key(factory: Factory) -> str:
    return f"{factory.pipeline.namespace}last-rows"
