"""Every outside request of a whole paid run fails in turn, in every way, before and after it takes effect.

Only a footage submit that got no usable answer may end in `error`. Every other case must end in `done`.
"""

from pathlib import PurePosixPath

import pytest

from rs_factory.videos.values import Video
from rs_factory_tests.faults.sweep import ROW, PaidRun
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.harness.stored_renders import stock_videos
from rs_factory_tests.servers.base import FAULT_KINDS
from rs_factory_tests.support import VirtualClock, share_of

ASKING_STAGES = ("assigning", "product", "script", "voiceover", "footage", "drive_link", "reporting")
VENDORS = ("claude", "elevenlabs", "fal")


@pytest.fixture(scope="module")
def run(tmp_path_factory, _stored_renders):
    with stock_videos(), Shop(tmp_path_factory.mktemp("sweep") / "dad's ร้าน", VirtualClock()) as shop:
        shop.use_paid_providers()
        shop.use_google_sheet()
        shop.use_drive()
        yield PaidRun(shop, tmp_path_factory.mktemp("saves"))


def test_the_sweep_leaves_out_no_service_and_no_stage_that_asks_one(run):
    assert {case.server for case in run.cases} == set(run.servers)
    assert {case.stage for case in run.cases} == set(ASKING_STAGES)


def test_the_unspoiled_run_ends_done_with_everything_bought_once(run):
    run.unspoiled()
    check_ending(run, run.cases[0], None, after=False)


@pytest.mark.parametrize("kind", FAULT_KINDS)
@pytest.mark.parametrize("stage", ASKING_STAGES)
def test_no_failed_request_strands_a_row_or_buys_or_delivers_twice(run, stage, kind):
    cases = [case for case in run.cases if case.stage == stage]
    share = share_of(cases, FAULT_KINDS.index(kind), every=len(FAULT_KINDS))
    for case in (case for case in cases if case in share or is_purchase(case)):
        for after in moments(case, kind):
            try:
                if run.spoil(case, kind, after=after):
                    check_ending(run, case, kind, after)
            except Exception as broken:
                broken.add_note(f"{kind} on {case}, {'after' if after else 'before'} it took effect")
                raise


def is_purchase(case):
    return case.server in VENDORS and case.request.startswith("POST")


def moments(case, kind):
    """A read changes nothing, so its two moments are one. A vendor's 429 means that it sold nothing."""
    if case.request.startswith("GET"):
        return (True,)
    return (False,) if is_purchase(case) and kind == "429" else (False, True)


def check_ending(run, case, kind, after):
    shop, row = run.shop, run.shop.row(ROW)
    if is_purchase(case) and case.server == "fal" and kind != "429":
        assert row["status"] == "error"
        assert "may have been charged ($0.84)" in row["error_message"]
        assert "redo" in row["error_message"]
        assert (shop.drive.paths(), shop.published(), row["drive_link"]) == ([], [], "")
        assert shop.charges == (1, 1, int(after))
    else:
        assert (row["status"], row["error_message"]) == ("done", "")
        check_delivery(run, row)
        # What cannot be promised: a script or a voice whose reply was lost is paid for again.
        lost = case.server if is_purchase(case) and after else None
        assert shop.charges == (1 + (lost == "claude"), 1 + (lost == "elevenlabs"), 1)
    check_accounts(run, row, exact=not is_purchase(case) or kind == "429")
    assert shop.scratch() == []
    assert run.works.factory.ledger.assignments.all() == []


def check_delivery(run, row):
    drive = run.shop.drive
    folder, *files = map(PurePosixPath, drive.paths())
    assert [(file.parent, file.suffix) for file in files] == [(folder, ".jpg"), (folder, ".mp4")]
    (cut,) = run.works.factory.store.load(ROW, "video", Video, run.shop.home).cuts
    assert drive.at(row["drive_link"]).content == cut.file.read_bytes()
    assert [line["link"] for line in run.shop.published()] == [row["drive_link"]]


def check_accounts(run, row, *, exact):
    shop, purchases = run.shop, run.works.factory.ledger.purchases.since(0)
    charged = {
        "claude": sum(shop.claude.charges),
        "elevenlabs": sum(len(charge["text"]) for charge in shop.elevenlabs.charges) * 0.10 / 1000,
        "kling": len(shop.fal.charges) * 0.84,
    }
    for provider, usd in charged.items():
        recorded = sum(purchase.usd for purchase in purchases if purchase.provider == provider)
        assert recorded == pytest.approx(usd) if exact else recorded >= usd - 1e-9, provider
    assert row["cost"] == f"{sum(purchase.usd for purchase in purchases):.2f}"
