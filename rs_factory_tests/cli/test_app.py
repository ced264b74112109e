import io
import json
import sys

import pytest

from rs_factory.cli.app import main
from rs_factory_tests.acceptance.terminal import typed


def exit_code(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["rs-factory", *map(str, arguments)])
    with pytest.raises(SystemExit) as ending:
        main()
    return ending.value.code


def test_thai_can_be_piped_where_the_code_page_has_none(shop, monkeypatch):
    shop.add("cup", product="ถ้วยรางวัล")
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert exit_code(monkeypatch, "status", "--json", "--home", shop.home) == 0
    assert json.loads(pipe.buffer.getvalue())[0]["product"] == "ถ้วยรางวัล"


def test_status_gives_each_price_as_it_was_read(shop):
    shop.add("cup", price="เล็ก 350 / ใหญ่ 550", old_price="400/550")
    shop.add("mug", price="1.299")
    cup, mug = (row["price_read"] for row in json.loads(typed(shop.home, "status", "--json")))
    assert (cup["kind"], cup["currency"], mug) == ("sizes", "THB", None)
    assert cup["options"] == [
        {"label": "เล็ก", "amount": "350", "min_quantity": 1, "was": "400"},
        {"label": "ใหญ่", "amount": "550", "min_quantity": 1, "was": None},
    ]


def test_status_wraps_no_link_when_it_is_piped(shop):
    link = "output/2027-01-01/" + "Champion Gold Cup " * 12 + "9x16.mp4"
    shop.add("cup", status="done", drive_link=link)
    assert link in typed(shop.home, "status")


def test_a_state_folder_that_cannot_be_made_gives_one_line(shop):
    (shop.home / ".state").touch()
    (line,) = typed(shop.home, "clean", exit_code=2).splitlines()
    assert ".state" in line


def test_redo_in_the_wrong_folder_makes_no_factory_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert exit_code(monkeypatch, "redo", "cup", "video") == 2
    assert list(tmp_path.iterdir()) == []


def test_help_shows_a_flag_with_no_value(monkeypatch, capsys):
    assert exit_code(monkeypatch, "backfill", "--help") == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"--yes Do not ask first.", "--help Show this message and exit."} <= set(lines)
