"""The queue as a Google Sheet."""

from rs_factory.sheet.google.preparing import prepare
from rs_factory.sheet.google.sheet import GoogleSheet

__all__ = ["GoogleSheet", "prepare"]
