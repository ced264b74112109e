"""Prices, buys and reads a language model's drafts, for any pipeline."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from rs_factory.errors import RowError, Text
from rs_factory.media.images import small_jpeg
from rs_factory.services.http import Rejected
from rs_factory.settings import Settings
from rs_factory.values import Value

if TYPE_CHECKING:
    from rs_factory.services.anthropic import Claude
    from rs_factory.services.gemini import Gemini

T = TypeVar("T")

CUT_OFF = Text("it was cut off for being far too long", "ข้อความยาวเกินไปจนถูกตัด")
# What a service wraps around the messages and the schema.
_FRAMING_TOKENS = 1000
# A photo takes a token for each 750 pixels, here rounded well up.
_PHOTO_SIDE, _PHOTO_TOKENS = 1024, 1600


class Reply(Value):
    """One paid reply as it came, good or bad, so that it is never bought again."""

    text: str
    stop_reason: str
    explanation: str = ""
    model: str

    def read(self, form: TypeAdapter[T]) -> T | None:
        """Return the draft, or None if it is unfinished or in another form."""
        with suppress(ValidationError):
            return form.validate_json(self.text) if self.stop_reason == "end_turn" else None
        return None


@dataclass(frozen=True)
class Model:
    """A language model that answers in one schema. Only Claude can be shown a photo."""

    settings: Settings
    provider: str
    name: str
    # The key in factory.toml that chose it.
    setting: str
    usd_per_million_read: float
    usd_per_million_written: float
    schema: type[BaseModel]
    max_tokens: int
    # What the row is told if the service will not take the request.
    refused: Text

    def most_usd(self, system: str, message: str, photo: Path | None = None) -> float:
        # No token is shorter than a byte.
        read = len((system + message + json.dumps(self.schema.model_json_schema())).encode())
        return self._usd(read + _FRAMING_TOKENS + (_PHOTO_TOKENS if photo else 0), self.max_tokens)

    def buy(self, system: str, message: str, photo: Path | None = None) -> tuple[Reply, float]:
        shown = {"jpeg": small_jpeg(photo, _PHOTO_SIDE)} if photo else {}
        try:
            answer = self._client().ask(
                self.schema, system=system, message=message, max_tokens=self.max_tokens, **shown
            )
        except Rejected as error:
            raise RowError.of(self.refused, error.detail) from None
        return Reply(**vars(answer), model=self.name), self._usd(answer.input_tokens, answer.output_tokens)

    def check(self) -> str:
        return self._client().check()

    def _client(self) -> "Claude | Gemini":
        if self.provider == "gemini":
            from rs_factory.services.gemini import Gemini

            return Gemini(self.settings, self.name)
        from rs_factory.services.anthropic import Claude

        return Claude(self.settings, self.name, self.setting)

    def _usd(self, read: int, written: int) -> float:
        return (read * self.usd_per_million_read + written * self.usd_per_million_written) / 1e6
