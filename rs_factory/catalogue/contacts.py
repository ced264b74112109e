"""Finds the phone numbers, LINE ids, mail addresses and sites in a text."""

import re
from urllib.parse import unquote

from rs_factory.text.numerals import PHONE

ADDRESS = re.compile(
    r"(?i)(?:https?://|www\.)[!-~]{1,2000}|(?<![a-z\d.+_-])[a-z\d.+_-]{1,64}@[a-z\d][a-z\d_-]{0,62}\.[a-z][a-z\d.]{1,60}"
    r"|(?<![a-z\d.+_-])@(?![\d.]+[a-z]{0,2}(?![a-z\d]))[a-z\d][a-z\d._-]{2,60}"
    r"|(?<![a-z\d.-])(?:[a-z\d-]{1,63}\.){1,5}(?-i:com|net|org|co|th|io|me|ly|ee|shop|store|info|biz|xyz|app|example)"
    r"(?![a-z\d])(?:/[!-~]{0,2000})?"
)
_PHONE = re.compile(
    rf"{PHONE}|(?<![\d.])0\d\d?[. -]\d{{3,4}}[. -]\d{{3,4}}(?!\d)|(?<!\d)0\d[- ]\d{{4}}[- ]\d{{4}}"
)
# An id with no @ is known by its label. A bare "line:" is as often a line of text or of products.
_LABELLED_ID = re.compile(
    r"(?i)(?:(?:\bline|ไลน์|\big|instagram|\bfb|facebook|wechat|tiktok) ?(?:id|ไอดี) ?:?|\bid ?line ?:?|ไอดีไลน์ ?:?"
    r"|(?:(?<![a-z] )\bline|(?-i:LINE|IG|FB)|(?<!ออน)ไลน์) ?:|แอดไลน์) ?(?!https?:|is\b"
    r"|id\b)([a-z][a-z\d._-]{3,40})(?![\w:/@])"
)
_OF_A_CODE = re.compile(
    r"(?i)(?:sku|isbn|ean|upc|barcode|model|part|item|serial|รหัส[ก-๎]*|บาร์โค้ด|อย\.|มอก\.)[ .:#no]*$"
)
_LINE_LINK = re.compile(r"^(?:page\.)?line\.me/(?:r/)?(?:ti/p/|oamessage/)?[@~]?([^?]*).*", re.DOTALL)
# A link's tags say where it was posted, and not where it leads.
_TAGS = re.compile(r"[?&]utm_[a-z]+=[^&#]*")


def contacts_in(text: str) -> dict[str, str]:
    """Return each contact as it was typed, by a form that is the same however it is written."""
    found = {normal_contact(each): each for each in ADDRESS.findall(text)}
    text = ADDRESS.sub(" ", text)
    found |= {normal_contact(each): each for each in _LABELLED_ID.findall(text)}
    for phone in _PHONE.finditer(text):
        if not _OF_A_CODE.search(text[max(0, phone.start() - 20) : phone.start()]):
            found[normal_contact(phone[0])] = phone[0]
    return found


def unknown_contacts(text: str, known: str) -> list[str]:
    """Return the contacts in `text`, as typed, that `known` lacks. A known page vouches for its site."""
    ours = {*contacts_in(known), *map(normal_contact, known.splitlines())}
    ours |= {each.partition("/")[0] for each in ours}
    return [typed for normal, typed in contacts_in(text).items() if normal not in ours]


def site_of(address: str) -> str:
    return normal_contact(address).partition("/")[0]


def normal_contact(typed: str) -> str:
    typed = typed.strip().removeprefix("tel:")
    if re.fullmatch(r"\+?[\d ().-]{4,24}", typed):
        return re.sub(
            r"^\+660?|^0", "", "".join(str(int(c)) if c.isdecimal() else c for c in typed if c not in " ().-")
        )
    address = re.sub(r"^(?:https?://|mailto:)?(?:www\.)?", "", unquote(typed).casefold())
    return _LINE_LINK.sub(r"\1", _TAGS.sub("", address)).lstrip("@").rstrip("./,;:!?)'\"")
