"""Finds the files on this machine that a step reads, and tells whether they have changed."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

from rs_factory.engine.ledger.assignments import Sources
from rs_factory.engine.steps import Watch
from rs_factory.engine.takes import fingerprint
from rs_factory.settings import Settings

# Matches no files.
UNKNOWN_VERSION = "unknown"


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
