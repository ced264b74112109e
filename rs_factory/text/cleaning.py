"""Removes what can be neither shown nor spoken from typed or generated text."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from rs_factory.text.crossed_out import without_crossed_out
from rs_factory.text.html_text import without_html

_PICTURE = (
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u2190-\u21ff\u231a-\u23ff\u25a0-\u25ff"
    "\u203c\u2049\u2139\u24c2\u2934\u2935\u3030\u303d\u3297\u3299]"
)
# Joiners, variation selectors, the keycap's frame and the tags of regional flags.
_PICTURE_PARTS = re.compile("[\u200d\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f]")
_PICTURES = re.compile(f"(?<! ) *+(?:{_PICTURE} *)+")

# Emphasis may touch Thai letters, as Thai has no spaces, but not Latin ones: @my_shop_name and 10*15*20 stay.
_EMPHASIS = r"(?<![A-Za-z\d@{0}])({0}{{1,3}})(?=[^\s{0}])([^{0}\n]+)(?<=\S)\1(?![A-Za-z\d{0}])"
_MARKDOWN = (
    (re.compile(r"(?m)^ *(?:(?:[-*_=~#—–] ?){3,}+|```\w*)\r?$"), ""),
    (re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)"), ""),
    (re.compile(r"\[([^\[\]]*)\]\((?:https?://|www\.|mailto:|/)[^()\s]*\)"), r"\1"),
    (re.compile(r'\*{2,}|~~|`|(?<![\d"])"{3,}'), ""),
    (re.compile(_EMPHASIS.format(r"\*")), r"\2"),
    (re.compile(_EMPHASIS.format("_")), r"\2"),
)
_SIGNS_OF_MARKDOWN = re.compile(r"[\[*~`_]")
_LIST_MARKS = re.compile(
    # Before a number, > means "over" and a dash may be a minus.
    r"^(?:(?:#{1,6}|[-*+–—=]|=?>(?! [฿$€£]?\d)|\d{1,2}[.)])(?: |$)|(?:[•·]|\.:) ?"
    r"|-(?=[A-Za-z]{2}|[ก-ฮเ-ไ])|\d{1,2}\.(?=[A-Z][a-z]|[ก-ฮเ-ไ][ก-๎]{3})|[-=_~]{3,}+ ?)+"
    r"|(?<![-=_~ ]) ?[-=_~]{3,}+$"
)
# Real text is escaped two or three times over at most. Each further layer would cost a pass over all of it.
_MOST_LAYERS = 6
_SIGNS_OF_MARKUP = re.compile(r"[<>\[\]{}&\\*_~`#]")

# As Excel escapes a character, and as JSON does.
_CODE = re.compile(r"_x(00[01][0-9A-Fa-f])_|((?:\\u[0-9A-Fa-f]{4})+)")
_BREAK = re.compile(r"(?P<path>\b[A-Z]:\\\S*)|(?<!\\)\\++(?:r\\+n|n|r(?![a-z])|(?P<tab>t)(?![a-z]))")
_ESCAPED_IN_TAG = re.compile(r"(?<==)\\(?=\")|\\(?=\"[ />])|(?<=<)\\(?=/)")
# UTF-8 that was read as Windows-1252: â€™ for ’, Ã© for é, à¸ for the start of a Thai letter.
_TRAILING_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MISREAD = re.compile(f"[ÂÃ]{_TRAILING_BYTE}|[àâï]{_TRAILING_BYTE}{{2}}|ð{_TRAILING_BYTE}{{3}}")
# Mathematical alphabets, full-width forms and ligatures.
_STYLED = re.compile(
    "[\U0001d400-\U0001d7ff\uff01-\uff5e\uffe0\uffe1\uffe5\ufb00-\ufb06ℂℊ-ℎℐ-ℒℕℙ-ℝℤℬℭℯ-ℱℳℴ]+"
)
_WIDE_PUNCTUATION = {"【": " [", "】": "] ", "『": " [", "』": "] ", "「": " [", "」": "] "}
_NAME = r"[A-Za-z][\w-]{0,40}+"
_SHORTCODE = re.compile(rf"\[(?P<end>/)?(?P<name>{_NAME}|\*)(?P<rest>[ =/][^\[\]]*+)?\](?!\((?:http|www))")
_END = re.compile(rf"\[/({_NAME})\]")
_PLACEHOLDER = re.compile(r"\{\{ ?[\w.]+ ?(?:\|[^{}]*+)?\}\}|\{%[^{}%]*+%\}")

_TAGS = {"*": "br", "list": "div", "quote": "div", "center": "div"}


_WIDE_PUNCTUATION |= {"、": ", ", "，": ", ", "。": ". ", "：": ": ", "\ufffd": ""}
_BY_WIDE_PUNCTUATION = re.compile(rf"(?!(?<=\d)[，：]\d)[{''.join(_WIDE_PUNCTUATION)}]")
# Any text that needs mending has one of these. Most has none, and an import cleans thousands of cells.
_SIGNS_OF_DAMAGE = re.compile(f"[\\\\_ÂÃàâïð{''.join(_WIDE_PUNCTUATION)}]|{_STYLED.pattern}")


def clean(text: str) -> str:
    """Return text fit to show and speak, with no blank lines. Cleaning the result again changes nothing."""
    return _until_stable(lambda text: _tidy(without_emoji(plain_text(text))), text)


def clean_line(text: str) -> str:
    return " ".join(clean(text).split())


def without_markup(text: str) -> str:
    """Clean text as `clean` does, but leave the emoji in."""
    return _tidy(plain_text(text))


def plain_text(typed: str) -> str:
    """Remove a cell's markup and what is crossed out. Text that has neither comes back untouched."""
    if not typed:
        return typed
    plain = _until_stable(lambda text: _without_markdown(without_crossed_out(_unwrapped(text))[0]), typed)
    return typed if plain == typed else _tidy(plain)


def plain_name(typed: str) -> str:
    """Return a product's name as plain text on one line, even if the whole name is crossed out."""
    name = plain_text(typed)
    if not re.search(r"\w", name):
        # The name comes before its first cross or, as in "❌Sold out❌ Gold cup", after its last.
        text = _unwrapped(typed)
        phrases = without_crossed_out(text)[1] or [name]
        name = phrases[0] if text[:1].isalnum() else phrases[-1]
    return " ".join(name.split())


def crossed_out(typed: str) -> list[str]:
    """Return the parts that `plain_text` leaves out because they are struck through or marked with a cross."""
    return [part for marked in without_crossed_out(_unwrapped(typed))[1] if (part := clean(marked))]


def without_emoji(text: str) -> str:
    return _PICTURES.sub(_gap, _PICTURE_PARTS.sub("", text))


def _until_stable(step: Callable[[str], str], text: str) -> str:
    for _ in range(_MOST_LAYERS):
        if (simpler := step(text)) == text:
            return text
        text = simpler
    return step(_SIGNS_OF_MARKUP.sub(" ", text))


def _unwrapped(text: str) -> str:
    return _until_stable(lambda text: without_html(_shortcodes_as_html(_mended(text))), text)


def _without_markdown(text: str) -> str:
    for markup, plain in _MARKDOWN if _SIGNS_OF_MARKDOWN.search(text) else _MARKDOWN[:1]:
        text = markup.sub(plain, text)
    return text


def _gap(pictures: re.Match[str]) -> str:
    """Replace a run of emoji with a space where it kept two words apart, and with nothing elsewhere."""
    before = pictures.string[pictures.start() - 1] if pictures.start() else "\n"
    after = pictures.string[pictures.end() : pictures.end() + 1] or "\n"
    return "" if before in "\r\n([“" or after in "\r\n.,!?:;)]”" else " "


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(_tidy_line, text.splitlines())))


def _tidy_line(line: str) -> str:
    visible = line if line.isprintable() else "".join(filter(_is_visible, line))
    line = " ".join(unicodedata.normalize("NFC", visible).split())
    # Two slips of Thai typing that look right on screen but match no word.
    line = re.sub("\u0e4d([\u0e48-\u0e4b]?)า", r"\1ำ", line).replace("เเ", "แ")
    return _LIST_MARKS.sub("", line)


def _is_visible(character: str) -> bool:
    # The joiner holds an emoji of several parts together.
    return character in "\t\u200d" or unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Co")


def _mended(text: str) -> str:
    """Mend characters that an export escaped or misread, and make styled letters plain."""
    if not _SIGNS_OF_DAMAGE.search(text):
        return text
    text = _MISREAD.sub(_reread, _CODE.sub(_decoded, text))
    text = _BREAK.sub(lambda escape: escape["path"] or (" " if escape["tab"] else "\n"), text)
    text = _ESCAPED_IN_TAG.sub("", text) if "<" in text else text
    text = _BY_WIDE_PUNCTUATION.sub(lambda mark: _WIDE_PUNCTUATION[mark[0]], text)
    return _STYLED.sub(lambda styled: unicodedata.normalize("NFKC", styled[0]), text)


def _decoded(code: re.Match[str]) -> str:
    return bytes.fromhex((code[1] or code[2]).replace("\\u", "")).decode("utf-16-be", errors="ignore")


def _reread(misread: re.Match[str]) -> str:
    with suppress(UnicodeError):
        return b"".join(c.encode("latin-1" if c <= "\xff" else "cp1252") for c in misread[0]).decode()
    return misread[0]


_TAGS |= {tag: tag for tag in ("s", "del", "strike", "br", "hr", "p", "li", "table", "tr", "td", "th", "sup")}
# What these enclose is an address or a program, not words.
_TAGS |= dict.fromkeys(("img", "embed", "video", "audio", "youtube", "vc_raw_html", "vc_raw_js"), "template")
_INLINE = {"b", "i", "u", "url", "email", "color", "size", "font", "highlight", "sub"}
_STANDING_ALONE = {"*", "br", "hr", "gallery", "playlist", "products", "divider"}


def _shortcodes_as_html(text: str) -> str:
    """Rewrite shortcodes as HTML. Ordinary words in brackets, such as [Sale] or [S], stay."""
    closed = {name.lower() for name in _END.findall(text)}

    def as_html(code: re.Match[str]) -> str:
        name, rest = code["name"], code["rest"] or ""
        if name.lower() in closed:
            name = name.lower()
            return "" if name in _INLINE else f"<{code['end'] or ''}{_TAGS.get(name, 'br')}>"
        has_settings = re.match(rf" {_NAME}=|=[\"'#]| ?/$", rest)
        is_code = name in _STANDING_ALONE or "_" in name if not rest else has_settings
        return "<br>" if is_code and name == name.lower() else code[0]

    return _SHORTCODE.sub(as_html, _PLACEHOLDER.sub("", text))
