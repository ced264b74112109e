"""LINE's Messaging API: broadcasts that a retry key makes repeatable for a day, and the month's quota.

It also shows `public_folder` under /public/, as the shop's web server would.
"""

import json
import re
import uuid

import httpx

from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.social import Published, SocialServer, jpeg_size, utf16_length

TOKEN = "hush+line/token="


class LineServer(SocialServer):
    def __init__(self, clock, public_folder):
        super().__init__(clock)
        self.public_folder = public_folder
        self.quota, self.used, self.friends = 1_000_000, 0, 120
        # Friends whose age, sex and region LINE does not know.
        self.untargeted = 0
        self.counts = {"views": 1200, "clicks": 45}
        self._keys, self._metric = {}, "uniqueMediaPlayed"
        # The last carousel.
        self.flex = None

    def error(self, status):
        return Reply(
            status, {"message": "The API rate limit has been exceeded." if status == 429 else "Error"}
        )

    def handle(self, request):
        if request.path.startswith("/public/"):
            file = self.public_folder / request.path.removeprefix("/public/")
            return Reply(200, file.read_bytes()) if file.is_file() else Reply(404)
        if self.revoked or request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return Reply(401, {"message": "Authentication failed."})
        if request.method == "POST":
            if problem := self._problem(request.json()["messages"]):
                return Reply(
                    400, {"message": "The request body has 1 error(s)", "details": [{"message": problem}]}
                )
            return self._broadcast(request) if request.path == "/message/broadcast" else Reply(200, {})
        answer = {
            "/info": {"basicId": "@example", "displayName": "Example Trophies"},
            "/message/quota": {"type": "limited", "value": self.quota} if self.quota else {"type": "none"},
            "/message/quota/consumption": {"totalUsage": self.used},
            "/insight/followers": {"status": "ready", "followers": self.friends + 15, "blocks": 15}
            | {"targetedReaches": self.friends - self.untargeted},
            "/insight/message/event": {
                "overview": {self._metric: self.counts.get("views"), "uniqueClick": self.counts.get("clicks")}
            },
        }.get(request.path)
        known = request.param("requestId") in (None, *(id for id, _ in self._keys.values()))
        return Reply(200, answer) if answer and known else Reply(404, {"message": "Not found"})

    def _problem(self, messages):
        for message in messages:
            if message["type"] == "text" and not 0 < utf16_length(message["text"]) <= 5000:
                return "Length must be between 1 and 5000"
            if message["type"] == "flex" and (problem := _flex_problem(message)):
                return problem
            addresses = (value for name, value in message.items() if name.endswith("Url"))
            # Loopback has no certificate.
            if not all(
                re.fullmatch(r"(https://|http://127\.0\.0\.1:)[!-~]{1,1990}", url) for url in addresses
            ):
                return "Must be a valid HTTPS URL"
        return ""

    def _broadcast(self, request):
        key = uuid.UUID(request.headers.get("X-Line-Retry-Key", str(uuid.uuid4())))
        accepted, at = self._keys.get(key, ("", 0))
        if self.clock.now() < at + 86400:
            return Reply(
                409,
                {"message": "The retry key is already accepted"},
                {"X-Line-Accepted-Request-Id": accepted},
            )
        if self.quota and self.used + self.friends > self.quota:
            return Reply(429, {"message": "You have reached your monthly limit."})
        self.used += self.friends
        self._keys[key] = (id := str(uuid.uuid4()), self.clock.now())
        media, *texts = request.json()["messages"]
        post = Published("".join(message["text"] for message in texts), b"", "https://manager.line.biz/")
        if media["type"] == "flex":
            self.flex, self._metric = media, "uniqueImpression"
            shown = (self._fetched(card["hero"]["url"]) for card in media["contents"]["contents"])
            # LINE takes the message, and phones show no picture that is larger.
            post.pictures = [(file, media["altText"]) for file in shown if max(jpeg_size(file)) <= 1024]
        else:
            self.preview, post.file = map(
                self._fetched, (media["previewImageUrl"], media["originalContentUrl"])
            )
        self.posts.append(post)
        return Reply(200, {}, {"X-Line-Request-Id": id})

    def _fetched(self, url):
        if url.startswith(self.url):
            return (self.public_folder / url.rpartition("/")[2]).read_bytes()
        return httpx.get(url, trust_env=False).content


def _flex_problem(message):
    cards = message["contents"]["contents"]
    if not 0 < utf16_length(message["altText"]) <= 1500 or not 0 < len(cards) <= 12:
        return "must be 1 to 12 bubbles, with an altText"
    if len(json.dumps(message["contents"], ensure_ascii=False).encode()) > 50_000:
        return "too large flex message"
    for card in cards:
        action = card["footer"]["contents"][0]["action"]
        if not all(line["text"] for line in card["body"]["contents"]) or not 0 < len(action["label"]) <= 40:
            return "must be non-empty text"
        if action["type"] == "uri" and not re.fullmatch(r"(https?|line|tel):[!-~]{1,994}", action["uri"]):
            return "invalid uri"
        if action["type"] == "message" and not 0 < utf16_length(action["text"]) <= 300:
            return "invalid message action"
    return ""
