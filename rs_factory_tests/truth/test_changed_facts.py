"""What becomes of a post when a fact changes after its video was made."""

import shutil

import pytest

from rs_factory.engine.freshness import out_of_date
from rs_factory.settings.sample_brand import SAMPLE_BRAND
from rs_factory_tests.faults.rows import made_up_to, run_only
from rs_factory_tests.harness.in_process import GRAPH
from rs_factory_tests.truth.posting_shop import PHONE


def made(shop, row="cup", **cells):
    """A done row whose post is planned for tomorrow."""
    shop.add(row, **{"post_at": f"{shop.day(1)} 12:00"} | cells)
    shop.run()


def posted(shop):
    shop.run()
    shop.clock.sleep(86_400 + 600)
    shop.run()
    return shop.received


def test_a_row_whose_facts_stand_goes_out_with_no_remake_and_no_alert(shop):
    made(shop, price="1,250", stock="8", post_text="1,250 baht, delivery 40 baht")
    shop.type("cup", price="1250", stock="7", category="Cups")
    shop.brand(
        contacts={"phone": PHONE, "line": "@cups"}, en={"facts": ["We ship daily."]}, banned_claims=["best"]
    )
    assert len(posted(shop)) == 1
    assert (len(shop.works.runs), shop.alerts("outdated", "unposted", "review")) == (1, [])
    assert out_of_date(shop.works.factory) == {}


def test_a_new_price_and_phone_are_remade_unasked_and_go_out(shop):
    made(shop)
    shop.type("cup", price="590")
    shop.brand(contacts={"phone": "089-999-9999"})
    (post,) = posted(shop)
    assert ("590" in post, "089-999-9999" in post, "450" in post, PHONE in post) == (True, True, False, False)
    assert shop.alerts("outdated", "unposted") == []


def test_a_row_that_nothing_waits_for_is_only_marked(shop):
    made(shop, post_at="")
    shop.brand(contacts={"phone": "089-999-9999"})
    shop.run()
    assert (len(shop.works.runs), shop.alerts("outdated")) == (1, [])
    assert "(the brand's phone), so the video is out of date" in shop.row("cup")["note"]


def test_a_claim_that_is_banned_later_does_not_go_out(shop):
    made(shop, description="It is made of solid gold.")
    shop.brand(banned_claims=["solid gold"])
    assert not any("solid gold" in post for post in posted(shop))


def test_remakes_that_cost_money_buy_nothing_and_share_one_alert(shop):
    shop.use_elevenlabs()
    for row in "abc":
        made(shop, row)
    for row in "abc":
        shop.type(row, price="590")
    assert (posted(shop), len(shop.elevenlabs.charges)) == ([], 3)
    (alert,) = shop.alerts("outdated", "unposted", "failed")
    assert all(f"Cup {row} ({row})" in alert for row in "abc")
    assert (shop.row("a")["status"], "costs about $" in shop.row("a")["note"]) == ("done", True)

    shop.type("a", status="pending")
    assert ["590" in post for post in posted(shop)] == [True]


def test_a_price_that_changes_in_mid_run_is_never_delivered(shop):
    shop.add("cup")
    assignment = made_up_to(shop, "drive_link")
    shop.type("cup", price="590")
    shop.works.execute(assignment, ["drive_link"])
    assert list(shop.home.glob("output/*/*.mp4")) == []
    shop.run()
    row = shop.row("cup")
    assert (row["status"], "590" in (shop.home / row["drive_link"]).read_text()) == ("done", True)


def test_some_steps_deliver_no_old_phone_number(shop):
    made(shop, post_at="")
    shop.brand(contacts={"phone": "089-999-9999"})
    (failure,) = run_only(shop, "cup", "video", "drive_link").failures
    assert "the brand's phone" in failure.text.en
    assert run_only(shop, "cup", *list(GRAPH)[:-3], "video", "drive_link").phase == "succeeded"
    assert "089-999-9999" in (shop.home / shop.row("cup")["drive_link"]).read_text()


def test_an_approval_does_not_cover_words_from_a_changed_description(shop):
    shop.brand(review=True)
    made(shop, description="It has a solid walnut base.")
    shop.type("cup", description="It has a light plastic base.", status="approved")
    assert (posted(shop), shop.row("cup")["status"]) == ([], "review")
    shop.type("cup", status="approved")
    (post,) = posted(shop)
    assert ("plastic" in post, "walnut" in post) == (True, False)


def test_an_approval_outlasts_a_change_that_leaves_the_words_alone(shop):
    shop.brand(review=True)
    made(shop)
    shop.type("cup", status="approved")
    shop.run()
    shop.photo("cup.png", tint="blue")
    shop.brand(en={"tagline": "Cups for all."})
    assert (len(posted(shop)), len(shop.alerts("review"))) == (1, 1)


def test_done_typed_over_review_does_not_post_the_older_file(shop):
    made(shop)
    shop.brand(review=True, contacts={"phone": "089-999-9999"})
    shop.run()
    shop.type("cup", status="done")
    assert (posted(shop), shop.row("cup")["status"]) == ([], "review")


@pytest.mark.parametrize("cells", [{"stock": "0"}, {"stock": "หมด"}, {"stock": "withdrawn"}])
def test_a_product_that_cannot_be_bought_is_held_until_it_is_back(shop, cells):
    made(shop)
    shop.type("cup", **cells)
    assert (posted(shop), "sold out" in shop.row("cup")["post_status"]) == ([], True)
    assert len(shop.alerts("outdated", "unposted")) == 1
    shop.type("cup", stock="3")
    assert len(posted(shop)) == 1


@pytest.mark.parametrize("cells", [{"stock": "sold out"}, {"status": "cancelled"}])
def test_a_collection_leaves_out_an_item_that_is_gone_and_its_variant_is_held(shop, cells):
    for row in "abc":
        shop.add(row, product=f"Trophy {row.upper()}{row}")
    shop.append(id="set", made_from="a b c", status="pending", post_at=f"{shop.day(1)} 12:00")
    shop.append(id="v", made_from="a", status="pending", post_at=f"{shop.day(1)} 12:00")
    shop.run()
    shop.type("a", **cells)
    (post,) = posted(shop)
    assert ("Trophy Aa" in post, "Trophy Bb" in post) == (False, True)


@pytest.mark.parametrize("ends", ["26 Dec", "10/01/2027 - 12/01/2027", "15 Jan 2027 00:01", "soon"])
def test_an_offer_that_has_ended_or_has_no_readable_end_is_not_posted(shop, ends):
    made(shop, old_price="590", offer_ends=ends, post_at="now")
    row = shop.row("cup")
    assert (posted(shop), "offer_ends" in row["post_status"] + row["error_message"]) == ([], True)


def test_a_live_post_with_old_facts_stays_and_says_so(shop):
    made(shop, post_at="now")
    for price, is_old in [("590", True), ("450", False), ("590", True)]:
        shop.type("cup", price=price)
        shop.run()
        assert ("live with the old facts" in shop.row("cup")["post_status"]) == is_old
    shop.type("cup", status="pending")
    shop.run()
    assert (len(shop.received), "live with the old facts" in shop.row("cup")["post_status"]) == (1, True)


def test_the_samples_brand_is_held_under_any_key(shop):
    shutil.copytree(SAMPLE_BRAND, shop.home / "brands/mine")
    made(shop, brand="mine", post_at="now")
    row = shop.row("cup")
    assert (row["status"], "held" in row["post_status"]) == ("done", True)
    assert "`rs-factory brand`" in row["post_status"]


def test_a_collection_goes_out_at_the_usual_price_of_an_item_whose_offer_has_ended(shop):
    shop.add("a", status="", price="390", old_price="600", offer_ends=shop.day(0))
    shop.add("b", status="")
    shop.append(id="set", made_from="a b", status="pending", post_at=f"{shop.day(1)} 12:00")
    assert [("600" in post, "390" in post) for post in posted(shop)] == [(True, False)]
