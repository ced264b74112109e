"""Zernio, which posts to many networks: presigned uploads, and posts that a key makes repeatable for a day."""

import math
import secrets
from dataclasses import dataclass

from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.social import Published, SocialServer, utf16_length

ACCOUNT, KEY = "64e1f0a9", "sk_hush-zernio-key"
# Failures as (category, message). Zernio's guide gives the messages, and not which category each has.
REFUSED = ("user_content", "TikTok refused the video")
TIMED_OUT = (
    "platform_error",
    "Publishing failed during platform API call (timeout waiting for platform response)",
)
NOT_FETCHED = (
    "system_error",
    "TikTok video upload failed: Your video URL returned an error (download failed)",
)
DAILY_LIMIT = ("user_abuse", "You have created too many posts in the last 24 hours via the API.")
AT_CAPACITY = (None, "TikTok direct posting is at capacity right now.")
SPAM = ("user_abuse", "TikTok flagged this post as potentially risky (spam_risk)")
TOO_MANY_DRAFTS = ("user_abuse", "TikTok allows only 5 pending drafts per account in any 24-hour period")
# For each network, the most characters and the most pictures.
_TAKES = {
    "tiktok": (2200, 35), "instagram": (2200, 10), "facebook": (63_206, 10), "youtube": (5000, 0),
    "threads": (500, 10), "pinterest": (500, 1), "googlebusiness": (1500, 1), "linkedin": (3000, 20),
    "twitter": (280, 4), "bluesky": (300, 4), "telegram": (1024, 10), "reddit": (40_000, 1),
    "snapchat": (2200, 1), "discord": (2000, 10), "slack": (40_000, 10),
}  # fmt: skip
ACCOUNTS = {network: ACCOUNT if network == "tiktok" else f"id-{network}" for network in _TAKES}


@dataclass
class Job:
    id: str
    key: str
    body: dict
    at: float
    failure: tuple[str | None, str] | None
    # When Zernio learns that TikTok took the post after all.
    recovers_at: float = math.inf
    is_held: bool = False


class ZernioServer(SocialServer):
    def __init__(self, clock):
        super().__init__(clock)
        self.files, self.jobs, self.drafts = {}, {}, []
        # How a bad video fails. With `recovery_seconds`, it is live all the same, and Zernio says so that late.
        self.failure, self.recovery_seconds = REFUSED, None
        # Zernio keeps new posts as "scheduled", as it does beyond its daily cap.
        self.holds_posts = False
        self.health = {"status": "healthy", "permissions": {"canPost": True}, "issues": []}
        self.has_analytics, self.gives_links = True, True
        self._presigned = {}

    def error(self, status):
        return Reply(status, {"error": "Too many requests" if status == 429 else "Internal server error"})

    def handle(self, request):
        if request.path.startswith("/bucket/"):
            return self._bucket(request)
        if self.revoked or request.headers.get("Authorization") != f"Bearer {KEY}":
            return Reply(401, {"error": "Unauthorized"})
        if job := self.jobs.get(request.path.removeprefix("/posts/")):
            return (
                self._delete(job)
                if request.method == "DELETE"
                else Reply(200, {"post": self._described(job)})
            )
        connected = [{"_id": id, "platform": name, "username": "example"} for name, id in ACCOUNTS.items()]
        route = {
            "POST /media/presign": self._presign,
            "POST /posts": self._create,
            "GET /posts": self._list,
            "GET /analytics": self._analytics,
            "GET /accounts": lambda _: Reply(200, {"accounts": connected}),
            **{f"GET /accounts/{id}/health": lambda _: Reply(200, self.health) for id in ACCOUNTS.values()},
        }.get(str(request))
        return route(request) if route else Reply(404, {"error": "Not found"})

    def _presign(self, request):
        path = f"/bucket/{secrets.token_hex(4)}"
        self._presigned[path] = self.clock.now(), request.json()["contentType"]
        return Reply(
            200, {"uploadUrl": f"{self.url}{path}?sig=hush", "publicUrl": self.url + path, "expiresIn": 3600}
        )

    def _bucket(self, request):
        if "Authorization" in request.headers:
            return Reply(400, b"<Error><Code>InvalidArgument</Code></Error>")
        if request.method == "GET":
            return Reply(200, self.files[request.path]) if request.path in self.files else Reply(404)
        self.uploaded_bytes += len(request.body)
        signed_at, kind = self._presigned[request.path]
        if self.clock.now() > signed_at + 3600 or request.headers["Content-Type"] != kind:
            return Reply(403, b"<Error><Code>AccessDenied</Code></Error>")
        self.files[request.path] = request.body
        return Reply()

    def _create(self, request):
        body, key = request.json(), request.headers.get("Idempotency-Key")
        for job in (job for job in self.jobs.values() if self.clock.now() < job.at + 86400):
            if job.key == key:
                return Reply(200, {"post": self._described(job)})
            if not job.failure and all(job.body[name] == body[name] for name in ("content", "mediaItems")):
                return Reply(409, {"error": "Duplicate content", "details": {"existingPostId": job.id}})
        (target,), options = body["platforms"], body.get("tiktokSettings", {})
        if ACCOUNTS.get(target["platform"]) != target["accountId"]:
            return Reply(403, {"error": "Account not found", "code": "ACCOUNT_DISCONNECTED"})
        if not self._is_valid(body, target, options):
            return Reply(400, {"error": "Invalid post"})
        files = [(self.files[self._path(item)], item.get("altText", "")) for item in body["mediaItems"]]
        file, pictures = (files[0][0], []) if body["mediaItems"][0]["type"] == "video" else (b"", files)
        failure = self.failure if self.take_bad_video() else None
        if options.get("draft") and len(self.drafts) >= 5:
            failure = TOO_MANY_DRAFTS
        job = Job(secrets.token_hex(6), key, body, self.clock.now(), failure, is_held=self.holds_posts)
        self.jobs[job.id] = job
        goes_out = not job.is_held and (not failure or self.recovery_seconds is not None)
        if goes_out and failure:
            job.recovers_at = job.at + self.recovery_seconds
        if goes_out and options.get("draft"):
            self.drafts.append(
                Published("", file, pictures=pictures)
            )  # a draft keeps none of the post's fields
        elif goes_out:
            text, is_ai = options.get("description", body["content"]), options.get("videoMadeWithAi", False)
            self.posts.append(Published(text, file, _link(job), is_ai, pictures=pictures))
        return Reply(207 if failure else 201, {"post": self._described(job)})

    def _path(self, item):
        return item["url"].removeprefix(self.url)

    def _is_valid(self, body, target, tiktok):
        network, items = target["platform"], body["mediaItems"]
        if not items or any(self._path(item) not in self.files for item in items):
            return False
        if any(not self._presigned[self._path(item)][1].startswith(item["type"]) for item in items):
            return False
        (characters, pictures), is_video = _TAKES[network], items[0]["type"] == "video"
        if utf16_length(body["content"]) > characters or len(items) > (1 if is_video else pictures):
            return False
        if network == "tiktok":
            required = {"privacyLevel", "allowComment", *(("allowDuet", "allowStitch") if is_video else ())}
            is_unlabelled = tiktok.get("videoMadeWithAi") and not (is_video or tiktok.get("draft"))
            consent = tiktok.get("contentPreviewConfirmed") and tiktok.get("expressConsentGiven")
            return consent and required <= set(tiktok) and not is_unlabelled
        if network == "discord":
            return "channelId" in target.get("platformSpecificData", {})
        return not (network == "googlebusiness" and is_video) and not (
            network == "telegram" and "<" in body["content"]
        )

    def _delete(self, job):
        if self._described(job)["status"] == "published":
            return Reply(
                400, {"error": "Published posts cannot be deleted", "code": "invalid_resource_state"}
            )
        del self.jobs[job.id]
        return Reply(200, {"message": "Post deleted successfully"})

    def _described(self, job):
        tiktok = {"status": "processing"}
        if job.is_held:
            tiktok = {"status": "pending"}
        elif self.processed(job.at) and job.failure and self.clock.now() < job.recovers_at:
            tiktok = {"status": "failed", "errorCategory": job.failure[0], "errorMessage": job.failure[1]}
        elif self.processed(job.at):
            has_link = self.gives_links and self.processed(job.at + self.processing_seconds)
            tiktok = {"status": "published"} | ({"platformPostUrl": _link(job)} if has_link else {})
        status = tiktok["status"].replace("processing", "publishing").replace("pending", "scheduled")
        return {"_id": job.id, "status": status, "platforms": [tiktok], "metadata": job.body.get("metadata")}

    def _list(self, request):
        page, limit = int(request.param("page", 1)), min(int(request.param("limit", 10)), 10)
        posts = [self._described(job) for job in reversed(self.jobs.values())]
        paging = {"page": page, "pages": -(-len(posts) // limit)}
        return Reply(200, {"posts": posts[(page - 1) * limit : page * limit], "pagination": paging})

    def _analytics(self, request):
        if not self.has_analytics:
            return Reply(402, {"error": "Analytics add-on required"})
        if request.param("postId") not in self.jobs:
            return Reply(404, {"error": "Post not found"})
        return Reply(200, {"analytics": self.counts, "syncStatus": "synced"})


def _link(job):
    return f"https://www.{job.body['platforms'][0]['platform']}.com/@example/video/{job.id}"
