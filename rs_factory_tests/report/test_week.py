import json
import logging
from dataclasses import replace
from datetime import date

import pytest

from rs_factory.engine.factory import Shop
from rs_factory.posting.results import RowResults, collect_results
from rs_factory.report import daily
from rs_factory.report.calendar import gather_calendar
from rs_factory.report.customers import Outcome, by_format
from rs_factory.report.week import gather_week
from rs_factory_tests.harness.browser import open_page
from rs_factory_tests.posting.office import DAY, PostingOffice
from rs_factory_tests.report.test_daily import QUIET_DAY, Page

MARKUP = "<script>x</script> {0} {{ 1 }} &amp;" + "w" * 80


@pytest.fixture
def office(tmp_path):
    with PostingOffice(tmp_path) as office:
        yield office


def post(office, service, row_id, usd=0, counts=None, **cells):
    office.add_running(row_id, post_at="now", **cells)
    if usd:
        office.buy(office.assignments[row_id], usd)
    office.work()
    office.tick()
    if service:
        service.counts = counts
        collect_results(office.factory, logging.getLogger())


def report(office, day):
    week = gather_week(Shop([office.factory]), date(2027, 1, day), office.home)
    day = replace(QUIET_DAY, week=week, calendar=gather_calendar(Shop([office.factory])))
    return daily.publish(day, office.factory.settings, office.ledger.key_values, office.clock)


@pytest.fixture
def tiktok(office):
    service = office.account("tiktok")
    service.processing_seconds = 0
    return service


def test_the_page_sums_the_seven_days_and_takes_no_unknown_count_for_zero(office, tiktok):
    post(office, tiktok, "old", 0.5, {"views": 7000}, theme="stage")
    office.clock.sleep(7 * DAY)
    collect_results(office.factory, logging.getLogger())
    post(office, tiktok, "cup", 0.9, {"views": 1500, "likes": 1}, theme="sale", platform="tiktok, line")
    post(office, tiktok, "mug", 0.3, {"views": 500}, theme="sale", hook="Who won?")
    post(office, tiktok, "hidden", 2, {})

    page = Page.of(report(office, 22).week)

    for phrase in (
        "16 Jan – 22 Jan 2027 Views 2,000 Cost per 1,000 views $0.60 Posts that went out 3 Reminders to post 1",
        "Finished videos 3 Spent $3.20",
        "Cup cup 1,500 TikTok 1 like $0.60 per 1,000 views 2 Cup mug 500 TikTok $0.60",
        "TikTok 2,000 2 posts 1 like $0.60",
        "Too few to tell: it takes two kinds, with 5 items each.",
        "stage 7,000 1 item $0.07 per 1,000 views sale 1,000 2 items",
        "Who won? 500 1 item",
        "12:00–12:59 1,500 3 items",
    ):
        assert phrase in page.text
    assert ("comment" in page.text, "Cup old" in page.text) == (False, False)
    assert tiktok.posts[1].link in page.all("a", "href")


def test_variants_stand_side_by_side_and_the_page_waits_before_it_names_a_leader(office, tiktok):
    post(office, tiktok, "cup", counts={"views": 400}, hook="Gold!")
    post(office, tiktok, "other", counts={"views": 900}, hook="Who won?", made_from="cup")
    assert "Too few to tell: each needs 3 days" in Page.of(report(office, 15).week).text
    office.clock.sleep(4 * DAY)
    cup, other = (f"{row['product']} ({row['post_code']})" for row in office.sheet.rows)
    said = f"Ahead: {other} {other} 900 Who won? out for 4 days TikTok {cup} 400 Gold! out for 4 days TikTok"
    assert said in Page.of(report(office, 19).week).text


def test_the_page_leads_with_what_brought_customers_and_names_a_variant_by_its_product(office, tiktok):
    post(office, tiktok, "cup", counts={"views": 400})
    post(office, tiktok, "mug", counts={"views": 9000})
    assert "No enquiry or order is counted yet" in Page.of(report(office, 15).week).text
    cup, mug = office.sheet.rows
    by_hand = office.add_made("again", product="", made_from="cup")
    cup["enquiries"], mug["enquiries"], by_hand["enquiries"] = "2", "1", "3"
    office.ledger.key_values.put("orders/quick", json.dumps([["2027-01-15", cup["post_code"]]]))
    office.work()

    text = Page.of(report(office, 15).week).text
    assert "Orders, 90 days 1 Enquiries, 90 days 6 Views" in text
    said = (
        "between them. Cup cup 6 1 order 5 enquiries 2 posts Cup mug 1 1 enquiry 1 post Customers by format"
    )
    assert (
        text.index("Too few to tell: it takes two products") < text.index(said) < text.index("What went out")
    )
    cup["enquiries"] = "12"
    office.work()
    assert "Ahead: Cup cup Cup cup 16" in Page.of(report(office, 15).week).text


@pytest.mark.parametrize(
    ("reels", "posters", "verdict"),
    [
        ([3, 4, 2, 5, 3], [0, 1, 0, 0, 1], "leads"),
        ([40, 0, 0, 1, 0], [1, 1, 0, 2, 1], "too_close"),
        ([9, 9, 9, 9], [0, 0, 0, 0, 0], "too_few"),
        ([1, 1, 1, 1, 1], [0, 0, 0, 0, 0], "too_few"),
    ],
    ids=["steadily more", "one lucky post", "few posts", "few customers"],
)
def test_a_format_leads_only_by_more_than_luck(reels, posters, verdict):
    counts = {"poster": posters, "reel": reels}
    ranking = by_format(
        [Outcome("Cup", kind, RowResults(enquiries=n)) for kind in counts for n in counts[kind]]
    )
    assert (ranking.verdict, ranking.leader) == (verdict, "reel" * (verdict == "leads"))


def test_with_no_accounts_it_shows_what_was_made_and_what_was_due(office):
    office.configure(shop={"language": "th"})
    post(office, None, "cup")
    office.add_made("mug", post_at="15 Jan 2027 14:00")["stock"] = "0"
    office.jump_to(16, "09:00")

    text = Page.of(report(office, 16).week).text

    assert "10 ม.ค. – 16 ม.ค. 2570 เตือนให้โพสต์เอง 1 วิดีโอที่เสร็จแล้ว 2" in text
    assert "12:00 Cup cup ส่งให้โพสต์เองแล้ว TikTok 14:00 Cup mug พักไว้ TikTok" in text
    assert ("สินค้าหมด" in text, "ยังไม่มีข้อมูลยอดดู" in text, "1,000 วิว" in text) == (True, True, False)


def test_on_a_phone_cell_text_stays_text_and_nothing_is_wider_than_the_screen(office, tiktok):
    post(
        office,
        tiktok,
        "cup",
        1,
        {"views": 123_456_789},
        product=MARKUP,
        enquiries="2",
        hook=MARKUP,
        theme=MARKUP,
    )
    office.add("odd", product=MARKUP, post_at="<img src=x>")
    written = report(office, 15)
    with open_page() as page:
        page.set_viewport_size({"width": 320, "height": 700})
        for file, times in ((written.gallery, 2), (written.week, 7)):
            page.goto(file.as_uri())
            assert page.text_content("main").count(MARKUP) == times
            assert page.locator("main script, img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") == 320
