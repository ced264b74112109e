"""Cleans Thai and English text, finds where a line may break, and gives its spoken form."""

from rs_factory.text.cleaning import clean, clean_line, plain_name, plain_text, without_emoji, without_markup
from rs_factory.text.forbidden import banned_claims
from rs_factory.text.notes import cleaning_notes, speech_notes
from rs_factory.text.numerals import numbers, typed_numbers
from rs_factory.text.thai import detect
from rs_factory.text.word_breaks import LETTERS_A_SECOND, speaking_seconds, spoken_words, words

__all__ = [
    "LETTERS_A_SECOND",
    "banned_claims",
    "clean",
    "clean_line",
    "cleaning_notes",
    "detect",
    "numbers",
    "plain_name",
    "plain_text",
    "speaking_seconds",
    "speech_notes",
    "spoken_words",
    "typed_numbers",
    "without_emoji",
    "without_markup",
    "words",
]
