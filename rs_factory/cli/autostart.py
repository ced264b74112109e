"""`rs-factory autostart`: has the system keep `up` running, as a systemd unit, launchd agent or scheduled task."""

import hashlib
import html
import json
import os
import plistlib
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import typer

from rs_factory.cli.start import ready_shop
from rs_factory.cli.up import HOST, is_up, require_free_port, stop_up
from rs_factory.engine.outside_record import state_directory
from rs_factory.errors import SetupError
from rs_factory.execution.processes import GRACE_SECONDS
from rs_factory.files import write_whole
from rs_factory.polling import Overdue, SystemClock, wait_for
from rs_factory.settings import find_home

_STOP_SECONDS = GRACE_SECONDS + 40
_START_SECONDS = 90

_UNIT = """\
[Unit]
Description=rs_factory
StartLimitIntervalSec=0

[Service]
ExecStart={command}
Environment={variables}
Restart=on-failure
RestartSec=30
# Only `up` is asked to stop. It lets a paid call finish first.
KillMode=mixed
TimeoutStopSec={stop_seconds}
Nice=5

[Install]
WantedBy=default.target
"""

# The second trigger restarts an `up` that has ended. By default a task ends after three days, or on battery.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><UserId>{user}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT5M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec><Command>"{program}"</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


@dataclass(frozen=True)
class Service:
    """A file that describes `up` to the system, and the system's commands that install and remove it."""

    file: Path
    content: bytes
    install: Sequence[Sequence[str]]
    remove: Sequence[str]


def set_autostart(home_option: Path | None, port: int, *, remove: bool) -> None:
    home = find_home(home_option)
    state, log = home / ".state", home / ".state/autostart.log"
    if not remove:  # removing must work with broken settings, and after the folder was moved
        ready_shop(home)
        state.mkdir(exist_ok=True)
    service = service_for(
        sys.platform, home, ["up", "--home", str(home), "--port", str(port), "--log", str(log)]
    )
    if was_installed := service.file.exists():
        with suppress(SetupError):  # somebody has removed it by hand
            _call(service.remove)
        service.file.unlink()
    stop_up(state, _STOP_SECONDS)
    if remove:
        starts = "no longer starts" if was_installed else "was not set to start"
        typer.echo(f"The factory in {home} is not running, and {starts} with the computer.")
        return
    require_free_port(port)
    write_whole(service.file, service.content)
    try:
        for command in service.install:
            _call(command)
        wait_for(lambda: is_up(state) or None, seconds=_START_SECONDS, clock=SystemClock())
    except Overdue:
        raise SetupError(
            f"The factory is set to start with the computer, but has not started. See {log}."
        ) from None
    typer.echo(f"The factory is running, and starts with the computer. The UI is at http://{HOST}:{port}.")
    typer.echo(f"What it prints goes to {log}. To stop it: rs-factory autostart --remove")


def service_for(system: str, home: Path, arguments: Sequence[str]) -> Service:
    """Describe a service of this user. Each factory folder has its own."""
    name = f"rs-factory-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"
    command = [sys.executable, "-P", "-m", "rs_factory", *arguments]
    if system == "win32":
        return _scheduled_task(name, command, state_directory() / f"{name}.xml")
    # Without these it would lose sight of the record of what was bought and posted, and of the models.
    variables = {key: os.environ[key] for key in ("XDG_STATE_HOME", "HF_HOME") if key in os.environ}
    return (_launchd_agent if system == "darwin" else _systemd_unit)(name, command, variables)


def _systemd_unit(name: str, command: Sequence[str], variables: dict[str, str]) -> Service:
    def quoted(words: Sequence[str]) -> str:
        return " ".join(json.dumps(word, ensure_ascii=False) for word in words).replace("%", "%%")

    unit = _UNIT.format(
        # systemd refuses a program whose path has a quote mark in it, but not such an argument.
        command=quoted(["/usr/bin/env", *command]).replace("$", "$$"),
        variables=quoted([f"{key}={value}" for key, value in variables.items()]),
        stop_seconds=_STOP_SECONDS,
    )
    file, systemctl = Path.home() / ".config/systemd/user" / f"{name}.service", ["systemctl", "--user"]
    # Lingering starts this user's units at boot, and keeps them after a logout.
    install = [["loginctl", "enable-linger"], [*systemctl, "enable", "--now", file.name]]
    return Service(file, unit.encode(), install, [*systemctl, "disable", "--now", file.name])


def _launchd_agent(name: str, command: Sequence[str], variables: dict[str, str]) -> Service:
    agent = {
        "Label": name,
        "ProgramArguments": command,
        "EnvironmentVariables": variables,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "ExitTimeOut": _STOP_SECONDS,
        "AbandonProcessGroup": True,  # or a crash of `up` would cut a paid call short
    }
    file, domain = Path.home() / "Library/LaunchAgents" / f"{name}.plist", f"gui/{os.getuid()}"
    install = [["launchctl", "bootstrap", domain, str(file)]]
    return Service(file, plistlib.dumps(agent), install, ["launchctl", "bootout", f"{domain}/{name}"])


def _scheduled_task(name: str, command: Sequence[str], file: Path) -> Service:
    task = _TASK.format(
        user=html.escape(os.path.expandvars(r"%USERDOMAIN%\%USERNAME%")),
        program=html.escape(command[0].replace("python.exe", "pythonw.exe")),  # which opens no window
        arguments=html.escape(subprocess.list2cmdline(command[1:])),
    )
    install = [
        ["schtasks", "/create", "/f", "/tn", name, "/xml", str(file)],
        ["schtasks", "/run", "/tn", name],
    ]
    return Service(file, task.encode("utf-16"), install, ["schtasks", "/delete", "/f", "/tn", name])


def _call(command: Sequence[str]) -> None:
    """Run one of the system's commands. Its complaints go straight to the terminal, in that one's code page."""
    try:
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise SetupError(
            f"The system refused `{' '.join(command)}`, so the factory does not start with the computer. "
            "Ask whoever looks after it, and meanwhile keep `rs-factory up` open."
        ) from None
