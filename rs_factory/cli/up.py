"""`rs-factory up`: keeps Dagster's daemon and UI running, and stops them cleanly."""

import json
import os
import shutil
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import dagster as dg
import filelock
import sqlalchemy as sa
import typer

from rs_factory.cli.clean import clean_daily
from rs_factory.cli.plan import catch_up
from rs_factory.cli.progress import ProgressPrinter
from rs_factory.cli.start import ready_shop
from rs_factory.engine.alerts import send_alerts
from rs_factory.engine.factory import Factory, Shop
from rs_factory.engine.reconcile.models import PassOptions
from rs_factory.engine.reconcile.shell import ROOM_TO_WORK_BYTES, reconcile
from rs_factory.errors import DiskFull, PassingError, SetupError, Text, require_free_space
from rs_factory.execution.instance import open_instance
from rs_factory.execution.processes import Child, ProcessTree, start_child
from rs_factory.execution.runs import DagsterRuns, root_cause
from rs_factory.polling import Clock, SystemClock, wait_for
from rs_factory.services import apprise
from rs_factory.settings import Settings, load_settings

# The UI has no login, so it is never offered to the network.
HOST = "127.0.0.1"
_CODE = [
    "--module-name",
    "rs_factory.definitions",
    "--log-level",
    "warning",
    "--code-server-log-level",
    "warning",
]
_LOOK_SECONDS = 2
# Making this file in .state stops `up`. On Windows, one that has no window can be asked in no other way.
_STOP_FILE = "up.stop"
_LOG_BYTES = 20_000_000
_CLEAN_LOOK_SECONDS = 600
# A file that is caught half saved needs no alert.
_PATIENCE_SECONDS = 5
_RETRY_SECONDS = 300
_TITLE = Text("The factory has stopped: its settings have a mistake", "โรงงานหยุดทำงาน เพราะการตั้งค่ามีข้อผิดพลาด")
_REMEDY = Text("Nothing is made until that is mended.", "กรุณาแก้ไขแล้วบันทึกไฟล์ ระบบจะทำงานต่อเอง")
_FAILING_KEY = "failing-sensors"
# So many ticks in a row make a sensor a failing one, or a mended one.
_FAILURES_IN_A_ROW = 3
_SENSOR_LOOK_SECONDS = 15
_DETAIL_LENGTH = 300
_SENSOR_ADVICE = Text(
    "Restart `rs-factory up`. If that does not help, run `rs-factory doctor`, and look under Automation in the UI.",
    "กรุณาปิดแล้วเปิด rs-factory up ใหม่ หากยังไม่หาย ให้รัน rs-factory doctor และดูที่หน้า Automation ใน Dagster",
)


def stay_up(home_option: Path | None, port: int) -> None:
    shop = ready_shop(home_option)
    factory = shop.main
    with open_instance(factory) as instance, _only_one(factory):
        (factory.settings.state / _STOP_FILE).unlink(missing_ok=True)
        require_free_port(port)
        catch_up(shop)
        runs = DagsterRuns(instance)
        for each in shop:
            trouble = reconcile(each, runs, PassOptions(test_pause_now=True)).trouble
            # Other trouble may pass, and an unattended factory must outlast it.
            if isinstance(trouble, SetupError):
                raise SetupError(factory.settings.redact(str(trouble)))
        sources = " and ".join(each.table.source for each in shop)
        typer.echo(f"Watching {sources}. The UI is at http://{HOST}:{port}. Ctrl-C stops.")
        daemon = ["rs_factory.execution.daemon", "run", *_CODE]
        ui = ["rs_factory.execution.webserver", HOST, str(port)]
        with (factory.settings.state / "dagster" / "up.log").open("ab", buffering=0) as log:
            _supervise(shop, runs, log, daemon, ui)


def _supervise(shop: Shop, runs: DagsterRuns, log: IO[bytes], *commands: list[str]) -> None:
    factory = shop.main
    progress = ProgressPrinter(runs.instance, factory)

    def start(command: list[str]) -> Child:
        # Dagster loads the .env of its working folder into every process, where a key would go stale.
        return start_child(*command, folder=factory.settings.state / "dagster", log=log)

    services: list[Child] = []
    watch, sensors = SettingsWatch(factory.settings, factory.clock), SensorWatch(factory, runs.instance)
    threading.Thread(target=_keep_clean, args=(shop, runs), name="cleaning", daemon=True).start()
    home, was_full = factory.settings.home, False
    folder = home.stat()
    try:
        with suppress(KeyboardInterrupt):
            services += map(start, commands)
            while True:
                time.sleep(_LOOK_SECONDS)
                if _is_gone(home, folder) or (factory.settings.state / _STOP_FILE).exists():
                    break
                try:
                    require_free_space(home, ROOM_TO_WORK_BYTES)
                except DiskFull as full:
                    if not was_full:
                        progress.say("waiting", f"{full} Work goes on once there is room.", "red")
                    was_full = True
                    sensors.look(excused=True)
                    continue
                was_full = False
                if mistake := watch.look():
                    progress.say("waiting", mistake, "red")
                with suppress(PassingError):
                    sensors.look(excused=bool(watch.mistake))
                    progress.catch_up()
                if log.tell() > _LOG_BYTES:
                    log.truncate(log.seek(0))
                for index, command in enumerate(commands):
                    if services[index].poll() is not None:
                        progress.say("restart", f"{command[0]} stopped. Its log is {log.name}.", "red")
                        services[index] = start(command)
    finally:
        tree = ProcessTree(services)
        if _is_gone(home, folder):
            tree.stop(grace_seconds=0)
            _remove_recreated_folders(home)
            raise SetupError(f"The factory folder {home} was renamed or removed, so the factory has stopped.")
        _stop_our_runs(factory, runs)
        tree.stop()
        _stop_our_runs(factory, runs)  # the daemon may have assigned one more as it went
        for each in shop:
            reconcile(each, runs, PassOptions())


def _keep_clean(shop: Shop, runs: DagsterRuns) -> None:
    while True:
        clean_daily(runs.instance, shop)
        time.sleep(_CLEAN_LOOK_SECONDS)


def _is_gone(home: Path, folder: os.stat_result) -> bool:
    try:
        return not (os.path.samestat(home.stat(), folder) and (home / ".state/dagster/up.log").exists())
    except FileNotFoundError:
        return True


def _remove_recreated_folders(home: Path) -> None:
    """Remove the folders that Dagster recreated after the factory's folder was moved or deleted."""
    if not (home / ".state/dagster/dagster.yaml").exists():
        for name in ("dagster", "scratch"):
            shutil.rmtree(home / ".state" / name, ignore_errors=True)
        with suppress(OSError):
            (home / ".state").rmdir()
            home.rmdir()


def _stop_our_runs(factory: Factory, runs: DagsterRuns) -> None:
    with suppress(PassingError):  # the services must go even if the ledger is away, or we would never exit
        for assignment in factory.ledger.assignments.of_every_pipeline():
            run = runs.find(assignment)
            # The daemon may go between assigning a row and launching its run.
            unlaunched = assignment.run_id is None and run is None and not assignment.order.only
            # The runs of an `rs-factory run` beside us have no origin in a code location, and are left alone.
            if unlaunched or (run and run.remote_job_origin):
                factory.ledger.assignments.stop(assignment.lease)


@contextmanager
def _only_one(factory: Factory) -> Iterator[None]:
    try:
        held = _lock(factory.settings.state).acquire(timeout=1)  # `is_up` holds it for an instant
    except filelock.Timeout:
        raise SetupError(f"`rs-factory up` is already running for {factory.settings.home}.") from None
    with held:
        yield


def is_up(state: Path) -> bool:
    try:
        with _lock(state).acquire(blocking=False):
            return False
    except filelock.Timeout:
        return True


def stop_up(state: Path, seconds: float) -> None:
    """Stop a folder's `up`, if there is one, as Ctrl-C would. Wait until it has ended."""
    if state.is_dir() and is_up(state):
        typer.echo("Stopping the factory. A paid call that is under way finishes first.")
        (state / _STOP_FILE).touch()
        wait_for(lambda: not is_up(state) or None, seconds=seconds, clock=SystemClock())


def _lock(state: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(state / "up.lock")


def require_free_port(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise SetupError(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from None


class SettingsWatch:
    """Alerts once on a mistake in the settings. The last working addresses hold passwords, so stay in memory."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._clock, self.mistake = clock, ""
        self._trust(settings)

    def look(self) -> str:
        """Reload the settings, and return a line to print if they have a new mistake."""
        known = self.mistake
        try:
            self._trust(load_settings(self._last_good.home))
            self.mistake = ""
        except SetupError as error:
            self.mistake = self._last_good.redact(str(error))
            self._alert()
        return f"{self.mistake} {_REMEDY.en}" if self.mistake not in ("", known) else ""

    def _trust(self, settings: Settings) -> None:
        self._last_good, self._untold = settings, settings.alerts.urls
        self._alert_at = self._clock.now() + _PATIENCE_SECONDS

    def _alert(self) -> None:
        if self._clock.now() >= self._alert_at:
            language = self._last_good.shop.language
            title, body = _TITLE[language], f"{self.mistake}\n{_REMEDY[language]}"
            self._untold = tuple(url for url in self._untold if not apprise.send([url], title, body))
            self._alert_at = self._clock.now() + _RETRY_SECONDS


class SensorWatch:
    """Alerts once on a sensor that keeps failing, which Dagster would show only on that sensor's page."""

    def __init__(self, factory: Factory, instance: dg.DagsterInstance) -> None:
        self._factory, self._instance, self._look_at = factory, instance, 0.0
        self._since = factory.clock.now()

    def look(self, *, excused: bool = False) -> None:
        """Check the sensors, if it is time. `excused` ignores all failures so far, whose cause was reported."""
        now = self._factory.clock.now()
        if excused:
            self._since = now
        elif now >= self._look_at:
            self._look_at = now + _SENSOR_LOOK_SECONDS
            with suppress(sa.exc.SQLAlchemyError, dg.DagsterError):  # `up` must outlast a database's outage
                self._announce(now)

    def _announce(self, now: float) -> None:
        factory = self._factory
        errors, known = self._errors(), set(json.loads(factory.ledger.key_values.get(_FAILING_KEY) or "[]"))
        failing = {name for name, last in errors.items() if len(last) == _FAILURES_IN_A_ROW and all(last)}
        mended = {name for name, last in errors.items() if len(last) == _FAILURES_IN_A_ROW and not any(last)}
        if news := sorted(failing - known):
            lines = [
                _SENSOR_ADVICE[factory.settings.shop.language],
                *(f"{name}: {factory.settings.redact(errors[name][0])[:_DETAIL_LENGTH]}" for name in news),
            ]
            factory.alert("broken", str(now), "\n".join(lines))
        if (still := (known | failing) - mended) != known:
            factory.ledger.key_values.put(_FAILING_KEY, json.dumps(sorted(still)))
        if still:  # the sensor that sends alerts may be among them
            send_alerts(factory)

    def _errors(self) -> dict[str, list[str]]:
        """Read each sensor's last ended ticks, newest first. A tick that did not fail is an empty text."""
        found = {}
        for state in self._instance.all_instigator_state():
            ticks = self._instance.get_ticks(
                state.instigator_origin_id, state.selector_id, after=self._since, limit=_FAILURES_IN_A_ROW + 1
            )
            ended = (tick for tick in ticks if tick.status.value != "STARTED")
            errors = [(root_cause(tick.error) or "failed") if tick.is_failure else "" for tick in ended]
            found[state.instigator_name] = errors[:_FAILURES_IN_A_ROW]
        return found
