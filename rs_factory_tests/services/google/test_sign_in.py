import json
import os
import threading
import webbrowser
from urllib.request import urlopen

import httpx
import pytest
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import AuthorizedSession

from rs_factory.engine.storage import gcs_project
from rs_factory.errors import PassingError, PauseError, SetupError
from rs_factory.services.google.sign_in import account_name, credentials, login, sign_in_error
from rs_factory_tests.servers.base import FAULT_KINDS, Reply, Server
from rs_factory_tests.servers.google_token import PERSON, ROBOT, TokenServer
from rs_factory_tests.support import make_settings
from rs_factory_tests.windows.permissions import is_private


class WhoAmI(Server):
    def handle(self, request):
        return Reply(200, self.tokens.account(request)) if self.tokens.accepts(request) else Reply(401)


class Browser:
    def open(self, url, **_):
        threading.Thread(target=lambda: urlopen(url, timeout=10).close()).start()


@pytest.fixture
def tokens():
    with TokenServer() as server:
        yield server


@pytest.fixture
def api(tokens):
    with WhoAmI() as server:
        server.tokens = tokens
        yield server


@pytest.fixture
def at_a_browser(tmp_path, tokens, monkeypatch):
    monkeypatch.setattr(webbrowser, "get", lambda *_: Browser())
    monkeypatch.setenv("OAUTHLIB_INSECURE_TRANSPORT", "1")  # the stand-in has no certificate
    tokens.write_oauth_client(tmp_path / "google-client.json")
    return make_settings(tmp_path)


@pytest.fixture(params=[ROBOT, PERSON])
def signed_in(request, tmp_path, tokens):
    tokens.write_login(tmp_path)
    tokens.write_service_account(tmp_path / "key.json")
    return make_settings(tmp_path, google={"service_account": "key.json" if request.param == ROBOT else ""})


def failure(settings, api):
    with pytest.raises(GoogleAuthError) as raised:
        AuthorizedSession(credentials(settings)).get(api.url, timeout=0.2)
    return sign_in_error(raised.value, settings)


def test_login_keeps_a_token_that_only_its_owner_can_read(at_a_browser, api):
    assert login(at_a_browser) == account_name(at_a_browser) == PERSON
    assert AuthorizedSession(credentials(at_a_browser)).get(api.url).json() == PERSON
    assert [is_private(file) for file in at_a_browser.state.iterdir()] == [True]


@pytest.mark.parametrize(
    ("answer", "value", "remedy"),
    [
        ("consents", False, "did not finish"),
        ("unticked", "https://www.googleapis.com/auth/drive", "every box"),
    ],
)
def test_a_refused_login_keeps_the_earlier_one(at_a_browser, tokens, api, answer, value, remedy):
    tokens.write_login(at_a_browser.home)
    setattr(tokens, answer, value)
    with pytest.raises(SetupError, match=remedy):
        login(at_a_browser)
    assert AuthorizedSession(credentials(at_a_browser)).get(api.url).json() == PERSON


@pytest.fixture
def paste(at_a_browser, monkeypatch):
    """Logs in on a server with only lynx. `copied` gives what the person pastes of the page's address."""

    def paste(copied):
        def person(prompt):
            [link] = [word for word in prompt.split() if word.startswith("http")]
            return copied(httpx.get(link).headers["Location"])

        monkeypatch.setattr(webbrowser, "get", lambda *_: webbrowser.GenericBrowser("lynx"))
        monkeypatch.setattr("builtins.input", person)
        return login(at_a_browser)

    return paste


def test_a_machine_with_no_screen_signs_in_from_a_pasted_address(paste, at_a_browser, api):
    assert paste(lambda address: f" {address.removeprefix('http://')} ") == PERSON
    assert AuthorizedSession(credentials(at_a_browser)).get(api.url).json() == PERSON


@pytest.mark.parametrize("spoil", [lambda _: "", lambda address: address.replace("state=", "state=other")])
def test_an_address_that_is_not_this_logins_signs_nobody_in(paste, at_a_browser, spoil):
    with pytest.raises(SetupError, match="did not finish"):
        paste(spoil)
    assert not at_a_browser.state.exists()


def test_login_without_a_client_file_says_how_to_make_one(tmp_path):
    with pytest.raises(SetupError, match="Desktop app"):
        login(make_settings(tmp_path))


def test_login_is_refused_when_its_token_would_never_be_used(tmp_path):
    with pytest.raises(SetupError, match="needs no login"):
        login(make_settings(tmp_path, google={"service_account": "key.json"}))


def test_an_expired_token_is_refreshed(signed_in, tokens, api):
    session = AuthorizedSession(credentials(signed_in))
    session.get(api.url)
    tokens.expire_tokens()
    assert session.get(api.url).json() == account_name(signed_in)
    assert tokens.count("POST /token") == 2


def test_a_withdrawn_sign_in_pauses_the_line_with_its_own_remedy(signed_in, tokens, api):
    tokens.revoke()
    error = failure(signed_in, api)
    assert isinstance(error, PauseError)
    assert ("key.json" if signed_in.google.service_account else "rs-factory login") in str(error)


@pytest.mark.parametrize("fault", [*FAULT_KINDS, Reply(200, b"<html>Hotel Wi-Fi</html>")])
def test_a_token_outage_is_passing_and_is_not_retried_by_the_sdk(signed_in, tokens, api, fault):
    tokens.fail(fault)
    assert isinstance(failure(signed_in, api), PassingError)
    assert tokens.count() == 1


def test_default_credentials_are_never_used(tmp_path, tokens, monkeypatch):
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tokens.write_service_account(tmp_path / "a")))
    with pytest.raises(SetupError, match="rs-factory login"):
        credentials(make_settings(tmp_path))


def test_a_key_in_the_users_own_folder_serves_the_media_store_too(tmp_path, tokens, monkeypatch):
    for name in ("HOME", "USERPROFILE", "GOOGLE_APPLICATION_CREDENTIALS"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("STORAGE_EMULATOR_HOST", raising=False)
    key = tokens.write_service_account(tmp_path / "key.json")
    gcs_project(make_settings(tmp_path / "factory", google={"service_account": "~/key.json"}))
    assert os.environ["GOOGLE_APPLICATION_CREDENTIALS"] == str(key)


@pytest.mark.parametrize(
    "content", [None, "{", "[]", json.dumps({"client_email": "a", "token_uri": "b", "private_key": "hush"})]
)
def test_a_bad_key_file_is_explained_without_its_contents(tmp_path, content):
    if content:
        (tmp_path / "key.json").write_text(content)
    with pytest.raises(SetupError, match="Download a JSON key") as raised:
        credentials(make_settings(tmp_path, google={"service_account": "key.json"}))
    assert "hush" not in str(raised.value)
