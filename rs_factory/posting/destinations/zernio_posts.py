"""Builds the request for a post through Zernio, with the settings that its network needs."""

import html
from collections.abc import Sequence
from typing import Any

from rs_factory.posting.channels import Channel
from rs_factory.posting.limits import short_title, without_angles
from rs_factory.posting.post import Post
from rs_factory.settings.posting import ZernioAccount
from rs_factory.values import Shape

# Pinterest's limit, which is the lowest.
_LONGEST_ALT = 500


def is_draft(post: Post, channel: Channel) -> bool:
    """Tell whether it goes to TikTok's inbox: nobody consented, or only the app can label its pictures as AI."""
    return channel is Channel.TIKTOK and (not post.consented or (post.synthetic and not post.video))


def body(post: Post, urls: Sequence[str], channel: Channel, account: ZernioAccount) -> dict[str, Any]:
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
        "draft": is_draft(post, Channel.TIKTOK),
        **(of_video if post.video else of_pictures),
    }
