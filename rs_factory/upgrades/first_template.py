"""Recognises the scripts of release f35550f, by its template or by Claude, whose words may have a paid voice.

That template stored nothing of what it was made from, so no migration can give its scripts a take key. A stored
script stands only if the same wording gives it again from today's row, brand and take. Do not reword anything here.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from rs_factory.catalogue.products import Product
from rs_factory.errors import Language, Text
from rs_factory.text import banned_claims, clean, plain_text, speaking_seconds
from rs_factory.upgrades.price_keys import spelling, tidied
from rs_factory.values import Brand

_HOOKS = (
    Text("Meet {the_name}", "ขอแนะนำ {name}"),
    Text("Take a look at {the_name}", "มารู้จัก {name} กัน"),
    Text("Have you seen {the_name}", "เคยเห็น {name} หรือยัง"),
    Text("Say hello to {the_name}", "วันนี้พามาชม {name}"),
)
_NAMELESS_HOOKS = (
    Text("Take a look at this.", "ชิ้นนี้ต้องดู"),
    Text("Have you seen this yet?", "เคยเห็นชิ้นนี้หรือยัง"),
    Text("Here is something to see.", "วันนี้มีของมาแนะนำ"),
)
_INVITATIONS = (
    Text("Take a closer look at the details.", "มาดูรายละเอียดกันใกล้ๆ"),
    Text("See it up close.", "ชมกันให้ชัดๆ ก่อนตัดสินใจ"),
    Text("Could this be the one for you?", "ชิ้นนี้อาจเป็นชิ้นที่คุณมองหาอยู่"),
)
_PRICES = (
    Text("Yours for {price}", "ราคา {price}"),
    Text("The price is {price}", "เป็นเจ้าของได้ในราคา {price}"),
    Text("Get it for {price}", "สั่งได้ในราคา {price}"),
)
_SELLERS = (Text("From {brand}", "จาก {brand}"), Text("Brought to you by {brand}", "พบได้ที่ {brand}"))
_ORDER_BY = {
    "phone": Text("Call {contact} to order", "สั่งซื้อโทร {contact}"),
    "line": Text("Order on LINE: {contact}", "สั่งซื้อทางไลน์ {contact}"),
    "website": Text("Order at {contact}", "สั่งซื้อได้ที่ {contact}"),
}
_CALLS = (
    Text("Message us to order yours", "สนใจทักมาสั่งได้เลย"),
    Text("Get in touch to find out more", "ทักมาสอบถามเพิ่มเติมได้เลย"),
)

FIRST_DRAFT_SECONDS = (30, 45)


def is_filler(line: str) -> bool:
    return any(line in (each.en, each.th) for each in _INVITATIONS)


@dataclass(frozen=True)
class FirstTemplate:
    product: Product
    brand: Brand
    language: Language
    # Splits a text into the sentences that can be said.
    sayable: Callable[[str], list[str]]

    def would_write(self, lines: Sequence[str], take: int) -> bool:
        """Tell whether that template would write these lines for this product."""
        spelled, text = spelling(self.product, self.language), "\n".join(lines)
        if spelled.old_price or spelled.ends or banned_claims(text, self.brand):
            return False
        # Markup that reached a stored script was read aloud.
        if any(text.count(sign) > plain_text(text).count(sign) for sign in "<["):
            return False
        stored = _letters(lines)
        return any(stored == _letters(self._parts(take - 1, told)) for told in self._descriptions())

    def _descriptions(self) -> Iterator[list[str]]:
        """Yield each description that may have been spoken. HTML tags counted as speech, so cut it shorter."""
        product = self.product
        sentences = self.sayable(product.description)
        yield (told := self._leading(sentences, 20))
        if told != sentences and product.facts.get("description", product.description) != product.description:
            yield from (told[:count] for count in range(1, len(told)))

    def _parts(self, turn: int, told: list[str]) -> list[str]:
        product, brand, language = self.product, self.brand, self.language

        def pick(choices: Sequence[Text], **facts: str) -> str:
            patterns = (choice[language] for choice in choices)
            allowed = [
                pattern for pattern in patterns if not banned_claims(re.sub("{.*}", "", pattern), brand)
            ]
            return allowed[turn % len(allowed)].format(**facts) if allowed else next(iter(facts.values()), "")

        name = " ".join(clean(product.name).split())
        price = tidied(clean(spelling(product, language).price), language)
        the_name = name if re.match(r"(?i)(?:the|an?|our|my|your) ", name) else f"the {name}"
        hook = (
            pick(_HOOKS, name=name, the_name=the_name)
            if 0 < len(name) <= 32
            else pick(_NAMELESS_HOOKS) + name
        )
        if re.match(r"[฿$€£]?\d", price):
            price = pick(_PRICES, price=price)
        elif price and not re.search("(?i)price|ราคา", price):
            price = Text("Price", "ราคา")[language] + price
        first = turn % (len(brand.facts) or 1)
        facts = (" ".join(self.sayable(fact)) for fact in (*brand.facts[first:], *brand.facts[:first]))
        orders = (pick([_ORDER_BY[kind]], contact=contact) for kind, contact in brand.contacts if contact)
        return [
            hook,
            *(told or [pick(_INVITATIONS)]),
            price,
            *self._leading(facts, 9),
            pick(_SELLERS, brand=clean(brand.name)) if clean(brand.name) else "",
            *self.sayable(brand.tagline),
            *(self.sayable(brand.call_to_action) or [next(orders, pick(_CALLS))]),
        ]

    def _leading(self, lines: Iterable[str], seconds: float) -> list[str]:
        spent = 0.0
        return [
            line
            for line in lines
            if (spent := spent + speaking_seconds(line, self.language, self.brand)) <= seconds
        ]


def _letters(lines: Iterable[str]) -> list[str]:
    """Return the characters without case, spacing or punctuation. The point in 12.50 is kept."""
    return re.findall(r"[\wก-๎฿$€£%]|(?<=\d)[.,-](?=\d)", clean("\n".join(lines)).casefold())


class FirstDraft(BaseModel):
    """The form of script that Claude was asked for.

    A paid reply is stored as it came, and judged again each time that its row is made. These must be judged by
    that release's length, or another draft would be chosen or bought.
    """

    hook: str
    scenes: list[str]
    call_to_action: str
    post_text: str
    hashtags: list[str]

    @property
    def body(self) -> str:
        return "\n".join(self.scenes)
