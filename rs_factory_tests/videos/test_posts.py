"""What is posted is the video that was delivered."""

import logging
import shutil

import pytest

from rs_factory.engine import freshness
from rs_factory.engine.reconcile.models import RowRequest
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostLog
from rs_factory.posting.publish.post_run import Sender
from rs_factory.posting.results import collect_results
from rs_factory.values import Shape
from rs_factory.videos.posts import POSTS
from rs_factory_tests.acceptance.terminal import typed
from rs_factory_tests.posting.destinations.accounts import Accounts
from rs_factory_tests.release.shop import unpack_release
from rs_factory_tests.servers.gcs import GcsServer
from rs_factory_tests.servers.postgres import PostgresServer

pytestmark = pytest.mark.usefixtures("stock_videos")


def send_what_is_due(shop):
    works = shop.works
    works.make_a_pass()
    for row_id in PostLog(works.factory.ledger.database, "").due(shop.clock.now()):
        Sender(works.factory, POSTS, works, row_id, shop.home).run()
    works.make_a_pass()


def test_each_channel_gets_the_delivered_cut_in_its_shape_and_never_a_later_render(quick_shop):
    shop, works = quick_shop, quick_shop.works
    shop.add("cup", voice="voice.mp3", platform="instagram, shorts, facebook")
    works.run()
    assert not {"post_status", "post_views"} & shop.row("cup").keys()
    shop.add_brand("example", logo="lime")
    works.make_a_pass(ask=RowRequest("cup", "run", ("logo", "video")))
    works.execute(works.factory.ledger.assignments.of_run("run"), ["logo", "video"])

    content = POSTS.content(works.factory, "cup", {"post_text": "Mine"}, shop.home)

    shapes = {Channel.INSTAGRAM: Shape.PORTRAIT, Channel.YOUTUBE: Shape.TALL, Channel.FACEBOOK: Shape.TALL}
    assert {channel: post.video.shape for channel, post in content.posts.items()} == shapes
    assert content.traits["format"] in ("reel", "showcase")
    assert (content.traits["product"], content.traits["hook"]) == (
        "cup",
        shop.row("cup")["script"].split("\n")[0],
    )
    for post in content.posts.values():
        assert (post.video.file.read_bytes(), post.text) == ((shop.home / post.link).read_bytes(), "Mine")
        assert not post.synthetic


def test_a_caption_that_a_person_edited_does_not_take_an_old_price_out(quick_shop):
    shop = quick_shop
    shop.add("cup", voice="voice.mp3", price="450", post_text="Only 450 baht! #cups")
    shop.works.run()
    shop.type("cup", price="470", status="pending", post_at="now")
    shop.works.run()
    send_what_is_due(shop)
    assert "held" in shop.row("cup")["post_status"]
    assert "post_text still gives the old price of 450" in shop.row("cup")["error_message"]
    shop.type("cup", post_text="It was 450, and is now 470 baht. #cups", status="pending")
    shop.works.run()
    assert "is a recording from before a price" in shop.row("cup")["note"]
    shop.type("cup", status="approved")
    shop.works.run()
    send_what_is_due(shop)
    assert "handed over" in shop.row("cup")["post_status"]


@pytest.mark.parametrize(
    ("cells", "ending"),
    [
        ({"made_from": "cup"}, "hook still gives the old price of 500"),
        ({"made_from": "cup, mug", "hook": "Gifts under 500"}, "handed over"),
    ],
    ids=["a variant's inherited hook", "a collection's ceiling"],
)
def test_a_hook_is_held_for_its_sources_old_price_only_if_it_gives_that_price(quick_shop, cells, ending):
    shop = quick_shop
    shop.add("cup", price="500", hook="Only 500 baht!", status="")
    shop.add("mug", price="200", status="")
    shop.append(id="a", voice="voice.mp3", status="pending", **cells)
    shop.works.run()
    shop.type("cup", price="450")
    (shop.home / "new.mp3").write_bytes((shop.home / "voice.mp3").read_bytes())
    shop.type("a", status="pending", post_at="now", voice="new.mp3")
    shop.works.run()
    send_what_is_due(shop)
    assert ending in shop.row("a")["post_status"] + shop.row("a")["error_message"]


def test_an_upgrade_posts_nothing_from_a_post_at_column_that_the_shop_kept(quick_shop, monkeypatch):
    # The release's shop has the sample's name, whose posts are held for that reason alone.
    monkeypatch.setattr(freshness, "sample_parts", lambda *_: [])
    shop = unpack_release(quick_shop)
    accounts = shop.enter_context(Accounts(shop.home, shop.clock))
    accounts.configure("youtube")
    brand = shop.home / "brands/example/brand.toml"
    brand.write_text(brand.read_text().replace("[post.youtube]", "[post]\nauto = true"))
    for row_id, cell in {"done": "now", "review": "ask Dad", "failed": "1 Jan 2026"}.items():
        shop.type(row_id, post_at=cell)

    send_what_is_due(shop)

    said = {
        row["id"]: row["post_status"] for row in shop.rows() if row["post_status"] and row["id"] != "open"
    }
    assert list(said) == ["done"]
    assert "redo" in said["done"]
    shop.type("done", redo="post")
    send_what_is_due(shop)
    (post,) = PostLog(shop.works.factory.ledger.database, "").row("done").posts.values()
    assert (post.state, shop.charges) == ("handed_over", (0, 0, 0))
    assert POSTS.content(shop.works.factory, "done", {}, shop.home).posts[post.channel].synthetic
    assert POSTS.content(shop.works.factory, "review", {}, shop.home) is None


def test_a_move_to_postgresql_and_a_bucket_takes_the_posts_along(quick_shop, monkeypatch):
    shop = quick_shop
    youtube = shop.enter_context(Accounts(shop.home, shop.clock)).youtube()
    for row_id, typed_time in (("out", "now"), ("later", "next")):
        shop.add(row_id, voice="voice.mp3", platform="shorts", post_at=typed_time)
    shop.works.run()
    send_what_is_due(shop)
    gcs, postgres = shop.enter_context(GcsServer()), shop.enter_context(PostgresServer())
    for name, value in gcs.env.items():
        monkeypatch.setenv(name, value)
    shop.configure(storage={"root": gcs.root}, cluster={"database_url": postgres.url})
    typed(shop.home, "move")
    shutil.rmtree(shop.home / ".state/media")
    shop.type("out", post_status="")  # so that only the ledger knows
    shop.clock.sleep(7 * 3600)

    send_what_is_due(shop)

    assert [post.title for post in youtube.posts] == ["Cup out", "Cup later"]
    assert youtube.posts[0].link in shop.row("out")["post_status"]
    assert len(collect_results(shop.works.factory, logging.getLogger())) == 2


def test_a_post_carries_its_rows_code_and_links_and_its_cell_stays_plain(quick_shop):
    shop, page = quick_shop, "https://cups.example/cup-990-baht/0812345678?colour=gold"
    shop.add_brand("example", contacts={"line": "@cups", "phone": "02 123 4567"})
    accounts = shop.enter_context(Accounts(shop.home, shop.clock))
    youtube = accounts.youtube()
    shop.add("cup", price="450", product_url=page, status="")
    shop.append(
        id="a", made_from="cup", voice="voice.mp3", platform="shorts", post_at="now", status="pending"
    )
    shop.works.run()
    send_what_is_due(shop)
    row, (post,) = shop.row("a"), youtube.posts
    code = row["post_code"]
    assert f"{page}&utm_source=youtube&utm_medium=social&utm_campaign=posts&utm_content={code}\n" in post.text
    assert f"%40cups/?Cup%20cup%20{code}\n" in post.text
    assert (code in row["post_text"], "enquiries" in row) == (False, True)

    shop.type("a", post_text=post.text, status="pending")
    shop.works.run()
    assert (shop.row("a")["status"], shop.row("a")["post_code"]) == ("done", code)
