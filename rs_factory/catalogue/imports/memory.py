"""Records what earlier imports wrote, to tell a change in the shop from an edit in the sheet."""

from collections.abc import Set

from rs_factory.values import Value


class Source(Value):
    """One shop, or one price list. Files that share a product are of the same source."""

    ids: frozenset[str]
    currency: str = ""
    brand: str = ""


class Memory(Value):
    """What earlier imports wrote. One is stored for each kind of export."""

    # By product id, a checksum of each cell as it was last imported.
    cells: dict[str, dict[str, int]] = {}
    # The row's id, for products that are in the sheet under another.
    rows: dict[str, str] = {}
    sources: tuple[Source, ...] = ()
    # The currency of the `unsorted` products.
    currency: str = ""

    def unsorted(self) -> set[str]:
        """Return the products that have not been imported since a release that kept no sources."""
        return set(self.cells).difference(*(source.ids for source in self.sources))

    def others_of(self, ids: Set[str]) -> set[str]:
        """Return the other products that were, or may have been, imported from the same shop as these."""
        if ids.isdisjoint(self.cells) and not self._sources_of(ids):
            return set()
        return self.unsorted().union(*(source.ids for source in self._sources_of(ids))).difference(ids)

    def currency_of(self, ids: Set[str], brand: str) -> str:
        """Return the currency in which these products' shop was imported, or blank if that is in doubt."""
        every = [*self.sources]
        if unsorted := self.unsorted():
            every.append(Source(ids=frozenset(unsorted), currency=self.currency))
        same = [source for source in every if not source.ids.isdisjoint(ids)]
        # A file of new products is taken to be from the shop that is known, if there is just one.
        sources = same or [source for source in every if brand in ("", source.brand)]
        currencies = {source.currency for source in sources} - {""}
        return currencies.pop() if len(currencies) == 1 else ""

    def with_source(self, new: Source) -> "Memory":
        """Return the memory with this import joined to the sources that share a product with it."""
        same = self._sources_of(new.ids)
        joined = Source(
            ids=new.ids.union(*(source.ids for source in same)),
            currency=new.currency or max((source.currency for source in same), default=""),
            brand=new.brand or max((source.brand for source in same), default=""),
        )
        others = [source for source in self.sources if source.ids.isdisjoint(new.ids)]
        return self.replace(sources=(*others, joined))

    def _sources_of(self, ids: Set[str]) -> list[Source]:
        return [source for source in self.sources if not source.ids.isdisjoint(ids)]
