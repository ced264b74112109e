import shutil
import sys
from types import SimpleNamespace

import pytest

from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.google_token import ROBOT
from rs_factory_tests.support import KEYS


@pytest.fixture
def with_accounts(shop):
    shop.use_paid_providers()
    shop.use_google_sheet()
    shop.use_drive()
    shop.add("cup", product="ถ้วยทอง")
    return shop


def failures(shop):
    lines = typed(shop.home, "doctor", exit_code=1).splitlines()
    return {line[8:22].strip(): line[23:] for line in lines if line.startswith("FAILED")}


def test_a_sound_factory_passes_spends_nothing_and_names_its_google_account(with_accounts):
    shop, before = with_accounts, with_accounts.sheets.values()
    assert f"share sheets, folders and photos with {ROBOT}" in typed(shop.home, "doctor")
    assert all(server.count() for server in (shop.claude, shop.elevenlabs, shop.fal, shop.drive))
    assert (shop.charges, shop.sheets.values()) == ((0, 0, 0), before)
    assert list(shop.home.glob(".state/media/*")) == []


def test_every_account_that_fails_is_named_with_its_remedy(with_accounts):
    shop = with_accounts
    shop.claude.bad_key = shop.fal.bad_key = True
    shop.sheets.access, shop.drive.role = "viewer", "reader"
    shop.configure(voice={"model": "eleven_multilingual_v2"})
    found = failures(shop)
    assert found.keys() == {"sheet", "script", "voice", "footage", "delivery"}
    assert f"share it with {ROBOT} as an editor" in found["sheet"]
    assert "ANTHROPIC_API_KEY" in found["script"]
    assert "Thai" in found["voice"]
    assert "FAL_KEY" in found["footage"]
    assert ROBOT in found["delivery"]


def test_a_withdrawn_google_key_is_found_even_when_only_links_in_cells_would_use_it(shop):
    shop.use_drive()
    shop.configure(delivery={"provider": "folder"})
    shop.tokens.revoke()
    assert "save a new key" in failures(shop)["google"]


def test_every_fault_on_this_machine_is_named_with_its_remedy(shop, monkeypatch):
    (shop.home / "products.csv").write_text("product,price\nCup,5\n")
    (shop.home / "brands/example/logo.png").write_text("not a picture")
    shop.add_brand("other", reviw=True)
    shop.configure(
        shop={"default_brand": "nobody"},
        script={"provider": "claude"},
        video={"ffmpeg": "no-such-ffmpeg"},
        delivery={"folder": "voice.mp3/videos"},
        storage={"root": "voice.mp3/media"},
        report={"folder": "voice.mp3/reports"},
        alerts={"urls": ["nonsense://password"]},
        cluster={"broker_url": "redis://127.0.0.1:1/0"},
    )
    (shop.home / ".env").unlink()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5e6))
    remedies = {
        "machines": "Set cluster.database_url" if sys.platform == "linux" else "only on Linux",
        "sheet": 'no "status" column',
        "brands": "shop.default_brand",
        "brand example": "The logo",
        "brand other": "Did you mean review?",
        "script": "Add it to the .env file",
        "ffmpeg": "video.ffmpeg",
        "delivery": "delivery.folder",
        "media store": "storage.root",
        "alerts": "alerts.urls",
        "reports": "report.folder",
        "disk": "rs-factory clean",
    }
    found = failures(shop)
    assert found.keys() == remedies.keys()
    assert {name: said for name, said in found.items() if remedies[name] not in said} == {}


def test_a_key_that_a_vendor_repeats_is_not_shown(shop):
    shop.use_kling()
    shop.fal.fail(Reply(401, {"detail": f"No user has the key {KEYS['FAL_KEY']}"}))
    assert "No user has the key ***" in failures(shop)["footage"]
