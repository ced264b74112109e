"""Reads a count as people type it."""

import re

from rs_factory.sheet.cells import means_none

# No count has a fraction, so 1.200 is 1,200. 3.000 may be a 3 that is shown with decimals.
_NUMBER = r"\d{1,3}[, ]\d{3}|[1-9]\d{0,2}\.(?!000)\d{3}|\d{1,6}"
_UNIT = r"chats?|[ei]nquir(?:y|ies)|people|persons?|customers?|calls?|คน|ราย|ครั้ง|แช[ทต]|ท่าน|สาย"
_COUNT = re.compile(rf"(?i)({_NUMBER})(?:[.,]0{{1,2}})? ?(?:{_UNIT})?")


def read_count(cell: str) -> int | None:
    """Read "3", "๓ คน", "none" or a running tally such as "2+1". Return None for a blank or anything else."""
    if not cell or len(cell) > 200:
        return None
    parts = [_COUNT.fullmatch(part.strip()) for part in cell.split("+") if part.strip()]
    if parts and all(parts):
        return sum(int(re.sub("[,. ]", "", part[1])) for part in parts if part)
    return 0 if means_none(cell) else None
