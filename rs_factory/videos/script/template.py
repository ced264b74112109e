"""Writes a free script, made only of the row's and the brand's own facts."""

import re
from collections.abc import Iterable, Iterator

from rs_factory.catalogue import products, testimonials
from rs_factory.catalogue.claim_words import subject_words
from rs_factory.catalogue.heights import comes_in_sizes
from rs_factory.engine.takes import Takes
from rs_factory.errors import Text
from rs_factory.sheet.cells import key, picture_format
from rs_factory.text import clean, numbers
from rs_factory.text.headlines import headline, is_an_offer, is_qualified, is_warning, width
from rs_factory.text.months import day_and_month
from rs_factory.text.names import LONGEST_NAME, short_name
from rs_factory.upgrades.first_template import FirstTemplate
from rs_factory.upgrades.price_keys import changed_terms, spelling
from rs_factory.videos.on_screen import name_under
from rs_factory.videos.script import wording
from rs_factory.videos.script.claims import refuse_banned_claims
from rs_factory.videos.script.cues import (
    CuedText,
    call_cue,
    cued_lines,
    feature_cue,
    hook_cue,
    item_cue,
    offer_cue,
    says_the_price,
    scene_cue,
)
from rs_factory.videos.script.description import statements
from rs_factory.videos.script.length import seconds_to_say, speech_range
from rs_factory.videos.script.lines import as_sentence, sayable
from rs_factory.videos.script.openings import openings, rotated, seed
from rs_factory.videos.script.phrasing import Phrasing
from rs_factory.videos.script.post import post_text
from rs_factory.videos.script.price_lines import MOST_SAID, said_item, said_price
from rs_factory.videos.values import Cue, Script, VideoProduct

_LEFT_OUT = Text(
    "The script leaves out the description. Replace it with a short sentence or two about the product, "
    "in the row's language, then set the status to pending.",
    "บทพูดไม่ได้ใช้รายละเอียดสินค้า กรุณาเขียนใหม่สั้นๆ สักหนึ่งหรือสองประโยค ในภาษาเดียวกับแถวนี้ แล้วตั้งสถานะเป็น รอทำ",
)
NAME_LEFT_OUT = Text(
    "The product's name is shown but not said. Make it a few plain words in the row's language, "
    "then set the status to pending.",
    "วิดีโอแสดงชื่อสินค้าแต่ไม่ได้อ่านออกเสียง กรุณาแก้เป็นชื่อสั้นๆ ในภาษาเดียวกับแถวนี้ แล้วตั้งสถานะเป็น รอทำ",
)
_PAUSE_SECONDS = 0.1
# With more speech than this, the end card is enough to name the seller.
_BRIEF_SECONDS = 12
_SECONDS_AN_OPTION = 3
# The most sentences of its description that a video of one photo says.
_OF_ONE_PHOTO = 2
_LINKING_STEMS = {"the", "and", "with", "for", "from", "your", "our", "และ", "ด้วย", "สำหรับ"}
# As in "35, 42 and 50 cm", which tells what the price's sizes are.
_LISTS_SIZES = re.compile(r"\d (?:and|และ) \d")
_CAPTION, _QUOTE = Cue(role="feature"), Cue(role="quote")


class TemplateWriter:
    def write(self, product: VideoProduct, takes: Takes, last: Script | None = None) -> Script:
        """Write the script and keep it as a take, so that new wording in an upgrade buys no new voice."""
        terms = changed_terms((product, *product.items), product.language, takes)

        def make() -> Script:
            if last and not terms and _is_first_templates(last, product, takes.number):
                return Script(lines=last.lines, post_text="", author="template")
            turn = takes.number - 1 + product.variant
            script = (builder := _ScriptBuilder(product, turn)).script()
            return _ScriptBuilder(product, turn, terse=True).script() if builder.lacks_time else script

        script = takes.reuse_or_make(_inputs(product) | terms, Script, make)
        if _says_a_notice(script, product):
            script = takes.reuse_or_make(_inputs(product) | terms | {"notices": "left out"}, Script, make)
        return script.replace(post_text=post_text(product, script.lines[0]))

    def check(self) -> str:
        return "Scripts come from the built-in template, at no cost."


def _is_first_templates(script: Script, product: VideoProduct, take: int) -> bool:
    if product.hook or product.video_seconds or product.items or product.testimonial:
        return False
    template = FirstTemplate(product, product.brand, product.language, lambda text: sayable(text, product))
    return template.would_write(script.lines, take)


def _tells_of_prices(product: VideoProduct) -> bool:
    return product.format == "prices" and len(product.price.rows(product.language)) > 1


def _may_limit(dropped: list[str], description: list[str], product: VideoProduct) -> bool:
    """Return whether leaving out some sentences could leave the others promising too much."""
    kept = [one for one in description if one not in dropped]
    topics = subject_words(" ".join(kept)) - subject_words(product.name) - _LINKING_STEMS
    return any(is_qualified(one) or is_warning(one) or is_an_offer(one) for one in description) or any(
        numbers(one) or subject_words(one) & topics for one in dropped
    )


def _says_a_notice(script: Script, product: VideoProduct) -> bool:
    """Return whether a stored script has words that are now left out of a description."""
    pasted = [each for each in (product, *product.items) if each.pasted_description]
    said = [letters for line in script.lines if (letters := key(line))] if pasted else []
    return any(
        line in key(each.pasted_description) and line not in key(f"{each.name} {each.description}")
        for each in pasted
        for line in said
    )


def _inputs(product: VideoProduct) -> dict[str, object]:
    """Return the script's take key inputs. Blanks are left out, so that a new field changes no stored key."""

    def words(each: products.Product) -> dict[str, object]:
        spelled = spelling(each, product.language)
        texts = {
            "description": each.pasted_description or each.description,
            "price": spelled.price,
            "old_price": spelled.old_price,
        }
        return {"name": each.name} | {name: text for name, text in texts.items() if text}

    brand = {"name", "tagline", "facts", "call_to_action", "contacts", "banned_claims"}
    directions = product.model_dump(
        mode="json",
        exclude_defaults=True,
        include={"hook": True, "testimonial": True, "video_seconds": True, "language": True, "brand": brand},
    )
    ends = spelling(product, product.language).ends
    more = {"offer_ends": ends and str(ends), "items": list(map(words, product.items))}
    more["format"] = "prices" * _tells_of_prices(product)
    return directions | words(product) | {name: value for name, value in more.items() if value}


class _ScriptBuilder:
    """A builder of one script. It adds what must be said first, then as much more as there is time for."""

    def __init__(self, product: VideoProduct, turn: int, *, terse: bool = False) -> None:
        self.product, self.turn = product, turn
        self.phrasing = Phrasing(product, seed(product) // 144 + turn, terse=terse)
        # Whether the linking words left no time to say anything about the product.
        self.lacks_time = False
        self.seconds_left: float = speech_range(product)[1]
        if not product.video_seconds:
            # Sizes and their old prices lengthen the video, or no time would be left to describe the product.
            rows = product.price.rows(product.language)[:MOST_SAID]
            self.seconds_left += _SECONDS_AN_OPTION * len(rows[1:])
            self.seconds_left += sum(1 + self._seconds(row.was) for row in rows if row.was)
        self.description = statements(product.name, product.description, product)
        brand = product.brand
        facts = [line for fact in (*brand.facts, brand.tagline) if (line := " ".join(sayable(fact, product)))]
        self.facts = rotated(facts, self.phrasing.turn)

    def script(self) -> Script:
        product = self.product
        start, items = self._start(), [self._item(index) for index in range(len(product.items))]
        offer = list(self._offer(hook=start[0][0]))
        self._spend(text for text, _ in (*start, *items, *offer))
        call = self._call()
        items = self._with_details(items)
        features = self._features(said=[text for text, _ in start])
        lines, cues = cued_lines([*start, *items, *features, *offer, call], product)
        refuse_banned_claims("\n".join(lines[1:] if product.hook else lines), product.brand)
        notes = (
            *[_LEFT_OUT] * bool(clean(product.description) and not self.description),
            *[NAME_LEFT_OUT] * (bool(product.name) and not self.phrasing.name and not product.items),
        )
        return Script(lines=lines, cues=cues, post_text="", author="template", notes=notes)

    def _start(self) -> list[CuedText]:
        """Return the hook, any testimonial and, unless the hook names the product, a line that does."""
        product, name = self.product, self.phrasing.name
        if (
            own := product.hook
            or self._formats_opening()
            or (as_sentence(clean(product.name)) if product.items else "")
        ):
            hook = own, hook_cue(own, product)
        else:
            choices = openings(self.phrasing, self.description, self.facts)
            hook = choices[self.turn % len(choices)]
        start = [hook]
        if told := product.testimonial:
            start += [(text, _QUOTE) for text in (told.words, told.said_by(product.language))]
        if not name or name.casefold() in hook[0].casefold():
            return start
        # A name that is on the cover is said while the cover lasts.
        is_bare = (
            product.items or self.phrasing.terse or width(name) > LONGEST_NAME or name_under(hook[0], product)
        )
        # The description may introduce the product too.
        starts = {one.split()[0] for one in self.description}
        namings = [each for each in wording.NAMINGS if each.en.split()[0] not in starts]
        naming = "" if is_bare else self.phrasing.pick(namings)
        return [*start, (naming or as_sentence(name), Cue(role="feature", headline=name))]

    def _formats_opening(self) -> str:
        """Return the opening that the row's format calls for, if any. A redo of `prices` moves on to the usual ones."""
        product, price = self.product, self.product.price
        if product.testimonial:
            return self.phrasing.pick(testimonials.OPENINGS)
        if not _tells_of_prices(product) or price.on_sale() or self.turn != product.variant:
            return ""
        openings = wording.SIZES if comes_in_sizes(product) else wording.CHOICES
        return self.phrasing.pick(
            wording.QUANTITIES if price.kind == "tiers" else openings, count=str(len(price.options))
        )

    def _offer(self, hook: str) -> Iterator[CuedText]:
        product, phrasing, cue = self.product, self.phrasing, offer_cue(self.product)
        price, old = product.price, product.price.shown_old(product.language)
        own = [one for one in self.description if scene_cue(one, product).role == "offer"]
        if self._gives_the_price(hook):
            # The scene still shows the price.
            was = "" if numbers(old) <= numbers(hook) else phrasing.pick(wording.OLD_PRICES)
            yield was or phrasing.pick(wording.AFTER_THE_PRICE), cue
        elif own and not old and not product.items and price.kind not in ("sizes", "tiers"):
            yield own[0], cue
        elif price.kind != "none":
            yield said_price(phrasing), _CAPTION if price.kind == "ask" else cue
        if product.last_day and day_and_month(product.last_day, product.language) not in hook:
            yield phrasing.offer_end(), cue

    def _gives_the_price(self, hook: str) -> bool:
        product, price = self.product, self.phrasing.amount
        # At half price, the saving is the same amount.
        if not price or product.items or price == self.phrasing.saving:
            return False
        if product.hook:
            return says_the_price(hook, product)
        return bool(re.search(rf"(?<![\d.,]){re.escape(price)}(?![.,]?\d)", hook))

    def _call(self) -> CuedText:
        brand, phrasing = self.product.brand, self.phrasing
        # The end card's QR code opens LINE, so that comes first.
        contacts = sorted((pair for pair in brand.contacts if pair[1]), key=lambda pair: pair[0] != "line")
        best = " ".join(sayable(brand.call_to_action, self.product)) or next(
            (phrasing.fill(wording.ORDER_BY[kind], contact=contact) or contact for kind, contact in contacts),
            "",
        )
        short = phrasing.pick(wording.CALLS_TO_ACTION)
        # A phone number takes seconds to say, and the end card still shows it.
        if phrasing.terse:
            best = min(filter(None, (best, short)), key=self._seconds, default="")
        line = best or short or clean(brand.name)
        self._spend([line])
        return line, call_cue(line, self.product)

    def _features(self, said: list[str]) -> list[CuedText]:
        product = self.product
        description = [
            one for one in self.description if one not in said and scene_cue(one, product).role != "offer"
        ]
        # With plenty to choose from, what can also be shown large follows the opening sentence.
        if len(description) > 4:
            description[1:] = sorted(description[1:], key=lambda one: not feature_cue(one, product).headline)
        if product.price.kind == "sizes":
            description[1:] = sorted(description[1:], key=lambda one: not _LISTS_SIZES.search(one))
        facts = [fact for fact in self.facts if fact not in said and fact not in description]
        # A line that names the product takes the place of the brand's.
        is_named_apart = len(said) > 1 and not name_under(said[0], product)
        kept = _OF_ONE_PHOTO - (said[0] in self.description and is_named_apart)
        may_shorten = bool(description) and self._has_one_view()
        if is_short := may_shorten and not _may_limit(description[kept:], self.description, product):
            description, facts = description[:kept], [] if is_named_apart else facts
        # The product comes first, but one fact of the brand's comes before its fourth sentence.
        told = self._take_while_time(description[:3]) or self._take_while_time(
            as_sentence(headline(one)) for one in description[:1]
        )
        self.lacks_time = self.seconds_left < 0 or bool(description and not told)
        # Only one, so that a month of videos does not recite the same few.
        brand_lines = self._take_while_time(facts[:1])
        told += self._take_while_time(description[3:]) if told == description[:3] else []
        brand_lines += self._take_while_time(facts[1:] if product.video_seconds else [])
        told = [one for one in self.description if one in told] or told
        shortest, longest = speech_range(product)
        is_brief = longest - self.seconds_left < min(_BRIEF_SECONDS, shortest)
        seller = self._take_while_time(
            [self.phrasing.pick(wording.SELLERS)] if is_brief and not is_short else []
        )
        return [
            *((one, feature_cue(one, product)) for one in (*told, *brand_lines)),
            *((one, _CAPTION) for one in seller),
        ]

    def _has_one_view(self) -> bool:
        """Return whether a video of no set length has only one photo to show, which would tire the eye."""
        product = self.product
        is_free = not (product.video_seconds or product.testimonial or picture_format(product.facts))
        return is_free and len(product.photos) == 1 and not (product.clips or product.items)

    def _item(self, index: int) -> CuedText:
        item = self.product.items[index]
        line = said_item(short_name(clean(item.name)), item.price, self.phrasing)
        return line, item_cue(index, self.product)

    def _with_details(self, items: list[CuedText]) -> list[CuedText]:
        """Follow each item with a sentence about it, if there is time for all of them."""
        details = [self._detail(item) for item in self.product.items]
        fit = len(self._take_while_time(details)) == len(details)
        parts = []
        # A ranking counts down to its first.
        for index in sorted(range(len(items)), reverse=self.product.is_ranked):
            parts += [
                items[index],
                (details[index] if fit else "", feature_cue(details[index], self.product, index)),
            ]
        return parts

    def _detail(self, item: products.Product) -> str:
        return next(iter(statements(item.name, item.description, self.product)), "")

    def _take_while_time(self, lines: Iterable[str]) -> list[str]:
        """Take whole lines while time remains. Cutting one short could drop the condition from an offer."""
        kept = []
        for line in lines:
            if self._seconds(line) > self.seconds_left:
                break
            self._spend([line])
            kept.append(line)
        return kept

    def _spend(self, lines: Iterable[str]) -> None:
        self.seconds_left -= sum(self._seconds(line) for line in lines if line)

    def _seconds(self, line: str) -> float:
        return seconds_to_say(line, self.product) + _PAUSE_SECONDS
