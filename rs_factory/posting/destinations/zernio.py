"""Posts to any network that Zernio serves."""

import html
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from rs_factory.errors import FactoryError, JobFailed, NotFound, PassingError, PauseError, RowError, Text
from rs_factory.posting.channels import Channel, short_title, without_angles
from rs_factory.posting.destination import (
    CannotSay,
    Counts,
    Finding,
    HandedOver,
    Handle,
    Live,
    NotLive,
    Processing,
)
from rs_factory.posting.destinations.account import AccountDestination
from rs_factory.posting.post import Post
from rs_factory.services import apprise
from rs_factory.services.http import LimitReached
from rs_factory.services.zernio import Zernio, ZernioPost, disconnected
from rs_factory.settings import Settings, posting
from rs_factory.settings.posting import ZernioAccount
from rs_factory.values import Shape

# How long a call may still be at work at Zernio, and how late a link may come.
_LATE_SECONDS = 300
# How long a post that Zernio calls failed, for no certain cause, is watched in case the network was only slow.
_WATCH_SECONDS = 20 * 60
_WHERE_TO_LOOK = Text("the {} profile, and Posts at zernio.com", "โปรไฟล์ {} และเมนู Posts ที่ zernio.com")
_DRAFT_TITLE = Text("Finish the draft on TikTok: {title}", "กรุณาโพสต์ฉบับร่างใน TikTok: {title}")
# TikTok keeps none of a draft's fields.
_DRAFT = Text(
    "It waits as a draft in the TikTok app's inbox, with no text or labels. Open it there, paste post_text, "
    'turn on the "Your brand" disclosure{}, and post it.',
    "โพสต์รออยู่เป็นฉบับร่างในกล่องข้อความของแอป TikTok โดยยังไม่มีข้อความและป้ายกำกับ "
    'กรุณาเปิด วางข้อความจากช่อง post_text เปิดการเปิดเผยเนื้อหา "แบรนด์ของคุณ"{} แล้วกดโพสต์',
)
_AI_LABEL = Text(" and the AI label", " และป้ายกำกับ AI")
# Pinterest's limit, which is the lowest.
_LONGEST_ALT = 500


class ThroughZernio(AccountDestination[posting.ZernioAccount]):
    @property
    def account(self) -> str:
        # TikTok has no other route, and ledgers hold its accounts under this name.
        route = "" if self.channel is Channel.TIKTOK else "zernio "
        return f"{route}{self.channel} {self.section.account_id}"

    @property
    def where_to_look(self) -> Text:
        return _WHERE_TO_LOOK.format(self.channel.label)

    @cached_property
    def _api(self) -> Zernio:
        return Zernio(self.settings, self.section)

    def prepare(self, post: Post, handle: Handle) -> None:
        for name, file in _files(post).items():
            if handle[name] and self._api.storage.serves(handle[name]):
                continue
            # An address that got no file is not used again: it lasts only an hour.
            link = self._api.presign(file)
            handle.save(**{name: link.public_url})
            try:
                self._api.store(file, link)
            except PauseError as error:  # the storage never saw our key, so that is not at fault
                raise self._api.vendor.busy(error.detail) from None

    def publish(self, post: Post, handle: Handle) -> None:
        draft = {"draft": "yes", "title": post.title, "text": post.text, "ai": "yes" * post.synthetic}
        sent_at = handle["sent_at"] or str(self.clock.now())
        handle.save(**(draft if _is_draft(post, self.channel) else {"draft": ""}), sent_at=sent_at)
        body = _request_body(post, [handle[name] for name in _files(post)], self.channel, self.section)
        handle.save(job=self._api.create(handle.key, body))

    def find(self, handle: Handle) -> Finding:
        if not (job := self._job(handle)):
            return NotLive(_LATE_SECONDS)
        target = job.platforms[0]
        if target.status == "published":
            return (
                self._hand_over(handle) if handle["draft"] else self._live(target.platform_post_url, handle)
            )
        # While the job is "scheduled", Zernio itself will try again.
        if job.status != "failed" and target.status != "cancelled":
            return Processing()
        message = self._api.redact(target.error_message or "")
        if reason := _certain_failure(self.channel.label, target.error_category, message):
            raise JobFailed(reason)
        is_watched = job.status == "failed" and self.clock.now() < float(handle["sent_at"]) + _WATCH_SECONDS
        return Processing() if is_watched else CannotSay(detail=message)

    def withdraw(self, handle: Handle) -> bool:
        # Zernio may take up a failed post by itself once a limit has cleared.
        handle.save(withdrawn="yes")
        if not (is_gone := self._api.remove(handle["job"])):
            handle.save(withdrawn="")
        return is_gone

    def counts(self, handle: Handle) -> Counts:
        return Counts.model_validate(self._api.analytics(handle["job"]))

    def check(self) -> str:
        health = self._api.health(self.section.account_id)
        issues = "; ".join(map(str, health.issues))
        if health.status == "error" or not health.can_post:
            raise disconnected(issues)
        return "Zernio can post" + (f". Warning: {issues}" if health.status == "warning" else "")

    def _job(self, handle: Handle) -> ZernioPost | None:
        if handle["job"]:
            try:
                return self._api.job(handle["job"])
            except NotFound:
                if handle["withdrawn"]:
                    raise JobFailed(self._api.vendor.busy("the failed post was withdrawn")) from None
                raise
        if handle["sent_at"]:
            day_before = datetime.fromtimestamp(float(handle["sent_at"]) - 86400, UTC).date()
            for job in self._api.jobs_since(self.section.account_id, day_before):
                if (job.metadata or {}).get("key") == handle.key:
                    handle.save(job=job.id)
                    return job
        return None

    def _live(self, link: str | None, handle: Handle) -> Finding:
        if not link and not handle["live_at"]:
            handle.save(live_at=str(self.clock.now()))
        if not link and self.clock.now() < float(handle["live_at"]) + _LATE_SECONDS:
            return Processing()
        return Live(link or f"https://{self.channel.hosts[0]}/")

    def _hand_over(self, handle: Handle) -> HandedOver:
        """Send the person the text to paste, once, and say which labels to turn on."""
        note = _DRAFT.format(_AI_LABEL if handle["ai"] else "")
        if not handle["alerted"]:
            language = self.settings.shop.language
            title = _DRAFT_TITLE[language].format(title=handle["title"][:80])
            apprise.send(self.settings.alerts.urls, title, f"{note[language]}\n\n{handle['text']}")
            handle.save(alerted="yes")
        return HandedOver(note)


def unused_accounts(settings: Settings, section: posting.Zernio) -> str:
    """Try the key, and give the line for brand.toml of each connected account that the brand does not name."""
    lines = [
        f'{network} = "{account.id}" ({account.username or "no name"})'
        for account in Zernio(settings, section).accounts()
        if (network := posting.ZERNIO_NETWORKS.get(account.platform)) and network not in section.accounts
    ]
    more = f". To post to more, add under [post.zernio.accounts]: {'; '.join(lines)}" if lines else ""
    return f"the key works{more}"


def _files(post: Post) -> dict[str, Path]:
    """List a post's files, by the names under which the handle keeps their addresses."""
    pictures = {f"picture {number}": picture.file for number, picture in enumerate(post.pictures)}
    return {"video_url": post.video.file} if post.video else pictures


def _certain_failure(name: str, category: str | None, message: str) -> FactoryError | None:
    """Return why the post is certainly not live. None means that the network may have taken it all the same."""
    limit, account = LimitReached(name, message), disconnected(message)
    content = RowError(
        f"{name} turned the post down. Change its media or its text.",
        f"{name} ไม่รับโพสต์นี้ กรุณาแก้วิดีโอ รูป หรือข้อความ",
        detail=message,
    )
    by_message: dict[str, FactoryError | None] = {
        "download failed": PassingError(
            f"{name} could not fetch the file.", f"{name} ดึงไฟล์ไม่สำเร็จ", detail=message
        ),
        "timeout|timed out": None,
        "pending drafts|too_many_pending_share": PauseError(
            "Five drafts already wait in the TikTok app's inbox, and it takes no more. Post or discard them.",
            "มีฉบับร่างค้างในกล่องข้อความของแอป TikTok ครบห้ารายการแล้ว กรุณาโพสต์หรือลบฉบับร่างเหล่านั้น",
            detail=message,
        ),
        "too.many.posts|at capacity|active.user.(quota|cap)": limit,
        "banned_from_posting": account,
        "potentially risky|spam_risk": content,
        "privacy level": PauseError(
            "This TikTok account cannot post to everyone. Make it public in the TikTok app.",
            "บัญชี TikTok นี้โพสต์แบบสาธารณะไม่ได้ กรุณาตั้งบัญชีเป็นสาธารณะในแอป TikTok",
            detail=message,
        ),
    }
    by_category: dict[str | None, FactoryError] = {
        **dict.fromkeys(("user_abuse", "platform_rate_limit", "quota_exhausted"), limit),
        **dict.fromkeys(("auth_expired", "account_issue"), account),
        **dict.fromkeys(("user_content", "platform_rejected"), content),
    }
    # The message comes first: the category may be missing, and one category covers both limits and spam.
    said = (error for words, error in by_message.items() if re.search(words, message, re.IGNORECASE))
    return next(said, by_category.get(category))


def _is_draft(post: Post, channel: Channel) -> bool:
    """Tell whether it goes to TikTok's inbox: nobody consented, or only the app can label its pictures as AI."""
    return channel is Channel.TIKTOK and (not post.consented or (post.synthetic and not post.video))


def _request_body(
    post: Post, urls: Sequence[str], channel: Channel, account: ZernioAccount
) -> dict[str, Any]:
    """Build the request. `urls` are the addresses of the post's video or pictures in Zernio's storage."""
    media = [{"type": "video", "url": urls[0]}] if post.video else []
    for picture, url in zip(post.pictures, urls, strict=False):
        media.append({"type": "image", "url": url, "altText": picture.alt[:_LONGEST_ALT]})
    target: dict[str, Any] = {"platform": channel.replace("_", ""), "accountId": account.account_id}
    request = {"content": _content(post, channel), "mediaItems": media, "platforms": [target]}
    if channel is Channel.TIKTOK:
        return request | {"tiktokSettings": account.options | _for_tiktok(post)}
    if options := _options(post, channel) | account.options:
        target["platformSpecificData"] = options
    return request


def _content(post: Post, channel: Channel) -> str:
    match channel:
        case Channel.TELEGRAM | Channel.SLACK:  # both read markup
            return html.escape(post.text, quote=False)
        case Channel.YOUTUBE:
            return without_angles(post.text)
        case Channel.TIKTOK if not post.video:  # the text goes as the description
            return short_title(post.title, 90)
    return post.text


def _options(post: Post, channel: Channel) -> dict[str, Any]:
    title = short_title(post.title, 100)
    match channel:
        case Channel.INSTAGRAM:
            return {"isAiGenerated": post.synthetic}
        case Channel.FACEBOOK if post.video and post.video.shape is Shape.TALL:
            return {"contentType": "reel"} | ({"isAiGenerated": True} if post.synthetic else {})
        case Channel.YOUTUBE:
            shown = {"title": without_angles(title), "visibility": "public", "madeForKids": False}
            return shown | {"containsSyntheticMedia": post.synthetic}
        case Channel.PINTEREST:
            return {"title": title, "isAiGenerated": post.synthetic} | (
                {"link": post.url} if post.url else {}
            )
        case Channel.GOOGLE_BUSINESS if post.url:
            return {"callToAction": {"type": "LEARN_MORE", "url": post.url}}
        case Channel.TWITTER:
            return {"madeWithAi": post.synthetic}
        case Channel.REDDIT:
            return {"title": title}
    return {}


def _for_tiktok(post: Post) -> dict[str, Any]:
    of_video = {"videoCoverTimestampMs": 0, "allowDuet": True, "allowStitch": True}
    of_pictures = {"mediaType": "photo", "photoCoverIndex": 0, "description": post.text}
    return {
        "privacyLevel": "PUBLIC_TO_EVERYONE",
        "commercialContentType": "brand_organic",
        "videoMadeWithAi": post.synthetic,
        "allowComment": True,
        # Zernio requires both of a draft too. There the person previews and consents in TikTok's app.
        "contentPreviewConfirmed": True,
        "expressConsentGiven": True,
        "draft": _is_draft(post, Channel.TIKTOK),
        **(of_video if post.video else of_pictures),
    }
