"""Sends messages, files and buttons through Telegram's Bot API, and fetches what people tap and write."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from json import dumps
from pathlib import Path
from typing import Any

import httpx
from pydantic import AliasPath, BaseModel, Field

from rs_factory.errors import FactoryError, PassingError, PauseError
from rs_factory.services.http import Rejected, UploadClient, Vendor
from rs_factory.settings import Settings

TELEGRAM = Vendor("Telegram", "TELEGRAM_BOT_TOKEN")
MOST_BYTES = 50_000_000
_KINDS = {".mp4": "video", ".jpg": "photo"}
# A message holds 4,096 UTF-16 units, and a character may take two. It is cut at a line's end if it has one.
_PIECE = re.compile(r"(?s).{1,2047}(?:\n|\Z)|.{1,2048}")


class Incoming(BaseModel):
    """A message to the bot, or a tap on one of its buttons."""

    person: int = Field(0, validation_alias=AliasPath("from", "id"))
    name: str = Field("", validation_alias=AliasPath("from", "first_name"))
    # Only a tap has these: its own id, its button's data, and the message that has the button.
    id: str = ""
    data: str = ""
    message_id: int = Field(0, validation_alias=AliasPath("message", "message_id"))


class Update(BaseModel):
    update_id: int
    message: Incoming | None = None
    callback_query: Incoming | None = None


class TooFast(PassingError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Telegram asks for a wait of {seconds} seconds.")
        self.seconds = seconds


class NotStarted(PauseError):
    def __init__(self) -> None:
        super().__init__(
            "Someone in telegram.people has not started the bot, or has blocked it. "
            "They must open the bot in Telegram and press Start.",
            "มีคนใน telegram.people ที่ยังไม่ได้เริ่มใช้บอท หรือบล็อกบอทไว้ กรุณาเปิดบอทใน Telegram แล้วกด Start",
        )


def pieces(text: str) -> list[str]:
    """Split a text into messages that Telegram takes."""
    return [piece.strip() for piece in _PIECE.findall(text) if piece.strip()]


class Telegram(UploadClient):
    """The bot's client. Every address holds the token, and the base class keeps addresses out of logs and errors."""

    def __init__(self, settings: Settings) -> None:
        if not re.fullmatch(r"\d+:[\w-]+", token := settings.key(TELEGRAM.key), re.ASCII):
            raise TELEGRAM.bad_key("a token is a number, a colon and some letters")
        url = f"{settings.telegram.base_url.rstrip('/')}/bot{token}"
        super().__init__(TELEGRAM, settings, settings.telegram.timeout_seconds, base_url=url)

    def updates(self, after: Update | None = None) -> list[Update]:
        """Return what has come in. Telegram gives an update again until it is asked for those `after` it."""
        offset = after.update_id + 1 if after else 0
        reply = self._ask("getUpdates", offset=offset, allowed_updates=["message", "callback_query"])
        return self.parse(reply, list[Update], "result")

    def say(self, person: int, text: str, buttons: Mapping[str, str] = {}, reply_to: int = 0) -> None:
        """Send plain text. `buttons` maps each label to the data that a tap brings back."""
        extras: dict[str, Any] = {}
        if buttons:
            rows = [[{"text": label, "callback_data": data}] for label, data in buttons.items()]
            extras["reply_markup"] = {"inline_keyboard": rows}
        if reply_to:
            extras["reply_parameters"] = {"message_id": reply_to, "allow_sending_without_reply": True}
        self._ask("sendMessage", chat_id=person, text=text, **extras)

    def show(self, person: int, files: Sequence[Path], cover: Path | None) -> None:
        """Send one file, or an album of up to ten pictures. A video has the size of its cover."""
        from PIL import Image

        kind, fields = _KINDS.get(files[0].suffix, "document"), {"chat_id": str(person)}
        method, names = f"send{kind.title()}", [kind]
        if kind == "video" and cover:  # Telegram does not measure a large one, and would show it square
            with Image.open(cover) as picture:
                fields |= {"width": str(picture.width), "height": str(picture.height)}
        if len(files) > 1:
            method, names = "sendMediaGroup", [f"file{number}" for number in range(len(files))]
            fields["media"] = dumps([{"type": kind, "media": f"attach://{name}"} for name in names])
        contents = {name: (file.name, file.read_bytes()) for name, file in zip(names, files, strict=True)}
        self.call("POST", method, data=fields, files=contents)

    def acknowledge(self, tap: Incoming, text: str) -> None:
        with suppress(Rejected):  # the phone has stopped waiting
            self._ask("answerCallbackQuery", callback_query_id=tap.id, text=text)

    def remove_buttons(self, person: int, message_id: int) -> None:
        with suppress(Rejected):  # they are gone already, or the message is
            self._ask("editMessageReplyMarkup", chat_id=person, message_id=message_id)

    def username(self) -> str:
        return self.parse(self._ask("getMe"), str, "result.username")

    def name_of(self, person: int) -> str:
        return self.parse(self._ask("getChat", chat_id=person), str, "result.first_name")

    def refusal(self, reply: httpx.Response) -> FactoryError:
        if wait := re.search(r'"retry_after":\s*(\d+)', reply.text):
            return TooFast(int(wait[1]))
        if reply.status_code == 403 or "chat not found" in reply.text:
            return NotStarted()
        if reply.status_code == 404:
            return TELEGRAM.bad_key(self.detail(reply))
        if reply.status_code == 409 and "webhook" in reply.text:
            return PauseError(
                "Telegram's buttons do nothing, because this bot has a webhook that sends its taps to another "
                f"program. Make a new bot for the factory, and put its token in {TELEGRAM.key}.",
                "ปุ่มใน Telegram ใช้ไม่ได้ เพราะบอทนี้ตั้ง webhook ให้ส่งการกดปุ่มไปยังโปรแกรมอื่น "
                f"กรุณาสร้างบอทใหม่สำหรับโรงงาน แล้วใส่โทเค็นใน {TELEGRAM.key}",
            )
        return super().refusal(reply)

    def _ask(self, method: str, **fields: object) -> httpx.Response:
        return self.call("POST", method, json=fields)
