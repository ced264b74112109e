import json
import subprocess
import sys
import threading
import time
import webbrowser
from types import SimpleNamespace
from urllib.request import urlopen

import pytest

from rs_factory.settings import load_settings
from rs_factory.videos.columns import COLUMNS
from rs_factory_tests.acceptance.terminal import every_byte, typed
from rs_factory_tests.harness.command import finished, free_port
from rs_factory_tests.harness.in_process import InProcess
from rs_factory_tests.servers.google_token import PERSON, TokenServer
from rs_factory_tests.servers.sheets import SheetsServer

pytestmark = pytest.mark.usefixtures("stock_videos")

NEED_THE_SHEET = ["status", "status --json", "backfill --yes"]
SLOW_IMPORTS = {"dagster", "anthropic", "elevenlabs", "fal_client", "gspread", "google", "sqlalchemy"}


def test_help_imports_neither_dagster_nor_an_sdk():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "rs_factory", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.splitlines()}
    assert "backfill" in ran.stdout
    assert "typer" in imported
    assert not imported & SLOW_IMPORTS


def test_a_run_starts_without_any_sdk_or_media_library():
    """Every run imports this much before its first step, and on Windows each module is slow to find."""
    program = "import sys, rs_factory.defs.build, rs_factory.cli.run_loop; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert imported & {"requests", "google.auth", "num2words", "numpy", "av"} == set()


@pytest.mark.parametrize(
    "command",
    [*NEED_THE_SHEET, "init", "login", "doctor", "run", "redo cup video", "up", "report", "clean", "worker"],
)
def test_a_wrong_setting_is_one_line_and_exit_2(shop, command):
    shop.configure(queue={"max_activ": 2})
    (line,) = typed(shop.home, *command.split(), exit_code=2).splitlines()
    assert "Did you mean queue.max_active?" in line


@pytest.mark.parametrize("command", ["login", "doctor", "run", "up", "status", "backfill", "report", "clean"])
def test_a_folder_that_is_no_factory_is_one_line_and_is_not_made(tmp_path, command):
    (line,) = typed(tmp_path / "typo", command, exit_code=2).splitlines()
    assert "rs-factory init" in line
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize("command", [*NEED_THE_SHEET, "up"])
def test_a_missing_sheet_is_one_line_and_exit_2(shop, command):
    (shop.home / "products.csv").unlink()
    port = ["--port", free_port()] if command == "up" else []
    (line,) = typed(shop.home, *command.split(), *port, exit_code=2).splitlines()
    assert "products.csv" in line


def test_redo_with_no_sheet_is_one_line_and_exit_2(shop):
    (shop.home / "products.csv").unlink()
    (line,) = finished(shop, "redo", "cup", "video", exit_code=2).splitlines()
    assert "products.csv" in line


def test_init_adds_what_is_missing_and_overwrites_nothing(tmp_path):
    typed(tmp_path, "init")
    assert "All is well" in typed(tmp_path, "doctor")
    (tmp_path / "products.csv").write_text("product,status\n")
    before = every_byte(tmp_path)
    (tmp_path / "brands/example/logo.png").unlink()
    assert "Added 1 " in typed(tmp_path, "init")
    assert every_byte(tmp_path) == before


def test_a_new_owner_is_led_from_no_folder_to_a_working_google_sheet(tmp_path, monkeypatch):
    def consent(url, **_):
        threading.Thread(target=lambda: urlopen(url, timeout=30).close()).start()

    monkeypatch.setattr(webbrowser, "get", lambda *_: SimpleNamespace(open=consent))
    monkeypatch.setenv("OAUTHLIB_INSECURE_TRANSPORT", "1")  # the stand-in has no certificate
    home = tmp_path / "shop"
    with TokenServer() as tokens, SheetsServer(tokens) as sheets:
        monkeypatch.setenv("RS_FACTORY_SHEET__BASE_URL", sheets.url)
        said = typed(home, "init", "--sheet", sheets.link, exit_code=2)
        assert str(home / "google-client.json") in said
        assert "rs-factory login" in said

        tokens.write_oauth_client(home / "google-client.json")
        assert f"Signed in as {PERSON}" in typed(home, "login")

        sheets.access = None
        assert f"share it with {PERSON}" in typed(home, "init", "--sheet", sheets.link, exit_code=2)
        assert load_settings(home).sheet.source == "products.csv"

        sheets.access = "editor"
        (home / "products.csv").unlink()
        sample = (home / "factory.toml").read_text()
        typed(home, "init", "--sheet", sheets.link)
        assert (home / "factory.toml").read_text() == sample.replace("products.csv", sheets.link)
        assert not (home / "products.csv").exists()
        assert set(sheets.values()[0]) == set(COLUMNS.usual)

        sheets.append(product="Cup")
        assert "already" in typed(home, "init", "--sheet", sheets.link)
        assert "Cup" in typed(home, "status")
        assert PERSON in typed(home, "doctor")


def test_status_of_a_factory_that_never_ran_changes_nothing(shop):
    shop.append(product="Cup", status="รอทำ", platform="TikTok, IG Reels", created_at="15/1/2570")
    shop.append(product="[red]Star", status="soon", platform="myspace", created_at="one day")
    before = every_byte(shop.home)
    assert "[red]Star" in typed(shop.home, "status")
    cup, star = json.loads(typed(shop.home, "status", "--json"))
    assert every_byte(shop.home) == before
    assert list(cup) == [*COLUMNS.names, "price_read", "out_of_date"]
    assert (cup["status"], cup["platform"]) == ("pending", ["tiktok", "reels"])
    assert cup["created_at"] == "2027-01-15T00:00:00+07:00"
    assert (star["status"], star["platform"], star["created_at"]) == ("soon", ["myspace"], "one day")


def test_status_shows_spending_by_day_and_provider_and_changes_nothing(quick_shop):
    shop = quick_shop
    shop.clock.time = time.time() - 86_400
    shop.use_elevenlabs()
    shop.use_kling()
    shop.add("cup", script="Made for winners. " * 6)
    shop.works.run()
    shop.clock.sleep(86_400)
    shop.type("cup", redo="footage")
    shop.works.run()
    shop.add("")
    before = every_byte(shop.home)
    lines = [line.split() for line in typed(shop.home, "status").splitlines()]
    assert every_byte(shop.home) == before
    header, yesterday, today, budgets = lines[-4:]
    assert header == ["spent", "on", "elevenlabs", "kling", "total"]
    assert yesterday[1:] == ["$0.01", "$0.84", "$0.85"]
    assert today[1:] == ["$0.00", "$0.84", "$0.84"]
    assert budgets[:4] == ["Today", "$0.84", "of", "$20.00."]


@pytest.mark.sweep_only
def test_redo_from_the_command_line_buys_one_take_and_starts_no_other_row(shop):
    shop.use_kling()
    shop.use_google_sheet()
    shop.add("cup", voice="voice.mp3")
    InProcess(shop).run()
    shop.add("waiting")
    assert shop.row("cup")["drive_link"] in finished(shop, "redo", "cup", "footage")
    assert [(row["status"], row["cost"]) for row in shop.rows()] == [("done", "1.68"), ("pending", "")]
    assert len(shop.fal.charges) == 2
