import ast
import re
import threading
from pathlib import Path

import pytest

import rs_factory
from rs_factory.files import read_text, write_whole
from rs_factory_tests.windows.permissions import is_private

THAI = ["ถ้วย", "โล่", "ทอง", "Gold cup 12 นิ้ว", "Winner’s “Gold” ถ้วย", "90 บาท", "฿450", "450฿", "1250 ฿"]
THAI += ['"฿1,250"', "450 บ.", "Winner’s cup,฿ 450"]
WESTERN = ["Café", "Crème brûlée", "Größe", "Fußball", "Maß 2", "Troféu São João", "Winner’s – “Best”", "€12"]
WESTERN += [
    "£12",
    "¥500",
    "12 × 30 cm",
    "10×15",
    "½ inch",
    "360°",
    "Ø 8",
    "1º lugar",
    "a · b",
    "Cup®",
    "É bom",
]
WESTERN += ["Café trophies – £12", "Prix à 12 € · Cup ™", "Grüße", "Edição", "Café’s"]


@pytest.mark.parametrize(("encoding", "cells"), [("cp874", THAI), ("cp1252", WESTERN)])
def test_one_short_cell_is_enough_to_tell_a_code_page(tmp_path, encoding, cells):
    for cell in cells:
        for text in (cell, "product,status\n" + "Gold cup,pending\n" * 300 + f"{cell},pending\n"):
            (tmp_path / "a").write_bytes(text.encode(encoding))
            assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_read_in_every_form_with_plain_line_ends(tmp_path, encoding):
    for cell in ("Cup", *THAI, *WESTERN, "🏆"):
        (tmp_path / "a").write_bytes(f"product,status\r\n{cell},pending\r\n".encode(encoding))
        assert read_text(tmp_path / "a") == f"product,status\n{cell},pending\n"


def test_a_write_that_fails_midway_leaves_the_old_file_and_nothing_else(tmp_path):
    def pieces():
        yield b"new"
        raise ConnectionError

    write_whole(file := tmp_path / "folder/a", b"old")
    with pytest.raises(ConnectionError):
        write_whole(file, pieces())
    assert [path.read_bytes() for path in file.parent.iterdir()] == [b"old"]


def test_a_secret_is_private_from_its_first_byte(tmp_path):
    def pieces():
        yield b"%d" % is_private(next(tmp_path.iterdir()))

    write_whole(tmp_path / "token", pieces(), mode=0o600)
    write_whole(tmp_path / "plain", b"")
    assert (tmp_path / "token").read_bytes() == b"1"
    assert (is_private(tmp_path / "token"), is_private(tmp_path / "plain")) == (True, False)


def test_a_file_that_a_reader_holds_for_a_moment_is_replaced(tmp_path):
    write_whole(file := tmp_path / "a", b"old")
    threading.Timer(0.2, file.open("rb").close).start()
    write_whole(file, b"new")
    assert file.read_bytes() == b"new"


def test_no_text_is_read_or_written_in_the_computers_code_page():
    def names_no_encoding(call):
        name, words = (
            getattr(call.func, "attr", getattr(call.func, "id", "")),
            {each.arg for each in call.keywords},
        )
        modes = [each.value for each in call.args if isinstance(each, ast.Constant)]
        is_text = {
            "read_text": not call.args,
            "write_text": len(call.args) == 1,
            "open": not call.args or (len(call.args) == 1 and modes in (["r"], ["w"], ["a"], ["x"])),
        }
        return "encoding" not in words and (
            is_text.get(name) or ("text" in words and name in ("run", "Popen"))
        )

    found = [
        f"{file.name}:{node.lineno}"
        for file in Path(rs_factory.__file__).parent.rglob("*.py")
        if re.search(r"_text\(|open\(|text=", source := file.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and names_no_encoding(node)
    ]
    assert found == []
