"""Chooses the destination of a post from its channel and its brand's settings."""

from collections.abc import Callable
from functools import partial

from rs_factory.polling import Clock
from rs_factory.posting.channels import Channel, accounts_for
from rs_factory.posting.destination import Destination
from rs_factory.posting.destinations.facebook import Facebook
from rs_factory.posting.destinations.instagram import Instagram
from rs_factory.posting.destinations.line import Line
from rs_factory.posting.destinations.reminder import Reminder
from rs_factory.posting.destinations.wordpress import WordPress
from rs_factory.posting.destinations.youtube import YouTube
from rs_factory.posting.destinations.zernio import ThroughZernio, unused_accounts
from rs_factory.posting.post import Post
from rs_factory.settings import Settings
from rs_factory.settings.brands import BrandFolder, readable_brands
from rs_factory.settings.posting import ZernioAccount

_Kind = Callable[..., Destination]
_DIRECT: dict[Channel, _Kind] = {
    Channel.YOUTUBE: YouTube,
    Channel.FACEBOOK: Facebook,
    Channel.INSTAGRAM: Instagram,
    Channel.LINE: Line,
    Channel.WEBSITE: WordPress,
}


def destination_for(
    settings: Settings,
    brand: BrandFolder,
    channel: Channel,
    clock: Clock,
    *,
    post: Post | None = None,
    sent_by: str = "",
) -> Destination:
    """Return the first of the brand's routes that takes the post. This needs no network and no secret.

    A post that was `sent_by` an account stays with it while the brand has it, since no other can find the post.
    """
    routes: list[Destination] = []
    for account in accounts_for(brand.file.post, channel):
        kind: _Kind = ThroughZernio if isinstance(account, ZernioAccount) else _DIRECT[channel]
        routes.append(kind(settings, brand, account, channel, clock))
    routes.append(Reminder(settings, channel))
    fitting = [route for route in routes if post is None or route.limits.takes(post)]
    return next((route for route in fitting if route.account == sent_by), fitting[0])


def account_checks(settings: Settings, clock: Clock) -> dict[str, Callable[[], str]]:
    """Return a `doctor` check for each account that a brand posts to."""
    checks: dict[str, Callable[[], str]] = {}
    for brand in readable_brands(settings):
        if zernio := brand.file.post.zernio:
            checks[f"zernio {brand.path.name}"] = partial(unused_accounts, settings, zernio)
        for channel in Channel:
            if not isinstance(found := destination_for(settings, brand, channel, clock), Reminder):
                checks[f"{channel} {brand.path.name}"] = found.check
    return checks
