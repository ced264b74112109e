"""Rows that become a carousel or a poster, through the real reconciler and steps."""

from urllib.request import urlopen

import pytest
from PIL import Image

from rs_factory.engine.factory import Shop
from rs_factory.engine.freshness import out_of_date
from rs_factory.engine.reconcile.models import RowRequest
from rs_factory.engine.remaking import Choice, estimate
from rs_factory.posting.channels import Channel
from rs_factory.report.calendar import gather_calendar
from rs_factory.videos.posts import POSTS
from rs_factory_tests.faults.rows import run_only, videos
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.videos.test_posts import send_what_is_due

CUP = {"format": "carousel", "price": "350", "description": "A mirror finish. A walnut base."}


def slides(shop, row="cup"):
    return [shop.home / link for link in shop.row(row)["drive_link"].splitlines()]


def stored(shop, row="cup"):
    return {file.stem for file in shop.home.glob(f"**/{row}/*.json")}


@pytest.fixture
def shop(quick_shop):
    quick_shop.add("cup", **CUP)
    return quick_shop


def test_a_carousel_lists_its_jpegs_in_order_and_buys_no_voice_or_footage(shop):
    shop.use_elevenlabs()
    shop.use_kling()
    shop.type("cup", voice="gone.mp3", clips="gone.mp4", music="gone.mp3")
    shop.works.run()
    assert (shop.row("cup")["status"], shop.row("cup")["cost"]) == ("done", "0.00")
    assert [file.name for file in slides(shop)] == [f"Cup cup cup {n:02}.jpg" for n in range(1, 5)]
    assert {(picture.format, picture.size) for picture in map(Image.open, slides(shop))} == {
        ("JPEG", (72, 90))
    }
    assert stored(shop) == {"product", "script", "logo", "pictures", "drive_link", "delivered"}
    assert (shop.elevenlabs.charges, shop.fal.charges) == ([], [])
    factory = shop.works.factory
    assert [usd for _, usd in estimate(factory, factory.open_sheet().read(), Choice()).priced] == [0]


def test_a_row_may_change_format_and_leaves_no_slide_of_a_longer_carousel(shop):
    shop.works.run()
    shop.type("cup", format="โปสเตอร์")
    shop.works.run()
    assert "the carousel is out of date" in shop.row("cup")["note"]
    shop.type("cup", status="pending")
    shop.works.run()
    assert sorted(shop.home.glob("output/*/*.jpg")) == slides(shop)
    assert [Image.open(file).size for file in slides(shop)] == [(72, 72)]

    shop.type("cup", format="", voice="voice.mp3", status="pending")
    shop.works.run()
    assert (shop.row("cup")["status"], slides(shop)) == ("done", videos(shop))


def test_a_variant_of_a_carousel_is_a_video_unless_it_asks_for_pictures(shop):
    shop.append(id="again", made_from="cup", voice="voice.mp3", status="pending")
    shop.append(id="poster", made_from="cup", format="poster", status="pending")
    shop.works.run()
    assert [[file.suffix for file in slides(shop, row)] for row in ("again", "poster")] == [
        [".mp4"],
        [".jpg"],
    ]
    assert "pictures" not in stored(shop, "again")


def test_what_was_approved_is_what_is_delivered(shop):
    shop.add_brand("example", review=True)
    shop.works.run()
    previews = sorted(shop.home.glob("output/previews/*.jpg"))
    assert (shop.row("cup")["status"], slides(shop)) == ("review", [])
    assert [file.name in shop.row("cup")["note"] for file in previews] == [True] * 4
    shop.type("cup", status="approved")
    shop.works.run()
    assert [file.read_bytes() for file in slides(shop)] == [file.read_bytes() for file in previews]


def test_a_redo_gives_another_look_and_a_videos_step_is_not_taken(shop):
    shop.works.run()
    before = slides(shop)[0].read_bytes()
    shop.type("cup", redo="voiceover")
    shop.works.run()
    assert "Type script, pictures, footage or post" in shop.row("cup")["note"]
    assert "which has no video" in shop.works.make_a_pass(redo=("cup", ("video",))).refusal
    assert "which has no video" in shop.works.make_a_pass(ask=RowRequest("cup", "ui", ("video",))).refusal
    shop.type("cup", redo="pictures")
    shop.works.run()
    assert (shop.row("cup")["redo"], slides(shop)[0].read_bytes() != before) == ("", True)


def test_part_of_the_graph_delivers_no_slides_that_are_older_than_the_row(shop):
    shop.works.run()
    shop.type("cup", price="450")
    (failure,) = run_only(shop, "cup", "product", "script", "video", "drive_link").failures
    assert "row: pictures." in failure.text.en
    assert run_only(shop, "cup", "pictures", "video", "drive_link").phase == "succeeded"
    shop.photo("cup.png", tint=(0, 90, 200))
    assert out_of_date(shop.works.factory) == {"cup": ["a photo"]}


def test_a_collections_post_gives_each_slide_its_alt_text_price_and_page(shop, tmp_path):
    shop.type("cup", status="", product_url="https://shop.example/cup")
    shop.add("mug", price="90", status="")
    shop.append(
        id="both", made_from="cup, mug", format="carousel", platform="line, facebook", status="pending"
    )
    shop.works.run()
    posts = POSTS.content(shop.works.factory, "both", {}, tmp_path).posts
    _, cup, mug, *_ = pictures = posts[Channel.LINE].pictures
    assert [file.read_bytes() for file in slides(shop, "both")] == [one.file.read_bytes() for one in pictures]
    assert (cup.name, cup.price, cup.url.partition("?")[0]) == (
        "Cup cup",
        "350 baht",
        "https://shop.example/cup",
    )
    assert (mug.alt, all(one.alt for one in pictures)) == ("Cup mug 90 baht", True)
    assert [one.file for one in posts[Channel.FACEBOOK].pictures] == [one.file for one in pictures]
    shop.type("cup", product_url="https://shop.example/new-cup")
    shop.works.run()
    assert out_of_date(shop.works.factory) == {"both": ["product_url of cup"]}


def test_a_poster_never_shows_only_some_of_its_products(shop):
    for number in range(7):
        shop.add(f"mug{number}", status="")
    ids = ", ".join(f"mug{number}" for number in range(7))
    shop.type("cup", product="Seven mugs", made_from=ids, format="poster")
    shop.works.run()
    assert (shop.row("cup")["error_message"][:26], slides(shop)) == ("A poster holds 6 products.", [])


def test_words_that_ask_for_nothing_in_testimonial_make_no_row_out_of_date(shop):
    shop.works.run()
    shop.type("cup", testimonial="shelf 4", format="Carousel")
    shop.works.run()
    assert out_of_date(shop.works.factory) == {}


def test_the_budget_and_the_calendar_call_a_carousel_a_carousel(shop):
    shop.use_claude()
    shop.configure(budget={"per_video": 0.001})
    shop.type("cup", post_at="next")
    shop.works.run()
    assert "This carousel would cost" in shop.row("cup")["error_message"]
    shop.type("cup", script="A cup for winners", status="pending")
    shop.works.run()
    entries = gather_calendar(Shop([shop.works.factory])).entries
    assert [entry.noun.en for entry in entries if entry.row_id] == ["carousel"]


def test_a_carousel_reaches_each_network_once_and_whole_and_its_page_leads_to_the_product(shop, wordpress):
    accounts = shop.enter_context(Accounts(shop.home, shop.clock))
    site, line, meta = accounts.wordpress(wordpress), accounts.line(), accounts.meta()
    zernio = accounts.zernio("twitter")
    shop.configure(video={"short_side": 360})
    description = f"{CUP['description']} It is {'very ' * 50}bright."
    typed = {
        "testimonial": "Lovely - Ann",
        "description": description,
        "product_url": "https://shop.example/cup",
        "post_at": "now",
    }
    shop.type("cup", platform="website, line, facebook, instagram, x", **typed)
    shop.works.run()
    for _ in range(2):
        send_what_is_due(shop)

    files, row = [file.read_bytes() for file in slides(shop)], shop.row("cup")
    (page,), (tweet,) = site.posts, zernio.posts
    assert [len(post.pictures) for post in meta.posts] == [len(files)] * 2
    assert len(line.flex["contents"]["contents"]) == len(files)
    assert urlopen(page.link).read().decode().count('href="https://shop.example/cup?utm') > len(files)
    # X takes four pictures and 280 characters. The other networks lose nothing for that.
    assert [file for file, _ in tweet.pictures] == [files[0], *files[-3:]]
    assert ["bright" in post.text for post in (tweet, *meta.posts)] == [False, True, True]
    assert ("350" in tweet.text, row["post_code"] in tweet.text) == (True, True)
    assert [each[0] for each in row["post_status"].splitlines() if "Not every slide" in each] == ["X"]


def test_a_picture_row_with_no_photo_says_so_and_buys_nothing(shop):
    shop.use_claude()
    shop.type("cup", photos="", clips="clip.mp4")
    shop.works.run()
    assert "Add a photo, then" in shop.row("cup")["error_message"]
    assert shop.claude.charges == []
