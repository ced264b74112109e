"""Reads the sheets and the ledger into the planner's values: the products, and the posts of the past and to come."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, cached_property, partial

from rs_factory.catalogue.objections import ObjectionKind, of_kind
from rs_factory.catalogue.products import named, read_product
from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.engine.factory import Factory
from rs_factory.engine.reconcile.requests import AT_REST
from rs_factory.engine.sources import typed_ids
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import RowError
from rs_factory.planner.settings import ARTICLES
from rs_factory.planner.values import Candidate, KnownPost, Standing
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import PostRecord, RowPosts
from rs_factory.posting.results import RowResults, results_by_row
from rs_factory.posting.schedule.brand_rules import rules_of
from rs_factory.posting.schedule.planning import foresee_posts, sources_of
from rs_factory.sheet import cells
from rs_factory.sheet.table import Row, says_not_ready
from rs_factory.text import detect
from rs_factory.values import Status

# No setting looks further back than this.
REMEMBERED = timedelta(366)
# A post that is later than this takes the place of one in the week in which it goes.
_STILL_ITS_SLOT = timedelta(5)
_UNFIT = (Status.CANCELLED, Status.ERROR)
_STANDINGS = {Status.PENDING: Standing.WAITING, Status.ERROR: Standing.FAILED}


class TableView:
    """One pipeline's rows and posts, as they will be once the next pass has read the sheet."""

    def __init__(self, factory: Factory, rows: Sequence[Row], now: datetime) -> None:
        ((_, source),) = sources_of([factory])
        self.factory, self.rows, self._zone = factory, rows, factory.settings.shop.timezone
        self.holds_articles = not factory.pipeline.inherits
        log = PostLog(factory.ledger.database, factory.pipeline.namespace)
        foreseen, self.plan = foresee_posts(factory, source, (), rows)
        remembered = {post.row_id for post in log.between((now - REMEMBERED).timestamp())}
        self._stored = log.rows(remembered) | foreseen

    def has_landed(self, post: KnownPost) -> bool:
        """Tell whether the sheet has, or had, the row that was to be added or the status that was to withdraw it."""
        row = self.plan.rows.get(post.row_id)
        return post.row_id in self.plan.records if post.is_own else not row or row.status is Status.CANCELLED

    def is_edited(self, post: KnownPost) -> bool:
        if not (row := self.plan.rows.get(post.row_id)):
            return False
        columns, record = self.factory.pipeline.columns, self.plan.records[post.row_id]
        # The time as it was read, since a spreadsheet may have only reworded the cell.
        request = self._stored.get(post.row_id, RowPosts()).request
        return (
            not (request and request.when and request.when.at == post.at.timestamp())
            or any(row[name] != post.cells.get(name, "") for name in (*columns.facts, "planned_for"))
            or any(record.persons_text(row, name) for name in columns.texts)
        )

    def posts(self, planned: Mapping[str, KnownPost]) -> Iterator[KnownPost]:
        """Yield every post that has a time, and the planner's slots that have no post."""
        results, timed = results_by_row(self.factory), defaultdict(list)
        for row_id, stored in self._stored.items():
            for each in stored.posts.values():
                if when := (each.booking.at or each.sent_at):
                    post = self._post(each, when, planned.get(row_id), results.get(row_id, RowResults()))
                    timed[row_id].append(post)
                    yield post
        for row_id, post in planned.items():
            at = post.at.astimezone(self._zone)
            if not (post.is_live or timed[row_id]):
                yield post.replace(at=at)
            elif post.is_own and not timed[row_id] and self._standing(row_id) is not Standing.FIXED:
                # It came too late to be given its time.
                yield post.replace(at=at, standing=self._standing(row_id))
            elif not any(
                each.channel == post.channel and (post.is_own or each.at == at) for each in timed[row_id]
            ):
                yield post.replace(at=at, standing=Standing.EMPTIED)

    def _post(
        self, stored: PostRecord, at: float, planned: KnownPost | None, results: RowResults
    ) -> KnownPost:
        row_id = stored.row_id
        facts = record.facts if (record := self.plan.records.get(row_id)) else {}
        sources = [self.ids.get(each.casefold(), each) for each in typed_ids(facts.get("made_from", ""))]
        shares = len(self._stored[row_id].posts)
        is_own = planned and planned.is_own and stored.state is State.PREPARING
        typed_format = cells.picture_format(facts) or cells.video_format(facts)
        found = {
            "row_id": row_id,
            "brand": stored.booking.brand,
            "channel": ARTICLES if self.holds_articles else stored.channel.value,
            "at": datetime.fromtimestamp(at, self._zone),
            "products": tuple(sources or [row_id]),
            "format": stored.progress.traits.get("format") or typed_format,
            "standing": self._standing(row_id) if is_own else Standing.FIXED,
            "views": stored.counts.views,
            "enquiries": (results.enquiries or 0) / shares,
            "orders": (results.orders or 0) / shares,
        }
        if planned and planned.is_own and 0 < at - planned.at.timestamp() <= _STILL_ITS_SLOT.total_seconds():
            found["late_from"] = planned.at.astimezone(self._zone).date()
        return planned.replace(**found) if planned else KnownPost.model_validate(found)

    def _standing(self, row_id: str) -> Standing:
        record = self.plan.records.get(row_id)
        if not record or row_id not in self.plan.rows or record.status in AT_REST:
            return Standing.FIXED
        is_idle = record.status is Status.DONE and row_id not in self.plan.assignments
        found = self.plan.objections.get(row_id, []) if is_idle else []
        if of_kind(found, ObjectionKind.UNTRUE, ObjectionKind.DOUBTFUL):
            return Standing.FAILED
        # The guard remakes it where that is free, and keeps its approval if the words stay.
        was_paid_for = record.written.get("cost", "0.00") != "0.00"
        if of_kind(found, ObjectionKind.CHANGED) and (was_paid_for or record.remake_tried):
            return Standing.OUTDATED
        return _STANDINGS.get(record.status, Standing.MADE)

    @cached_property
    def ids(self) -> dict[str, str]:
        """Map each row's id, in lower case, to the id as it is in the sheet."""
        return {row_id.casefold(): row_id for row_id in self.plan.rows}


class Shelf:
    """The products that can be planned, by brand. Rows with one name and the same photos are one product."""

    def __init__(self, table: TableView) -> None:
        self.by_brand: dict[str, dict[str, Candidate]] = defaultdict(dict)
        # The rows that have no id, by the one that each gets if it is chosen.
        self.without_id: dict[str, Row] = {}
        self._same_as: dict[str, str] = {}
        factory, first = table.factory, dict[tuple[str, str, str], str]()
        brand_of = cache(partial(rules_of, factory.settings))
        for row in table.rows:
            is_derived = any(each.casefold() in table.ids for each in typed_ids(row["made_from"]))
            is_known = not row["id"] or table.plan.rows.get(row["id"]) is row
            is_unfit = row.status in _UNFIT or says_not_ready(row["status"])
            if is_derived or is_unfit or not (is_known and row["photos"]):
                continue
            identity = brand_of(row["brand"]).key, cells.key(row["product"]), row["photos"]
            row_id = row["id"] or factory.pipeline.id_prefix + fingerprint(identity)[:8].upper()
            with suppress(RowError):
                if (candidate := _candidate(factory, row_id, row)).product.available:
                    self._same_as[row_id] = first.setdefault(identity, row_id)
                    self.by_brand[identity[0]].setdefault(self._same_as[row_id], candidate)
                    self.without_id |= {} if row["id"] else {row_id: self.without_id.get(row_id, row)}

    def counted_once(self, post: KnownPost) -> KnownPost:
        """Name each of a post's products by the first of the rows that are the same product."""
        products = tuple(self._same_as.get(each, each) for each in post.products)
        return post if post.is_own else post.replace(products=products)


def _candidate(factory: Factory, row_id: str, row: Row) -> Candidate:
    cells.check_cells(row, factory.pipeline.columns)
    product = named(read_product(row_id, row.cells, factory.settings.shop.timezone))
    language = cells.parse_language(row["language"]) or detect(f"{product.name} {product.description}")
    # A Thai shop's followers are not to be spoken to in English because a model is called "Crystal CR-12".
    is_bare = language != "th" and not (row["language"] or product.description)
    is_bare &= factory.settings.shop.language == "th"
    language = "th" if is_bare else language
    quote, _ = read_testimonial(row["testimonial"])
    amounts = product.price.amounts() if product.price.kind in ("sizes", "tiers") else ()
    has = {
        "showcase": not row["clips"],
        "carousel": True,
        "reel": True,
        "poster": True,
        "prices": 1 < len(amounts) == len(set(amounts)),
        "testimonial": quote and (language == "th" or detect(quote.words) == "en"),
    }
    return Candidate(product, language, tuple(name for name in has if has[name]), is_bare)
