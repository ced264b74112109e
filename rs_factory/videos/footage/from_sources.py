"""Gathers the footage of a variant or a collection from what its source rows have or have bought."""

from pathlib import Path

from rs_factory.catalogue import products
from rs_factory.engine.factory import Factory
from rs_factory.engine.stored_takes import StoredTakes
from rs_factory.errors import RowError
from rs_factory.sheet.cells import references
from rs_factory.videos.footage.kling import shot_requests
from rs_factory.videos.footage.own import own_shots
from rs_factory.videos.values import Footage, Shot, VideoProduct


def from_sources(factory: Factory, product: VideoProduct, scratch: Path) -> Footage | None:
    """Return the source rows' footage at no cost, or None if the row needs its own from the provider."""
    if product.items:
        shots = list(own_shots(product, scratch, factory.settings))
        for index, item in enumerate(product.items):
            found = _item_shots(factory, _as_product(item, product), scratch)
            shots += (shot.replace(item=index) for shot in found)
        return Footage(shots=tuple(shots))
    # A variant that asks for a new take of its footage gets one.
    if not product.variant_of or factory.ledger.takes.number(product.id, "footage") > 1:
        return None
    bought = _bought_by(product.variant_of, factory, product, scratch)
    return Footage(shots=(*bought, *own_shots(product, scratch, factory.settings))) if bought else None


def _item_shots(factory: Factory, item: VideoProduct, scratch: Path) -> tuple[Shot, ...]:
    with products.blaming(item.id):
        shots = (*_bought_by(item.id, factory, item, scratch), *own_shots(item, scratch, factory.settings))
        if shots:
            return shots
        raise RowError(
            "There is nothing to show. Add a photo there, then set this row's status to pending.",
            "ยังไม่มีภาพให้แสดง กรุณาเพิ่มรูปในแถวนั้น แล้วตั้งสถานะของแถวนี้เป็น รอทำ",
        )


def _bought_by(row_id: str, factory: Factory, product: VideoProduct, scratch: Path) -> tuple[Shot, ...]:
    """Return the latest shots that row `row_id` bought, if they are all that `product` would order."""
    footage, stored = factory.settings.footage, StoredTakes(factory, row_id, "footage", scratch)
    requests = shot_requests(product, footage.shots) if footage.provider != "photos" else []
    shots = [stored.load(stored.name(request.inputs), Shot) for request in requests]
    return tuple(filter(None, shots)) if all(shots) else ()


def _as_product(item: products.Product, collection: VideoProduct) -> VideoProduct:
    own = {name: getattr(item, name) for name in ("id", "description", "photos", "facts")} | {
        "footage_prompt": item.facts.get("footage_prompt", ""),
        "clips": references(item.facts.get("clips", ""))[:1],
    }
    return collection.model_copy(update=own | {"items": ()})
