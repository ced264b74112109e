"""Checks a video's words against its row's public facts and its brand's banned claims."""

from rs_factory.catalogue.claims import PublicFacts
from rs_factory.errors import RowError
from rs_factory.text import banned_claims
from rs_factory.values import Brand
from rs_factory.videos.values import VideoProduct


def public_facts(product: VideoProduct) -> PublicFacts:
    """Collect the facts that a video may state. Items come first, so that a cue's item indexes the products."""
    lines = (product.name, product.description, str(len(product.items))) if product.items else ()
    return PublicFacts(product.brand, (*product.items, product), lines)


def refuse_banned_claims(text: str, brand: Brand) -> None:
    """Stop the row if text from the shop's own cells, which only a person can change, has a banned claim."""
    if found := ", ".join(f'"{claim}"' for claim in banned_claims(text, brand)):
        raise RowError.to_mend(
            f"The script would say {found}, which {brand.name} does not allow. Take it out of the row "
            "(or the brand's facts), or type a script",
            f"บทพูดจะมีคำว่า {found} ซึ่งแบรนด์ {brand.name} ห้ามใช้ กรุณาลบคำนี้ออกจากแถว (หรือข้อมูลแบรนด์) หรือพิมพ์บทพูดเอง",
        )
