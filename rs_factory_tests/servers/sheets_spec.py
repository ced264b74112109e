"""The Sheets discovery document that ships with the SDK: what a message may hold, and field masks."""

import json
import re
from functools import cache

from googleapiclient.discovery_cache import get_static_doc

_KINDS = {"string": str, "boolean": bool, "integer": int, "number": (int, float)}


@cache
def spec():
    return json.loads(get_static_doc("sheets", "v4"))


def _resolved(schema):
    return spec()["schemas"].get(schema.get("$ref"), schema)


def check(value, schema, where="body"):
    """Raise ValueError at the first thing that the schema does not allow."""
    schema = _resolved(schema)
    if not isinstance(value, (_KINDS | {"array": list, "object": dict})[schema["type"]]):
        raise ValueError(f"Invalid value at '{where}'")
    if "enum" in schema and value not in schema["enum"]:
        raise ValueError(f"Invalid value at '{where}': {value}")
    if schema["type"] == "array":
        for item in value:
            check(item, schema["items"], where)
    elif schema["type"] == "object":
        for name, part in value.items():
            check(part, _field(schema, name), name)


def _field(schema, name):
    schema = _resolved(_resolved(schema).get("items", schema))
    if name not in schema.get("properties", ()):
        raise ValueError(f'Unknown name "{name}"')
    return schema["properties"][name]


def parse_mask(text, kind):
    """`a(b,c/d)` as {"a": {"b": {}, "c": {"d": {}}}}, where an empty dict stands for all of a field."""
    root = ({}, {"$ref": kind})
    opened, here = [root], root
    for token in re.findall(r"\w+|[(),]", text):
        if token == "(":
            opened.append(here)
        elif token == ")":
            opened.pop()
        elif token == ",":
            here = opened[-1]
        else:
            here = here[0].setdefault(token, {}), _field(here[1], token)
    if len(opened) != 1:
        raise ValueError("Invalid field selection")
    return root[0]


def masked(value, mask):
    if not mask:
        return value
    if isinstance(value, list):
        return [masked(item, mask) for item in value]
    return {name: masked(part, mask[name]) for name, part in value.items() if name in mask}
