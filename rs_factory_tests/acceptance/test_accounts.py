"""The whole "with accounts" column at once, through the real command and the vendors' own SDKs."""

import io

import av

from rs_factory_tests.harness.command import finished
from rs_factory_tests.harness.history import History
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.gcs import GcsServer
from rs_factory_tests.support import KEYS


def test_a_thai_row_goes_from_a_google_sheet_through_every_paid_provider_and_gcs_to_drive(shop):
    shop.use_paid_providers()
    shop.use_google_sheet()
    shop.use_drive()
    bucket = shop.enter_context(GcsServer())
    shop.configure(storage={"root": bucket.root}, video={"style": "story"}, shop={"language": "th"})
    photo = shop.drive.add("ถ้วย.png", (shop.home / "photos/cup.png").read_bytes(), mime_type="image/png")
    shop.append(
        product="ถ้วยรางวัลสีทอง", price="฿๑,๒๕๐", platform="TikTok, YouTube", photos=photo.link, status="รอทำ"
    )
    # One passing fault, whose reply repeats the key, shows that the retry policy works and leaks nothing.
    shop.fal.fail(Reply(429, {"detail": f"slow down, {KEYS['FAL_KEY']}"}), "POST")

    finished(shop, "run", env=bucket.env)

    (row,) = shop.rows()
    assert row["status"] in ("done", "เสร็จแล้ว")
    assert "ถ้วยรางวัลสีทอง" in row["script"]
    assert "AI" in row["note"]
    assert shop.charges == (1, 1, 1)
    assert 0.84 < float(row["cost"]) < 1
    links = row["drive_link"].split("\n")
    assert [line["ลิงก์"] for line in shop.published()] == links
    sizes = [av.open(io.BytesIO(shop.drive.at(link).content)).streams.video[0] for link in links]
    assert [(stream.width, stream.height) for stream in sizes] == [(72, 128), (128, 72)]
    assert not (shop.home / ".state/media").exists()
    assert shop.scratch() == []
    history = History(shop)
    log = str(history.instance.all_logs(history.runs()[0].run_id))
    assert "STEP_UP_FOR_RETRY" in log
    assert not [key for key in KEYS.values() if key in log]
