"""Defines `Work`, the context that a step is handed: its assignment, scratch folder, takes and factory."""

import logging
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from rs_factory.engine.buying import LedgerTakes, not_free
from rs_factory.engine.delivery import Delivery, delivery_for
from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.ledger.assignments import Assignment, Result
from rs_factory.engine.planned import is_free
from rs_factory.engine.stored_takes import LookupTakes, StoredTakes
from rs_factory.engine.takes import Takes
from rs_factory.errors import Text
from rs_factory.settings import Settings
from rs_factory.values import DeliveredFile, Links, Location


@dataclass
class Work:
    factory: Factory
    assignment: Assignment
    scratch: Path
    log: logging.Logger = field(default_factory=logging.getLogger)
    # Set to find out what a step would give, with nothing bought or stored.
    is_dry_run: bool = False
    takes_by_step: dict[str, LedgerTakes] = field(default_factory=dict)
    # Maps each delivered link to its role: what the file is to its row, such as "9x16" or "9x16/cover".
    roles: dict[str, str] = field(default_factory=dict)
    # The version of the brand's facts that the guard found current, just before delivery.
    brand_version: str = ""

    def __post_init__(self) -> None:
        self.lease, self.order = self.assignment.lease, self.assignment.order
        self.row_id = self.lease.row_id

    @property
    def preview(self) -> bool:
        return self.order.preview

    @property
    def settings(self) -> Settings:
        settings = self.factory.settings
        return settings.for_free() if is_free(self.row_id, self.order.cells) else settings

    @property
    def pipeline(self) -> Pipeline:
        """Return the pipeline as this row goes through it."""
        return self.factory.pipeline.for_row(self.order.cells)

    def takes(self, step: str) -> Takes:
        if self.is_dry_run:
            return LookupTakes(StoredTakes(self.factory, self.row_id, step, self.scratch), [])
        if step not in self.takes_by_step:
            self.takes_by_step[step] = LedgerTakes(
                self.factory, self.assignment, step, self.scratch, self.log
            )
        return self.takes_by_step[step]

    def require_ready_to_buy(self, usd: float) -> None:
        """Raise unless the budgets have room for the whole row and delivery works. Call it before buying."""
        if self.order.unasked:
            raise not_free(usd)
        limits = self.factory.limits(self.assignment)
        if self.preview:  # it buys only part of the row, so the rest need not fit today's budget
            limits = replace(limits, per_day=math.inf, per_month=math.inf)
        self.factory.ledger.purchases.require_room(self.assignment, usd, limits, self.now())
        self._delivery.check()

    def deliver(self, file: Path, *, role: str, name: str, folder: str = "") -> Location:
        """Deliver a file, by default to today's folder or the previews'. A role keeps its link in a remake."""
        today = self.settings.local(self.now()).date()
        location = self._delivery.deliver(
            file,
            role=f"{self.lease.key}/{role}",
            name=name,
            folder=folder or ("previews" if self.preview else str(today)),
            still_ours=self.confirm_lease,
        )
        self.roles[location.link] = role
        self.log.info("Delivered %s", location.link)
        return location

    def withdraw(self, role: str) -> bool:
        """Remove the file in a role that a remake no longer fills. Return whether the role was ever used."""
        self.confirm_lease()
        return self._delivery.withdraw(f"{self.lease.key}/{role}")

    def finish(
        self,
        files: Iterable[DeliveredFile],
        *,
        made_from: Mapping[str, str],
        texts: Mapping[str, str],
        notes: Iterable[Text] = (),
    ) -> Links:
        """Record the row's result in the ledger, which ends the assignment. `texts` are further `Result` fields."""
        result = Result(
            files=tuple(files),
            made_from=dict(made_from),
            watched=self.watched_versions(),
            brand=self.brand_version,
            notes=tuple(notes),
            **texts,
        )
        if not self.preview:
            self.factory.ledger.takes.note_delivery(self.lease)
        self.factory.ledger.assignments.finish(self.lease, result)
        return Links(files=result.files)

    @property
    def _delivery(self) -> Delivery:
        return delivery_for(self.settings, self.factory.ledger.key_values, self)

    def watched_versions(self) -> dict[str, str]:
        """Return the version of the files that each stored step was made from."""
        steps = (step.name for step in self.pipeline.steps if step.watch)
        manifests = {name: self.factory.store.manifest(self.row_id, name) for name in steps}
        return {name: each.files_version for name, each in manifests.items() if each and each.files_version}

    def confirm_lease(self) -> None:
        self.factory.ledger.assignments.confirm(self.lease)

    def now(self) -> float:
        return self.factory.clock.now()

    def sleep(self, seconds: float) -> None:
        """Sleep, then raise if the lease is lost, so that a provider stops waiting for a run that has ended."""
        self.factory.clock.sleep(seconds)
        self.confirm_lease()
