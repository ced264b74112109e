"""Parses the post_at cell, and formats the times that the factory writes."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal

from rs_factory.errors import LANGUAGES, Language, RowError, Text
from rs_factory.sheet.cells import key, means_none
from rs_factory.sheet.times import gives_a_time, parse_time
from rs_factory.text.months import MONTHS
from rs_factory.values import Value

_NOW = set(map(key, ("now", "right now", "post now", "asap", "ทันที", "ตอนนี้", "เดี๋ยวนี้")))
_NOW |= {key(post + now) for post in ("โพสต์", "โพส") for now in ("เลย", "ทันที")}
_NEXT = set(map(key, ("next", "next slot", "ถัดไป", "รอบถัดไป", "คิวถัดไป", "ต่อไป", "รอบต่อไป", "ตามคิว")))
_NEVER = set(map(key, ("n/a", "never", "ไม่โพสต์")))
_WHOLE_HOUR = re.compile(r"(?<![\d:./-])(\d\d?)\s*([ap]\.?m\.?|น\.?)$", re.IGNORECASE)
_CLOCK = re.compile(
    r"(?:\bat |เวลา)?\s*(?<![\d.:])\d\d?[:.]\d\d(?::\d\d)?\s*(?:[ap]\.?m\.?|น\.?)?$", re.IGNORECASE
)
_CLOCK_FIRST = re.compile(
    r"^(?:เวลา ?)?(\d\d?(?::\d\d ?(?:[ap]m|น\.?)?|(?:\.\d\d)? ?(?:[ap]m|น\.?))),? (.+)", re.IGNORECASE
)
# 2030 for 20:30. Only its น., or a year before it, shows that it is no year.
_NO_COLON = re.compile(r"(?<![\d:./-])([01]?\d|2[0-3])([0-5]\d)(?P<unit> ?(?:น\.?|hrs?\.?))?$")
_MIDNIGHT = re.compile(r"(?<![\d:.])(?:0?0[:.]00|12:00(?::00)? ?am)", re.IGNORECASE)
# How a spreadsheet writes a date and time that it has taken over from a person.
_REWORDED = re.compile(r"[\d/]+ \d\d?:\d\d(?: [AP]M)?|.* \d\d?:\d\d:00(?: [AP]M)?")
_FURTHEST = timedelta(days=550)
_TWO_NUMBERS = re.compile(r"(?<![\d:./-])(\d\d?)\s*([/.-])\s*(\d\d?)\s*\2\s*(\d{4}|\d\d)(?!\d)")
_SHORT_WEEKDAY = re.compile(r"^(?:จ|อ|พ|พฤ|ศ|ส|อา)\. ?(?=\d)")
_LONGEST = 80
_NAMED_WEEKDAYS = tuple(
    re.compile(rf"\b{en}|{th}|^{short}\. ?\d", re.IGNORECASE)
    for en, th, short in zip(
        ["mon", "tue", "wed", "thu", "fri", "sat", "sun"],
        ["จันทร์", "อังคาร", "พุธ", "พฤหัส", "ศุกร์", "เสาร์", "อาทิตย์"],
        ["จ", "อ", "พ", "พฤ", "ศ", "ส", "อา"],
        strict=True,
    )
)
_WEEKDAYS = Text("Mon Tue Wed Thu Fri Sat Sun", "จ. อ. พ. พฤ. ศ. ส. อา.")

_TWO_DATES = Text(
    'post_at "{}" could be {} or {}. Type the month\'s name, as one of those.',
    'เวลาโพสต์ "{}" อาจเป็น {} หรือ {} กรุณาพิมพ์ชื่อเดือนตามแบบนี้',
)
_TWO_HOURS = Text(
    'post_at "{}" could be {} or {}. Type one of those.', 'เวลาโพสต์ "{}" อาจเป็น {} หรือ {} กรุณาพิมพ์แบบใดแบบหนึ่ง'
)
_YEARS_AWAY = Text(
    'post_at "{}" is {}, over a year and a half from now. Correct the year.',
    'เวลาโพสต์ "{}" คือวันที่ {} ซึ่งอีกนานกว่าปีครึ่ง กรุณาแก้ปีให้ถูกต้อง',
)
_THAI = "หนึ่ง สอง สาม สี่ ห้า หก เจ็ด แปด เก้า สิบ สิบเอ็ด สิบสอง"
_ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: count for words in (_THAI, _ENGLISH) for count, word in enumerate(words.split(), 1)}
_COUNT = rf"(?:(?<![\d/:-])(?<!\d\.)\d\d?(?!\d)|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_THAI_MINUTES = r"(?: ?(?:(?P<half>ครึ่ง)|ตรง|(?P<minutes>[0-5]\d$|[0-5]?\d(?= ?นาที))(?: ?นาที)?))?"
_HALF_PAST = r"\b(?P<half>half past )?"
_O_CLOCK = r" ?o['’]?clock"

# Each pattern, the spoken numbers it allows (1 if none), and the hours to add to them: two if it is ambiguous.
_FORMS = tuple(
    (re.compile(form, re.IGNORECASE), counts, offsets)
    for form, counts, offsets in (
        (rf"เที่ยงคืน{_THAI_MINUTES}", (1,), (-1, 23)),
        (rf"เที่ยง(?:วัน(?!ที่))?{_THAI_MINUTES}", (1,), (11,)),
        (rf"ตี ?(?P<count>{_COUNT}){_THAI_MINUTES}", range(1, 6), (0,)),
        (rf"บ่าย ?(?:(?P<count>{_COUNT})(?: ?โมง(?:เย็น)?)?|โมง){_THAI_MINUTES}", range(1, 6), (12,)),
        (rf"(?P<count>{_COUNT}) ?โมงเย็น{_THAI_MINUTES}", range(3, 7), (12,)),
        (rf"(?P<count>{_COUNT}) ?โมง(?:เช้า)?{_THAI_MINUTES}", range(7, 12), (0,)),
        (rf"(?P<count>{_COUNT}) ?โมงเช้า{_THAI_MINUTES}", (6,), (0,)),
        # Traditional Thai counts morning hours from six, so สองโมงเช้า is 8:00.
        (rf"(?P<count>{_COUNT}) ?โมงเช้า{_THAI_MINUTES}", range(1, 6), (6,)),
        (rf"(?P<count>{_COUNT}) ?โมง{_THAI_MINUTES}", range(1, 6), (6, 12)),
        (rf"(?P<count>{_COUNT}) ?โมง{_THAI_MINUTES}", (6,), (0, 12)),
        (rf"(?:(?P<count>{_COUNT}) ?)?ทุ่ม(?:นึง|หนึ่ง)?{_THAI_MINUTES}", range(1, 6), (18,)),
        (r"ทุ่ม(?:นึง|หนึ่ง|(?P<half>ครึ่ง)|ตรง)", (1,), (18,)),
        (rf"(?P<count>{_COUNT}) ?นาฬิกา{_THAI_MINUTES}", range(25), (0,)),
        (r"(?<![\d.:/-])24[:.]00(?: ?น\.?)?$", (1,), (23,)),
        (r"\b(?:12 ?)?midnight\b", (1,), (-1, 23)),
        (r"\b(?:12 ?)?(?:noon|midday)\b", (1,), (11,)),
        (rf"{_HALF_PAST}(?P<count>{_COUNT})(?:{_O_CLOCK})? (?:in the morning|am)\b", range(1, 12), (0,)),
        (
            rf"{_HALF_PAST}(?P<count>{_COUNT})(?:{_O_CLOCK})? (?:in the (?:afternoon|evening)|pm)\b",
            range(1, 12),
            (12,),
        ),
        (rf"{_HALF_PAST}(?P<count>{_COUNT})(?:{_O_CLOCK})? at night\b", range(7, 12), (12,)),
        (rf"(?P<count>{_COUNT}){_O_CLOCK}", range(1, 12), (0, 12)),
    )
)
_LEAD_IN = re.compile(r"(?:\bat|เวลา|ตอน) ?$", re.IGNORECASE)


class When(Value):
    kind: Literal["now", "next", "day", "time"]
    # The time, or the day's midnight.
    at: float = 0


def asks_for_no_post(typed: str) -> bool:
    return not typed or means_none(typed) or key(typed) in _NEVER


def read_post_at(typed: str, now: datetime, known: When | None = None, typed_before: str = "") -> When | None:
    """Read a cell; None asks for no post. `known` is what it meant before, which Excel may have only reworded."""
    if asks_for_no_post(typed):
        return None
    if key(typed) in _NOW | _NEXT and "?" not in typed:
        return When(kind="now" if means_now(typed) else "next")
    text = " ".join(typed[: _LONGEST + 1].split())
    if len(typed) > _LONGEST:
        raise _unreadable(text, now)
    rest, hours = split_hour(text)
    plain = _plain(rest)
    dates = _on_its_weekday(text, [] if hours and gives_a_time(plain) else _readings(plain, now))
    readings = [day + hour for day in dates for hour in hours] or dates
    kind: Literal["time", "day"] = "time" if hours or gives_a_time(plain) else "day"
    meanings = [
        When(kind="time" if each.time() != time() else kind, at=each.timestamp()) for each in readings
    ]
    # A spreadsheet writes a date alone and a typed midnight alike.
    same_midnight = _MIDNIGHT.search(typed_before) and _REWORDED.fullmatch(text)
    if known and (known in meanings or (same_midnight and any(known.at == each.at for each in meanings))):
        return known
    if all(abs(each - now) > _FURTHEST for each in readings):
        _refuse_a_time_without_its_colon(text, now)
    if not readings:
        raise _unreadable(text, now)
    if min(readings) - now > _FURTHEST:
        raise RowError.of(_YEARS_AWAY.format(text, day_text(readings[0])))
    if len(dates) > 1:
        raise RowError.of(_TWO_DATES.format(text, *map(day_text, dates)))
    if len(readings) > 1:
        raise RowError.of(_TWO_HOURS.format(text, *(day_text(at, f" {at:%H:%M}") for at in readings)))
    return meanings[0]


def means_now(typed: str) -> bool:
    return key(typed) in _NOW


def _plain(text: str) -> str:
    """Put the time last, in hours and minutes."""
    text = _SHORT_WEEKDAY.sub("", _CLOCK_FIRST.sub(r"\2 \1", text))
    if (clock := _NO_COLON.search(text)) and (clock["unit"] or parse_time(text[: clock.start()], UTC)):
        return f"{text[: clock.start()]}{clock[1]}:{clock[2]}"
    return _WHOLE_HOUR.sub(r"\1:00 \2", text)


def _refuse_a_time_without_its_colon(text: str, now: datetime) -> None:
    if clock := _NO_COLON.search(text):
        mended = f"{text[: clock.start()]}{clock[1]}:{clock[2]}"
        if _readings(_plain(mended), now):
            raise RowError(
                f'post_at "{text}" ends in {clock[0]}, which is no year near this one. If it is a time, type {mended}.',
                f'เวลาโพสต์ "{text}" ลงท้ายด้วย {clock[0]} ซึ่งไม่ใช่ปีที่ใกล้กับปีนี้ หากหมายถึงเวลา กรุณาพิมพ์ {mended}',
            )


def _on_its_weekday(text: str, readings: list[datetime]) -> list[datetime]:
    """Keep the dates that fall on the weekday that the text names. Raise RowError if none does."""
    named = [number for number, name in enumerate(_NAMED_WEEKDAYS) if name.search(text)]
    fitting = [each for each in readings if not named or each.weekday() in named]
    if readings and not fitting:
        en, th = (f"{show_weekday(readings[0], each)} {show_day(readings[0], each)}" for each in LANGUAGES)
        raise RowError(
            f'post_at "{text}" names the wrong weekday: that date is {en}. Correct the one or the other.',
            f'เวลาโพสต์ "{text}" ระบุวันไม่ตรงกับวันที่ ซึ่งคือ {th} กรุณาแก้ให้ตรงกัน',
        )
    return fitting


def _readings(text: str, now: datetime) -> list[datetime]:
    zone = now.tzinfo
    assert zone is not None
    if not (first := parse_time(text, zone)):
        return _with_nearest_year(text, now, zone)
    found = _TWO_NUMBERS.search(text)
    # Those who write a Buddhist year put the day first.
    if not found or int(found[4]) > 2400 or 50 <= int(found[4]) < 100:
        return [first]
    return list(dict.fromkeys((first, parse_time(_TWO_NUMBERS.sub(r"\3\2\1\2\4", text), zone) or first)))


def _with_nearest_year(text: str, now: datetime, zone: tzinfo) -> list[datetime]:
    clock = _CLOCK.search(text)
    day, hour = (text[: clock.start()], clock[0]) if clock else (text, "")
    if len(re.findall(r"\d+", day)) > 2 or not re.search(r"[^\W\d]|/", day):
        return []
    joint = "/" if "/" in day else " "
    years = (now.year - 1, now.year, now.year + 1)
    dated = {
        text: at for year in years if (at := parse_time(text := f"{day.strip()}{joint}{year} {hour}", zone))
    }
    return _readings(min(dated, key=lambda text: abs(dated[text] - now)), now) if dated else []


def _unreadable(text: str, now: datetime) -> RowError:
    return RowError(
        f'post_at "{text[:40]}" is not understood. Type now, next, or a date such as 25 Dec {now.year} 19:00.',
        f'ไม่เข้าใจเวลาโพสต์ "{text[:40]}" กรุณาพิมพ์ ทันที, ถัดไป หรือวันที่ เช่น 25 ธ.ค. {now.year + 543} 19:00',
    )


def show_weekday(at: date, language: Language) -> str:
    return _WEEKDAYS[language].split()[at.weekday()]


def show_day(at: date, language: Language, *, year: bool = True) -> str:
    month = MONTHS[at.month - 1]
    name, number = (month.abbreviation, at.year + 543) if language == "th" else (month.en[:3], at.year)
    return f"{at.day} {name} {number}" if year else f"{at.day} {name}"


def show_time(at: datetime, language: Language) -> str:
    return f"{show_weekday(at, language)} {show_day(at, language)} {at:%H:%M}"


def day_text(at: date, suffix: str = "") -> Text:
    return Text(show_day(at, "en") + suffix, show_day(at, "th") + suffix)


def split_hour(text: str) -> tuple[str, list[timedelta]]:
    """Take the hour out of a text. Return the rest, and each time that it may mean, counted from 00:00."""
    for form, counts, offsets in _FORMS:
        if not (found := form.search(text)):
            continue
        parts = found.groupdict()
        typed = (parts.get("count") or "1").lower()
        if (count := _COUNTS.get(typed) or int(typed)) in counts:
            minutes = 30 if parts.get("half") else int(parts.get("minutes") or 0)
            rest = f"{_LEAD_IN.sub('', text[: found.start()])} {text[found.end() :]}".strip(" ,")
            return rest, [timedelta(hours=offset + count, minutes=minutes) for offset in offsets]
    return text, []
