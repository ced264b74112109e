"""Finds how tall each size of a product is, from its price's labels or else from its description."""

import re
from typing import NamedTuple

from rs_factory.catalogue.price_grammar import SIZE_NAME
from rs_factory.catalogue.products import Product
from rs_factory.errors import Language, Text

_UNITS = {
    r"cm\b|centimet(?:re|er)s?|ซม\.?|ซ\.ม\.?|เซน(?:ติเมตร|ต์)?": (1, Text("cm", "ซม.")),
    r"mm\b|มม\.?|มิล(?:ลิเมตร)?(?!ลิ)": (0.1, Text("mm", "มม.")),
    r"inch(?:es)?|in\b(?! [a-z])|[\"”″]|นิ้ว": (2.54, Text("in", "นิ้ว")),
}
_NUMBER, _UNIT = r"\d{1,4}(?:\.\d\d?)?", "|".join(_UNITS)
_LENGTH = rf"(?<![\d.])({_NUMBER}) ?({_UNIT})"
_COMMA = r"(?:,? (?:and|or) | ?(?:และ|หรือ|[,/]) ?| )"
_LIST = rf"(?<![\d.]){_NUMBER}(?:(?: ?(?:{_UNIT}))?{_COMMA}{_NUMBER}){{1,9}} ?(?:{_UNIT})"
_HEIGHT = re.compile(r"(?i)สูง|ขนาด|\b(?:tall|high|heights?|sizes?)\b")
# With one of these, a length may be some other side's, or that of a part.
_OTHER_SIDE = re.compile(
    r"(?i)\d ?[x×*] ?\d|กว้าง|ยาว|หนา|ลึก|ศูนย์กลาง|ฐาน|\b(?:wide|width|long|length|thick|deep|diameter|base)\b"
)
# A smaller size is more often that of a part, such as a watch's face or a medal without its ribbon.
_LEAST_CENTIMETRES = 8


class Height(NamedTuple):
    centimetres: float
    shown: str
    # The size's label without the height.
    name: str


def heights_of(product: Product, language: Language) -> tuple[Height, ...]:
    """Return a height for each size, or none unless every size has its own beyond doubt."""
    price = product.price
    if price.kind != "sizes":
        return ()
    labels = price.labels(language)
    lengths = [_only_length(label) for label in labels]
    if not all(lengths):
        lines = [
            one for one in re.split(r"\n|(?<=[a-z]\.) ", product.description) if not _OTHER_SIDE.search(one)
        ]
        lengths = [_after_label(option.label, lines) for option in price.options]
        lengths = lengths if all(lengths) else list(_listed(lines, product))
    heights = [
        _height(*length, label, language) for length, label in zip(lengths, labels, strict=False) if length
    ]
    distinct = {height.centimetres for height in heights} - {0}
    return tuple(heights) if len(distinct) == len(labels) and max(distinct) >= _LEAST_CENTIMETRES else ()


def comes_in_sizes(product: Product) -> bool:
    """Tell whether a price's options are sizes. They may as well be colours or materials."""
    labels = [option.label for option in product.price.options]
    return product.price.kind == "sizes" and bool(
        all(map(SIZE_NAME.fullmatch, labels)) or heights_of(product, "en")
    )


def _only_length(label: str) -> tuple[str, str] | None:
    found = re.findall(f"(?i){_LENGTH}", label)
    is_plain = len(found) == 1 and not _OTHER_SIDE.search(label) and not re.search(r"\d ?[-–/] ?\d", label)
    return found[0] if is_plain else None


def _after_label(label: str, lines: list[str]) -> tuple[str, str] | None:
    named = (
        rf"(?i)(?<![a-z'’]){re.escape(label)}(?: ?(?:size|is|stands|height|ความสูง|สูง|ขนาด|[:=(]))* ?{_LENGTH}"
    )
    found = {length for line in lines if label for length in re.findall(named, line)}
    return found.pop() if len(found) == 1 else None


def _listed(lines: list[str], product: Product) -> list[tuple[str, str]]:
    """Read a list such as "35, 42 and 50 cm tall". It is in the sizes' order if both it and their prices rise."""
    lists = [found for line in lines if _HEIGHT.search(line) for found in re.findall(f"(?i){_LIST}", line)]
    if len(lists) != 1:
        return []
    numbers, units = re.findall(_NUMBER, lists[0]), set(re.findall(f"(?i){_UNIT}", lists[0]))
    amounts = list(product.price.amounts())
    rises = sorted(numbers, key=float) == numbers and sorted(set(amounts)) == amounts
    is_clear = rises and len(numbers) == len(amounts) and len({unit.rstrip(".") for unit in units}) == 1
    return [(number, min(units)) for number in numbers] if is_clear else []


def _height(number: str, unit: str, label: str, language: Language) -> Height:
    factor, written = next(known for form, known in _UNITS.items() if re.fullmatch(f"(?i){form}", unit))
    name = re.sub(rf"(?i)\(?(?:สูง|ขนาด|height)? ?{_LENGTH}(?: tall| high)?\)?", "", label).strip(" ,:-")
    return Height(float(number) * factor, f"{number} {written[language]}", name)
