"""Checks that a sheet belongs to this factory, and that the ledger knows of all the work done on it.

Before it starts or records work, a factory gives the sheet a new stamp, and keeps that in its ledger. A stamp
that the ledger does not know was made by another factory, or by this one before its ledger was lost or restored.
"""

import math
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger import Ledger
from rs_factory.engine.ledger.purchases import PurchaseState
from rs_factory.engine.storage.files import Files
from rs_factory.errors import PassingError, SetupError
from rs_factory.sheet.table import Row, Sheet
from rs_factory.values import Value

STORE_KEY = "media-store"
_OUR_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_OUR_COST = re.compile(r"(?!0\.00)\d+\.\d\d")
# Enough that `clean` cannot have removed them all.
_TAKES_LOOKED_FOR = 20


class _Stamps(Value):
    """The stamps that this ledger wrote. Each is a rising count, the ledger's name, and a random part."""

    ledger: str
    confirmed: str = ""
    # The reply to a swap can be lost.
    intended: str = ""


class Ownership:
    """Checks and renews a sheet's stamp. Use it under the reconciler's lock, after reading the sheet."""

    def __init__(self, factory: Factory, sheet: Sheet) -> None:
        self._factory, self._sheet, self._renewed = factory, sheet, False
        self._key = f"{factory.pipeline.namespace}sheet-stamp"
        self._stamps = factory.ledger.key_values.load(self._key, _Stamps) or _Stamps(
            ledger=secrets.token_hex(4)
        )

    def require(self, rows: Sequence[Row]) -> None:
        """Raise unless the sheet and the media store are this ledger's. Only then is it safe to migrate."""
        stamp, ours = self._sheet.stamp(), self._stamps
        # An older one of ours comes back with an older version of the sheet.
        known = stamp in (ours.confirmed, ours.intended) or (
            ours.ledger in stamp and _count(stamp) < _count(ours.confirmed)
        )
        if not (known if stamp else ours.intended or not self._shows_unknown_work(rows)):
            raise self._not_ours()
        self._factory.migrate(rows)
        require_same_store(self._factory)

    def renew(self) -> None:
        """Give the sheet a new stamp, once for each pass. Raise if another factory stamped it first."""
        if self._renewed:
            return
        old, ours = self._sheet.stamp(), self._stamps
        new = f"{max(_count(old), _count(ours.confirmed)) + 1:09}-{ours.ledger}-{secrets.token_hex(4)}"
        self._keep(confirmed=old if old and old == ours.intended else ours.confirmed, intended=new)
        if not self._sheet.swap_stamp(old, new):
            raise PassingError("Another factory is using the sheet.", "มีโรงงานอื่นกำลังใช้ชีตนี้อยู่")
        self._keep(confirmed=new, intended=new)
        self._renewed = True

    def take_over(self) -> None:
        """Stamp the sheet under a new ledger name, so that no copy of this ledger accepts the stamp."""
        self._stamps = _Stamps(ledger=secrets.token_hex(4))
        self.renew()
        self._factory.ledger.key_values.put(STORE_KEY, self._factory.settings.storage.root)

    def _keep(self, **stamps: str) -> None:
        self._stamps = self._stamps.replace(**stamps)
        self._factory.ledger.key_values.put(self._key, self._stamps.model_dump_json())

    def _shows_unknown_work(self, rows: Sequence[Row]) -> bool:
        """Detect another factory's work by its cost cells, when the sheet has no stamp."""
        paid = any(
            _OUR_COST.fullmatch(row["cost"]) and _OUR_TIME.fullmatch(row["finished_at"]) for row in rows
        )
        return paid and not self._factory.ledger.records.all()

    def _not_ours(self) -> SetupError:
        settings, source = self._factory.settings, self._factory.table.source
        if settings.database_url and settings.ledger_file.exists() and not self._stamps.intended:
            return _not_moved()
        return SetupError(
            f"{source} has work in it that this factory has never heard of, so nothing is started or bought. "
            "Either another factory uses it, or this one's .state folder was lost or restored. "
            "Stop the other, or put the newest .state back. To go on with this one as it is, run: rs-factory take-over",
            f"{source} มีงานที่โรงงานนี้ไม่รู้จัก ระบบจึงไม่เริ่มงานและไม่ซื้ออะไร "
            "อาจมีโรงงานอื่นใช้ชีตนี้อยู่ หรือโฟลเดอร์ .state หายหรือถูกกู้คืนจากสำเนาเก่า "
            "กรุณาหยุดโรงงานอื่น หรือนำ .state ล่าสุดกลับมา หากต้องการใช้โรงงานนี้ต่อ ให้รันคำสั่ง rs-factory take-over",
        )


def _count(stamp: str) -> int:
    return int(count) if (count := stamp.partition("-")[0]).isdecimal() else 0


def require_same_store(factory: Factory) -> None:
    """Raise if storage.root changed and the files stayed behind: every take would be bought again."""
    root, ledger = factory.settings.storage.root, factory.ledger
    if ledger.key_values.get(STORE_KEY) == root:
        return
    # Some files in the new place would prove nothing: a move may have crashed.
    if ledger.purchases.since(0) or any(event.kind == "done" for event in ledger.events.between(0, math.inf)):
        raise _not_moved()
    ledger.key_values.put(STORE_KEY, root)


def holds_purchases(files: Files, ledger: Ledger) -> bool | None:
    """Tell whether `files` has any of the takes last bought. Return None if nothing was bought."""
    settled = [each for each in ledger.purchases.since(0) if each.state is PurchaseState.SETTLED]
    names = [f"{each.lease.key}/takes/{each.take}.json" for each in settled[-_TAKES_LOOKED_FOR:]]
    return any(map(files.read, names)) if names else None


def _not_moved() -> SetupError:
    return SetupError(
        "What was made is not in the database or the media store that the settings now name, so nothing is "
        "started. To bring it there, run: rs-factory move. To go on without it, run: rs-factory take-over",
        "ของที่เคยทำไว้ไม่อยู่ในฐานข้อมูลหรือที่เก็บไฟล์ที่ตั้งค่าใหม่ ระบบจึงไม่เริ่มงาน "
        "หากต้องการย้ายมา ให้รันคำสั่ง rs-factory move หากต้องการทำต่อโดยไม่ย้าย ให้รัน rs-factory take-over",
    )


@contextmanager
def sheet_to_edit(factory: Factory) -> Iterator[tuple[Sheet, list[Row]]]:
    """Yield the factory's own sheet and its rows under the reconciler's lock. No pass runs meanwhile, so be quick."""
    with factory.ledger.database.reconciler_lock():
        yield read_to_edit(factory)


def read_to_edit(factory: Factory) -> tuple[Sheet, list[Row]]:
    """Return the factory's own sheet and its rows, for a caller that holds the reconciler's lock already."""
    sheet = factory.open_sheet()
    rows = sheet.read()
    Ownership(factory, sheet).require(rows)
    return sheet, rows
