"""Which format a row gets, and how its videos vary."""

import itertools
import sys
from dataclasses import replace
from unittest import mock

import pytest
from PIL import Image

from rs_factory.catalogue.products import Product
from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.design.geometry import Box
from rs_factory.design.subject import Subject
from rs_factory.values import Shape
from rs_factory.videos.render import formats
from rs_factory.videos.render.formats import format_for, showcase
from rs_factory.videos.render.scenes import choosing
from rs_factory.videos.snapshot import read_format
from rs_factory_tests.media.making import trophy
from rs_factory_tests.support import make_product
from rs_factory_tests.videos.render.scenes.plans import CUP, elements, words

LINES = (
    "Who won?",
    "Pure shine.",
    "Solid brass.",
    "Made by hand.",
    "Built to last.",
    "Light to hold.",
    "Call us.",
)
SIXTH = """
from rs_factory.design.headlines import headline
from rs_factory.videos.render.scenes.scene import Format

def shout(scene):
    return scene.show(lambda style, box: headline(style, "Hear ye", box))

FORMAT = Format({"hook": (shout,)})
"""


def layouts_of(plans, *arguments, **options):
    """The edit, and the layout that was chosen for each of its scenes."""
    chosen, best = [], choosing._best

    def noted(*more):
        chosen.append(best(*more))
        return chosen[-1]

    with mock.patch.object(choosing, "_best", noted):
        return plans.edit(*arguments, **options), [choice for choice, *_ in chosen]


def test_a_blank_cell_gets_the_format_that_suits_the_row(plans):
    busy, plain, clip = plans.photo, plans.cut_out, replace(plans.cut_out, clip=mock.Mock())
    praised = make_product(testimonial=read_testimonial("Lovely cup - Nok")[0])
    collection = make_product(items=(Product(id="a", name="Mug"), Product(id="b", name="Pin")))
    assert [format_for(CUP, one) for one in ([busy], [plain, clip], [plain])] == ["reel", "reel", "showcase"]
    assert [format_for(one, [busy]) for one in (praised, collection)] == ["testimonial", "countdown"]
    assert format_for(make_product(price="S 350 / M 450"), [plain]) == "showcase"
    assert format_for(collection.model_copy(update={"format": "reel"}), [plain]) == "reel"


@pytest.mark.parametrize(
    ("typed", "name", "notes"),
    [
        (" Reel ", "reel", 0),
        ("โชว์เคส", "showcase", 0),
        ("poster", "", 0),
        ("none", "", 0),
        ("A4, matt", "", 1),
    ],
)
def test_a_word_that_is_no_format_earns_a_note_and_changes_nothing(typed, name, notes):
    found, said = read_format({"format": typed})
    assert (found, len(said)) == (name, notes)


def test_a_sixth_format_is_one_new_file(plans, tmp_path, monkeypatch):
    (tmp_path / "town_crier.py").write_text(SIXTH)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(tmp_path)])
    monkeypatch.setattr(formats, "NAMES", formats.found_names())
    name, _ = read_format({"format": "Town crier"})
    edit = plans.edit(CUP.model_copy(update={"format": name}))
    del sys.modules[f"{formats.__name__}.{name}"]
    assert words(edit.views[0]) == "Hear ye"
    assert all(check.passed for check in edit.checks())


@pytest.mark.parametrize("name", ["reel", "showcase"])
@pytest.mark.parametrize("kind", ["photo", "cut_out"])
def test_no_two_scenes_in_a_row_share_a_layout_even_with_one_photo(plans, name, kind):
    product = CUP.model_copy(update={"format": name})
    _, chosen = layouts_of(plans, product, LINES, sources=[getattr(plans, kind)])
    assert all(one is not other for one, other in itertools.pairwise(chosen))
    if (name, kind) == ("showcase", "cut_out"):
        for take in (2, 3):
            chosen += layouts_of(plans, product, LINES, sources=[plans.cut_out], take=take)[1]
        assert {showcase.light_sweep, showcase.giant_word, showcase.lens} <= set(chosen)


def photos_in(view):
    return [one.window for one in elements(view, "product")]


def test_a_reel_of_one_photo_fills_the_frame_and_goes_close_once(plans):
    lines = ("Who won?", "Pure shine.", "A fine gift.", "Great for clubs.", "Call us.")
    views = plans.edit(CUP, lines, sources=[plans.source(trophy((1800, 2400)), "large.jpg")]).views[:-1]
    photos = [photos_in(view)[0] for view in views]
    assert sum(photo.box.area > 0.55 * 1080 * 1920 for photo in photos) >= len(photos) / 2
    assert sum(photo.product.height > photos[0].product.height * 1.5 for photo in photos) == 1


@pytest.mark.parametrize(
    ("line", "is_whole"),
    [("A fine gift.", False), ("Red ball.", True), ("Green stripes round the foot.", True)],
)
def test_a_close_up_loses_nothing_that_its_words_may_point_at(plans, line, is_whole):
    source = plans.source(trophy((1800, 2400)), "large.jpg")
    (photo,) = photos_in(plans.edit(CUP, ("Who won?", line, "Call."), sources=[source]).views[1])
    assert photo.box.holds(photo.product.zoomed(0.96)) == is_whole


@pytest.mark.parametrize("shape", Shape)
@pytest.mark.parametrize("count", [2, 3])
def test_words_that_may_be_about_any_photo_get_several_and_the_price_gets_the_first(plans, count, shape):
    sources = [plans.source(trophy((1200, 1600)), f"view-{n}.jpg") for n in range(count)]
    lines = ("Who won?", "It lights up at night.", "Lined with velvet.", "Yours for 1,250 baht.", "Call.")
    edit = plans.edit(CUP, lines, sources=sources, shape=shape)
    cover, *features, price = ({photo.picture for photo in photos_in(view)} for view in edit.views[:4])
    first = photos_in(edit.views[0])[0].picture
    assert all(len(shown) > 1 and first in shown for shown in features)
    assert first in cover & price
    assert all(check.passed for check in edit.checks())


def test_a_panorama_shares_its_scene_with_a_macro_and_is_no_thin_strip(plans):
    noise = Image.effect_noise((120, 40), 80).resize((2400, 800)).convert("RGB")
    source = plans.source(noise, "wide.jpg", Subject(box=Box(0.03, 0.05, 0.97, 0.95), core=(0.5, 0.5)))
    cover = plans.edit(CUP, LINES, sources=[source]).views[0]
    whole, close = photos_in(cover)
    assert whole.box.holds(whole.product.zoomed(0.96))
    assert close.product.width > 1.7 * whole.product.width
    assert cover.layout.share_shown > 0.4


def test_thirty_rows_of_one_brand_open_differently_and_a_row_always_opens_the_same(plans):
    def opening(number):
        edit, chosen = layouts_of(plans, CUP.model_copy(update={"id": f"cup-{number}"}), LINES[:1])
        return chosen[0], edit.views[0].layout.backdrop.style.ground, edit.cover(None).tobytes()

    layouts, grounds, covers = zip(*map(opening, range(30)), strict=True)
    assert min(len(set(layouts)), len(set(grounds))) >= 5
    assert len(set(covers)) >= 15
    assert opening(3)[2] == covers[3]


def test_a_reel_stages_a_busy_photos_cut_out_in_some_scenes_only(plans):
    busy = replace(plans.cut_out, subject=plans.photo.subject)
    edit = plans.edit(CUP, LINES, sources=[busy])
    staged = [
        any(one.parts[-1].picture.transparent for one in elements(view, "product")) for view in edit.views
    ]
    assert 0 < sum(staged) <= len(staged) / 2
