"""A week in the office: all that people do, they do in the sheet. Charges are (scripts, voices, clips)."""

import csv

import pytest

from rs_factory_tests.servers.smtp import SmtpServer
from rs_factory_tests.servers.web import speech_like

pytestmark = pytest.mark.usefixtures("stock_videos")

OWN_SCRIPT = "Made for winners.\nOrder yours today."
OWN_THAI = "ถ้วยทองสำหรับผู้ชนะทุกสนาม\nสั่งได้แล้ววันนี้"


@pytest.fixture(params=["csv", "google"])
def office(request, quick_shop):
    quick_shop.use_paid_providers()
    if request.param == "google":
        quick_shop.use_google_sheet()
    return quick_shop


@pytest.fixture
def inbox(quick_shop):
    with SmtpServer() as server:
        quick_shop.configure(alerts={"urls": [server.url]})
        yield server


def ask(shop, product, /, **cells):
    """Type into a row, let the factory work, and give the row as it then stands."""
    shop.type(product, **cells)
    assert shop.works.run().trouble is None
    return shop.row(product)


def video_of(shop, row):
    assert row["status"] == "done", row
    return (shop.home / row["drive_link"].splitlines()[0]).read_bytes()


def test_review_buys_only_the_script_and_approval_buys_the_rest(office, inbox):
    office.add_brand("example", review=True)
    office.add("cup")
    row = ask(office, "cup", language="th", product="ถ้วยทอง")
    assert (row["status"], row["drive_link"], office.charges) == ("review", "", (1, 0, 0))
    assert "ถ้วยทอง" in row["script"]
    (preview,) = office.home.glob("output/previews/*.mp4")
    assert preview.name in row["note"]
    assert "Finishing will cost about $0.8" in row["note"]
    assert office.published() == []

    row = ask(office, "cup", script=OWN_THAI, status="approved")
    assert (row["status"], row["script"], office.charges) == ("done", OWN_THAI, (1, 1, 1))
    assert "สั่งได้แล้ววันนี้" in office.elevenlabs.charges[0]["text"]
    assert [line["link"] for line in office.published()] == [row["drive_link"]]
    assert inbox.subjects() == ["Waiting for review: ถ้วยทอง (cup)"]
    assert [file.get_content_type() for file in inbox.messages[0].iter_attachments()] == ["video/mp4"]


def test_cancelling_a_row_cancels_its_kling_job(office):
    office.fal.render_seconds = 600
    office.add("cup", script=OWN_SCRIPT)
    (assignment,) = office.works.make_a_pass(launch=True).opened

    def cancel_while_kling_works(request):
        if request.path.endswith("/status"):
            office.fal.on_handled = lambda request: None
            office.type("cup", status="cancelled")
            office.works.make_a_pass()

    office.fal.on_handled = cancel_while_kling_works
    office.works.execute(office.works.start(assignment))
    office.works.run()
    row = office.row("cup")
    assert (row["status"], row["drive_link"], row["error_message"]) == ("cancelled", "", "")
    assert office.fal.cancels == [office.fal.submits[0].id]
    assert (office.fal.charges, office.published()) == ([], [])


@pytest.mark.sweep_only
def test_an_edit_buys_only_what_it_touches(office):
    office.add("cup", price="1,250.-")
    first = ask(office, "cup")
    video = video_of(office, first)
    assert office.charges == (1, 1, 1)

    (office.home / "other.mp3").write_bytes(speech_like(3))
    office.add_brand("example", logo="blue")
    row = ask(office, "cup", music="other.mp3", platform="IG Reels", status="pending")
    assert video_of(office, row) != video
    assert all(row[column] == first[column] for column in ("script", "drive_link", "cost"))
    assert office.charges == (1, 1, 1)

    assert "out of date" in ask(office, "cup", price="990")["note"]
    assert (office.row("cup")["status"], office.charges) == ("done", (1, 1, 1))
    row = ask(office, "cup", status="pending")
    assert "990" in row["script"]
    assert "out of date" not in row["note"]
    assert office.charges == (2, 2, 1)

    row = ask(office, "cup", script=OWN_SCRIPT, post_text="Our words", platform="YouTube", status="pending")
    assert (row["script"], row["post_text"], office.charges) == (OWN_SCRIPT, "Our words", (2, 3, 1))
    assert [line["platform"] for line in office.published()] == ["tiktok", "youtube"]


@pytest.mark.sweep_only
def test_redo_makes_one_new_take_of_a_step_and_of_what_depends_on_it(office):
    office.add("cup")
    link = ask(office, "cup")["drive_link"]
    after = {"script": (2, 2, 1), "voiceover": (2, 3, 1), "footage": (2, 3, 2), "video": (2, 3, 2)}
    for step, charges in after.items():
        row = ask(office, "cup", redo=step)
        assert (row["status"], row["redo"], row["drive_link"], office.charges) == ("done", "", link, charges)
        kept = {take.name.split("-")[1] for take in office.home.glob(f".state/media/cup/takes/{step}-*")}
        assert kept == {"1", "2"}
    assert not office.works.run().opened
    assert office.charges == (2, 3, 2)


@pytest.mark.sweep_only
def test_a_copied_row_inherits_no_script_link_or_cost(office):
    office.add("cup")
    original = ask(office, "cup")
    office.append(**original | {"product": "Star Award", "status": "pending"})
    office.works.run()
    untouched, copy = office.rows()
    assert untouched == original
    assert copy["id"] not in ("", "cup")
    assert "Star Award" in copy["script"]
    assert "Star Award" in copy["post_text"]
    assert (copy["status"], office.charges) == ("done", (2, 2, 1))  # one photo, so one clip
    assert copy["id"] in copy["drive_link"]
    assert float(copy["cost"]) == pytest.approx(float(original["cost"]) - 0.84, abs=0.02)


def test_a_thai_sheet_is_understood_and_answered_in_thai(office):
    office.configure(shop={"language": "th"})
    rows = [
        ["สินค้าเดือนมกราคม", "", "", ""],
        ["สถานะ", "ชื่อสินค้า", "ราคา", "รูป"],
        ["รอทำ\u200b ", "ถ้วยทอง", "฿๑,๒๕๐", "photos/cup.png"],
        ["รอทำ", "โล่แก้ว", "", "photos/lost.png"],
        ["เดี๋ยวก่อน", "เหรียญ", "", "photos/cup.png"],
    ]
    file = office.home / "products.csv"
    if office.sheets:
        office.sheets.set_rows(rows)
    else:
        file.write_text("".join(";".join(row) + "\n" for row in rows), encoding="utf-16")
    assert office.works.run().trouble is None
    made, broken, unknown = office.sheets.rows() if office.sheets else _thai_csv(file)
    assert made["สถานะ"] == "เสร็จแล้ว"
    assert "1,250" in made["บทพูด"]
    assert (office.home / made["ลิงก์วิดีโอ"]).is_file()
    assert broken["สถานะ"] == "ผิดพลาด"
    assert "รูปที่ 1" in broken["ข้อผิดพลาด"]
    assert "รอทำ" in broken["ข้อผิดพลาด"]
    assert unknown["สถานะ"] == "เดี๋ยวก่อน"
    assert "ไม่รู้จักสถานะ" in unknown["หมายเหตุจากระบบ"]
    assert office.charges == (1, 1, 1)


def _thai_csv(file):
    with file.open(encoding="utf-16", newline="") as lines:
        next(lines)
        return list(csv.DictReader(lines, delimiter=";"))


def test_a_failure_is_mailed_once_however_often_it_was_tried(quick_shop, inbox):
    quick_shop.use_claude()
    quick_shop.claude.fail("500", times=100)
    quick_shop.add("cup")
    for _ in range(3):
        quick_shop.works.run()
        quick_shop.clock.sleep(3600)
    assert quick_shop.claude.count() > 1
    assert inbox.subjects() == ["Video failed: Cup cup (cup)"]
    assert "pending" in inbox.bodies()[0]


def test_a_pause_and_its_end_are_mailed_once_each(quick_shop, inbox):
    quick_shop.use_elevenlabs()
    quick_shop.elevenlabs.no_credit = True
    for product in ("cup", "star"):
        quick_shop.add(product, script=OWN_SCRIPT)
    for _ in range(3):
        quick_shop.works.run()
        quick_shop.clock.sleep(3600)
    assert inbox.subjects() == ["The video factory is paused"]
    assert {row["status"] for row in quick_shop.rows()} == {"pending"}
    quick_shop.elevenlabs.no_credit = False
    quick_shop.works.run()
    assert inbox.subjects()[1:] == ["The video factory is working again"]
    assert {row["status"] for row in quick_shop.rows()} == {"done"}


def test_a_finished_video_is_mailed_with_its_cover_though_another_address_is_down(quick_shop, inbox):
    with SmtpServer() as gone:
        quick_shop.configure(alerts={"finished_urls": [inbox.url, gone.url]})
    quick_shop.add("cup", voice="voice.mp3")
    row = ask(quick_shop, "cup")
    quick_shop.clock.sleep(3600)
    quick_shop.works.run()
    assert row["status"] == "done"
    assert inbox.subjects() == ["Video ready: Cup cup (cup)"]
    assert row["drive_link"] in inbox.bodies()[0]
    (cover,) = inbox.messages[0].iter_attachments()
    assert cover.get_content() == (quick_shop.home / row["drive_link"]).with_suffix(".jpg").read_bytes()
