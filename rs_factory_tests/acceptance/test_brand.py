"""`rs-factory brand`, and what `doctor` says of a brand that has anything of the sample's."""

import shutil

import pytest
from PIL import Image, ImageDraw

from rs_factory.cli.doctor import check_brand
from rs_factory.design.colours import WHITE, contrast, from_hex, to_hls
from rs_factory.design.logo_look import look_of
from rs_factory.errors import SetupError
from rs_factory.settings import load_settings
from rs_factory.settings.brands import find_brand, sample_parts
from rs_factory.settings.starter import SAMPLE, copy_sample
from rs_factory.sheet.table import Row
from rs_factory_tests.acceptance.terminal import typed


@pytest.fixture
def home(tmp_path):
    return tmp_path / "factory"


@pytest.fixture
def logo(tmp_path):
    def logo(colour="#1B5E3A"):
        ImageDraw.Draw(picture := Image.new("RGB", (300, 300), "white")).ellipse((100, 100, 200, 200), colour)
        picture.save(file := tmp_path / "my logo.jpg")
        return file

    return logo


def brand(home, cell=""):
    return find_brand(load_settings(home), cell)


def files(home):
    return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}


def test_one_command_makes_a_factory_whose_default_brand_is_the_shops_own(home, logo):
    name = 'มะลิ "Mali" \\ #1 [x]'
    typed(
        home, "brand", "mali", "--name", name, "--phone", "081-234-5678", "--logo", logo(), "--language", "th"
    )
    mali = brand(home)
    thai = mali.in_language("th")
    assert (thai.key, thai.name, mali.in_language("en").name) == ("mali", name, name)
    assert dict(thai.contacts) == {"phone": "081-234-5678", "line": "", "website": ""}
    assert not any((thai.as_written, thai.facts, thai.banned_claims, mali.public, mali.knowledge))
    assert Image.open(mali.path / mali.logo).getpixel((0, 0))[3] == 0
    assert to_hls(from_hex(thai.background_colour))[0] == pytest.approx(0.41, abs=0.02)
    assert sample_parts(brand(home, "example"), "th")
    expected = (SAMPLE / "factory.toml").read_text().replace('language = "en"', 'language = "th"')
    assert (home / "factory.toml").read_text().replace('default_brand = "mali"\n', "") == expected


def test_running_it_again_changes_only_what_is_given_and_loses_nothing(home, logo):
    typed(home, "brand", "mali", "--name", "Mali", "--line", "@mali", "--logo", logo())
    file, first = home / "brands/mali/brand.toml", brand(home).file
    old_logo = file.with_name("logo.png").read_bytes()
    thai_name = file.read_text().replace('[th]\nname = "Mali"', '[th]\nname = "มะลิ"')
    file.write_text(thai_name.replace(first.accent_colour, "#ABCDEF") + "# mine\n", newline="\n")
    before = files(home)
    typed(home, "brand", "MALI")
    assert files(home) == before

    typed(home, "brand", "mali", "--name", "Mali Cakes", "--logo", logo("#C8102E"))
    now = brand(home).file
    assert (now.en.name, now.th.name, now.contacts.line, now.accent_colour) == (
        "Mali Cakes",
        "มะลิ",
        "@mali",
        "#ABCDEF",
    )
    assert now.background_colour != first.background_colour
    assert file.read_text().endswith("# mine\n")
    assert file.with_name("old-logo-1.png").read_bytes() == old_logo


def test_a_second_brand_does_not_take_the_rows_of_the_first(home):
    copy_sample(home)
    (home / "brands/example/brand.toml").write_text('name = "First"')
    typed(home, "brand", "second", "--name", "Second")
    assert brand(home).own_name == "First"


def test_accounts_and_review_that_were_set_on_the_sample_go_to_the_brand_that_replaces_it(home):
    copy_sample(home)
    file = home / "brands/example/brand.toml"
    written = file.read_text().replace("review = false", "review = true")
    accounts = '[post.wordpress]\nurl = "https://mali.example"\nuser = "mali"\n'
    file.write_text(written.replace("# [post]\n# times", "[post]\ntimes") + accounts)
    before = brand(home).file.post
    typed(home, "brand", "mali", "--name", "Mali")
    assert (brand(home).file.post, brand(home).file.review) == (before, True)
    assert brand(home, "example").file.post.wordpress is None


def test_a_copy_of_the_sample_keeps_only_what_the_shop_wrote(home):
    copy_sample(home)
    folder = home / "brands/example"
    with (folder / "public.md").open("a") as file:
        file.write("We bake daily.\n")
    typed(home, "brand", "example", "--name", "Mali")
    typed(home, "init")
    assert sorted(path.name for path in folder.iterdir()) == ["brand.toml", "public.md"]
    assert "We bake daily." in (folder / "public.md").read_text()
    assert "sample" not in check_brand(load_settings(home), folder, [[]])


def test_a_terminal_is_asked_for_what_is_missing_until_the_answer_will_do(home, logo):
    answers = ["en", "", "Mali", "call us", "02-111-2222", "", "nowhere.png", f"'{logo()}'"]
    typed(home, "brand", "mali", "--line", "@mali", answer="\n".join(answers))
    mali = brand(home)
    assert (mali.own_name, mali.file.contacts.phone, mali.logo) == ("Mali", "02-111-2222", "logo.png")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        *(([key, "--name", "Mali"], "KEY") for key in ("../up", "a/b", ".hidden", "", "con", "x" * 41)),
        (["mali"], "--name"),
        (["mali", "--name", 'Mali"\n[post]\nauto = true'], "one line"),
        (["mali", "--name", "Example Trophy House"], "sample's"),
        (["mali", "--name", "Mali", "--phone", "000-000-0000"], "sample's"),
        (["mali", "--name", "Mali", "--website", "my shop"], "--website"),
        (["mali", "--name", "Mali", "--language", "fr"], "th or en"),
        (["mali", "--name", "Mali", "--logo", "nowhere.png"], "no logo file"),
        (["mali", "--name", "Mali", "--logo", SAMPLE / "products.csv"], "cannot be read"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(home, arguments, said):
    assert said in typed(home, "brand", *arguments, exit_code=2)
    assert not home.exists()


@pytest.mark.parametrize("colour", ["black", "white", "yellow", "#F06292", "#0057B8", "#808080", "#00000000"])
def test_the_colours_of_any_logo_are_readable(colour):
    look = look_of(Image.new("RGBA", (9, 9), colour))
    background, accent = from_hex(look.background_colour), from_hex(look.accent_colour)
    assert min(contrast(background, WHITE), contrast(background, accent)) >= 4.5


@pytest.mark.parametrize("key", ["example", "copy"])
@pytest.mark.parametrize(
    ("post", "post_at", "fails"),
    [
        ("", "", False),
        ("", "never", False),
        ("", "next", True),
        ("[post]\nauto = true", "", True),
        ("[post.line]", "", True),
    ],
)
def test_doctor_fails_a_brand_that_posts_and_has_anything_of_the_samples(home, key, post, post_at, fails):
    copy_sample(home)
    folder = home / "brands" / key
    if key == "copy":
        shutil.copytree(home / "brands/example", folder)
        (folder / "brand.toml").write_text('name = "Mali"')
    with (folder / "brand.toml").open("a") as file:
        file.write(f"\n{post}")
    tables = [[Row(0, {"id": "cup", "brand": key})], [Row(0, {"made_from": "cup", "post_at": post_at})]]
    said = (
        "name, contacts, facts, logo.*rs-factory brand"
        if key == "example"
        else "public.md.*knowledge.md.*logo.png"
    )
    if fails:
        with pytest.raises(SetupError, match=said):
            check_brand(load_settings(home), folder, tables)
    else:
        assert "sample's" in check_brand(load_settings(home), folder, tables)
