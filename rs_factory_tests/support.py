"""Builders and fakes that tests of every layer share."""

import os

from rs_factory.catalogue.products import Product
from rs_factory.engine.ledger.purchases import Limits
from rs_factory.engine.takes import fingerprint
from rs_factory.errors import JobFailed
from rs_factory.settings import Settings
from rs_factory.sheet import open_sheet
from rs_factory.upgrades.text_prices import with_parsed_prices
from rs_factory.values import Brand, Contacts, Platform
from rs_factory.videos.columns import products_table
from rs_factory.videos.pipeline import VIDEOS
from rs_factory.videos.values import VideoProduct

SWEEP_ALL = os.environ.get("RS_SWEEP") == "all"
KEYS = {
    "ANTHROPIC_API_KEY": "sk-ant-test-key",
    "ELEVENLABS_API_KEY": "xi-test-key",
    "GOOGLE_TTS_API_KEY": "AIza-test-key",
    "FAL_KEY": "fal:test-key",
}


class VirtualClock:
    """Sleeping takes no real time. It starts at noon in Bangkok on 15 January 2027."""

    def __init__(self):
        self.time = 1_799_989_200.0

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds


def make_settings(home, **sections):
    return Settings.model_validate({"home": home, "keys": KEYS} | sections)


def products_sheet(settings, before_request=lambda: None):
    return open_sheet(settings, products_table(settings), before_request)


def limits_of(settings):
    return Limits.of(settings, VIDEOS.row_budget, VIDEOS.noun)


def make_item(**fields):
    """Make a product whose price and offer may be given as text."""
    return Product(**with_parsed_prices(fields))


def make_brand(**fields):
    contacts = Contacts(phone="081-234-5678", line="@example")
    return Brand(**{"key": "example", "name": "Example Trophies", "contacts": contacts} | fields)


def make_product(**fields):
    usual = {"id": "cup-1", "name": "Champion Cup", "language": "en", "platforms": (Platform.TIKTOK,)}
    return VideoProduct(**with_parsed_prices(usual | {"brand": make_brand()} | fields))


class MemoryTakes:
    """The Takes protocol with no ledger or store, for testing a provider alone."""

    def __init__(self, number=1):
        self.number = number
        self.results, self.jobs = {}, {}
        self.quotes, self.costs = [], []

    def reuse_or_make(self, inputs, kind, make):
        key = (self.number, kind, fingerprint(inputs))
        if key not in self.results:
            self.results[key] = make()
        return self.results[key]

    def reuse_or_buy(self, quote, kind, buy):
        def pay():
            self.quotes.append(quote)
            value, usd = buy()
            self.costs.append(usd)
            return value

        return self.reuse_or_make(quote.inputs, kind, pay)

    def reuse_or_order(self, quotes, kind, submit, collect):
        keys = [(self.number, kind, fingerprint(quote.inputs)) for quote in quotes]
        for key, quote in zip(keys, quotes, strict=True):
            if key not in self.jobs:
                self.quotes.append(quote)
                self.jobs[key] = submit(quote)
        for key in keys:
            try:
                if key not in self.results:
                    self.results[key] = collect(self.jobs[key])
            except JobFailed as failure:
                del self.jobs[key]
                raise failure.reason from None
        return [self.results[key] for key in keys]


def share_of(cases, turn=0, every=3):
    """Return a share of a slow sweep's cases, from a start that `turn` moves on. `make sweep` takes them all."""
    cases = list(cases)
    return cases if SWEEP_ALL else cases[turn % min(every, len(cases)) :: every]
