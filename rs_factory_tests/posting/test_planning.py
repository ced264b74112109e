import pytest

from rs_factory_tests.posting.office import HOUR, MINUTE, planned


def test_a_row_with_no_time_is_never_posted_and_leaves_no_trace(office, tiktok):
    row = office.add_made("cup")
    office.jump_to(20, "19:00")
    assert (row["post_status"], tiktok.requests, office.log.checksums(0)) == ("", [], {})


def test_next_fills_each_channels_free_slots_oldest_row_first(office):
    office.set_brand(line={"times": ["08:00"]})
    young = office.add("young", post_at="next", created_at="2027-01-14", platform="tiktok, line")
    old = office.add("old", post_at="next", created_at="2027-01-02")
    typed = office.add("typed", post_at="16 Jan 2027 11:40")
    office.make_a_pass()
    office.succeed(office.assignments["young"])
    office.work()
    assert [planned(row) for row in (old, typed, young)] == [
        ["15 19:00"],
        ["16 11:40"],
        ["16 19:00", "16 08:00"],
    ]


def test_each_brand_has_its_own_slots(office):
    rows = [office.add(brand, brand=brand, post_at="next") for brand in ("quick", "careful")]
    office.make_a_pass()
    assert [planned(row) for row in rows] == [["15 19:00"]] * 2


def test_a_date_takes_that_days_free_slots_and_says_when_none_is_left(office):
    first, second, third = (office.add_made(id, post_at="18 ม.ค. 2570") for id in "abc")
    assert (planned(first), planned(second)) == (["18 11:30"], ["18 19:00"])
    assert "no free slot left" in third["post_status"]
    first["post_at"] = ""
    office.wait(20 * MINUTE)
    assert (first["post_status"], planned(third)) == ("", ["18 11:30"])


def test_a_typed_time_takes_its_slot_from_a_row_that_only_asked_for_the_next(office):
    flexible = office.add_made("a", post_at="next")
    typed = office.add_made("b", post_at="2027-01-15 19:00")
    assert (planned(typed), planned(flexible)) == (["15 19:00"], ["16 11:30"])


def test_slots_follow_the_brands_times(office):
    row = office.add_made("cup", post_at="next")
    office.set_brand(times=["14:00"])
    office.tick()
    assert planned(row) == ["15 14:00"]
    office.set_brand(times=[])
    office.tick()
    assert "gives this channel no times" in row["post_status"]


def test_a_post_goes_at_its_time_and_not_before(office, tiktok):
    row = office.add_made("cup", post_at="15 Jan 2027 14:00")
    office.jump_to(15, "13:59")
    assert (row["post_status"], tiktok.requests) == ("TikTok: planned for Fri 15 Jan 2027 14:00.", [])
    office.jump_to(15, "14:00")
    (post,) = tiktok.posts
    assert row["post_status"] == f"TikTok: posted Fri 15 Jan 2027 14:00. {post.link}"
    assert (row["status"], post.text, office.post_alerts) == ("done", row["post_text"], [])


def test_the_sheet_is_told_in_the_shops_language_and_time_zone(office):
    office.configure(shop={"language": "th", "timezone": "Asia/Tokyo"})
    row = office.add_made("cup", post_at="2027-01-16T02:00Z")
    assert row["post_status"] == "TikTok: กำหนดโพสต์ ส. 16 ม.ค. 2570 11:00. ระบบจะเตือนให้โพสต์เอง"


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"post_at": ""}, ""),
        ({"post_at": "20 Jan 2027 09:00"}, "planned for Wed 20 Jan 2027 09:00"),
        ({"post_at": "3/4/2027"}, "could be 3 Apr 2027 or 4 Mar 2027"),
        ({"status": "cancelled"}, "draft or cancelled"),
        ({"price": "90"}, "still being made"),
        ({"script": "Other words"}, "still being made"),
        ({"stock": "0"}, "sold out or withdrawn"),
        ({"platform": "myspace"}, "is not known"),
        ({"brand": "nobody"}, "There is no brand"),
        ({"id": "mug"}, "holds no delivered video"),
    ],
)
def test_what_is_not_yet_sent_follows_the_row(office, tiktok, cells, said):
    row = office.add_made("cup", post_at="next")
    office.tick()
    row |= cells
    office.jump_to(15, "19:00")
    assert (tiktok.posts, said in row["post_status"], bool(row["post_status"])) == ([], True, bool(said))


def test_a_deleted_row_gives_up_its_slot(office, tiktok):
    office.sheet.rows.remove(office.add_made("gone", post_at="next"))
    assert planned(office.add_made("cup", post_at="next")) == ["15 19:00"]
    office.jump_to(15, "19:00")
    assert [post.text[:3] for post in tiktok.posts] == ["cup"]


def test_a_changed_price_goes_out_only_once_the_video_says_it(office, tiktok):
    row = office.add_made("cup", post_at="15 Jan 2027 14:00")
    row["price"] = "90"
    office.make_a_pass()
    office.fail(office.assignments["cup"], "row")
    office.wait(3 * HOUR)
    assert (tiktok.posts, office.alerts) == ([], ["outdated"])
    assert "has changed since its video was made (price)" in row["post_status"]
    row["status"] = "pending"
    office.work()
    office.tick()
    assert [post.text for post in tiktok.posts] == ["cup: post_text at 90"]


def test_a_variant_is_held_when_the_price_of_its_source_changes(office, tiktok):
    source = office.add_made("cup", platform="tiktok, line")
    variant = office.add_made("variant", made_from="cup", price="", brand="", post_at="next")
    assert planned(variant) == ["15 19:00"] * 2
    source["price"] = "90"
    office.jump_to(15, "19:00")
    assert (
        tiktok.posts,
        variant["post_status"].count("held"),
        office.assignments["variant"].order.unasked,
    ) == (
        [],
        2,
        True,
    )


def test_nothing_is_posted_from_a_row_in_review(office):
    row = office.add_made("cup", brand="careful", post_at="now")
    office.wait(HOUR)
    assert row["post_status"] == "TikTok: held. It waits for approval."
    row["status"] = "approved"
    office.work()
    office.tick()
    assert row["post_status"].startswith("TikTok: handed over")


def test_nothing_is_posted_after_the_offer_has_ended(office, tiktok):
    in_time, too_late = (office.add_made(id, post_at="next", offer_ends="15 Jan 2027") for id in "ab")
    assert (planned(in_time), "lasts only until 15 Jan 2027" in too_late["post_status"]) == (
        ["15 19:00"],
        True,
    )
    office.jump_to(16, "00:01")
    assert (tiktok.posts, "lasts only until" in in_time["post_status"]) == ([], True)


def test_a_collection_that_outlasts_an_items_offer_is_remade_before_it_goes(office, tiktok):
    office.add_made("cup", offer_ends="15 Jan 2027")
    office.add_made("mug")
    office.add_made("set", made_from="cup, mug", offer_ends="31 Jan 2027", post_at="16 Jan 2027 12:00")
    office.jump_to(16, "12:00")
    assert (tiktok.posts, office.assignments["set"].order.unasked) == ([], True)
    office.work()
    office.tick()
    assert len(tiktok.posts) == 1


def test_posts_that_are_a_little_late_go_half_an_hour_apart(office, tiktok):
    rows = [
        office.add_made(id, post_at=f"15 Jan 2027 {hour}:00")
        for id, hour in zip("abc", (13, 14, 15), strict=True)
    ]
    office.jump_to(15, "17:00")
    assert (len(tiktok.posts), planned(rows[1]), planned(rows[2])) == (1, ["15 17:30"], ["15 18:00"])
    office.wait(HOUR)
    assert len(tiktok.posts) == 3


def test_posts_more_than_six_hours_late_move_to_free_slots_with_one_alert(office, tiktok):
    rows = [office.add_made(id, post_at="next") for id in "abcde"]
    office.jump_to(17, "18:00")
    assert tiktok.posts == []
    assert [planned(row)[0] for row in rows] == ["18 11:30", "18 19:00", "19 11:30", "19 19:00", "17 19:00"]
    (alert,) = office.post_alerts
    assert alert.count("It was due on") == 4


def test_a_time_typed_long_after_it_passed_posts_nothing(office, tiktok):
    long_ago, yesterday = (
        office.add_made("a", post_at="15 Jan 2026 12:00"),
        office.add_made("b", post_at="14 Jan"),
    )
    office.add_made("c", post_at="15 Jan 2027 11:55")
    office.tick()
    assert [post.text[0] for post in tiktok.posts] == ["c"]
    assert "Thu 15 Jan 2026 12:00 has passed" in long_ago["post_status"]
    assert "14 Jan 2027 has passed" in yesterday["post_status"]


@pytest.mark.parametrize(
    "cleared", [{}, {"id": ""}, {"id": "", "drive_link": "", "script": "", "post_text": ""}]
)
def test_a_copy_has_nothing_posted_and_its_passed_time_posts_nothing(office, tiktok, cleared):
    original = office.add_made("cup", post_at="15 Jan 2027 14:00")
    office.jump_to(15, "14:00")
    office.wait(10 * MINUTE)
    copy = office.copy(original, product="Mug", status="pending", **cleared)
    office.work()
    office.wait(HOUR)
    assert (len(tiktok.posts), copy["post_status"][:50]) == (
        1,
        "Not planned: Fri 15 Jan 2027 14:00 has passed, so ",
    )
    copy["post_at"] = "now"
    office.tick()
    assert len(tiktok.posts) == 2


@pytest.mark.parametrize("cleared", [{}, {"id": "", "drive_link": "", "script": "", "post_text": ""}])
def test_a_copied_now_posts_nothing_until_it_is_asked_for(office, tiktok, cleared):
    original = office.add_made("cup", post_at="now")
    office.tick()
    copy = office.copy(original, product="Mug", status="pending", **cleared)
    office.work()
    office.wait(HOUR)
    assert (len(tiktok.posts), office.post_alerts) == (1, [])
    assert copy["post_status"].startswith("Not planned: post_at was copied")
    copy["redo"] = "post"
    office.tick()
    assert len(tiktok.posts) == 2


def test_a_row_keeps_its_slot_beside_an_unchanged_copy_and_is_told_of_once_overdue(office, tiktok):
    original = office.add_made("cup", post_at="next")
    copy = office.copy(original)
    assert planned(office.add_made("mug", post_at="next")) == ["16 11:30"]
    office.jump_to(15, "19:00")
    office.wait(HOUR)
    (alert,) = office.post_alerts
    assert (tiktok.posts, "Two rows have this id" in alert) == ([], True)
    copy["product"] = "Star"
    office.wait(HOUR)
    assert ([post.text[:3] for post in tiktok.posts], office.post_alerts) == (["cup"], [alert])


def test_a_link_pasted_in_the_original_does_not_stand_for_the_copys_post(office, tiktok):
    original = office.add_made("cup", post_at="next", post_status="https://vm.tiktok.com/ZS1/")
    office.copy(original, id="", product="Mug", status="pending", drive_link="", script="", post_text="")
    office.work()
    office.jump_to(15, "19:00")
    assert len(tiktok.posts) == 1


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda office, row: office.set_brand(times="noon"), "brand.toml has a mistake"),
        (lambda office, row: row.update(post_at="3/4/2027"), "could be 3 Apr"),
    ],
)
def test_a_mistake_that_drops_a_planned_post_raises_one_alert(office, spoil, said):
    spoil(office, office.add_made("cup", post_at="next"))
    office.wait(8 * HOUR, step=HOUR)
    (alert,) = office.post_alerts
    assert said in alert


def test_a_time_that_came_and_went_before_the_factory_saw_it_raises_one_alert(office):
    office.add("missed", post_at="16 Jan 2027 10:00")
    office.add("history", post_at="16 Jan 2026 10:00")
    office.add("draft", post_at="16 Jan 2027 10:00", status="")
    office.jump_to(17, "10:00")
    office.work()
    (alert,) = office.post_alerts
    assert alert.startswith("Cup missed (missed)\nNot planned: Sat 16 Jan 2027 10:00 has passed")
    assert alert.count("Cup") == 1


def test_auto_posts_only_rows_that_are_finished_for_the_first_time(office):
    before, adopted = (
        office.add_made("before"),
        office.add("adopted", status="done", finished_at="2026-01-01"),
    )
    office.set_brand(auto=True)
    office.tick()
    before["status"] = adopted["status"] = "pending"
    new, declined = office.add("new"), office.add("declined", post_at="no")
    office.work()
    assert [planned(row) for row in (before, adopted, new, declined)] == [[], [], ["15 19:00"], []]
    office.set_brand(auto=False)
    office.tick()
    assert new["post_status"] == ""


def test_under_auto_alone_tiktok_gets_a_draft(office, tiktok):
    office.set_brand(auto=True)
    auto, typed = office.add_made("auto"), office.add_made("typed", post_at="now")
    office.tick()
    office.jump_to(15, "19:00")
    assert [post.text[:5] for post in tiktok.posts] == ["typed"]
    assert ("draft in the TikTok app" in auto["post_status"], "posted" in typed["post_status"]) == (
        True,
        True,
    )


def test_under_auto_an_approval_is_consent_for_tiktok(office):
    office.accounts.brand = "careful"
    tiktok = office.account("tiktok")
    office.set_brand("careful", auto=True)
    office.add_made("cup", brand="careful")["status"] = "approved"
    office.work()
    office.jump_to(15, "19:00")
    assert len(tiktok.posts) == 1


def test_what_a_platform_would_reject_is_said_when_the_post_is_planned(office, tiktok):
    row = office.add_made("cup", post_at="20 Jan 2027", post_text="x" * 2300)
    office.tick()
    assert row["post_status"] == "TikTok: held. TikTok takes at most 2,200 characters. Shorten post_text."
    row["post_text"] = "Short"
    office.tick()
    assert (planned(row), tiktok.requests) == (["20 11:30"], [])


def test_peoples_own_lines_in_post_status_stay(office):
    row = office.add_made("cup", post_status="Ask Dad first", post_at="next")
    assert row["post_status"].startswith("Ask Dad first\nTikTok: planned")
    row["post_at"] = ""
    office.tick()
    assert row["post_status"] == "Ask Dad first"


def test_an_idle_pass_writes_nothing_and_reads_no_post(office, tiktok, monkeypatch):
    for id, typed in zip("abcd", ("now", "next", "soon", "1 Jan 2020"), strict=True):
        office.add_made(id, post_at=typed)
    office.tick()
    before = office.back_up_ledger(), office.sheet.writes
    monkeypatch.delattr("rs_factory.posting.post_log.PostRecord")
    office.wait(HOUR)
    assert (office.back_up_ledger(), office.sheet.writes) == before
