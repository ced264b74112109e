"""Faults of the line: rows wait with the reason in their note, and go on by themselves."""

import errno
import os
from types import SimpleNamespace

import pytest

from rs_factory_tests.faults.rows import SPOKEN, started, statuses, unattended, videos
from rs_factory_tests.harness.disk import SmallDisk
from rs_factory_tests.support import KEYS


def assert_paused(shop, words):
    for row in shop.rows():
        assert (row["status"], row["error_message"]) == ("pending", "")
        assert words in row["note"]


@pytest.mark.parametrize(
    ("vendor", "fault", "words"),
    [
        ("claude", "no_credit", "Anthropic account is out of credit"),
        ("claude", "bad_key", "ANTHROPIC_API_KEY"),
        ("elevenlabs", "no_credit", "ElevenLabs account is out of credit"),
        ("elevenlabs", "bad_key", "ELEVENLABS_API_KEY"),
        ("fal", "no_credit", "fal account is out of credit"),
        ("fal", "bad_key", "FAL_KEY"),
    ],
)
def test_a_vendor_that_refuses_the_account_pauses_the_queue_until_it_is_mended(
    paid_shop, vendor, fault, words
):
    setattr(getattr(paid_shop, vendor), fault, True)
    paid_shop.add("cup")
    paid_shop.works.run()
    assert_paused(paid_shop, words)
    setattr(getattr(paid_shop, vendor), fault, False)
    unattended(paid_shop, after=300)
    assert (statuses(paid_shop), paid_shop.charges) == (["done"], (1, 1, 1))
    assert words not in paid_shop.row("cup")["note"]


def test_one_bad_key_turns_none_of_200_rows_into_an_error(kling_shop):
    kling_shop.fal.bad_key = True
    kling_shop.use_google_sheet()
    cells = SPOKEN | {"photos": "photos/cup.png", "status": "pending"}
    kling_shop.sheets.set_rows([{"id": f"cup-{number}"} | cells for number in range(200)])
    kling_shop.configure(queue={"max_active": 2})
    kling_shop.works.run()
    unattended(kling_shop, after=300)
    assert_paused(kling_shop, "FAL_KEY")
    assert kling_shop.fal.count() == 2 + 1


def test_a_missing_key_is_found_before_any_other_vendor_is_paid(paid_shop):
    (paid_shop.home / ".env").write_text(
        "".join(f"{name}={KEYS[name]}\n" for name in KEYS if name != "FAL_KEY")
    )
    paid_shop.add("cup")
    paid_shop.works.run()
    assert_paused(paid_shop, "FAL_KEY is not set")
    assert paid_shop.charges == (0, 0, 0)


def test_a_drive_that_takes_no_files_is_found_before_any_purchase(paid_shop):
    paid_shop.use_drive()
    paid_shop.drive.shared_drive = False
    paid_shop.add("cup")
    paid_shop.works.run()
    assert_paused(paid_shop, "shared drive")
    assert paid_shop.charges == (0, 0, 0)
    paid_shop.drive.shared_drive = True
    unattended(paid_shop, after=300)
    assert (statuses(paid_shop), paid_shop.charges) == (["done"], (1, 1, 1))


def test_one_locked_video_in_drive_fails_its_row_and_does_not_pause_the_line(quick_shop):
    quick_shop.use_drive()
    quick_shop.add("a", **SPOKEN)
    quick_shop.works.run()
    video = quick_shop.drive.at(quick_shop.row("a")["drive_link"])
    video.content, video.locked = b"an older version", True
    quick_shop.type("a", status="pending")
    quick_shop.add("b", **SPOKEN)
    quick_shop.works.run()
    assert statuses(quick_shop) == ["error", "done"]
    assert "is locked in Google Drive" in quick_shop.row("a")["error_message"]


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """A real one of a single page where we may mount it, and elsewhere a folder whose videos fail to be written."""
    (path := tmp_path / "disk").mkdir()
    if (disk := SmallDisk(path)).mount("size=4k"):
        yield SimpleNamespace(path=path, grow=lambda: disk.mount("remount,size=20m"))
        disk.unmount()
        return
    fsync = os.fsync

    def no_space(descriptor):
        written = os.fstat(descriptor)
        if written.st_size > 4096 and any(os.path.samestat(written, file.stat()) for file in path.rglob("*")):
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", no_space)
    yield SimpleNamespace(path=path, grow=lambda: monkeypatch.setattr(os, "fsync", fsync))


@pytest.mark.parametrize(("section", "key"), [("storage", "root"), ("delivery", "folder")])
def test_a_full_disk_gives_a_clear_message_and_no_half_written_file(quick_shop, small_disk, section, key):
    quick_shop.configure(**{section: {key: str(small_disk.path)}})
    quick_shop.add("cup", **SPOKEN)
    quick_shop.works.run()
    assert_paused(quick_shop, "The disk is full")
    assert [file for file in small_disk.path.rglob("*") if file.is_file()] == quick_shop.scratch() == []
    small_disk.grow()
    unattended(quick_shop, after=300)
    assert statuses(quick_shop) == ["done"]


def test_a_media_store_that_cannot_be_written_pauses_the_queue(paid_shop):
    paid_shop.configure(storage={"root": "voice.mp3/media"})
    paid_shop.add("cup")
    paid_shop.works.run()
    assert_paused(paid_shop, "storage.root")
    assert paid_shop.charges == (0, 0, 0)


def test_nothing_is_bought_that_the_disk_has_no_room_to_keep(paid_shop, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=20_000_000))
    paid_shop.add("cup")
    paid_shop.works.run()
    assert_paused(paid_shop, "The disk is full")
    assert (paid_shop.charges, videos(paid_shop)) == ((0, 0, 0), [])


def test_a_run_finishes_while_the_sheet_is_away_and_is_written_when_it_is_back(quick_shop):
    quick_shop.use_google_sheet()
    quick_shop.add("cup", **SPOKEN)
    assignment = started(quick_shop)
    quick_shop.sheets.fail("500", times=1000)
    quick_shop.works.execute(assignment)
    unattended(quick_shop, after=3600)
    assert (statuses(quick_shop), len(videos(quick_shop))) == (["processing"], 1)
    quick_shop.sheets.faults.clear()
    unattended(quick_shop, after=10)
    assert (statuses(quick_shop), len(quick_shop.published())) == (["done"], 1)
