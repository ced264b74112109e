import os
import sys

import pytest

from rs_factory.errors import RowError, Text
from rs_factory.media.fetch import Fetcher
from rs_factory_tests.support import make_settings
from rs_factory_tests.windows.permissions import needs_symlinks

LABEL = Text("Photo 2", "รูปที่ 2")


@pytest.fixture
def home(tmp_path):
    home = tmp_path / "dad's ร้าน"
    names = ["photos/cup.jpg", "photos/IMG_7.JPG", "รูป/ถ้วยทำมือ.png", "brands/a/logo.png"]
    for name in [*names, ".env", "factory.toml", ".state/token.png", "keys/robot.txt", "downloaded.json"]:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name, encoding="utf-8")
    (tmp_path / "outside.jpg").write_text("outside")
    return home


def fetch(home, reference, base=None, **limits):
    settings = make_settings(home, google={"service_account": "keys/robot.txt"}, fetch=limits)
    return Fetcher(settings).fetch(reference, LABEL, home.parent / "into", kind="image", base=base)


def contents(files):
    return [file.read_text(encoding="utf-8") for file in files]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("photos/cup.jpg", "photos/cup.jpg"),
        (r".\photos\cup.jpg", "photos/cup.jpg"),
        (' "photos\\cup.jpg" ', "photos/cup.jpg"),
        ("\u202a“photos/cup.jpg”\u200b", "photos/cup.jpg"),
        ("Photos/img_7.jpg", "photos/IMG_7.JPG"),
        ("รูป/ถ้วยทำมือ.png", "รูป/ถ้วยทำมือ.png"),
        ("รูป/ถ้วยท\u0e4d\u0e32มือ.png", "รูป/ถ้วยทำมือ.png"),
        ("{home}/photos/cup.jpg", "photos/cup.jpg"),
    ],
)
def test_a_path_is_found_as_people_type_it(home, typed, meant):
    assert contents(fetch(home, typed.format(home=home))) == [meant]


def test_a_path_may_start_from_a_brands_folder(home):
    assert contents(fetch(home, "logo.png", home / "brands/a")) == ["brands/a/logo.png"]
    assert contents(fetch(home, "../../photos/cup.jpg", home / "brands/a")) == ["photos/cup.jpg"]


def test_a_later_edit_or_a_namesake_cannot_change_a_fetched_file(home):
    first = fetch(home, "photos/cup.jpg")
    (home / "photos/cup.jpg").write_text("edited")
    second = fetch(home, "photos/cup.jpg")
    assert contents(first + second) == ["photos/cup.jpg", "edited"]
    assert first[0].name == second[0].name == "cup.jpg"


def test_a_folder_gives_its_files_of_the_kind_as_a_file_manager_sorts_them(home):
    for name in ("10.jpg", "2.HEIC", "._2.jpg", "Thumbs.db", "clip.mp4"):
        (home / "photos" / name).write_text("x")
    (home / "photos/old.jpg").mkdir()
    assert [file.name for file in fetch(home, "photos/")] == ["2.HEIC", "10.jpg", "cup.jpg", "IMG_7.JPG"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("photos/mug.jpg", "not found"),
        ("photos/cup.jpg/more", "not found"),
        ("mug\0.jpg", "not found"),
        ('""', "not found"),
        # On Windows, and from Python 3.14, too long a name is a missing one.
        ("ก" * 300, "cannot be read" if os.name == "posix" and sys.version_info < (3, 14) else "not found"),
        ("keys", "no image files"),
        ("../outside.jpg", "outside"),
        ("../not-there.jpg", "outside"),
        (r"photos\..\..\outside.jpg", "outside"),
        ("{home}/../outside.jpg", "outside"),
        (r"C:\Users\me\cup.jpg", "outside"),
        (".env", "private"),
        (".ENV", "private"),
        ("photos/../factory.toml", "private"),
        ("FACTORY.TOML", "private"),
        (".state", "private"),
        (".state/token.png", "private"),
        ("keys/robot.txt", "private"),
        ("downloaded.json", "private"),
    ],
)
def test_a_path_that_cannot_be_used_names_its_cell_and_the_cause(home, typed, cause):
    with pytest.raises(RowError, match=f"^Photo 2 .*{cause}") as caught:
        fetch(home, typed.format(home=home))
    assert LABEL.th in caught.value.text.th
    assert not any(path.is_file() for path in (home.parent / "into").rglob("*"))


@pytest.mark.parametrize("typed", ["photos/link.jpg", "photos"])
@pytest.mark.parametrize(
    ("link", "target", "cause"),
    [
        pytest.param(os.symlink, "../outside.jpg", "outside", marks=needs_symlinks),
        pytest.param(os.symlink, ".env", "private", marks=needs_symlinks),
        (os.link, ".env", "private"),
    ],
)
def test_a_file_link_leads_nowhere_that_a_path_may_not(home, typed, link, target, cause):
    link(home / target, home / "photos/link.jpg")
    with pytest.raises(RowError, match=cause):
        fetch(home, typed)


@pytest.mark.parametrize("setting", ["service_account", "oauth_client"])
def test_a_google_key_is_private_when_it_is_named_from_the_home_folder(home, monkeypatch, setting):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(home.parent))
    settings = make_settings(home, google={setting: f"~/{home.name}/keys/robot.txt"})
    with pytest.raises(RowError, match="private"):
        Fetcher(settings).fetch("keys/robot.txt", LABEL, home.parent / "into", kind="text")


def test_a_copy_of_a_google_key_is_private_under_any_name(home):
    (home / "notes.txt").write_text('{"type": "service_account", "private_key": "hush"}')
    with pytest.raises(RowError, match="private"):
        fetch(home, "notes.txt")


@needs_symlinks
def test_a_factory_folder_may_itself_be_a_symlink(home):
    (home.parent / "shortcut").symlink_to(home)
    assert contents(fetch(home.parent / "shortcut", "photos/cup.jpg")) == ["photos/cup.jpg"]


def test_a_file_over_the_size_limit_is_refused(home):
    (home / "big.jpg").write_bytes(bytes(2001))
    with pytest.raises(RowError, match=r"limit of 0\.002 MB"):
        fetch(home, "big.jpg", max_megabytes=0.002)
