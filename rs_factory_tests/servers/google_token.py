"""Google's sign-in: the consent page, and the token endpoint for people and service accounts."""

import base64
import hashlib
import json
import secrets
import time
from functools import cache
from urllib.parse import parse_qsl, urlencode

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import crypt, jwt

from rs_factory_tests.servers.base import Reply, Server

ROBOT = "factory@example-project.iam.gserviceaccount.com"
PERSON = "owner@example.com"
CLIENT = {"client_id": "desktop.apps.example.com", "client_secret": "client-secret"}


@cache
def _key_pair():
    """Short, because each test's client checks it, and a key of Google's length takes 50 ms to check."""
    key, pem = rsa.generate_private_key(65537, 1024), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private.decode(), key.public_key().public_bytes(pem, serialization.PublicFormat.PKCS1)


def _refusal(error):
    return Reply(400, {"error": error, "error_description": "Bad Request"})


class TokenServer(Server):
    def __init__(self):
        super().__init__()
        # What the person does on the consent page.
        self.consents, self.unticked = True, ""
        self.revoked = False
        # An app that has not been published gets sign-ins that last a week.
        self.in_testing = False
        self._codes, self._refresh_tokens, self._access_tokens = {}, set(), {}

    def write_service_account(self, path):
        key = {"type": "service_account", "project_id": "example-project", "client_email": ROBOT}
        path.write_text(json.dumps(key | {"private_key": _key_pair()[0], "token_uri": f"{self.url}/token"}))
        return path

    def write_oauth_client(self, path):
        addresses = {"auth_uri": f"{self.url}/auth", "token_uri": f"{self.url}/token"}
        path.write_text(json.dumps({"installed": CLIENT | addresses}))
        return path

    def write_login(self, home, file="google-token.json"):
        """Leave a factory folder as `rs-factory login` would."""
        self._refresh_tokens.add(token := secrets.token_urlsafe())
        stored = CLIENT | {"refresh_token": token, "token_uri": f"{self.url}/token", "email": PERSON}
        (home / ".state" / file).parent.mkdir(parents=True, exist_ok=True)
        (home / ".state" / file).write_text(json.dumps(stored))

    def account(self, request):
        """Whose live token a request to another server carries, or None."""
        return self._access_tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))

    def accepts(self, request):
        return self.account(request) is not None

    def expire_tokens(self):
        self._access_tokens.clear()

    def revoke(self):
        self.revoked = True
        self.expire_tokens()

    def handle(self, request):
        if str(request) == "GET /auth":
            return self._consent({name: values[0] for name, values in request.query.items()})
        if str(request) != "POST /token":
            return Reply(404)
        form = dict(parse_qsl(request.body.decode()))
        grants = {
            "urn:ietf:params:oauth:grant-type:jwt-bearer": self._for_assertion,
            "authorization_code": self._for_code,
            "refresh_token": self._for_refresh_token,
        }
        if form.get("grant_type") not in grants:
            return _refusal("unsupported_grant_type")
        return (not self.revoked and grants[form["grant_type"]](form)) or _refusal("invalid_grant")

    def _consent(self, asked):
        if asked["client_id"] != CLIENT["client_id"] or not asked["redirect_uri"].startswith("http://127."):
            return _refusal("invalid_request")
        self._codes[code := secrets.token_urlsafe()] = asked
        answer = {"state": asked["state"]} | ({"code": code} if self.consents else {"error": "access_denied"})
        return Reply(302, headers={"Location": f"{asked['redirect_uri']}?{urlencode(answer)}"})

    def _for_assertion(self, form):
        try:
            claims = jwt.decode(form["assertion"], certs=_key_pair()[1])
        except ValueError:
            return None
        return self._grant(ROBOT) if claims["iss"] == ROBOT and claims.get("scope") else None

    def _for_code(self, form):
        asked = self._codes.pop(form["code"], None)
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        if not asked or asked["code_challenge"] != proof.decode().rstrip("="):
            return None
        claims = {"email": PERSON, "iat": int(time.time()), "exp": int(time.time()) + 3600}
        extra = {
            "scope": " ".join(scope for scope in asked["scope"].split() if scope != self.unticked),
            "id_token": jwt.encode(crypt.RSASigner.from_string(_key_pair()[0]), claims).decode(),
        }
        if self.in_testing:
            extra["refresh_token_expires_in"] = 7 * 86400
        if asked.get("access_type") == "offline":
            extra["refresh_token"] = secrets.token_urlsafe()
            self._refresh_tokens.add(extra["refresh_token"])
        return self._grant(PERSON, **extra)

    def _for_refresh_token(self, form):
        known = form["refresh_token"] in self._refresh_tokens and CLIENT.items() <= form.items()
        return self._grant(PERSON) if known else None

    def _grant(self, account, **extra):
        self._access_tokens[token := f"ya29.{secrets.token_urlsafe()}"] = account
        return Reply(200, {"access_token": token, "expires_in": 3599, "token_type": "Bearer"} | extra)
