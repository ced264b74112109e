"""A shop that posts with the real steps, but draws nothing. Each slide's alt text lists what it would say."""

from unittest import mock

from PIL import Image

from rs_factory.posting.post import PostPicture
from rs_factory.sheet.cells import picture_format
from rs_factory.videos import ingredients
from rs_factory.videos.pictures import drawing
from rs_factory.videos.values import Pictures
from rs_factory_tests.truth.posting_shop import PostingShop


class PlanningShop(PostingShop):
    def __init__(self, home):
        super().__init__(home)
        self.configure(cutouts={"provider": "off"})
        self.enter_context(mock.patch.object(ingredients, "with_subjects", lambda footage, *_: footage))
        self.enter_context(mock.patch.object(drawing, "draw_pictures", _listing))


def _listing(settings, product, script, photos, logo, turn, scratch):
    Image.new("RGB", (320, 400), "navy").save(file := scratch / "slide.jpg")
    slides = (
        PostPicture(file=file, alt=f"{script.text} {each.name} {price}", name=each.name, price=price)
        for each in product.items or [product]
        for price in [each.price.shown("en")]
    )
    return Pictures(
        format=picture_format(product.facts),
        slides=tuple(slides),
        language=product.language,
        platforms=product.platforms,
        checks=(),
        theme="stage",
        facts=product.facts | {"script": product.script or script.text},
        script="" if product.script else script.text,
        post_text="" if product.post_text else script.post_text,
    )
