"""The guard's reasons to remake or hold a row."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from rs_factory.errors import Text


class ObjectionKind(Enum):
    # A fact that it used has changed. A remake mends it.
    CHANGED = auto()
    # A person's words are no longer true. Only they may mend them, so no remake helps.
    UNTRUE = auto()
    # A person's words may be untrue. `approved` accepts them.
    DOUBTFUL = auto()
    # It may be made, but not posted.
    HELD = auto()


class Objection(NamedTuple):
    kind: ObjectionKind
    # What has changed, or the cell to look at. For a doubt, what an approval of it is remembered by.
    subject: str
    text: Text
    # Whether a post that is already live now says something untrue.
    is_stated: bool = False
    # For a change in the row's own cell: its column.
    column: str = ""
    # For a change in a row that `made_from` names: the column that changed there.
    source_column: str = ""
    # For a change that shows only when the row's texts are read.
    needs_texts: bool = False
    # For a change in a file, such as a photo.
    is_file: bool = False
    # For a hold: its only cause is that the brand is the sample.
    is_sample: bool = False


def of_kind(objections: Iterable[Objection], *kinds: ObjectionKind) -> list[Objection]:
    return [objection for objection in objections if objection.kind in kinds]


def in_words(objections: Iterable[Objection], separator: str = " ") -> Text:
    texts = list(dict.fromkeys(objection.text for objection in objections))
    return Text(separator.join(text.en for text in texts), separator.join(text.th for text in texts))
