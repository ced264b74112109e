"""Keeps each brand's sign-in to its YouTube channel. Google refuses one consent for both Drive and YouTube."""

import json
import shlex
from pathlib import Path

from google.auth.credentials import Credentials

from rs_factory.errors import PauseError
from rs_factory.files import write_whole
from rs_factory.services.google.sign_in import LOGIN_FIELDS, ask_for_consent, person, read_object
from rs_factory.settings import Settings

_SCOPE = "https://www.googleapis.com/auth/youtube.force-ssl"


def login(settings: Settings, brand: str, now: float) -> None:
    granted, reply = ask_for_consent(settings, [_SCOPE])
    if not granted.refresh_token:  # a sign-in that works must not be replaced by this one
        raise refused(brand, "Google gave no lasting sign-in")
    # Google states a lifetime only where there is one, as while the app is in testing.
    seconds = reply.get("refresh_token_expires_in")
    stored = {name: getattr(granted, name) for name in LOGIN_FIELDS} | {
        "lapses_at": seconds and now + seconds
    }
    write_whole(_file(settings, brand), json.dumps(stored).encode(), mode=0o600)


def credentials(settings: Settings, brand: str) -> Credentials:
    stored = read_object(_file(settings, brand))
    if not all(stored.get(name) for name in LOGIN_FIELDS):
        raise PauseError(
            f"The factory is not signed in to YouTube. Run: {command(brand)}",
            f"ยังไม่ได้ลงชื่อเข้าใช้ YouTube กรุณารันคำสั่ง {command(brand)}",
        )
    return person(stored)


def lapses_at(settings: Settings, brand: str) -> float | None:
    return read_object(_file(settings, brand)).get("lapses_at")


def refused(brand: str, detail: str) -> PauseError:
    return PauseError(
        "YouTube does not accept the sign-in. Check that the YouTube Data API is enabled, "
        f"then sign in as the channel: {command(brand)}",
        "YouTube ไม่ยอมรับการลงชื่อเข้าใช้ กรุณาตรวจว่าเปิดใช้ YouTube Data API แล้ว "
        f"จากนั้นลงชื่อเข้าใช้ด้วยบัญชีของช่อง: {command(brand)}",
        detail=detail,
    )


def command(brand: str) -> str:
    return f"rs-factory login --youtube {shlex.quote(brand)}"


def _file(settings: Settings, brand: str) -> Path:
    return settings.state / "youtube" / f"{brand}.json"
