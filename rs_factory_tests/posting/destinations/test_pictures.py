"""Picture posts: each goes once, in order, with its alt text."""

import pytest

from rs_factory.posting.channels import Channel
from rs_factory.posting.destination import Counts
from rs_factory.posting.publish.publish_once import State
from rs_factory_tests.posting.destinations.poster import PICTURES, TEXT, Killed, make_pictures
from rs_factory_tests.servers.social import jpeg_size


def files_and_alts(post):
    return [(picture.file.read_bytes(), picture.alt) for picture in post.pictures]


def cut_off_before_publishing(poster, monkeypatch):
    def die(*_):
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(type(poster.destination), "find", die)
        patch.setattr(type(poster.destination), "publish", lambda *_: None)
        with pytest.raises(Killed):
            poster.send()


@pytest.mark.parametrize("kind", [kind for kind in PICTURES if not kind.startswith(("line", "reminder"))])
def test_pictures_go_out_once_in_their_order_with_their_alt_text(poster_for, kind):
    poster = poster_for(kind)
    entry = poster.send()
    assert poster.send() == poster.reopen() == entry
    (post,) = poster.service.posts
    assert (post.pictures, post.text, post.link) == (files_and_alts(poster.post), TEXT, entry.link)


@pytest.mark.parametrize("kind", [kind for kind in PICTURES if not kind.startswith(("word", "reminder"))])
def test_pictures_are_counted_as_videos_are(poster_for, kind):
    poster = poster_for(kind)
    poster.send()
    assert poster.counts() == Counts(**poster.service.counts)
    poster.service.counts = {}
    assert poster.counts() == Counts()


@pytest.mark.parametrize("account", ["", "youtube"])
def test_pictures_that_no_account_takes_come_attached_to_a_reminder(poster_for, account):
    poster = poster_for("reminder pictures")
    if account:
        poster.channel, _ = Channel.YOUTUBE, poster.accounts.youtube()
    assert poster.send().state is State.HANDED_OVER
    (alert,) = poster.service.posts
    assert [file for file, _ in alert.pictures] == [file for file, _ in files_and_alts(poster.post)]
    assert all(words in alert.text for words in (TEXT, *(each.alt for each in poster.post.pictures)))


def test_each_line_card_has_its_picture_its_price_and_a_button(poster_for, tmp_path):
    poster = poster_for("line pictures")
    linked, bare, long = make_pictures(tmp_path, slides=3, size=(1080, 1350)).pictures
    bare = bare.model_copy(update={"url": "", "price": ""})
    long = long.model_copy(update={"url": "https://shop.example/" + "a" * 1000, "name": "🏆" * 400})
    poster.change(pictures=(linked, bare, long), language="th")
    poster.send()
    (post,), cards = poster.service.posts, poster.service.flex["contents"]["contents"]
    assert [jpeg_size(file)[1] for file, _ in post.pictures] == [1024] * 3
    assert all(picture.alt in poster.service.flex["altText"] for picture in poster.post.pictures)
    lines = [[line["text"] for line in card["body"]["contents"]] for card in cards]
    assert lines[:2] == [["ถ้วย 0", "1,200 บาท"], ["ถ้วย 1"]]
    buttons = [card["footer"]["contents"][0]["action"] for card in cards]
    assert (buttons[0]["uri"], buttons[1]["text"], buttons[2]["type"]) == (
        linked.url,
        "สนใจ ถ้วย 1",
        "message",
    )


def test_a_slide_on_the_site_leads_to_its_product_and_a_remake_replaces_it(poster_for, tmp_path):
    poster = poster_for("wordpress pictures")
    poster.accounts.configure("wordpress", user="author")
    link = poster.send().link
    (page,) = poster.service.entries()
    assert '<a href="https://shop.example/cup?a=1&amp;utm_content=1"><img' in page["content"]["raw"]
    featured = poster.service.api("GET", f"media/{page['featured_media']}")["media_details"]
    assert featured["width"] > featured["height"]
    poster.post = make_pictures(tmp_path, 1, slides=3)
    assert poster.update().note is None
    assert [(post.link, post.pictures) for post in poster.service.posts] == [
        (link, files_and_alts(poster.post))
    ]


def test_without_a_public_address_instagram_says_so_in_doctor_and_takes_no_pictures(poster_for, tmp_path):
    poster = poster_for("instagram")
    assert "Warning: only videos can go. Instagram needs a public address" in poster.destination.check()
    assert poster.destination.objections(poster.post) == []
    assert "public_url" in poster.destination.objections(make_pictures(tmp_path))[0].th


@pytest.mark.parametrize(
    ("most", "kept"), [("pinterest", [0]), ("twitter", [0, 4, 5]), ("threads", range(6))]
)
def test_a_network_that_takes_fewer_pictures_gets_no_part_of_a_series(tmp_path, most, kept):
    post = make_pictures(tmp_path, slides=6)
    post = post.replace(
        pictures=tuple(each.replace(in_series=0 < n < 4) for n, each in enumerate(post.pictures))
    )
    assert Channel(most).limits.fit(post).pictures == tuple(post.pictures[number] for number in kept)


def test_photos_that_facebook_has_deleted_by_now_are_uploaded_again(poster_for, monkeypatch):
    poster = poster_for("facebook pictures")
    cut_off_before_publishing(poster, monkeypatch)
    poster.clock.sleep(2 * 86400)
    assert poster.persist().state is State.POSTED
    assert [post.pictures for post in poster.service.posts] == [files_and_alts(poster.post)]


@pytest.mark.parametrize(("message", "state"), [(TEXT, State.UNCLEAR), ("Closed today", State.POSTED)])
def test_a_page_post_with_our_text_and_other_photos_is_for_a_person_to_judge(poster_for, message, state):
    poster = poster_for("facebook pictures")
    poster.service.add_to_feed(message, ["1"])
    poster.service.fail("drop", "/feed")
    assert poster.persist().state is state
    assert len(poster.service.posts) == (state is State.POSTED)


def test_generated_pictures_go_to_tiktok_as_a_draft_since_only_the_app_can_label_them(poster_for):
    poster = poster_for("tiktok pictures")
    poster.change(synthetic=True)
    assert "AI label" in poster.send().note.en
    assert (len(poster.service.drafts), poster.service.posts) == (1, [])
