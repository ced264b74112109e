"""Holds what the Facebook and Instagram destinations share: the Page, its token and Meta's replies."""

from contextlib import suppress
from datetime import datetime
from functools import cached_property

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from rs_factory.errors import PauseError, RowError, SetupError
from rs_factory.posting.destination import Handle
from rs_factory.posting.destinations.account import AccountDestination
from rs_factory.services.meta import Graph
from rs_factory.settings.posting import Meta

# Meta has no idempotency key, and has been seen to post after it answered with an error.
CERTAIN_AFTER_SECONDS = 300
# How far our clock may be ahead of Meta's.
_SKEW_SECONDS = 120
_WARN_SECONDS = 14 * 86400


class Page(BaseModel):
    id: str
    name: str
    instagram_id: str = Field("", validation_alias=AliasPath("instagram_business_account", "id"))


class Uploading(BaseModel):
    status: str = ""
    # Facebook and Instagram each spell it their own way.
    arrived: int = Field(0, validation_alias=AliasChoices("bytes_transferred", "bytes_transfered"))

    @property
    def complete(self) -> bool:
        return self.status.startswith("complete")


class Created(BaseModel):
    id: str
    # Where to upload to, if anything is to be uploaded.
    uri: str = ""


class Published(BaseModel):
    """A post in the list of a Page or of an Instagram account."""

    id: str
    text: str = Field("", validation_alias=AliasChoices("caption", "message"))
    at: datetime = Field(validation_alias=AliasChoices("timestamp", "created_time"))
    attachments: object = None

    def is_like(self, handle: Handle) -> bool:
        """Tell whether it has our text, and came after our call. The newest post alone may be a person's."""
        is_later = self.at.timestamp() >= float(handle["sent_at"]) - _SKEW_SECONDS
        return is_later and self.text.split() == handle["caption"].split()


class _Link(BaseModel):
    link: str = Field("", validation_alias=AliasChoices("permalink", "permalink_url"))


class _Metric(BaseModel):
    name: str
    value: int | None = Field(None, validation_alias=AliasPath("values", 0, "value"))


class PageDestination(AccountDestination[Meta]):
    """A destination that posts with a Facebook Page's token."""

    # The permissions that the token needs.
    scopes_to_post: tuple[str, ...]
    scopes_to_count: tuple[str, ...]

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self.channel.label, self.settings, self.section)

    def _insights(self, post_id: str, metrics: str) -> dict[str, int | None]:
        insights = self._graph.read(f"{post_id}/insights", list[_Metric], "data", metric=metrics)
        return {metric.name: metric.value for metric in insights}

    def _read_link(self, node: str, field: str) -> str:
        with suppress(RowError):  # the post is live, whether or not its link can be read
            return node and self._graph.read(node, _Link, fields=field).link
        return ""

    def _note_the_call(self, text: str, handle: Handle) -> None:
        """Save what `Published.is_like` needs, before a call that publishes."""
        handle.save(caption=text, sent_at=handle["sent_at"] or str(self.clock.now()))

    def _checked_page(self) -> Page:
        section = self.section
        try:
            page = self._graph.read("/me", Page, fields="id,name,instagram_business_account")
        except RowError as error:
            raise SetupError(
                f"{section.token_env} is not a Page's token. docs/how-to/destinations.md shows how to get one.",
                detail=error.detail,
            ) from None
        if page.id != section.page_id:
            raise SetupError(
                f'{section.token_env} is the token of "{page.name}", whose page_id is {page.id}.'
            )
        return page

    def _token_warning(self) -> str:
        """Return what will fail with the Page's token, or nothing. Raise if it cannot post."""
        try:
            token = self._graph.token()
        except (RowError, PauseError):  # Meta may describe a token only to the app's developer
            return ". Warning: Meta will not list the token's permissions or its end. See Tools > Access Token Debugger"

        def lacking(scopes: tuple[str, ...]) -> str:
            return ", ".join(scope for scope in scopes if token.scopes and scope not in token.scopes)

        remedy, faults = "Make a new one, as docs/how-to/destinations.md shows", []
        if lacking(self.scopes_to_post):
            raise SetupError(
                f"The token lacks {lacking(self.scopes_to_post + self.scopes_to_count)}. {remedy}."
            )
        if scopes := lacking(self.scopes_to_count):
            faults.append(f"lacks {scopes}, so some counts cannot be read")
        ends = min(filter(None, (token.expires_at, token.data_access_expires_at)), default=None)
        if ends and ends <= self.clock.now() + _WARN_SECONDS:
            faults.append(f"lapses on {self._day_of(ends)}")
        return f". Warning: the token {', and '.join(faults)}. {remedy}" if faults else ""


def turned_down(name: str, detail: str) -> RowError:
    return RowError(
        f"{name} could not use the video or picture. Remake it.",
        f"{name} ใช้วิดีโอหรือรูปนี้ไม่ได้ กรุณาทำใหม่",
        detail=detail,
    )
