"""Buys each take once: record the intent, call once, save the remote id, store the result, settle."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from logging import Logger
from pathlib import Path
from typing import TypeVar

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.assignments import Assignment
from rs_factory.engine.ledger.purchases import Purchase, PurchaseState
from rs_factory.engine.stored_takes import StoredTakes
from rs_factory.engine.takes import Collect, Quote, RemoteJob, Submit, V
from rs_factory.errors import (
    FactoryError,
    JobFailed,
    MaybeCharged,
    NoAnswer,
    RowError,
    explained,
    require_free_space,
)
from rs_factory.polling import Overdue, keep_trying, wait_for
from rs_factory.values import Value

T = TypeVar("T")

# How long an outage of the store or the ledger is sat out while we hold something that was paid for.
# It is longer than the store's own timeout, or one hung request would use it all.
_KEEP_TRYING_SECONDS = 300
# A result that cannot be saved would be bought, and lost, again each time that the pause is tested.
ROOM_TO_BUY_BYTES = 50_000_000
# Longer than any one paid call's timeout.
_LONGEST_CALL_SECONDS = 900


class LedgerTakes:
    def __init__(
        self, factory: Factory, assignment: Assignment, step: str, scratch: Path, log: Logger
    ) -> None:
        self._factory, self._assignment, self._log = factory, assignment, log
        self._purchases = factory.ledger.purchases
        self._stored = StoredTakes(factory, assignment.row_id, step, scratch)
        self.number = self._stored.number
        # Where each take came from, in a few words.
        self.origins: list[str] = []
        self.spent = 0.0

    def reuse_or_make(self, inputs: object, kind: type[V], make: Callable[[], V]) -> V:
        take = self._use(inputs)
        value = self._reuse_own(take, kind)
        if value is None:
            value = make()
            self._log_origin(take, "made free")
            self._store_take(take, value)
        return value

    def reuse_or_buy(self, quote: Quote, kind: type[V], buy: Callable[[], tuple[V, float]]) -> V:
        take = self._use(quote.inputs)
        while (value := self._reuse(take, kind)) is None:
            earlier = self._ended_purchases(take)
            if (earlier and (value := self._reuse(take, kind))) or (
                value := _uninterrupted(partial(self._buy, take, quote, buy, earlier))
            ):
                break
        return value

    def reuse_or_order(
        self, quotes: Sequence[Quote], kind: type[V], submit: Submit, collect: Collect[V]
    ) -> list[V]:
        takes = [self._use(quote.inputs) for quote in quotes]
        values = {take: value for take in takes if (value := self._reuse(take, kind)) is not None}
        waiting = {take: quote for take, quote in zip(takes, quotes, strict=True) if take not in values}
        for take, purchase in {take: self._ordered(take, waiting[take], submit) for take in waiting}.items():
            values[take] = self._collect(take, purchase, waiting[take], collect)
        return [values[take] for take in takes]

    def _buy(
        self, take: str, quote: Quote, buy: Callable[[], tuple[V, float]], earlier: list[Purchase]
    ) -> V | None:
        if (purchase := self._reserve(take, quote, earlier)) is None:
            return None
        with self._calling(purchase):
            value, usd = buy()
        try:
            self._store_take(take, value)
            self._stored.outside.keep_take(self._stored.row_id, take, self._stored.scratch)
        finally:
            self._mark(purchase, PurchaseState.SETTLED, usd=usd)
        self._note_spending(take, quote.provider, usd)
        return value

    def _ordered(self, take: str, quote: Quote, submit: Submit) -> Purchase:
        while not (earlier := self._ended_purchases(take)):
            _uninterrupted(partial(self._submit, take, quote, submit))
        if earlier[0].job is None:
            raise _may_have_been_bought(self._stored.step, earlier[0].usd)
        return earlier[0]

    def _submit(self, take: str, quote: Quote, submit: Submit) -> None:
        if (purchase := self._reserve(take, quote, [])) is None:
            return
        try:
            with self._calling(purchase):
                job = submit(quote)
        except NoAnswer as error:
            raise _may_have_been_bought(self._stored.step, quote.usd, str(error)) from error
        self._mark(purchase, PurchaseState.SUBMITTED, job=job)
        self._note_spending(take, quote.provider, quote.usd)

    def _collect(self, take: str, purchase: Purchase, quote: Quote, collect: Collect[V]) -> V:
        self._log.info("Waiting for %s from %s.", take, purchase.provider)
        try:
            value = collect(purchase.job or {})
        except (JobFailed, RowError) as failure:
            if purchase.state is PurchaseState.SETTLED:
                raise _no_longer_kept(self._stored.step, quote.usd, str(failure)) from None
            if isinstance(failure, RowError):
                raise
            self._mark(purchase.id, PurchaseState.REFUSED)
            raise failure.reason from None
        self._store_take(take, value)
        self._stored.outside.keep_take(self._stored.row_id, take, self._stored.scratch)
        self._mark(purchase.id, PurchaseState.SETTLED)
        if purchase.lease != self._assignment.lease:
            self._log_origin(take, f"collected, {self._describe_purchase(purchase)}")
        return value

    def _reserve(self, take: str, quote: Quote, earlier: list[Purchase]) -> int | None:
        """Record the intent to buy and return its id, or None if another row is buying the same."""
        factory = self._factory
        if self._assignment.order.unasked:
            raise not_free(quote.usd)
        require_free_space(self._stored.scratch, ROOM_TO_BUY_BYTES)
        seen = [purchase.id for purchase in earlier] if self._stored.shared else None
        purchase = self._purchases.reserve(
            self._assignment, take, quote, factory.limits(self._assignment), factory.clock.now(), seen=seen
        )
        if purchase is not None:
            self._keep_trying(partial(self._record_outside, purchase))
        return purchase

    def _record_outside(self, purchase: int) -> None:
        self._stored.outside.keep_purchase(self._purchases.get(purchase))

    @contextmanager
    def _calling(self, purchase: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            refused = isinstance(error, FactoryError) and not isinstance(error, NoAnswer)
            self._mark(purchase, PurchaseState.REFUSED if refused else PurchaseState.UNANSWERED)
            raise

    def _ended_purchases(self, take: str) -> list[Purchase]:
        """Return a take's purchases, after waiting for any paid call that is still under way."""
        clock, lease_seconds = self._factory.clock, self._factory.settings.queue.lease_seconds

        def ended() -> bool | None:
            self._stored.outside.recover_purchases(take)
            calls = [each for each in self._stored.purchases(take) if each.state is PurchaseState.INTENDED]
            others = {
                assignment.lease
                for assignment in self._factory.ledger.assignments.all()
                if calls and assignment.expires_at > clock.now()
            }
            others.discard(self._assignment.lease)
            under_way = any(
                call.lease in others or clock.now() < call.made_at + lease_seconds for call in calls
            )
            return None if under_way else True

        if not ended():
            self._log.info("Waiting for another call for %s to end.", take)
            with suppress(Overdue):
                wait_for(ended, seconds=_LONGEST_CALL_SECONDS, clock=clock)
        return self._stored.purchases(take)

    def _reuse(self, take: str, kind: type[V]) -> V | None:
        if (value := self._reuse_own(take, kind)) is not None:
            return value
        self._stored.outside.recover_purchases(take)
        if found := self._stored.elsewhere(take, kind):
            value, purchase = found
            self._store_take(take, value)  # a copy of its own, which outlasts the other row
            self._log_origin(take, f"reused, {self._describe_purchase(purchase)}")
        return value

    def _reuse_own(self, take: str, kind: type[V]) -> V | None:
        if (value := self._stored.own(take, kind)) is not None:
            bought = self._purchases.of_take(self._stored.row_id, take, shared=False)
            manifest = None if bought else self._factory.store.manifest(self._stored.row_id, f"takes/{take}")
            when = self._when(manifest.saved_at) if manifest and manifest.saved_at else "an earlier run"
            self._log_origin(
                take, f"reused, {self._describe_purchase(bought[0])}" if bought else f"reused from {when}"
            )
        return value

    def _describe_purchase(self, purchase: Purchase) -> str:
        by = "" if purchase.lease.row_id == self._stored.row_id else f" by {purchase.lease.row_id}"
        return f"bought{by} on {self._when(purchase.made_at)} for {_usd(purchase.usd)}"

    def _when(self, moment: float) -> str:
        return f"{self._factory.settings.local(moment):%Y-%m-%d %H:%M}"

    def _note_spending(self, take: str, provider: str, usd: float) -> None:
        self.spent += usd
        self._log_origin(take, f"bought from {provider} for {_usd(usd)}")

    def _log_origin(self, take: str, origin: str) -> None:
        self.origins.append(origin)
        self._log.info("%s%s (%s).", origin[0].upper(), origin[1:], take)

    def _use(self, inputs: object) -> str:
        take = self._stored.name(inputs)
        self._factory.ledger.takes.note_use(
            self._assignment.lease, self._stored.step, take, self._factory.clock.now()
        )
        return take

    def _store_take(self, take: str, value: Value) -> None:
        self._keep_trying(lambda: self._factory.store.save(self._stored.row_id, f"takes/{take}", value))

    def _mark(
        self, purchase: int, state: PurchaseState, *, usd: float | None = None, job: RemoteJob | None = None
    ) -> None:
        self._keep_trying(lambda: self._purchases.mark(purchase, state, usd=usd, job=job))
        self._keep_trying(partial(self._record_outside, purchase))

    def _keep_trying(self, write: Callable[[], object]) -> None:
        def write_once() -> None:
            with explained():
                write()

        keep_trying(write_once, seconds=_KEEP_TRYING_SECONDS, clock=self._factory.clock)


def _uninterrupted(call: Callable[[], T]) -> T:
    """Run a call in another thread, so that Ctrl-C cannot come between a payment and its record."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


def not_free(usd: float) -> RowError:
    return RowError(
        f"It costs about {_usd(usd)}, and nothing is bought unasked.",
        f"การทำใหม่มีค่าใช้จ่ายประมาณ {_usd(usd)} และระบบจะไม่ซื้อเองโดยไม่มีคำสั่ง",
    )


def _may_have_been_bought(step: str, usd: float, detail: str = "") -> MaybeCharged:
    return MaybeCharged(
        f"The order for {step} got no answer, so it may have been charged (${usd:.2f}) and will not be sent "
        f"again by itself. To order it again, type {step} in the redo cell.",
        f"คำสั่งซื้อ {step} ไม่ได้รับคำตอบ จึงอาจถูกเรียกเก็บเงินแล้ว (${usd:.2f}) และระบบจะไม่สั่งซ้ำเอง "
        f"หากต้องการสั่งใหม่ ให้พิมพ์ {step} ในช่องทำใหม่ (redo)",
        detail=detail,
    )


def _no_longer_kept(step: str, usd: float, detail: str) -> RowError:
    return RowError(
        f"This {step} was bought before, but is no longer stored, and the vendor no longer has it. "
        f"Buying it again costs ${usd:.2f}: type {step} in the redo cell.",
        f"{step} นี้เคยซื้อไว้แล้ว แต่ไฟล์ถูกลบไป และผู้ให้บริการไม่ได้เก็บไว้แล้ว "
        f"การซื้อใหม่มีค่าใช้จ่าย ${usd:.2f} หากต้องการซื้อ ให้พิมพ์ {step} ในช่องทำใหม่ (redo)",
        detail=detail,
    )


def _usd(usd: float) -> str:
    return f"${usd:.2f}" if usd >= 0.1 else f"${usd:.3f}"
