"""Keeps what was bought and posted in the user's state directory, which a restore of the folder leaves alone.

    <factory id>/purchases/<take>@<row>@<time>.json   each paid call, and how far it came
    <factory id>/takes/                               what those calls gave, laid out as in the media store
    <factory id>/posts/                               see posting/publish/earlier_posts.py
    folders/<hash of a path>                          the id of the factory that last worked there

The record is a second line of defence. Where it cannot be read or written, the factory goes on without it.
"""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Lease
from rs_factory.engine.ledger.purchases import Purchase, PurchaseState
from rs_factory.engine.storage.files import FolderFiles
from rs_factory.engine.storage.store import Store
from rs_factory.engine.takes import V, fingerprint
from rs_factory.errors import FactoryError
from rs_factory.files import write_whole
from rs_factory.settings.starter import ID_FILE
from rs_factory.values import Value

# pydantic's errors are ValueErrors, and a user with no home directory gives a RuntimeError.
UNUSABLE = (OSError, ValueError, RuntimeError, FactoryError)
# Long enough to cover a month's budget.
_BUDGET_SECONDS = 32 * 86_400
_KEEP_TAKES_SECONDS = 90 * 86_400
_OPEN = (PurchaseState.INTENDED, PurchaseState.SUBMITTED)


class _KeptPurchase(Value):
    home: Path
    purchase: Purchase


def state_directory() -> Path:
    named = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (named if named.is_absolute() else Path.home() / ".local/state") / "rs-factory"


@dataclass
class OutsideRecord:
    factory: Factory

    @cached_property
    def folder(self) -> Path:
        """Find the record by the factory's id. A backup that has no id is known by the path that it is put at."""
        home, root = self.factory.settings.home, state_directory()
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        by_path = root / "folders" / fingerprint(str(home))
        factory_id = _id_in(home / ID_FILE) or _id_in(by_path) or by_path.name
        for file in (home / ID_FILE, by_path):
            if _id_in(file) != factory_id:
                with suppress(OSError):
                    write_whole(file, factory_id.encode())
        return root / factory_id

    def is_another_copy(self, home: Path) -> bool:
        """Tell whether `home` holds another copy of this factory. If not, work done there was this one's."""
        return home != self.factory.settings.home and _id_in(home / ID_FILE) == self.folder.name

    def keep_purchase(self, purchase: Purchase) -> None:
        with suppress(*UNUSABLE):
            kept = _KeptPurchase(home=self.factory.settings.home, purchase=purchase)
            write_whole(self.folder / "purchases" / _file_name(purchase), kept.model_dump_json().encode())

    def recover_purchases(self, take: str) -> None:
        """Give the ledger the purchases that it has forgotten: those like `take`, and those that budgets count."""
        step, _number, inputs = take.rsplit("-", 2)
        since, alike, recent = self.factory.clock.now() - _BUDGET_SECONDS, {}, {}
        with suppress(*UNUSABLE):
            for file in (self.folder / "purchases").glob("*.json"):
                with suppress(ValueError):
                    name, _row, made_at = file.stem.split("@")
                    if name.startswith(f"{step}-") and name.endswith(f"-{inputs}"):
                        alike[file.name] = file
                    elif float(made_at) >= since:
                        recent[file.name] = file
        if not (alike or recent):
            return
        purchases = self.factory.ledger.purchases
        known = {_file_name(each): each.state for each in purchases.recent_or_alike(since, take)}
        news = []
        for name, file in (alike | recent).items():
            if known.get(name, PurchaseState.INTENDED) in _OPEN:
                with suppress(*UNUSABLE):
                    kept = _KeptPurchase.model_validate_json(file.read_bytes())
                    if kept.purchase.state is not known.get(name) and (
                        name in alike or not self.is_another_copy(kept.home)
                    ):
                        # Attempt 0 counts toward no later attempt's limit for one row.
                        news.append(replace(kept.purchase, lease=replace(kept.purchase.lease, attempt=0)))
        if news:
            purchases.recover(news)

    def keep_take(self, row_id: str, take: str, scratch: Path) -> None:
        """Link to a stored take's files, which takes no room while the folder has them too, or else copy them."""
        store = self.factory.store
        with suppress(*UNUSABLE):
            manifest = store.manifest(row_id, f"takes/{take}")
            for name in (*manifest.media, f"takes/{take}.json") if manifest else ():
                stored = f"{store.namespace}{row_id}/{name}"
                if source := store.files.local_copy(stored, scratch):
                    target = FolderFiles(self.folder / "takes").path_of(stored)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.unlink(missing_ok=True)
                    try:
                        target.hardlink_to(source)
                    except OSError:
                        shutil.copyfile(source, target)

    def take(self, lease: Lease, take: str, kind: type[V], scratch: Path) -> V | None:
        with suppress(*UNUSABLE):
            return self._store.load(lease.row_id, f"takes/{take}", kind, scratch)
        return None

    def listing(self) -> list[str]:
        """List the files of the takes, by their names in the media store."""
        with suppress(*UNUSABLE):
            return list(self._store.files.listing(""))
        return []

    def remove_takes(self, row_id: str, takes: list[str], *, written_before: float) -> None:
        with suppress(*UNUSABLE):
            for take in takes:
                self._store.remove(row_id, f"takes/{take}")
            self._store.remove_unused_media(row_id, written_before=written_before)

    @cached_property
    def _store(self) -> Store:
        return Store(FolderFiles(self.folder / "takes"), self.factory.pipeline.namespace)


def remove_abandoned_takes(factory: Factory) -> None:
    """Mark this factory's takes as in use, and remove those of any that has long been unused or is deleted."""
    with suppress(*UNUSABLE):
        if (ours := OutsideRecord(factory).folder / "takes").exists():
            ours.touch()
        for takes in state_directory().glob("*/takes"):
            if takes.stat().st_mtime < time.time() - _KEEP_TAKES_SECONDS:
                shutil.rmtree(takes)


def _file_name(purchase: Purchase) -> str:
    return f"{purchase.take}@{purchase.lease.key}@{purchase.made_at!r}.json"


def _id_in(file: Path) -> str:
    with suppress(OSError, ValueError):
        if (text := file.read_text("utf-8").strip()).isalnum():
            return text
    return ""
