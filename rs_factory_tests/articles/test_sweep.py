"""Each request for research, a draft or art fails in turn, in every way, before and after it takes effect."""

import pytest

from rs_factory_tests.articles.topics import Topics
from rs_factory_tests.faults.sweep import ROW, PaidRun
from rs_factory_tests.harness.shop import Shop
from rs_factory_tests.servers.base import FAULT_KINDS
from rs_factory_tests.support import VirtualClock, share_of

VENDORS = {"research": "dataforseo", "draft": "model", "art": "fal"}


@pytest.fixture(scope="module", params=["claude", "gemini"])
def run(request, tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("sweep") / "shop", VirtualClock()) as shop:
        shop.use_google_sheet()
        shop.use_drive()
        topics = Topics(shop)
        topics.use_paid_providers(request.param, review=False)
        yield PaidRun(shop, tmp_path_factory.mktemp("saves"), topics, VENDORS.values())


@pytest.mark.parametrize("kind", FAULT_KINDS)
def test_no_failed_request_strands_an_article_or_buys_its_picture_twice(run, kind):
    stages = VENDORS if run.shop.settings.draft.provider == "claude" else ["draft"]
    cases = [case for case in run.cases if case.stage in stages]
    assert {case.server for case in cases} == {VENDORS[stage] for stage in stages}
    share = share_of(cases, FAULT_KINDS.index(kind), every=len(FAULT_KINDS))
    # A purchase is always tried with a refusal and with a lost answer, whose endings differ.
    share += [c for c in cases if c not in share and c.request.startswith("POST") and kind in ("429", "drop")]
    for case in share:
        buys = case.request.startswith("POST")
        # A read changes nothing, so its two moments are one. A 429 means that nothing was sold.
        for after in [True] if not buys else [False] if kind == "429" else [False, True]:
            try:
                if run.spoil(case, kind, after=after):
                    check_ending(run, case.stage if buys and kind != "429" else None, after)
            except Exception as broken:
                broken.add_note(f"{kind} on {case}, {'after' if after else 'before'} it took effect")
                raise


def check_ending(run, unanswered, took_effect):
    topics, row, purchases = run.table, run.table.row(ROW), run.works.factory.ledger.purchases.since(0)
    assert (row["status"], row["error_message"]) == ("done", "")
    # A search or a draft whose reply was lost is paid for again. A picture is not.
    searches, drafts = (1 + (unanswered == stage and took_effect) for stage in ("research", "draft"))
    assert topics.charges == (searches, drafts, int(unanswered != "art" or took_effect))
    page = run.shop.drive.at(row["link"]).content.decode()
    told, marked = "may have been charged ($0.05)" in row["note"], "made with AI" in page
    assert (told, marked) == (unanswered == "art", unanswered != "art")
    assert len(run.shop.drive.paths()) == len(["the folder", "the page", "its Markdown", "the cover"])
    charged = 0.002 * searches + sum(topics.model.charges) + 0.05 * len(topics.fal.charges)
    assert sum(purchase.usd for purchase in purchases) >= charged - 1e-9
    assert (run.shop.scratch(), run.works.factory.ledger.assignments.all()) == ([], [])
