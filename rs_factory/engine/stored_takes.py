"""Finds what a step has already made or bought, and prices what it has not, without buying anything."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.purchases import Purchase
from rs_factory.engine.outside_record import OutsideRecord
from rs_factory.engine.takes import Collect, Quote, Submit, V, fingerprint


class StoredTakes:
    def __init__(self, factory: Factory, row_id: str, step: str, scratch: Path, *, ahead: int = 0) -> None:
        """Look at a step's current take, or a later one: `ahead` counts new takes that have not been asked for yet."""
        self.factory, self.row_id, self.step, self.scratch = factory, row_id, step, scratch
        self.number = factory.ledger.takes.number(row_id, step) + ahead
        # Once a person has asked for a new take, another row's will not do.
        self.shared = self.number == 1
        self.outside = OutsideRecord(factory)

    def name(self, inputs: object) -> str:
        return f"{self.step}-{self.number}-{fingerprint(inputs)}"

    def own(self, take: str, kind: type[V]) -> V | None:
        return self.factory.store.load(self.row_id, f"takes/{take}", kind, self.scratch)

    def elsewhere(self, take: str, kind: type[V]) -> tuple[V, Purchase] | None:
        """Find what was bought from the same inputs: at its buyer, a row that shared it, or the outside record."""
        if not (purchases := self.purchases(take)):
            return None
        holders = {(each.lease.row_id, each.take): each for each in purchases}
        for holder in self.factory.ledger.takes.alike(take) if self.shared else ():
            holders.setdefault(holder, purchases[0])
        for (row_id, name), purchase in holders.items():
            if row_id != self.row_id and (
                value := self.factory.store.load(row_id, f"takes/{name}", kind, self.scratch)
            ):
                return value, purchase
        for purchase in purchases:
            if value := self.outside.take(purchase.lease, purchase.take, kind, self.scratch):
                return value, purchase
        return None

    def load(self, take: str, kind: type[V]) -> V | None:
        if (value := self.own(take, kind)) is None and (found := self.elsewhere(take, kind)):
            value = found[0]
        return value

    def purchases(self, take: str) -> list[Purchase]:
        return self.factory.ledger.purchases.of_take(self.row_id, take, shared=self.shared)


class NotBought(Exception):
    """The provider can go no further without paying."""


class PricingTakes:
    """Returns stored results and adds the price of missing ones to `bill`. A remote job always ends the run."""

    def __init__(self, stored: StoredTakes, bill: list[float]) -> None:
        self._stored, self._bill = stored, bill
        self.number = stored.number

    def reuse_or_make(self, inputs: object, kind: type[V], make: Callable[[], V]) -> V:
        return self._stored.own(self._stored.name(inputs), kind) or make()

    def reuse_or_buy(self, quote: Quote, kind: type[V], buy: Callable[[], tuple[V, float]]) -> V:
        value = self._stored.load(self._stored.name(quote.inputs), kind)
        if value is None:
            self._bill.append(quote.usd)
            raise NotBought
        return value

    def reuse_or_order(
        self, quotes: Sequence[Quote], kind: type[V], submit: Submit, collect: Collect[V]
    ) -> list[V]:
        self._bill += [
            quote.usd for quote in quotes if not self._stored.purchases(self._stored.name(quote.inputs))
        ]
        raise NotBought


class LookupTakes(PricingTakes):
    """Also returns the stored results of remote jobs, so that a dry run of a step can reach its end."""

    def reuse_or_order(self, quotes: Sequence[Quote], kind: type[V], *_: object, **__: object) -> list[V]:
        values = [self._stored.load(self._stored.name(quote.inputs), kind) for quote in quotes]
        if None in values:
            raise NotBought
        return list(filter(None, values))
