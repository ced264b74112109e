"""Records every paid call, from the intent to make it to what it cost, and checks that each fits the budgets."""

import json
import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from rs_factory.engine.ledger.assignments import Assignment, Assignments, Lease, fence
from rs_factory.engine.ledger.database import Database, StoredRow
from rs_factory.engine.ledger.records import Records
from rs_factory.engine.ledger.tables import in_namespace, made_from_the_same, purchases
from rs_factory.engine.takes import Quote, RemoteJob
from rs_factory.errors import PauseError, RowError, Text
from rs_factory.settings import Settings

# Of the day's and the month's budget, for each pipeline, where both buy.
SHARE_SET_ASIDE = 0.25


@dataclass(frozen=True)
class Spent:
    row: float
    day: float
    month: float
    # What is set aside for the other pipeline, and not yet spent by it.
    kept_today: float = 0
    kept_this_month: float = 0


@dataclass(frozen=True)
class Limits:
    per_row: float
    per_day: float
    per_month: float
    zone: ZoneInfo
    # For the message: the key that sets `per_row`, and what a row becomes.
    setting: str
    noun: Text
    is_shared: bool = False

    @classmethod
    def of(cls, settings: Settings, setting: str, noun: Text) -> "Limits":
        budget, zone = settings.budget, settings.shop.timezone
        is_shared = settings.both_pipelines_buy
        return cls(getattr(budget, setting), budget.per_day, budget.per_month, zone, setting, noun, is_shared)


def period_starts(now: float, zone: ZoneInfo) -> tuple[float, float]:
    """Return the times at which the shop's day and month began."""
    midnight = datetime.fromtimestamp(now, zone).replace(hour=0, minute=0, second=0, microsecond=0)
    return midnight.timestamp(), midnight.replace(day=1).timestamp()


def _set_aside(limit: float, *, theirs: float, share_of_period_left: float) -> float:
    """Return the sum reserved for the other pipeline. An unused share is released as the period passes."""
    share = limit * SHARE_SET_ASIDE if math.isfinite(limit) else 0
    return max(0, min(share - theirs, share * share_of_period_left))


def require_room(usd: float, spent: Spent, budget: Limits) -> None:
    def exceeds(already: float, limit: float) -> bool:
        return usd > 0 and round(already + usd, 6) > limit

    if exceeds(spent.row, budget.per_row):
        total, limit = f"${spent.row + usd:.2f}", f"${budget.per_row:.2f}"
        raise RowError.to_mend(
            f"This {budget.noun.en} would cost up to {total}, above the limit of {limit}. "
            f"Raise budget.{budget.setting} in factory.toml",
            f"{budget.noun.th}นี้อาจมีค่าใช้จ่ายถึง {total} ซึ่งเกินวงเงิน {limit} "
            f"กรุณาเพิ่ม budget.{budget.setting} ใน factory.toml",
        )
    if exceeds(spent.month, budget.per_month):
        raise PauseError(
            f"This month's budget of ${budget.per_month:.2f} has too little left. "
            "Wait for next month, or raise budget.per_month in factory.toml.",
            f"งบของเดือนนี้ ${budget.per_month:.2f} เหลือไม่พอ "
            "กรุณารอเดือนหน้า หรือเพิ่ม budget.per_month ใน factory.toml",
        )
    if exceeds(spent.day, budget.per_day):
        raise PauseError(
            f"Today's budget of ${budget.per_day:.2f} has too little left. "
            "Wait for tomorrow, or raise budget.per_day in factory.toml.",
            f"งบของวันนี้ ${budget.per_day:.2f} เหลือไม่พอ กรุณารอพรุ่งนี้ หรือเพิ่ม budget.per_day ใน factory.toml",
        )
    for key, promised, most in (
        ("per_month", spent.month + spent.kept_this_month, budget.per_month),
        ("per_day", spent.day + spent.kept_today, budget.per_day),
    ):
        if exceeds(promised, most):
            raise PauseError(
                f"What is left of budget.{key} (${most:.2f}) is set aside for the factory's other kind of work. "
                f"Wait, and this {budget.noun.en} goes on by itself, or raise it in factory.toml.",
                f"งบที่เหลือของ budget.{key} (${most:.2f}) ถูกกันไว้ให้งานอีกประเภทหนึ่งของโรงงาน "
                f"กรุณารอ ระบบจะทำ{budget.noun.th}นี้ต่อเอง หรือเพิ่มงบใน factory.toml",
            )


class PurchaseState(StrEnum):
    """A purchase's state, which only moves down this list. All but REFUSED count as spent."""

    INTENDED = "intended"
    UNANSWERED = "unanswered"
    SUBMITTED = "submitted"
    CANCELLED = "cancelled"  # the vendor was asked to stop, and may finish all the same
    SETTLED = "settled"
    REFUSED = "refused"


@dataclass(frozen=True)
class Purchase:
    id: int
    lease: Lease
    take: str
    provider: str
    state: PurchaseState
    usd: float
    job: RemoteJob | None
    made_at: float


_SPENT = purchases.c.state != PurchaseState.REFUSED
_DAY = 86_400


@dataclass(frozen=True)
class Purchases:
    database: Database
    namespace: str

    def of_take(self, row_id: str, take: str, *, shared: bool) -> list[Purchase]:
        """Return the row's purchases of a take, then if `shared` other rows' of the same inputs, newest first."""
        found = self._where(self._same(row_id, take, shared), _SPENT)
        return sorted(found, key=lambda purchase: (purchase.lease.row_id != row_id, -purchase.id))

    def since(self, start: float) -> list[Purchase]:
        """Return the purchases since a time. They are every pipeline's, as pipelines share the budgets."""
        return self._where(purchases.c.made_at >= start, _SPENT)

    def get(self, purchase: int) -> Purchase:
        return self._where(purchases.c.id == purchase)[0]

    def recent_or_alike(self, start: float, take: str) -> list[Purchase]:
        """List every pipeline's purchases since then or of the same inputs, the refused ones too."""
        return self._where((purchases.c.made_at >= start) | made_from_the_same(purchases, take))

    def recover(self, found: Collection[Purchase]) -> None:
        """Add the purchases that this ledger lacks, and move on those that had come further than it knows."""
        states = list(PurchaseState)
        with self.database.writing() as connection:
            for each in sorted(found, key=lambda each: each.made_at):
                identity = {"row_key": each.lease.key, "take": each.take, "made_at": each.made_at}
                outcome = {"state": each.state, "usd": each.usd, "job": each.job and json.dumps(each.job)}
                if connection.execute(purchases.select().filter_by(**identity)).first():
                    behind = purchases.c.state.in_(states[: states.index(each.state)])
                    connection.execute(purchases.update().filter_by(**identity).where(behind).values(outcome))
                else:
                    origin = {"attempt": each.lease.attempt, "provider": each.provider}
                    connection.execute(purchases.insert().values(identity | outcome | origin))

    def running_jobs(self) -> list[Purchase]:
        return self._where(
            purchases.c.state == PurchaseState.SUBMITTED, in_namespace(purchases, self.namespace)
        )

    def cost_by_row(self) -> dict[str, float]:
        spent = sa.func.sum(sa.case((_SPENT, purchases.c.usd), else_=0))
        query = (
            sa.select(purchases.c.row_key, spent)
            .where(in_namespace(purchases, self.namespace))
            .group_by(purchases.c.row_key)
        )
        return {key.removeprefix(self.namespace): usd for key, usd in self.database.rows(query)}

    def require_room(self, assignment: Assignment, usd: float, limits: Limits, now: float) -> None:
        others_wait = limits.is_shared and self._others_wait(now)
        with self.database.reading() as connection:
            require_room(usd, _spent(connection, assignment, limits, now, others_wait=others_wait), limits)

    def reserve(
        self,
        assignment: Assignment,
        take: str,
        quote: Quote,
        limits: Limits,
        now: float,
        *,
        seen: Collection[int] | None = None,
    ) -> int | None:
        """Record the intent to buy, if the lease still holds and the budgets have room.

        Return the purchase's id, or None if another row has made a shared purchase that is not in `seen`.
        """
        others_wait = limits.is_shared and self._others_wait(now)
        with self.database.writing() as connection:
            fence(connection, assignment.lease)
            if seen is not None:
                same = self._same(assignment.row_id, take, shared=True)
                unseen = purchases.select().where(same, _SPENT, purchases.c.id.not_in(seen))
                if connection.execute(unseen).first():
                    return None
            require_room(
                quote.usd, _spent(connection, assignment, limits, now, others_wait=others_wait), limits
            )
            intent = purchases.insert().values(
                row_key=assignment.lease.key,
                attempt=assignment.lease.attempt,
                take=take,
                provider=quote.provider,
                state=PurchaseState.INTENDED,
                usd=quote.usd,
                made_at=now,
            )
            return int(connection.execute(intent.returning(purchases.c.id)).scalar_one())

    def mark(
        self, purchase: int, state: PurchaseState, *, usd: float | None = None, job: RemoteJob | None = None
    ) -> None:
        """Update a purchase. No lease is needed: a payment must be recorded whoever holds the row now."""
        values = {"state": state, "usd": usd, "job": job and json.dumps(job)}
        given = {key: value for key, value in values.items() if value is not None}
        self.database.change(purchases.update().filter_by(id=purchase).values(given))

    def _others_wait(self, now: float) -> bool:
        """Tell whether another pipeline has rows running, paused, or waiting for room to run."""
        assignments = Assignments(self.database, self.namespace).of_every_pipeline()
        queues = Records(self.database, self.namespace).others_queues().values()
        at_work = any(assignment.lease.namespace != self.namespace for assignment in assignments)
        return at_work or any(queue.pause_reason or queue.asks_until > now for queue in queues)

    def _same(self, row_id: str, take: str, shared: bool) -> sa.ColumnElement[bool]:
        own = purchases.c.row_key == self.namespace + row_id
        exact = own & (purchases.c.take == take)
        if not shared:
            return exact
        return exact | (~own & made_from_the_same(purchases, take) & in_namespace(purchases, self.namespace))

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Purchase]:
        query = purchases.select().where(*conditions).order_by(purchases.c.id)
        return [_purchase(row) for row in self.database.rows(query)]


def _spent(
    connection: sa.Connection, assignment: Assignment, limits: Limits, now: float, *, others_wait: bool
) -> Spent:
    def total(*conditions: sa.ColumnElement[bool]) -> float:
        return connection.scalar(sa.select(sa.func.sum(purchases.c.usd)).where(_SPENT, *conditions)) or 0

    day, month = period_starts(now, limits.zone)
    ours = in_namespace(purchases, assignment.lease.namespace)

    def kept(limit: float, start: float, end: float, *, their_turn: bool = False) -> float:
        period = purchases.c.made_at >= start
        # Where one row costs more than a pipeline's part, the period's first row goes all the same.
        if not limits.is_shared or not (
            their_turn or total(period, ours, purchases.c.row_key != assignment.lease.key)
        ):
            return 0
        left = 1 if others_wait else (end - now) / (end - start)
        return _set_aside(limit, theirs=total(period, ~ours), share_of_period_left=left)

    yesterday = purchases.c.made_at.between(day - _DAY, day - 1)
    their_turn = others_wait and bool(total(yesterday, ours)) and not total(yesterday, ~ours)
    next_month = period_starts(month + 32 * _DAY, limits.zone)[1]
    return Spent(
        kept_today=kept(limits.per_day, day, day + _DAY, their_turn=their_turn),
        kept_this_month=kept(limits.per_month, month, next_month),
        row=total(
            purchases.c.row_key == assignment.lease.key,
            purchases.c.attempt > assignment.order.last_delivered_attempt,
        ),
        day=total(purchases.c.made_at >= day),
        month=total(purchases.c.made_at >= month),
    )


def _purchase(row: StoredRow) -> Purchase:
    lease, job = Lease.of_key(row.row_key, row.attempt), json.loads(row.job) if row.job else None
    return Purchase(
        row.id, lease, row.take, row.provider, PurchaseState(row.state), row.usd, job, row.made_at
    )
