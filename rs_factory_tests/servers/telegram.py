"""Telegram's Bot API, and the phones of the people who talk to the bot.

Requests are held to python-telegram-bot's signatures and limits, and updates are built from its types.
"""

import email.policy
import inspect
import itertools
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

import telegram
from telegram.constants import (
    CallbackQueryLimit,
    FileSizeLimit,
    InlineKeyboardButtonLimit,
    MediaGroupLimit,
    MessageLimit,
)

from rs_factory.polling import SystemClock
from rs_factory_tests.servers.base import Reply, Server
from rs_factory_tests.servers.social import utf16_length

TOKEN = "7001234567:AAhush-hush_hush"
OWNER, SISTER, STRANGER = 5_100_000_001, 5_100_000_002, 666
NAMES = {OWNER: "สมชาย", SISTER: "Nok", STRANGER: "Mallory"}
_QUERY_SECONDS, _KEPT_SECONDS = 15, 24 * 3600


@dataclass
class Message:
    id: int
    text: str = ""
    # The kind, name and content of each.
    files: list[tuple[str, str, bytes]] = field(default_factory=list)
    size: tuple[str, str] | None = None
    # Each button's data by its label. A phone that has not refreshed still shows `first_buttons`.
    buttons: dict[str, str] = field(default_factory=dict)
    first_buttons: dict[str, str] = field(default_factory=dict)
    reply_to: int = 0


class Refused(Exception):
    pass


class TelegramServer(Server):
    def __init__(self, clock=None):
        super().__init__()
        self.clock = clock or SystemClock()
        # Only those who have pressed Start have a chat.
        self.chats = {OWNER: [], SISTER: []}
        self.blocked, self.toasts, self.webhook, self.limited_until = set(), [], "", 0
        self.most_bytes = FileSizeLimit.FILESIZE_UPLOAD
        self.update_ids, self._ids = itertools.count(900_000), itertools.count(1)
        self._updates, self._queries = [], {}

    def write(self, person, text="/start"):
        self.chats.setdefault(person, [])
        self._add(message=self._message(person, next(self._ids), from_user=_user(person), text=text))

    def tap(self, label, message=None, person=OWNER):
        message = message or self.previews(person)[-1]
        (data,) = (data for shown, data in message.first_buttons.items() if shown.startswith(label))
        self._queries[query := str(next(self._ids))] = (person, self.clock.now())
        under = self._message(person, message.id)
        self._add(callback_query=telegram.CallbackQuery(query, _user(person), "1", under, data))

    def previews(self, person=OWNER):
        return [message for message in self.chats[person] if message.first_buttons]

    def answers(self, person=OWNER):
        return [message.text for message in self.chats[person] if message.reply_to]

    def files(self, person=OWNER):
        return [file for message in self.chats[person] for file in message.files]

    def texts(self, person=OWNER):
        return [message.text for message in self.chats[person] if message.text]

    def error(self, status):
        return _refusal(status, "Internal Server Error")

    def handle(self, request):
        token, _, method = request.path.removeprefix("/bot").partition("/")
        if token != TOKEN:
            return _refusal(401, "Unauthorized")
        if (wait := round(self.limited_until - self.clock.now())) > 0:
            return _refusal(429, f"Too Many Requests: retry after {wait}", parameters={"retry_after": wait})
        if len(request.body) > self.most_bytes:
            return _refusal(413, "Request Entity Too Large")
        fields = _fields(request)
        attached = {
            name: fields.pop(name) for name in list(fields) if f"attach://{name}" in fields.get("media", "")
        }
        inspect.signature(getattr(telegram.Bot, method)).bind(None, **fields)
        try:
            return Reply(200, {"ok": True, "result": self._do(method, fields, attached)})
        except Refused as refused:
            return _refusal(*refused.args)

    def _do(self, method, fields, attached):
        if method == "getMe":
            return telegram.User(7001234567, "Cups", True, username="cups_bot").to_dict()
        if method == "getUpdates":
            return self._get_updates(fields)
        if method == "answerCallbackQuery":
            person, at = self._queries.pop(fields["callback_query_id"], (0, 0))
            _require(self.clock.now() - at < _QUERY_SECONDS, "query is too old or query ID is invalid")
            _require(len(fields["text"]) <= CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH, "too long")
            self.toasts.append((person, fields["text"]))
            return True
        person = int(fields["chat_id"])
        _require(person in self.chats, "chat not found")
        if method == "getChat":
            return telegram.Chat(person, "private", first_name=NAMES[person]).to_dict()
        if person in self.blocked:
            raise Refused(403, "Forbidden: bot was blocked by the user")
        if method == "editMessageReplyMarkup":
            found = [each for each in self.chats[person] if each.id == fields["message_id"]]
            _require(found, "message to edit not found")
            _require(found[0].buttons, "message is not modified")
            found[0].buttons = _buttons(fields)
            return True
        message = Message(next(self._ids))
        if method == "sendMessage":
            _require(fields["text"].strip(), "message text is empty")
            _require(utf16_length(fields["text"]) <= MessageLimit.MAX_TEXT_LENGTH, "message is too long")
            assert "parse_mode" not in fields, "a cell's text would be read as markup"
            message.text, message.buttons = fields["text"], _buttons(fields)
            message.first_buttons = message.buttons
            if reply := fields.get("reply_parameters"):
                message.reply_to = telegram.ReplyParameters(**reply).message_id
        else:
            message.files, message.size = (
                _files(method, fields, attached),
                (fields.get("width"), fields.get("height")),
            )
        self.chats[person].append(message)
        return self._message(person, message.id).to_dict()

    def _get_updates(self, fields):
        if self.webhook:
            raise Refused(409, "Conflict: can't use getUpdates method while webhook is active")
        self._updates = [
            (at, update)
            for at, update in self._updates
            if update.update_id >= fields.get("offset", 0) and self.clock.now() - at < _KEPT_SECONDS
        ]
        return [update.to_dict() for _, update in self._updates[:100]]

    def _add(self, **content):
        with self.lock:
            self._updates.append((self.clock.now(), telegram.Update(next(self.update_ids), **content)))

    def _message(self, person, id, **content):
        date = datetime.fromtimestamp(self.clock.now(), UTC)
        return telegram.Message(id, date, telegram.Chat(person, "private"), **content)


def _user(person):
    return telegram.User(person, NAMES[person], False)


def _refusal(status, description, **more):
    return Reply(status, {"ok": False, "error_code": status, "description": description, **more})


def _require(condition, otherwise):
    if not condition:
        raise Refused(400, f"Bad Request: {otherwise}")


def _fields(request):
    if (kind := request.headers["Content-Type"]) == "application/json":
        return request.json()
    form = email.message_from_bytes(
        f"Content-Type: {kind}\r\n\r\n".encode() + request.body, policy=email.policy.HTTP
    )
    return {
        part.get_param("name", header="Content-Disposition"): (
            (part.get_filename(), part.get_payload(decode=True))
            if part.get_filename()
            else part.get_payload()
        )
        for part in form.iter_parts()
    }


def _buttons(fields):
    rows = fields.get("reply_markup", {}).get("inline_keyboard", [])
    buttons = [telegram.InlineKeyboardButton(**button) for row in rows for button in row]
    most = InlineKeyboardButtonLimit.MAX_CALLBACK_DATA
    _require(all(0 < len(button.callback_data.encode()) <= most for button in buttons), "BUTTON_DATA_INVALID")
    return {button.text: button.callback_data for button in buttons}


def _files(method, fields, attached):
    if method == "sendMediaGroup":
        media = json.loads(fields["media"])
        _require(
            MediaGroupLimit.MIN_MEDIA_LENGTH <= len(media) <= MediaGroupLimit.MAX_MEDIA_LENGTH, "wrong count"
        )
        files = [(each["type"], *attached[each["media"].removeprefix("attach://")]) for each in media]
    else:
        files = [(kind := method.removeprefix("send").lower(), *fields[kind])]
    for kind, _, content in files:
        _require(content, "file must be non-empty")
        is_photo = content.startswith(b"\xff\xd8") and len(content) <= FileSizeLimit.PHOTOSIZE_UPLOAD
        _require(kind != "photo" or is_photo, "IMAGE_PROCESS_FAILED")
    return files
