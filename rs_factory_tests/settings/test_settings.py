import re
from pathlib import Path

import pytest

from rs_factory.errors import PauseError, SetupError
from rs_factory.settings import Settings, load_settings

CHECKOUT = Path(__file__).parents[2]


def settings_from(home, toml="", env_file=""):
    (home / "factory.toml").write_text(toml, encoding="utf-8-sig")
    (home / ".env").write_text(env_file)
    return load_settings(home)


def test_the_environment_beats_dot_env_which_beats_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("RS_FACTORY_QUEUE__MAX_ACTIVE", "3")
    env_file = "RS_FACTORY_QUEUE__MAX_ACTIVE=2\nRS_FACTORY_QUEUE__LEASE_SECONDS=20"
    queue = settings_from(tmp_path, "[queue]\nmax_active=1\nlease_seconds=10\npoll_seconds=7", env_file).queue
    assert (queue.max_active, queue.lease_seconds, queue.poll_seconds) == (3, 20, 7)


@pytest.mark.parametrize(
    ("toml", "env_file", "said"),
    [
        ("[video]\nstile = 'loop'", "", "video.stile is not a setting. Did you mean video.style?"),
        ("[bugdet]\nper_day = 1", "", "Did you mean budget?"),
        ("[plan]\ndays_ahead = 7", "", "belong in brands/<brand>/brand.toml"),
        ("[shop]\nurl = 'cups.example'", "", "belong in brands/<brand>/brand.toml"),
        ("max_active = 1", "", "Did you mean queue.max_active?"),
        ("", "RS_FACTORY_QUEUE__MAX_ACTIV=1", "Did you mean queue.max_active?"),
        ("", "RS_FACTORY_QUEU__MAX_ACTIVE=1", "Did you mean queue?"),
        ("", "RS_FACTORY_ALERTS__URLS=mailto://x", "Write lists as JSON"),
        (
            "[voice]\nprovider = 'siri'",
            "",
            "voice.provider: Input should be 'local', 'elevenlabs' or 'google'",
        ),
        ("[budget]\nper_day = -1", "", "budget.per_day"),
        ("[budget]\nper_day = nan", "", "budget.per_day"),
        ("[shop]\ntimezone = 'Mars/Olympus'", "", "shop.timezone"),
        ("[sheet\n", "", "cannot be read"),
    ],
)
def test_a_mistake_is_named_in_one_line(tmp_path, toml, env_file, said):
    with pytest.raises(SetupError, match=re.escape(said)) as raised:
        settings_from(tmp_path, toml, env_file)
    assert "\n" not in str(raised.value)


def test_a_missing_key_pauses_the_line_and_says_where_it_goes(tmp_path):
    with pytest.raises(PauseError, match=r"FAL_KEY is not set.*\.env"):
        settings_from(tmp_path, env_file="FAL_KEY=").key("FAL_KEY")


def test_a_key_exported_blank_does_not_hide_the_one_in_dot_env(tmp_path, monkeypatch):
    monkeypatch.setenv("FAL_KEY", "")
    assert settings_from(tmp_path, env_file="FAL_KEY=abc:123").key("FAL_KEY") == "abc:123"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp874"])
def test_settings_are_read_however_notepad_saved_them(tmp_path, encoding):
    (tmp_path / "factory.toml").write_bytes('sheet.source = "สินค้า.csv"\r\n'.encode(encoding))
    (tmp_path / ".env").write_bytes("FAL_KEY=abc:123\r\n# คีย์ของร้าน\r\n".encode(encoding))
    settings = load_settings(tmp_path)
    assert (settings.sheet.source, settings.key("FAL_KEY")) == ("สินค้า.csv", "abc:123")


def test_an_unknown_encoding_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"sheet\.encoding: .*cp874"):
        settings_from(tmp_path, 'sheet.encoding = "thai excel"')


def test_keys_and_passwords_are_blanked_out_of_any_text(tmp_path):
    toml = "[cluster]\ndatabase_url = 'postgresql://factory:hunter2@db/x'"
    settings = settings_from(tmp_path, toml, "FAL_KEY=abc:123")
    assert settings.redact("key abc:123, password hunter2") == "key ***, password ***"
    assert "abc:123" not in repr(settings)


def test_every_setting_is_documented():
    manual = (CHECKOUT / "docs/reference/settings.md").read_text()
    sections = {name: field.default for name, field in Settings.model_fields.items() if not field.exclude}
    keys = [f"{name}.{key}" for name, section in sections.items() for key in dict(section)]
    recurring = ("base_url", "timeout_seconds", "concurrency")
    assert [key for key in keys if f"`{key}`" not in manual and not key.endswith(recurring)] == []
