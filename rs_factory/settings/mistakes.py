"""Turns a validation failure in a TOML file into one line that says what to change."""

import difflib
from collections.abc import Iterable
from typing import get_args

from pydantic import BaseModel, ValidationError


def nearest(word: str, known: Iterable[str]) -> str:
    """Return the known word that was most likely meant, or blank."""
    return next(iter(difflib.get_close_matches(word, list(known), n=1, cutoff=0.5)), "")


def first_mistake(error: ValidationError, model: type[BaseModel], section: str = "") -> str:
    # The value is left out on purpose: it may be a secret.
    mistake = error.errors()[0]
    path = [str(part) for part in mistake["loc"]]
    key, within = ".".join(path), f"{section}." if section else ""
    if mistake["type"] != "extra_forbidden":
        return f"{(within + key).rstrip('.')}: {mistake['msg'].removeprefix('Value error, ')}."
    known = list(_keys(model))
    misplaced = [name for name in known if name.endswith(f".{path[-1]}")]
    siblings = {name.rpartition(".")[2]: name for name in known if name.split(".")[:-1] == path[:-1]}
    meant = siblings.get(nearest(path[-1], siblings)) or nearest(key, misplaced or known)
    return f"{within}{key} is not a setting." + (f" Did you mean {within}{meant}?" if meant else "")


def _keys(model: type[BaseModel]) -> Iterable[str]:
    for name, field in model.model_fields.items():
        if field.exclude:
            continue
        yield name
        for kind in (field.annotation, *get_args(field.annotation)):  # a section may be optional
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from (f"{name}.{key}" for key in _keys(kind))
