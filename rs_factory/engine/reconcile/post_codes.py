"""Gives each row the short code that its links carry and that customers quote, such as K7P2."""

import hashlib
import itertools
import re
from collections.abc import Iterator

from rs_factory.engine.reconcile.models import Observed, Plan

# What "A" and "9" stand for in a pipeline's `code_shape`. None is easily misread as another.
_CHARACTERS = {"A": "ACDEFHJKMNPRTUVWXY", "9": "23456789"}
# After this many codes that are taken, a row's next ones are two characters longer.
_TRIES_A_LENGTH = 20


def read_codes(observed: Observed, plan: Plan) -> None:
    """Fill `plan.codes`. A row with no code in the ledger takes the one in its cell, unless that is another's."""
    plan.codes = {record.post_code: row_id for row_id, record in plan.records.items() if record.post_code}
    shape = observed.pipeline.code_shape
    pattern = "".join(f"[{_CHARACTERS[kind]}]" for kind in shape)
    is_code = re.compile(rf"{pattern}(?:[A-Z][2-9]){{0,3}}").fullmatch
    typed = {
        row_id: code
        for row_id, row in plan.rows.items()
        if not plan.records[row_id].post_code and is_code(code := row["post_code"].upper())
    }
    # With a lost ledger, a row and its copy may show one code. It stays with the id that it came from.
    for row_id in sorted(typed, key=lambda each: typed[each] not in _first_codes(shape, each)):
        if plan.codes.setdefault(typed[row_id], row_id) == row_id:
            plan.records[row_id].post_code = typed[row_id]


def give_code(observed: Observed, plan: Plan, row_id: str) -> str:
    """Return the row's code, which it gets now if it has none. A table without the column gives none."""
    record = plan.records[row_id]
    if not record.post_code and "post_code" in observed.columns.names:
        codes = _codes(observed.pipeline.code_shape, row_id)
        record.post_code = next(code for code in codes if code not in plan.codes)
        plan.codes[record.post_code] = row_id
    return record.post_code


def _codes(shape: str, row_id: str) -> Iterator[str]:
    """Yield the codes that an id may get, best first. They follow from the id, so a lost code comes back."""
    for number in itertools.count():
        digest = hashlib.sha256(f"{row_id} {number}".encode()).digest()
        kinds = shape + "A9" * (number // _TRIES_A_LENGTH)
        yield "".join(_CHARACTERS[kind][digest[n] % len(_CHARACTERS[kind])] for n, kind in enumerate(kinds))


def _first_codes(shape: str, row_id: str) -> Iterator[str]:
    return itertools.islice(_codes(shape, row_id), _TRIES_A_LENGTH)
