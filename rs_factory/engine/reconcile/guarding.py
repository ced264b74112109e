"""Runs the guard in a pass, to find what is out of date and whether a remake or a person must fix it."""

import zlib

from rs_factory.catalogue.objections import Objection, ObjectionKind, in_words, of_kind
from rs_factory.engine.ledger.records import Record
from rs_factory.engine.reconcile import wording
from rs_factory.engine.reconcile.models import Observed, PassOptions, Plan
from rs_factory.engine.reconcile.requests import review_of
from rs_factory.engine.takes import fingerprint
from rs_factory.sheet.table import Row
from rs_factory.values import Status

# A pass looks at the files of about this many rows, so a large sheet takes several passes.
_ROWS_OF_FILES = 40
_MOST_IN_AN_ALERT = 20


def check_rows(observed: Observed, plan: Plan, options: PassOptions) -> None:
    """Fill `plan.objections` for every row that has been made."""
    checker, turns = observed.checker, 1 + len(plan.rows) // _ROWS_OF_FILES
    # By a hash of the time, since passes at a steady pace could otherwise always miss the same rows.
    turn = zlib.crc32(repr(observed.now).encode()) % turns
    for row_id, row in plan.rows.items():
        if not (record := plan.records[row_id]).made_from:
            continue
        sources = plan.sources(observed, row)
        checker.recover(row_id, record, sources)
        is_urgent = row_id == options.about_to_post or (observed.taps and record.status is Status.REVIEW)
        if row.number % turns == turn or options.test_pause_now or is_urgent:
            checker.look_at_files(record, sources)
        checksum = checker.words_checksum(row, record, sources)
        with_words = checksum != record.words_checked
        found = checker.objections(row, record, sources, with_words=with_words)
        if found and record.is_exposed and not with_words:
            found = checker.objections(row, record, sources, with_words=True)
        if not found:
            if record.remake_tried:
                record.partial_run_failure = ""
            record.words_checked, record.remake_tried, record.told = checksum, "", ""
            continue
        plan.objections[row_id] = found
        if with_words:
            record.words_checked = 0 if _needs_text_check(found, record) else checksum
        _stop_at_review(observed, plan, row, record)


def _needs_text_check(found: list[Objection], record: Record) -> bool:
    """Tell whether any objection would be missed by a check that skips the row's texts."""
    kinds = (ObjectionKind.UNTRUE, ObjectionKind.DOUBTFUL) if record.is_exposed else (ObjectionKind.UNTRUE,)
    return any(each.kind in kinds or each.needs_texts for each in found)


def _stop_at_review(observed: Observed, plan: Plan, row: Row, record: Record) -> None:
    """Ask about doubtful words that were typed after the row was made, now that they are to go out."""
    found = plan.objections[row["id"]]
    doubts = of_kind(found, ObjectionKind.DOUBTFUL)
    needs_more = of_kind(found, ObjectionKind.CHANGED, ObjectionKind.UNTRUE)
    if doubts and _is_blocked(plan, row["id"]) and not needs_more:
        record.status, record.shown_doubts = Status.REVIEW, tuple(doubt.subject for doubt in doubts)
        message, name = observed.say(in_words(doubts, "\n")), _name(observed, plan, row)
        key = f"{row['id']}/{fingerprint([record.attempt, record.shown_doubts])}"
        review = review_of(observed, plan, row["id"], row.cells)
        plan.announce(
            "review", key, observed.now, row_id=row["id"], name=name, message=message, review=review
        )


def rows_to_remake(observed: Observed, plan: Plan) -> list[str]:
    """Return the rows that are to be remade unasked: out of date, with a post waiting or a page on the site."""
    return [
        row_id
        for row_id, found in plan.objections.items()
        if _is_blocked(plan, row_id)
        and of_kind(found, ObjectionKind.CHANGED)
        and not of_kind(found, ObjectionKind.UNTRUE, ObjectionKind.HELD)
        and not (of_kind(found, ObjectionKind.DOUBTFUL) and row_id in observed.minded_rows())
        and (
            plan.records[row_id].remake_tried != remake_token(observed, plan, row_id)
            or 0 < plan.records[row_id].remake_again_at <= observed.now
        )
    ]


def remake_token(observed: Observed, plan: Plan, row_id: str) -> str:
    row, record = plan.rows[row_id], plan.records[row_id]
    return observed.checker.remake_token(row, record, plan.sources(observed, row), plan.objections[row_id])


def alert_blocked_rows(observed: Observed, plan: Plan) -> None:
    """Name in one alert the rows that wait for a person. It waits until the free remakes have been tried."""
    if any(assignment.order.unasked for assignment in plan.assignments.values()):
        return
    said = []
    for row_id, found in plan.objections.items():
        record = plan.records[row_id]
        reasons = of_kind(found, ObjectionKind.UNTRUE, ObjectionKind.HELD) or of_kind(
            found, ObjectionKind.CHANGED
        )
        if not (reasons and _is_blocked(plan, row_id)) or row_id in observed.minded_rows():
            continue
        if (news := fingerprint([reason.subject for reason in reasons])) != record.told:
            record.told = news
            name = _name(observed, plan, plan.rows[row_id])
            said.append(f"{' '.join(name[:80].split())} ({row_id})\n{_why(observed, record, reasons)}")
    if said:
        message = observed.say_first(_MOST_IN_AN_ALERT, said, wording.AND_MORE)
        plan.announce("outdated", fingerprint([observed.now, said]), observed.now, message=message)


def _name(observed: Observed, plan: Plan, row: Row) -> str:
    return row[observed.columns.title] or plan.sources(observed, row).names


def _why(observed: Observed, record: Record, reasons: list[Objection]) -> str:
    if reasons[0].kind is not ObjectionKind.CHANGED:
        return observed.say(in_words(reasons))
    noun = observed.pipeline.for_row(record.made_from).noun
    out_of_date = observed.say(wording.OUT_OF_DATE.format(noun=noun, what=in_words(reasons, ", ")))
    return f"{out_of_date} {record.partial_run_failure}".strip()


def _is_blocked(plan: Plan, row_id: str) -> bool:
    """Tell whether a post or a live page waits on a row that nobody is making."""
    record = plan.records[row_id]
    return record.is_exposed and record.status is Status.DONE and row_id not in plan.assignments
