import errno
import os
import time
from pathlib import Path

import pytest

from rs_factory.errors import PassingError, SetupError
from rs_factory.sheet.table import Edit
from rs_factory_tests.support import make_settings, products_sheet
from rs_factory_tests.windows.permissions import needs_symlinks

CONTENT = b"id,product,status\na,Cup,pending\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "products.csv").write_bytes(CONTENT)
    return tmp_path / "products.csv"


def opened(file, **keys):
    return products_sheet(make_settings(file.parent, sheet={"source": file.name, **keys}))


def finish(file):
    sheet = opened(file)
    sheet.write([Edit(sheet.read()[0], {"status": "done"})])
    return [(row["product"], row["status"]) for row in sheet.read()]


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_save_made_during_our_write_is_kept(file, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: file.write_bytes(CONTENT + b"b,Medal,pending\n"))
    assert finish(file) == [("Cup", "done"), ("Medal", "pending")]


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT])
def test_a_full_disk_leaves_the_file_whole_and_nothing_beside_it(file, monkeypatch, number):
    monkeypatch.setattr(os, "fsync", failing(number))
    with pytest.raises(OSError, match=os.strerror(number)):
        finish(file)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (CONTENT, [file])


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
def test_on_windows_an_open_file_is_written_later_and_a_lock_file_alone_blocks_nothing(file):
    file.with_name("~$products.csv").touch()
    with file.open("rb"), pytest.raises(PassingError, match="Close it in Excel"):
        finish(file)
    assert file.read_bytes() == CONTENT
    assert finish(file) == [("Cup", "done")]


@pytest.mark.skipif(os.name == "nt", reason="Windows goes by the open file itself, as the test above shows")
@pytest.mark.parametrize("name", ["~$products.csv", ".~lock.products.csv#"])
def test_an_open_file_is_read_now_and_written_later_and_a_stale_lock_is_ignored(file, name):
    (lock := file.with_name(name)).touch()
    assert len(opened(file).read()) == 1
    with pytest.raises(PassingError, match="open in Excel"):
        finish(file)
    assert file.read_bytes() == CONTENT
    age(lock, 13 * 3600)
    assert finish(file) == [("Cup", "done")]


def test_a_file_that_the_system_will_not_replace_is_written_later(file, monkeypatch):
    monkeypatch.setattr(Path, "replace", failing(errno.EACCES))
    with pytest.raises(PassingError, match="Close it in Excel"):
        finish(file)


@needs_symlinks
def test_a_linked_file_stays_linked_and_keeps_its_permissions(file):
    file.chmod(0o660)
    (link := file.with_name("link.csv")).symlink_to(file)
    finish(link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777, b"done" in file.read_bytes()) == (
        True,
        0o660,
        True,
    )


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", CONTENT + b'b,"Medal,pending\nc,Shield,pending\n', "quotation mark on line 3"),
        ("a.csv", CONTENT + "b,เหรียญ".encode()[:-1], "line 3 is not utf-8.*sheet.encoding"),
        ("a.csv", b"PK\x03\x04", "Excel workbook"),
        ("a.xlsx", b"PK\x03\x04", "not a whole xlsx"),
    ],
)
def test_damage_is_a_save_in_progress_until_it_has_lasted(tmp_path, name, content, words):
    (file := tmp_path / name).write_bytes(content)
    with pytest.raises(PassingError, match="still being saved"):
        opened(file).read()
    age(file, 10)
    with pytest.raises(SetupError, match=words):
        opened(file).read()


def test_a_short_last_row_is_believed_once_the_file_is_at_rest(file):
    file.write_bytes(CONTENT + b"b,Med")
    with pytest.raises(PassingError):
        opened(file).read()
    age(file, 10)
    assert opened(file).read()[1]["product"] == "Med"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"source": "gone.csv"}, "no sheet at .*gone.csv"),
        ({"source": "gone.xlsx"}, "no sheet at .*gone.xlsx"),
        ({"source": "products.ods"}, "must be a .csv"),
        ({"columns": {"prise": "x"}}, 'such as: price = "'),
        ({"columns": {"price": "Our price"}}, 'no "Our price" column'),
    ],
)
def test_a_wrong_setting_is_named(file, keys, words):
    with pytest.raises(SetupError, match=words):
        opened(file, **keys).read()


def test_a_named_code_page_is_used_until_the_file_has_to_become_unicode(file):
    file.write_bytes("id,product,status\na,Кубок,pending\n".encode("cp1251"))
    sheet = opened(file, encoding="Windows-1251")
    sheet.write([Edit(sheet.read()[0], {"status": "done"})])
    assert "Кубок,done".encode("cp1251") in file.read_bytes()
    sheet.write([Edit(sheet.read()[0], {"note": "🏆"})])
    assert (sheet.read()[0]["product"], sheet.read()[0]["note"]) == ("Кубок", "🏆")
