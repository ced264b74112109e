"""Signs in to Google as a service account, or as the person who ran `rs-factory login`."""

import json
import webbrowser
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from google.auth import jwt
from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError, TransportError
from google.oauth2 import credentials as user_account
from google.oauth2 import service_account

from rs_factory.errors import FactoryError, PauseError, SetupError
from rs_factory.files import write_whole
from rs_factory.services.http import Vendor, is_busy
from rs_factory.settings import Settings

_API = "https://www.googleapis.com/auth/"
# The narrower drive.file scope cannot see folders and photos that people made themselves.
_SCOPES = [_API + "spreadsheets", _API + "drive"]
LOGIN_FIELDS = ("refresh_token", "token_uri", "client_id", "client_secret")
_TOKEN_SECONDS = 30
_CONSENT_SECONDS = 600
# Without this, a second login gets no refresh token.
_CONSENT = {"prompt": "consent"}
# Servers often have a text browser, and Google's sign-in page does not work in one.
_TEXT_BROWSERS = ("www-browser", "links", "elinks", "lynx", "w3m")


class _AsksOnce:
    """Bounds a token call, and turns off the sleeping retries that google-auth has no switch for."""

    def refresh(self, request: Any) -> None:
        def once(**call: Any) -> Any:
            # A session binds its own timeout into the request that it passes.
            timeout = getattr(request, "keywords", {}).get("timeout") or _TOKEN_SECONDS
            reply = request(**call | {"timeout": timeout})
            if is_busy(reply.status):
                raise TransportError(f"the token service answered {reply.status}")
            if reply.status == 200 and b'"access_token"' not in reply.data:
                raise TransportError("the answer held no token")  # a Wi-Fi portal's page, say
            return reply

        super().refresh(once)  # type: ignore[misc]  # mixed into a Credentials class below


class _ServiceAccount(_AsksOnce, service_account.Credentials):
    pass


class _Person(_AsksOnce, user_account.Credentials):
    pass


def credentials(settings: Settings) -> Credentials:
    """Return credentials that fetch and refresh their own token. Making them sends no request."""
    if not settings.google.service_account:
        return person(_stored_login(settings))
    try:
        account: Credentials = _service_account(json.dumps(_key(settings))).with_scopes(_SCOPES)
    except (ValueError, TypeError):
        raise _bad_key(settings) from None
    return account


def person(stored: dict[str, Any]) -> Credentials:
    # from_authorized_user_info would ignore token_uri.
    return _Person(None, **{name: stored[name] for name in LOGIN_FIELDS})  # type: ignore[no-untyped-call]


@lru_cache(maxsize=1)
def _service_account(key: str) -> Any:
    """Load a service account's key. It is cached, since checking a private key takes 50 ms."""
    return _ServiceAccount.from_service_account_info(json.loads(key))  # type: ignore[no-untyped-call]


def account_name(settings: Settings) -> str:
    """Return the email address that a sheet, a folder or a photo must be shared with."""
    if settings.google.service_account:
        return str(_key(settings)["client_email"])
    return str(_stored_login(settings)["email"])


def access_token(account: Credentials, refused: Callable[[str], FactoryError], seconds: float = 0) -> str:
    """Return an access token, which is fetched if there is none or it has expired."""
    from google.auth.transport.requests import Request

    try:
        if not account.valid:
            account.refresh(partial(Request(), timeout=seconds))
    except GoogleAuthError as error:
        raise _token_error(error, refused) from None
    return str(account.token)


def sign_in_error(error: GoogleAuthError, settings: Settings) -> FactoryError:
    """Translate a failed token call into the factory's error."""
    return _token_error(error, partial(refusal_of_sign_in, settings))


def _token_error(error: GoogleAuthError, refused: Callable[[str], FactoryError]) -> FactoryError:
    if isinstance(error, TransportError) or error.retryable:
        return Vendor("Google sign-in").busy(str(error))
    return refused(str(error.args[0]) if error.args else "")


def refusal_of_sign_in(settings: Settings, detail: str) -> PauseError:
    if key := settings.google.service_account:
        return PauseError(
            "Google refused the service account's key. "
            f"Check this computer's clock, or save a new key as {key}.",
            f"Google ไม่ยอมรับคีย์ของบัญชีบริการ กรุณาตรวจเวลาของเครื่องนี้ หรือสร้างคีย์ใหม่แล้วบันทึกเป็น {key}",
            detail=detail,
        )
    return PauseError(
        "The Google sign-in has expired or was withdrawn. Run: rs-factory login",
        "การลงชื่อเข้าใช้ Google หมดอายุหรือถูกยกเลิกแล้ว กรุณารันคำสั่ง rs-factory login",
        detail=detail,
    )


def login(settings: Settings) -> str:
    """Ask for consent in a browser, here or elsewhere, keep the token, and return the account's address."""
    if settings.google.service_account:
        raise SetupError(
            "This factory signs in as a service account, which needs no login. "
            "To use your own account instead, remove google.service_account from factory.toml."
        )
    granted, _ = ask_for_consent(settings, [*_SCOPES, "openid", _API + "userinfo.email"])
    # Unverified is enough: it came straight from the token service, and is only ever shown.
    email = str(jwt.decode(granted.id_token, verify=False)["email"])
    stored = {name: getattr(granted, name) for name in LOGIN_FIELDS} | {"email": email}
    write_whole(_login_file(settings), json.dumps(stored).encode(), mode=0o600)
    return email


def ask_for_consent(settings: Settings, scopes: list[str]) -> tuple[Any, dict[str, Any]]:
    """Ask the user for consent, and return the credentials and the token service's whole reply."""
    from google_auth_oauthlib.flow import InstalledAppFlow, WSGITimeoutError
    from oauthlib.oauth2 import OAuth2Error  # type: ignore[import-untyped]

    client_file = settings.path(settings.google.oauth_client)
    client = read_object(client_file)
    try:
        flow = InstalledAppFlow.from_client_config({"installed": client["installed"]}, scopes)
    except (KeyError, ValueError):
        raise SetupError(
            f"{client_file} is missing or is not a Google OAuth client. Make one of the type "
            '"Desktop app" in the Google Cloud console and save it there (see docs/how-to/shared-sheet.md).'
        ) from None
    flow.fetch_token = partial(flow.fetch_token, timeout=_TOKEN_SECONDS)
    try:
        if _has_browser():
            flow.run_local_server(host="127.0.0.1", port=0, timeout_seconds=_CONSENT_SECONDS, **_CONSENT)
        else:
            _consent_elsewhere(flow)
    except Warning:  # how oauthlib says that fewer scopes were granted
        raise SetupError(
            "The factory needs all that it asked for. Run the same rs-factory login again and tick every box."
        ) from None
    except (OAuth2Error, WSGITimeoutError, OSError, EOFError, ValueError) as error:
        raise SetupError(
            "The sign-in did not finish. Run rs-factory login again.", detail=str(error)
        ) from None
    return flow.credentials, flow.oauth2session.token


def _consent_elsewhere(flow: Any) -> None:
    """Ask for consent by a pasted address, since Google's flow for devices does not cover all of Drive."""
    flow.redirect_uri = "http://127.0.0.1:8765/"
    link, _ = flow.authorization_url(**_CONSENT)
    pasted = input(
        f"This machine has no browser. Open this link on another computer:\n\n{link}\n\n"
        "Once you have agreed, that browser shows a page that cannot be reached.\n"
        "Paste that page's whole address here: "
    )
    # Nothing is sent to this address, but oauthlib reads only https ones.
    flow.fetch_token(authorization_response=f"https://127.0.0.1/?{pasted.strip().partition('?')[2]}")


def _has_browser() -> bool:
    try:
        return getattr(webbrowser.get(), "name", "") not in _TEXT_BROWSERS
    except webbrowser.Error:
        return False


def _login_file(settings: Settings) -> Path:
    return settings.state / "google-token.json"


def _stored_login(settings: Settings) -> dict[str, Any]:
    stored = read_object(_login_file(settings))
    if not all(stored.get(name) for name in (*LOGIN_FIELDS, "email")):
        raise SetupError(
            "The factory is not signed in to Google. Run rs-factory login, or set google.service_account.",
            "ยังไม่ได้ลงชื่อเข้าใช้ Google กรุณารันคำสั่ง rs-factory login หรือตั้งค่า google.service_account",
        )
    return stored


def _key(settings: Settings) -> dict[str, Any]:
    key = read_object(settings.path(settings.google.service_account))
    if not key.get("client_email"):
        raise _bad_key(settings)
    return key


def _bad_key(settings: Settings) -> SetupError:
    # The setting itself is not repeated: someone may have pasted the key into it.
    return SetupError(
        "The file that google.service_account names is missing or is not a service account's key. "
        f"Download a JSON key from the Google Cloud console into {settings.home}, and give its name.",
        "ไม่พบไฟล์ที่ระบุใน google.service_account หรือไฟล์นั้นไม่ใช่คีย์ของบัญชีบริการ "
        f"กรุณาดาวน์โหลดคีย์แบบ JSON จาก Google Cloud console มาไว้ที่ {settings.home} แล้วใส่ชื่อไฟล์ให้ตรงกัน",
    )


def read_object(file: Path) -> dict[str, Any]:
    """Read a JSON object from a file. Return an empty one if the file is missing or holds anything else."""
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}
