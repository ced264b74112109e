"""Records which delivery each post of release a0c1155 shows. That release kept only the time of sending."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.records import Changes, Record, Records
from rs_factory.engine.takes import fingerprint
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostChanges, PostLog
from rs_factory.posting.publish.publish_once import State
from rs_factory.posting.records import Edition, PostRecord
from rs_factory.posting.schedule.planning import sources_of
from rs_factory.sheet.table import Row
from rs_factory.sheet.times import parse_time
from rs_factory.values import Status

# The videos that its articles embedded, best first.
_EMBEDDED = (Channel.YOUTUBE, Channel.WEBSITE, Channel.TIKTOK)


def give_editions(factory: Factory, rows: Sequence[Row]) -> None:
    """Give each post that has gone out the current edition, unless the ledger shows that it is behind."""
    ledger, zone, ((_, source),) = factory.ledger, factory.settings.shop.timezone, sources_of([factory])
    records, by_id = ledger.records.all(), {row["id"]: row for row in rows}
    embeds, changed = source.embeds(factory, records), PostChanges(factory.pipeline.namespace)
    replaced = set() if factory.pipeline.inherits else _with_replaced_videos(factory, records)
    for row_id, stored in PostLog.of(factory).rows(records).items():
        record = records[row_id]
        row = by_id.get(row_id) or Row(0, record.written)
        words = fingerprint(
            {name: record.due.get(name, row[name]) for name in factory.pipeline.columns.texts}
        )
        current = Edition(delivery=record.last_delivered_attempt, words=words, embeds=embeds.get(row_id, ()))
        for post in stored.posts.values():
            if post.state is not State.PREPARING and not post.edition:
                is_behind = _predates(post, record, zone) or not replaced.isdisjoint(record.sources)
                booking = post.booking.replace(assumed_edition=Edition(delivery=-1) if is_behind else current)
                changed.post(post, replace(post, booking=booking))
    changed.add_to(changes := Changes(ledger.records.queue()))
    if changes.statements:
        ledger.records.commit(changes)


def _predates(post: PostRecord, record: Record, zone: tzinfo) -> bool:
    if post.edition:
        return post.predates(record)
    finished = parse_time((record.written | record.due).get("finished_at", ""), zone)
    sent_at = post.sent_at or post.booking.at
    # A booking that stayed ready belongs to a page that was updated after each remake.
    followed = post.is_own_page and post.booking.ready and post.due_at is None and not post.progress.trouble
    return bool(finished and sent_at and finished.timestamp() > sent_at) and not followed


def _with_replaced_videos(factory: Factory, articles: Mapping[str, Record]) -> set[str]:
    """Return the products whose embedded video is out of date, or has been replaced since the upgrade."""
    database, namespace = factory.ledger.database, factory.pipeline.source_namespace
    records, found = Records(database, namespace).all(), set()
    named = {product for record in articles.values() for product in record.sources} & records.keys()
    for product, stored in PostLog(database, namespace).rows(named).items():
        live = (post for channel in _EMBEDDED if (post := stored.posts.get(channel)) and post.link)
        if video := next(live, None):
            record = records[product]
            is_old = record.changed or _predates(video, record, factory.settings.shop.timezone)
            if is_old or video.progress.edition or record.status is not Status.DONE:
                found.add(product)
    return found
