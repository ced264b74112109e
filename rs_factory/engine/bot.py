"""Runs the shop's Telegram bot. It sends alerts with buttons, and stores taps for the reconciler."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from rs_factory.engine.alert_content import Alert
from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.events import Event, Tap
from rs_factory.engine.steps import Choices
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import FactoryError, PassingError, PauseError, Text
from rs_factory.services.http import Rejected
from rs_factory.services.telegram import MOST_BYTES, TELEGRAM, NotStarted, Telegram, TooFast, pieces
from rs_factory.settings import Settings

# After a failure, so that a silent Telegram does not slow every pass.
_QUIET_KEY, _QUIET_SECONDS = "telegram/quiet-until", 30
_DAY = 86400
_log = logging.getLogger(__name__)

_APPROVE, _RETAKE, _SKIP = Text("Approve", "อนุมัติ"), Text("Another take", "ขอแบบใหม่"), Text("Skip", "ข้าม")
_COST = Text("{label} (about ${usd:.2f})", "{label} (ประมาณ ${usd:.2f})")
_RECEIVED = Text("Received.", "รับแล้ว")
_LISTED = Text(
    "Previews will come here. Answer them with their buttons.", "ระบบจะส่งตัวอย่างมาที่นี่ กรุณาตอบด้วยปุ่มใต้ตัวอย่าง"
)
_UNLISTED = Text(
    "This bot does not obey you yet. Your id is {id}: the owner can add it to telegram.people in factory.toml.",
    "บอทยังไม่รับคำสั่งจากคุณ รหัสของคุณคือ {id} เจ้าของร้านเพิ่มรหัสนี้ได้ที่ telegram.people ใน factory.toml",
)


def collect_taps(factory: Factory) -> None:
    """Move the listed people's taps into the ledger, and tell anyone else their id."""
    people, language = factory.settings.telegram.people, factory.settings.shop.language

    def collect(telegram: Telegram) -> None:
        updates = telegram.updates()
        taps = {each.update_id: each.callback_query for each in updates if each.callback_query}
        for number, each in taps.items():
            if each.person in people and each.data.count("/") == 2:
                namespace, version, request = each.data.split("/")
                tap = Tap(
                    id=each.id, person=each.person, message=each.message_id, version=version, request=request
                )
                factory.ledger.events.add_tap(namespace, number, tap)
        if updates:
            telegram.updates(after=updates[-1])  # only now may Telegram forget them
        for each in taps.values():
            said = _RECEIVED if each.person in people else _UNLISTED
            telegram.acknowledge(each, said[language].format(id=each.person))
        for person in {each.message.person for each in updates if each.message}:
            with suppress(NotStarted):
                telegram.say(person, (_LISTED if person in people else _UNLISTED)[language].format(id=person))

    if TELEGRAM.key in factory.settings.keys:
        _call(factory, collect)


def answer_tap(factory: Factory, tap: Tap, answer: str) -> bool:
    def reply(telegram: Telegram) -> None:
        telegram.remove_buttons(tap.person, tap.message)
        telegram.say(tap.person, answer, reply_to=tap.message)

    return _call(factory, reply)


def send(factory: Factory, event: Event, alert: Alert) -> bool:
    """Send an alert to each listed person, and return whether all have it. No part is sent again."""
    key_values = factory.ledger.key_values
    buttons = _buttons(factory, event.review.version, alert.choices) if event.review and alert.choices else {}

    def send_to(person: int, telegram: Telegram) -> None:
        key, (body, files) = f"alert/{event.key}/telegram/{person}", alert.within(MOST_BYTES)
        if files and not key_values.get(key):
            try:
                telegram.show(person, files, alert.cover)
            except Rejected:
                body, _ = alert.within(0)
            else:
                key_values.remember(key, "sent")
        messages = pieces(f"{alert.title}\n\n{body}")
        for number, text in enumerate(messages, 1):
            if not key_values.get(f"{key}/{number}"):
                telegram.say(person, text, buttons if number == len(messages) else {})
                key_values.remember(f"{key}/{number}", "sent")

    reached = [_call(factory, partial(send_to, person)) for person in factory.settings.telegram.people]
    return all(reached)


def check(settings: Settings) -> str:
    """Check the bot and its people, and list the ids of others who have written to it. No update is used up."""
    people = settings.telegram.people
    if not people and TELEGRAM.key not in settings.keys:
        return "not used"
    with Telegram(settings) as telegram:
        bot = f"@{telegram.username()}"
        writers = [each.message for each in telegram.updates() if each.message]
        others = {f"{each.name} is {each.person}" for each in writers if each.person not in people}
        found = f" Of those who wrote to it, {', '.join(sorted(others))}." if others else ""
        names = []
        for person in people:
            try:
                names.append(telegram.name_of(person))
            except NotStarted:
                raise PauseError(
                    f"{person} in telegram.people is a wrong id, or has not pressed Start in {bot}.{found}"
                ) from None
    if names:
        return f"{bot} sends previews to {', '.join(names)}, and obeys nobody else.{found}"
    how = found or f" To find your id, send {bot} any message in Telegram, and run doctor again."
    return f"Warning: {bot} obeys nobody until you put your id in telegram.people.{how}"


def _buttons(factory: Factory, version: str, choices: Choices) -> Mapping[str, str]:
    language = factory.settings.shop.language
    offered = (
        (_APPROVE, "approved", choices.finish_usd),
        (_RETAKE, " ".join(choices.retake_steps), choices.retake_usd),
        (_SKIP, "cancelled", 0),
    )
    buttons = {}
    for words, request, usd in offered:
        if request:
            label = (
                _COST[language].format(label=words[language], usd=max(usd, 0.01)) if usd else words[language]
            )
            buttons[label] = f"{factory.pipeline.namespace}/{version}/{request}"
    return buttons


def _call(factory: Factory, calls: Callable[[Telegram], None]) -> bool:
    """Make some calls, and return whether they worked. A fault that a person must mend gets an alert a day."""
    settings, ledger, now = factory.settings, factory.ledger, factory.clock.now()
    if now < float(ledger.key_values.get(_QUIET_KEY) or 0):
        return False
    try:
        with Telegram(settings) as telegram:
            calls(telegram)
    except PauseError as error:
        factory.alert("broken", fingerprint([error.text.en, now // _DAY]), error.text[settings.shop.language])
        return False
    except FactoryError as error:
        _log.warning("%s", error)
        if isinstance(error, PassingError):
            wait = error.seconds if isinstance(error, TooFast) else _QUIET_SECONDS
            ledger.key_values.put(_QUIET_KEY, str(factory.clock.now() + wait))
        return False
    return True
