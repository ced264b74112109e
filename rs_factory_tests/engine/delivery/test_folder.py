import errno
import os
from pathlib import Path

import pytest

from rs_factory.errors import PassingError, PauseError
from rs_factory_tests.engine.delivery.test_contract import DATE, LocalShop


@pytest.fixture
def shop(tmp_path, clock):
    return LocalShop(tmp_path, clock)


def test_a_link_is_a_posix_path_from_the_factory_folder(shop):
    assert shop.deliver().link == f"output/{DATE}/Cup.mp4"


def test_names_that_differ_only_in_case_get_files_of_their_own(shop):
    shop.deliver()
    assert shop.deliver(role="cup-2/9x16", name="CUP.mp4").link == f"output/{DATE}/CUP (2).mp4"


def test_a_video_that_a_person_edited_in_place_is_kept(shop):
    shop.deliver()
    edited = shop.add_own("Cup.mp4", b"trimmed")
    link = shop.deliver(b"second").link
    assert (shop.read(edited), shop.read(link)) == (b"trimmed", b"second")
    assert shop.deliver(b"third").link == link


def test_a_killed_try_shows_no_video_and_its_part_is_swept_by_the_next(shop, monkeypatch):
    def die():
        raise SystemExit

    with monkeypatch.context() as killed:
        killed.setattr(Path, "unlink", lambda *_, **__: None)  # a killed process tidies nothing
        with pytest.raises(SystemExit):
            shop.deliver(still_ours=die)
    assert [Path(path).suffix for path in shop.paths()] == [".part"]
    shop.deliver()
    assert shop.paths() == [DATE, f"{DATE}/Cup.mp4"]


def test_a_full_disk_leaves_the_earlier_video_whole(shop, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    link = shop.deliver().link
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        shop.deliver(b"second")
    assert (shop.paths(), shop.read(link)) == ([DATE, f"{DATE}/Cup.mp4"], b"first")


def test_an_unusable_folder_pauses_the_line(shop):
    (shop.home / "output").write_text("a file in the way")
    for work in (shop.delivery.check, shop.deliver):
        with pytest.raises(PauseError, match=r"delivery\.folder"):
            work()


def test_a_video_that_a_player_holds_open_is_kept_and_tried_again(shop, monkeypatch):
    def as_windows_does(part, target):
        raise PermissionError(errno.EACCES, "The file is being used by another process")

    link = shop.deliver(b"first").link
    monkeypatch.setattr(Path, "replace", as_windows_does)
    monkeypatch.setattr("rs_factory.files._HELD_SECONDS", 0)
    with pytest.raises(PassingError, match="Close any program"):
        shop.deliver(b"second")
    assert shop.read(link) == b"first"
