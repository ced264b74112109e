"""Defines what the ledger stores of posts. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field

from rs_factory.engine.ledger.records import Record
from rs_factory.errors import Text
from rs_factory.posting.channels import Channel
from rs_factory.posting.destination import ADOPTED, Counts
from rs_factory.posting.publish.publish_once import Entry, State
from rs_factory.posting.schedule.post_at import When
from rs_factory.values import Value

# Past its time by this much, a post is overdue: it raises an alert, and goes only apart from the others.
LATE_SECONDS = 15 * 60
# Past its time by this much, it moves to the next free slot.
TOO_LATE_SECONDS = 6 * 3600
OUT = (State.POSTED, State.HANDED_OVER)
GIVEN_UP = (State.FAILED, State.UNCLEAR)


class Edition(Value):
    """One version of what a row posts."""

    # The attempt that delivered it, a hash of its text cells, and the videos that it embeds.
    delivery: int = 0
    words: str = ""
    embeds: tuple[str, ...] = ()

    def outdates(self, earlier: "Edition") -> bool:
        """Tell whether a page that shows `earlier` is wrong. One that only lacks a newer video is not."""
        same = (self.delivery, self.words) == (earlier.delivery, earlier.words)
        return not (same and set(earlier.embeds) <= set(self.embeds))


class Request(Value):
    """What a row asks for. Only passes write it."""

    # The post_at cell as last read, and its meaning or what is wrong with it.
    typed: str | None = None
    when: When | None = None
    mistake: Text | None = None
    # Rises whenever the meaning changes.
    number: int = 0
    # The cell was filled before the factory could post, so nobody meant it as a request.
    inherited: bool = False
    # The time had gone by when it was typed or copied here.
    passed: bool = False
    # The brand's `auto` asks, and no person.
    auto: bool = False
    approved: bool = False
    # A post_status cell that was copied from another row, and tells nothing of this one.
    copied_status: str = ""
    # How often the redo cell has said post.
    redos: int = 0
    name: str = ""
    brand: str = ""
    # The row's facts and texts while a run may need them, and a hash of all that its posts are made from.
    cells: dict[str, str] = {}
    version: str = ""
    edition: Edition = Edition()
    # Its name when it first asked to be posted. A restored ledger still has it, though the row was renamed.
    first_name: str = ""


class Found(Value):
    """What post_status said of a post that the ledger did not know to have gone out."""

    state: State
    link: str = ""
    # The cell's own line, where it can stay as it is.
    line: str = ""


class Booking(Value):
    """When a post is to go. Only passes write it."""

    brand: str = ""
    # The number of the request that it answers.
    request: int | None = None
    at: float | None = None
    # The time that it was first given, from which lateness counts.
    promised: float | None = None
    in_slot: bool = False
    # The post may go as soon as its time comes.
    ready: bool = False
    found: Found | None = None
    # How often a person has asked to try again.
    redos: int = 0
    # The last thing that an alert said of it.
    told: str = ""
    # The post is live, and says something that is no longer true.
    has_old_facts: bool = False
    # What the post is taken to show if its progress has no edition, as when a restored ledger finds it in the sheet.
    assumed_edition: Edition | None = None


class Progress(Value):
    """How far a post has come. Only the run that holds it writes this."""

    entry: Entry | None = None
    # The request's version that was last held against the platform's rules, and what they rejected.
    checked: str = ""
    objection: Text | None = None
    # The sheet may say "being posted". Should it say so without this, the ledger is an old copy.
    announced: bool = False
    redos: int = 0
    # Why the last tries in a row came to nothing, and the name of the account's outage if that was why.
    trouble: Text | None = None
    tries: int = 0
    outage: str = ""
    traits: dict[str, str] = {}
    is_pictures: bool = False
    # The network takes fewer pictures than the row has.
    is_abridged: bool = False
    # The edition that went out, or that its page was last updated to or compared with.
    edition: Edition | None = None
    # Why a live page that should have been updated was not. It stands until the page is right.
    page_is_wrong: Text | None = None


@dataclass
class PostRecord:
    row_id: str
    channel: Channel
    booking: Booking = field(default_factory=Booking)
    progress: Progress = field(default_factory=Progress)
    counts: Counts = field(default_factory=Counts)
    due_at: float | None = None
    # When the lease of the run that holds it ends.
    leased_until: float = 0

    @property
    def state(self) -> State:
        if self.booking.found:
            return self.booking.found.state
        state = self.progress.entry.state if self.progress.entry else State.PREPARING
        return State.PREPARING if state in GIVEN_UP and self.booking.redos > self.progress.redos else state

    @property
    def link(self) -> str:
        known = self.booking.found or self.progress.entry
        return known.link if known and self.state is State.POSTED else ""

    @property
    def sent_at(self) -> float | None:
        return self.progress.entry.published_at if self.progress.entry and self.state in OUT else None

    @property
    def edition(self) -> Edition | None:
        return self.progress.edition or self.booking.assumed_edition

    @property
    def is_own_page(self) -> bool:
        """Tell whether the post is live on the shop's site, and the ledger has what an update needs."""
        return self.channel is Channel.WEBSITE and self.state is State.POSTED and not self.booking.found

    @property
    def is_newly_adopted(self) -> bool:
        return bool(self.progress.entry and self.progress.entry.handle.get(ADOPTED))

    def predates(self, record: Record) -> bool:
        """Tell whether the row has been delivered again since this post was sent or updated."""
        return self.edition is not None and self.edition.delivery != record.last_delivered_attempt


@dataclass
class RowPosts:
    request: Request | None = None
    posts: dict[Channel, PostRecord] = field(default_factory=dict)
    # How many changes by runs no pass has seen yet.
    news: int = 0
