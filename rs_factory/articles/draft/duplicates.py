"""Finds a near-duplicate among the shop's other articles, of every brand."""

import json
import zlib
from dataclasses import dataclass

from rs_factory.articles.values import Topic
from rs_factory.engine.factory import Factory
from rs_factory.posting.post_log import PostLog
from rs_factory.values import Status

_PREFIX = "articles.sketch/"
# A text is kept as the smallest hashes of its runs of letters (a MinHash sketch).
_NGRAM, _SKETCH_SIZE = 7, 200
# The share of two texts' runs that both have. Changing every tenth word leaves about 0.65.
_DUPLICATE_SIMILARITY = 0.55


@dataclass(frozen=True)
class ArticleIndex:
    """The fingerprints of the shop's articles in the ledger, as seen from one topic."""

    factory: Factory
    topic: Topic
    is_dry_run: bool = False

    def register(self, text: str, keep: bool | None) -> str:
        """Record the text's fingerprint, and return the id of an earlier article that it repeats, or blank.

        Looking and keeping are one step, so of two rows that are made at once, exactly one is the duplicate.
        """
        sketch, own, others, duplicates = sketch_of(text), _PREFIX + self.topic.id, self._others(), []

        def decide(stored: dict[str, str]) -> dict[str, str]:
            before = json.loads(stored.get(own, "[]"))
            for name, value in stored.items():
                other, row_id = json.loads(value), name.removeprefix(_PREFIX)
                # One that was typed later as a copy of ours does not stop ours from being remade.
                if row_id in others and similarity(sketch, other) >= _DUPLICATE_SIMILARITY > similarity(
                    before, other
                ):
                    duplicates.append(row_id)
            kept = not self.is_dry_run and (keep is None or (keep and not duplicates))
            return {own: json.dumps(sketch)} if kept else {}

        self.factory.ledger.key_values.revise(_PREFIX, decide)
        return min(duplicates, default="")

    def _others(self) -> set[str]:
        """Return the ids of the other articles. A deleted or cancelled row counts only if it is on a site."""
        ledger, records = self.factory.ledger, self.factory.ledger.records.all()
        left = {
            row_id
            for row_id, record in records.items()
            if record.gone_since or record.status is Status.CANCELLED
        }
        posts = PostLog(ledger.database, self.factory.pipeline.namespace).rows(left)
        unposted = {row_id for row_id in left if not any(post.link for post in posts[row_id].posts.values())}
        return records.keys() - unposted - {self.topic.id}


def sketch_of(letters: str) -> list[int]:
    runs = (letters[start : start + _NGRAM] for start in range(len(letters) - _NGRAM + 1))
    return sorted({zlib.crc32(run.encode()) for run in runs})[:_SKETCH_SIZE]


def is_close(one: list[int], other: list[int]) -> bool:
    """Tell whether two texts are so alike that a small change to either could make one a duplicate."""
    return similarity(one, other) >= 0.8 * _DUPLICATE_SIMILARITY


def similarity(one: list[int], other: list[int]) -> float:
    both, sample = set(one) & set(other), sorted({*one, *other})[:_SKETCH_SIZE]
    return len(both.intersection(sample)) / len(sample) if sample else 0
