"""Describes one step of a pipeline, and tells whether the files that it reads have changed."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import Text
from rs_factory.settings import Settings
from rs_factory.values import Check, Value

# What a person sees of a value in the Dagster UI. A path is a picture.
Summary = Mapping[str, "str | float | Path | FileRole"]
# Matches no files.
UNKNOWN_VERSION = "unknown"


class Provider(NamedTuple):
    """The service that does a step's work. Steps that name the same pool share its limit."""

    name: str = ""
    pool: str | None = None
    limit: int = 1
    # A slow import, which a cluster's worker does once for all its steps.
    sdk: str = ""


class Gate(NamedTuple):
    """What a step's value must pass before anything is made from it."""

    # Each asset check, and the names of the measures that it lists.
    checks: Mapping[str, Sequence[str]]
    measures: Callable[[Any], Iterable[tuple[str, Check]]]
    require_passed: Callable[[Any], None]


class Watch(NamedTuple):
    """Files that a step reads, which can change while the cell that names them does not."""

    label: Text
    column: str
    files: Callable[[Settings, str], Sequence[Path]]
    # The files of the rows in `made_from` count even when the row's own cell is filled.
    with_sources: bool = False


class FileRole(NamedTuple):
    """A summary's link to the file that was last delivered in this role."""

    name: str


class Route(NamedTuple):
    """One of several ways through a pipeline: which rows take it, what they become, and the steps they go without."""

    noun: Text
    is_for: Callable[[Mapping[str, str]], bool]
    skips: frozenset[str]
    # A skipped step under whose takes its rows still buy something, and which they may therefore redo.
    borrows: str = ""


class Display(NamedTuple):
    """How a delivered file, or a set of them, is shown in an alert or a report."""

    cover: Path
    # What a person would post, in order, each with its alt text.
    files: Mapping[Path, str] = {}


class Choices(NamedTuple):
    """What approving a preview would cost, and which steps another take would redo, at what cost."""

    finish_usd: float
    # Empty where another take would come out the same.
    retake_steps: tuple[str, ...] = ()
    retake_usd: float = 0


@dataclass(frozen=True)
class Step:
    """One asset. `run` takes a Work and then, by their names, the values of the steps that it is made from."""

    name: str
    label: Text
    run: Callable[..., Value]
    summary: Callable[[Any], Summary] = lambda _: {}
    provider: Callable[[Settings], Provider] = lambda _: Provider()
    # What else the redo cell may call it. None for a step that has no takes.
    redo_words: str | None = None
    # In a preview it makes a free stand-in, which the finished result must not use.
    previewed: bool = False
    gate: Gate | None = None
    watch: Watch | None = None

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """Return each input's type. One that a route skips is optional, and None for that route's rows."""
        _work, *others = inspect.signature(self.run).parameters.values()
        return {parameter.name: parameter.annotation for parameter in others}

    @cached_property
    def output(self) -> type[Value]:
        kind: type[Value] = inspect.signature(self.run).return_annotation
        return kind


class WatchedFiles:
    def __init__(self, settings: Settings) -> None:
        # Many rows name the same brand.
        self._find = functools.cache(lambda watch, cell: watch.files(settings, cell))

    def of(self, watch: Watch, cells: Mapping[str, str], sources: Sources) -> Sequence[Path]:
        own = cells.get(watch.column, "")
        theirs = [each.get(watch.column, "") for each in sources.rows.values()]
        named = [own, *theirs] if watch.with_sources else [own] if own or not theirs else theirs
        return [file for cell in dict.fromkeys(named) for file in self._find(watch, cell)]


def version_of(files: Sequence[Path]) -> str:
    """Return a hash of the files' sizes and times, and one of their content."""
    return f"{_stats(files)}/{fingerprint(list(files))}"


def have_changed(files: Sequence[Path], version: str) -> bool:
    stats, _, content = version.partition("/")
    try:
        return stats != _stats(files) and content != fingerprint(list(files))
    except OSError:
        return True  # it is being replaced just now


def _stats(files: Sequence[Path]) -> str:
    return fingerprint([(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files)])[:12]
