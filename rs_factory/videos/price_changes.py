"""The prices that a row used to have. People's words outlast a remake, and may still give one."""

from collections.abc import Mapping

from pydantic import RootModel

from rs_factory.engine.factory import Factory
from rs_factory.engine.ledger.claims import Sources
from rs_factory.engine.ledger.records import Record
from rs_factory.errors import Text
from rs_factory.sheet.offers import gives_old_price
from rs_factory.text import plain_price
from rs_factory.values import Value
from rs_factory.videos.values import Item, Product
from rs_factory.videos.variants import without_ceilings


class _Change(Value):
    # Blank for the row's own product.
    item: str
    old: str
    new: str
    # A number of a name, a description, the brand's facts or another item's price is not this price.
    other_words: str


_Changes = RootModel[list[_Change]]


def keep_price_changes(factory: Factory, product: Product) -> None:
    """Called as a video or a preview is delivered, while the record still tells of the one before."""
    record = factory.ledger.records.all().get(product.id, Record())
    own = record.made_from.get("price") or Sources(rows=record.sources).inherited("price")
    last = {"": own} | {row_id: cells.get("price", "") for row_id, cells in record.sources.items()}
    items: dict[str, Item | Product] = {item.id: item for item in product.items} or {"": product}
    earlier = _stored(factory, product.id)
    olds = [*((each.item, each.old) for each in earlier), *((key, plain_price(last[key])) for key in last)]
    shared = "\n".join((product.name, *product.brand.facts, *(item.price for item in product.items)))
    changes = [
        _Change(item=key, old=old, new=item.price, other_words=f"{item.name}\n{item.description}\n{shared}")
        for key, old in dict.fromkeys(olds)
        if (item := items.get(key)) and gives_old_price(old, old=old, new=item.price)
    ]
    if changes != earlier:
        factory.ledger.key_values.put(_key(product.id), _Changes(changes).model_dump_json())


def old_price_in(factory: Factory, row_id: str, texts: Mapping[str, str]) -> Text | None:
    """What to mend before the row is posted. `texts` are by column."""
    for change in _stored(factory, row_id):
        for column, text in texts.items():
            said = without_ceilings(text) if change.item else text
            if gives_old_price(said, old=change.old, new=change.new, other_words=change.other_words):
                return Text(
                    f"{column} still gives the old price of {change.old}. "
                    "Correct or clear that cell, then set the status to pending.",
                    f"ช่อง {column} ยังใช้ราคาเดิม ({change.old}) กรุณาแก้หรือลบช่องนั้น แล้วตั้งสถานะเป็น รอทำ",
                )
    return None


def _stored(factory: Factory, row_id: str) -> list[_Change]:
    return _Changes.model_validate_json(factory.ledger.key_values.get(_key(row_id)) or "[]").root


def _key(row_id: str) -> str:
    return f"price-changes/{row_id}"
