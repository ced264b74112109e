"""Puts a customer's testimonial into a script and a post, word for word."""

from rs_factory.catalogue.testimonials import Testimonial
from rs_factory.errors import Language, Text
from rs_factory.sheet.cells import key
from rs_factory.text import detect

# These tell a listener that the next words are not the shop's own.
OPENINGS = (
    Text("In a customer's words.", "เสียงจากลูกค้า"),
    Text("A customer told us this.", "ลูกค้าบอกเราว่า"),
    Text("From a customer's review.", "รีวิวจากลูกค้า"),
)
_SAID_BY = Text("Says {}.", "รีวิวจาก {}")


def said_by(testimonial: Testimonial, language: Language) -> str:
    """Write the line that names the customer, or nothing if the row's voice cannot say the name."""
    name = testimonial.name.rstrip(".") if language == "en" else testimonial.name
    return _SAID_BY[language].format(name) if name and detect(name) in ("en", language) else ""


def is_quoted(line: str, testimonial: Testimonial, language: Language) -> bool:
    """Tell whether a line of a script gives the customer's words or name."""
    said, words = key(line), key(testimonial.words)
    return bool(said) and (said in words or words in said or line == said_by(testimonial, language))


def posted(testimonial: Testimonial) -> list[str]:
    stars = testimonial.stars
    rating = "⭐" * int(stars) if stars == int(stars) else f"⭐ {stars:g}/5"
    return [rating, f"“{testimonial.words}”" + (testimonial.name and f" — {testimonial.name}")]
