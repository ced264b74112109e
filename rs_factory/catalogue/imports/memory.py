"""Records what earlier imports wrote, to tell a change in the shop from an edit in the sheet."""

from collections.abc import Set

from rs_factory.values import Value


class Source(Value):
    """One shop, or one price list. Files that share a product are of the same source."""

    ids: frozenset[str]
    currency: str = ""
    brand: str = ""
    # It may hold several price lists. Each import takes its own products out.
    is_mixed: bool = False


class Memory(Value):
    """What earlier imports wrote. One is stored for each kind of export."""

    # By product id, a checksum of each cell as it was last imported.
    cells: dict[str, dict[str, int]] = {}
    # The row's id, for products that are in the sheet under another.
    rows: dict[str, str] = {}
    sources: tuple[Source, ...] = ()

    def mixed(self) -> set[str]:
        """Return the products of which it is not known which price list they are from."""
        return {each for source in self.sources if source.is_mixed for each in source.ids}

    def others_of(self, ids: Set[str]) -> set[str]:
        """Return the other products that were, or may have been, imported from the same shop as these."""
        same = self._sources_of(ids)
        brands = {source.brand for source in same}
        same += [source for source in self.sources if source.is_mixed and source.brand in brands]
        return {each for source in same for each in source.ids}.difference(ids)

    def currency_of(self, ids: Set[str], brand: str) -> str:
        """Return the currency in which these products' shop was imported, or blank if that is in doubt."""
        # A file of new products is taken to be from the shop that is known, if there is just one.
        sources = self._sources_of(ids) or [source for source in self.sources if brand in ("", source.brand)]
        currencies = {source.currency for source in sources} - {""}
        return currencies.pop() if len(currencies) == 1 else ""

    def with_source(self, new: Source) -> "Memory":
        """Return the memory with this import joined to the sources that share a product with it."""
        same = self._sources_of(new.ids)
        joined = Source(
            ids=new.ids.union(*(source.ids for source in same if not source.is_mixed)),
            currency=new.currency or max((source.currency for source in same), default=""),
            brand=new.brand or max((source.brand for source in same), default=""),
        )
        others = (source.replace(ids=source.ids - joined.ids) for source in self.sources)
        return self.replace(sources=(*(source for source in others if source.ids), joined))

    def _sources_of(self, ids: Set[str]) -> list[Source]:
        return [source for source in self.sources if not source.ids.isdisjoint(ids)]
