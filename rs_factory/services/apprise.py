"""Sends alerts through whatever services the settings name. Nothing here can fail a video."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr

from rs_factory.errors import SetupError
from rs_factory.settings import Settings

if TYPE_CHECKING:
    from apprise import Apprise

# Mail and chat services refuse larger files, and the whole message with them. Discord's limit is the lowest.
MOST_BYTES = 10_000_000
_SECONDS = 20
_log = logging.getLogger(__name__)


def send(urls: Sequence[SecretStr], title: str, body: str, *attachments: Path | None) -> bool:
    """Send a message, and return whether every address took it. Having no address counts as success."""
    if not urls:
        return True
    try:
        services, unusable = _load(urls)
        result = services.notify(
            title=" ".join(title.split()),
            body=body.strip() or title,
            body_format="text",
            # A lost cover must not cost the message.
            attach=[str(file.resolve()) for file in attachments if file and file.is_file()] or None,
            timeout=_SECONDS,
        )
        failed = [service.name for service in result if not service]
    except Exception as error:  # noqa: BLE001  # any of a hundred plugins may raise anything
        _log.warning("An alert could not be sent: %s", type(error).__name__)
        return False
    failed += [f"address {number}" for number in unusable]
    if failed:
        _log.warning("An alert did not reach: %s", ", ".join(failed))
    return bool(result) and not failed


def check(settings: Settings) -> str:
    """Check that each alert address is understood, without sending anything."""
    found = []
    for key, urls in dict(settings.alerts).items():
        if not urls:
            continue
        services, unusable = _load(urls)
        if unusable:
            raise SetupError(
                f"Address {unusable[0]} in alerts.{key} is not understood. docs/how-to/deploy.md has examples.",
                f"ที่อยู่ลำดับที่ {unusable[0]} ใน alerts.{key} ไม่ถูกต้อง ดูตัวอย่างได้ใน docs/how-to/deploy.md",
            )
        found.append(f"{key}: {', '.join(str(service.service_name) for service in services)}")
    return "; ".join(found) or "none set, so nobody is told when a row fails"


def _load(urls: Sequence[SecretStr]) -> tuple["Apprise", list[int]]:
    """Return the services that the addresses name, and the positions of the addresses that name none."""
    from apprise import Apprise, AppriseAsset

    # Both loggers print addresses, and an address holds its password or token.
    for name in ("apprise", "urllib3.connectionpool"):
        logging.getLogger(name).disabled = True
    services = Apprise(asset=AppriseAsset(app_id="rs-factory", app_desc="rs-factory"))
    return services, [n for n, url in enumerate(urls, 1) if not services.add(url.get_secret_value())]
