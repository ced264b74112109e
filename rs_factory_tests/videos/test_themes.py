"""Looking at themes, and changing one, cost nothing."""

import pytest
from PIL import Image

from rs_factory.cli.themes import show_themes
from rs_factory.errors import SetupError
from rs_factory.videos.values import Video


@pytest.fixture
def shop(quick_shop):
    quick_shop.use_paid_providers()
    quick_shop.configure(video={"style": "story"})
    return quick_shop


def test_the_sheet_has_a_row_for_each_theme_and_buys_and_changes_nothing(shop):
    shop.configure(cutouts={"provider": "fal"})
    (own := shop.home / "brands/example/themes/songkran").mkdir(parents=True)
    (own / "theme.toml").write_text('extends = "sale"\nbackground = "#00A8E8"')
    shop.add("cup", price="450", description="Cast in solid brass.", platform="square")
    before = shop.rows()
    show_themes(shop.home, "")
    with Image.open(shop.home / "themes.png") as sheet:
        corners = {sheet.getpixel((14, sheet.height * n // 4 - 16)) for n in range(1, 5)}
    assert len(corners) == 4
    assert (shop.charges, shop.rows()) == ((0, 0, 0), before)


@pytest.mark.parametrize(("made_from", "name"), [("cup", "Cup cup"), ("cup, mug", "Our picks")])
def test_a_variant_or_a_collection_is_drawn_from_its_sources(shop, made_from, name, capsys):
    for row_id in ("cup", "mug"):
        shop.add(row_id, price="450", platform="square")
    shop.append(id="new", made_from=made_from)
    show_themes(shop.home, "New")
    assert capsys.readouterr().out.startswith(f"{name}, in every theme and format")


def test_the_sheet_needs_a_row_with_a_photo(shop):
    shop.add("cup", photos="")
    with pytest.raises(SetupError, match="name and a photo"):
        show_themes(shop.home, "")
    with pytest.raises(SetupError, match="No row has the id mug"):
        show_themes(shop.home, "mug")


def test_another_theme_makes_another_picture_and_buys_nothing(shop):
    shop.add("cup", price="450")
    covers = []
    for theme in ("", "studio"):
        shop.type("cup", theme=theme, status="pending")
        shop.works.run()
        video = shop.works.factory.store.load("cup", "video", Video, shop.home)
        assert (shop.row("cup")["status"], video.theme, shop.charges) == ("done", theme or "stage", (1, 1, 1))
        covers.append(video.cuts[0].cover.read_bytes())
    assert covers[0] != covers[1]
