"""Makes and removes working folders. Each is named after a lease, so a killed run's can be found."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Scratch:
    root: Path

    @contextmanager
    def folder(self, row_key: str, attempt: int) -> Iterator[Path]:
        self.root.mkdir(parents=True, exist_ok=True)
        prefix = _prefix(row_key, attempt)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=self.root, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def sweep(self, live_leases: Callable[[], Iterable[tuple[str, int]]]) -> None:
        # Folders are listed first: one made after that belongs to a lease that we might not have seen.
        folders = list(self.root.glob("*"))
        live = tuple(_prefix(*lease) for lease in live_leases()) if folders else ()
        for folder in folders:
            if not folder.name.startswith(live):
                shutil.rmtree(folder, ignore_errors=True)


def _prefix(row_key: str, attempt: int) -> str:
    # Windows would refuse some rows' ids as they are: one such as `con`, or one that makes the path too long.
    return f"{hashlib.sha256(row_key.encode()).hexdigest()[:10]}.{attempt}."
