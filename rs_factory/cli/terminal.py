"""Asks the person at the keyboard, and words the counts and lists that commands print."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from rs_factory.errors import SetupError


@contextmanager
def asking() -> Iterator[None]:
    """End the command as Ctrl-C does anywhere else, if a question is broken off."""
    try:
        yield
    except typer.Abort:
        raise KeyboardInterrupt from None


def confirmed(question: str) -> bool:
    with asking():
        return sys.stdin.isatty() and typer.confirm(question)


def require_yes(question: str, otherwise: str, *, agreed: bool) -> None:
    if not (agreed or confirmed(question)):
        raise SetupError(f"{otherwise} To go ahead without being asked, add --yes.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def warn_of_budget(usd: float, per_day: float) -> None:
    if usd > per_day:
        typer.echo(f"That is above a day's budget of ${per_day:.2f}: some will wait as pending.")
