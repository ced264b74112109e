"""Which format a row gets, and how its videos vary."""

import itertools
import sys
from dataclasses import replace
from unittest import mock

import pytest

from rs_factory.catalogue.products import Product
from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.videos.render import formats
from rs_factory.videos.render.formats import format_for, showcase
from rs_factory.videos.render.scenes import directing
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
    chosen, best = [], directing._best

    def noted(*more):
        chosen.append(best(*more))
        return chosen[-1]

    with mock.patch.object(directing, "_best", noted):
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


def test_a_reel_of_one_photo_fills_the_frame_and_never_shows_it_twice_running_in_the_same_way(plans):
    views = plans.edit(CUP, LINES, sources=[plans.source(trophy((1800, 2400)), "large.jpg")]).views[:-1]
    photos = [elements(view, "product")[0].window for view in views]
    sizes = [photo.product.height for photo in photos]
    assert sum(photo.box.area > 0.55 * 1080 * 1920 for photo in photos) >= len(photos) / 2
    assert sum(size > sizes[0] * 1.4 for size in sizes) >= len(sizes) / 2
    assert not any(directing._shows_the_same(a.layout, b.layout) for a, b in itertools.pairwise(views))


@pytest.mark.parametrize(
    ("line", "is_whole"), [("Pure shine.", False), ("Green stripes round the foot.", True)]
)
def test_a_close_up_loses_nothing_that_its_words_may_point_at(plans, line, is_whole):
    source = plans.source(trophy((1800, 2400)), "large.jpg")
    (photo,) = elements(plans.edit(CUP, ("Who won?", line, "Call."), sources=[source]).views[1], "product")
    assert photo.window.box.holds(photo.window.product.zoomed(0.96)) == is_whole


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
