"""Sizes and quantities are a table of equal rows, which passes the layout gate in every shape."""

import pytest

from rs_factory.values import Shape
from rs_factory.videos.script.template import TemplateWriter
from rs_factory_tests.support import MemoryTakes, make_product
from rs_factory_tests.videos.render.scenes.plans import edit_of, runs, words


def price_scenes(plans, theme, **fields):
    product = make_product(**fields)
    plan = plans.plan(product, TemplateWriter().write(product, MemoryTakes()).lines)
    at = next(at for at, scene in enumerate(plan.scenes) if scene.role == "offer")
    for shape in Shape:
        edit = edit_of(plan, shape, theme)
        assert [check for check in edit.checks() if not check.passed] == []
        yield edit.views[at]


@pytest.mark.parametrize(
    ("theme", "language", "price", "old_price", "shown"),
    [
        (
            "sale",
            "th",
            "เล็ก 350 / กลาง 450 / ใหญ่ 550",
            "400/500/550",
            "เล็ก 350 บาท 400 กลาง 450 บาท 500 ใหญ่ 550 บาท",
        ),
        ("stage", "en", "1-99: 35, 100+: 29", "", "1-99 35 baht 100 or more 29 baht"),
    ],
)
def test_each_option_has_a_row_of_the_same_size(plans, theme, language, price, old_price, shown):
    for scene in price_scenes(plans, theme, language=language, price=price, old_price=old_price):
        assert words(scene, "price") == shown
        assert len({run.size for run in runs(scene, "price") if run.text.endswith(("บาท", "baht"))}) == 1


def test_options_too_many_for_a_table_are_shown_as_their_range(plans):
    price = "\n".join(f"Size {number}: {number}0" for number in range(10, 40))
    assert all("100-390 baht" in words(scene) for scene in price_scenes(plans, "stage", price=price))
