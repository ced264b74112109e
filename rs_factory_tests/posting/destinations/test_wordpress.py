"""On the real server."""

import html
import re
from urllib.parse import urlencode

import httpx
import pytest

from rs_factory.errors import PassingError, PauseError
from rs_factory.posting.destination import Counts
from rs_factory.posting.post import PostPicture
from rs_factory.posting.publish.publish_once import State
from rs_factory.values import Contacts
from rs_factory_tests.posting.destinations.poster import make_article, picture
from rs_factory_tests.servers.base import Fault, Reply
from rs_factory_tests.servers.wordpress import FIREWALLS

MARKUP = '<b>Cup</b> & [gallery] <script>alert("x")</script>'


def page(link):
    return httpx.get(link).raise_for_status().text


@pytest.mark.parametrize("permalinks", ["/%postname%/", ""])
@pytest.mark.parametrize("user", ["editor", "author"])
def test_an_article_arrives_whole_and_is_updated_in_place(poster_for, user, permalinks, tmp_path):
    poster = poster_for("wordpress article", user=user, permalinks=permalinks)
    site, cover = poster.service, PostPicture(file=picture(tmp_path / "cover.jpg", 9), alt="ปก")
    category = site.api("POST", "categories", {"name": "Cups & ถ้วย"})["id"]
    fields = {
        "featured": cover,
        "category": "cups & ถ้วย",
        "tags": ("ถ้วย", "Gold", "gold"),
        "excerpt": "A < B",
    }
    poster.change(**fields)
    entry = poster.send()
    (post,) = site.entries()
    assert (entry.link, entry.note, post["categories"], len(post["tags"])) == (
        post["link"],
        None,
        [category],
        2,
    )
    assert post["excerpt"]["raw"] == "A &lt; B"
    assert site.api("GET", f"media/{post['featured_media']}")["alt_text"] == "ปก"
    assert re.search(r'<img [^>]*src="http://127[^"]+"[^>]* class="wp-image-\d+"', page(entry.link))
    assert site.posts[0].file == poster.post.pictures[0].file.read_bytes()

    poster.post = make_article(tmp_path, text="Mended.", title="A new title", **fields)
    assert poster.update().note is None
    assert [(post.link, post.title, post.text) for post in site.posts] == [
        (entry.link, "A new title", "Mended.")
    ]
    assert len(site.uploads) == 2
    asked = site.count()
    poster.update()
    assert site.count() == asked


def test_long_thai_titles_that_begin_alike_stay_separate_posts(poster_for, tmp_path):
    poster = poster_for("wordpress article")
    titles = [f"วิธีเลือกถ้วยรางวัลให้เหมาะกับงานแข่งขัน{sport}" for sport in ("ฟุตบอล", "กอล์ฟ", "วิ่ง")]
    links = []
    for title in titles:
        poster.next_post(make_article(tmp_path, title=title))
        poster.service.fail("drop", "POST /wp/v2/posts", after=True)
        links.append(poster.persist().link)
    assert [(post.title, post.link) for post in poster.service.posts] == list(zip(titles, links, strict=True))
    assert all(f"<title>{title}" in page(link) for title, link in zip(titles, links, strict=True))


@pytest.mark.parametrize("user", ["editor", "author"])
@pytest.mark.parametrize("kind", ["wordpress video", "wordpress article"])
def test_markup_in_a_name_is_text_on_the_page(poster_for, kind, user):
    poster = poster_for(kind, user=user)
    cover = PostPicture(file=picture(poster.accounts.home / "cover.jpg", 9), alt=MARKUP)
    article = {"text": MARKUP, "tags": (MARKUP,), "featured": cover}
    poster.change(title=MARKUP, **article if "article" in kind else {"text": MARKUP})
    shown = page(poster.send().link)
    assert not re.search(r"<b>Cup|<script>alert|class=.gallery", shown)
    heading = re.search(r"<h1[^>]*post-title[^>]*>(.*?)</h1>", shown)[1]
    assert re.sub("[“”]", '"', html.unescape(heading)) == MARKUP


@pytest.mark.parametrize(
    ("method", "route", "change", "said"),
    [
        ("POST", "", {"content": "<p>ถ้วยสูง <b>30</b> ซม.</p>"}, "edited"),
        ("POST", "", {"title": "Mine"}, "edited"),
        ("POST", "", {"featured_media": 0}, "edited"),
        ("POST", "/autosaves", {"content": "Still typing"}, "edited"),
        ("POST", "", {"status": "draft"}, "off the site"),
        ("DELETE", "", {}, "off the site"),
        ("DELETE", "", {"force": True}, "off the site"),
    ],
)
def test_what_a_person_did_to_a_post_is_left_alone(poster_for, method, route, change, said, tmp_path):
    poster = poster_for("wordpress article", user="author")
    poster.change(featured=poster.post.pictures[0])
    site, link = poster.service, poster.send().link
    site.api(method, f"posts/{site.entries()[0]['id']}{route}", change)
    writes = site.count("POST")
    poster.post = make_article(tmp_path, 1, text="Remade.")
    assert said in poster.update().note.en
    assert (site.count("POST"), poster.entry.state, poster.entry.link) == (writes, State.POSTED, link)


def test_a_draft_that_a_person_trashed_is_not_brought_back(poster_for):
    poster = poster_for("wordpress article")
    poster.service.fail("500", "POST /wp/v2/posts/")
    with pytest.raises(PassingError):
        poster.send()
    poster.service.api("DELETE", f"posts/{poster.service.entries('draft')[0]['id']}")
    assert (poster.send().state, poster.service.posts) == (State.FAILED, [])


def test_an_author_posts_without_a_new_category_and_the_row_is_told(poster_for):
    poster = poster_for("wordpress article", user="author")
    poster.change(category="คู่มือ")
    assert poster.send().state is State.POSTED
    assert "คู่มือ" in poster.entry.note.en


def test_only_comments_are_counted(poster_for):
    poster = poster_for("wordpress video")
    poster.send()
    poster.service.api("POST", "comments", {"post": poster.service.entries()[0]["id"], "content": "Nice"})
    assert poster.counts() == Counts(comments=1)


def test_a_video_larger_than_stock_php_allows_in_a_form_is_posted(poster_for):
    poster = poster_for("wordpress video", user="author")
    poster.post.video.file.write_bytes(content := poster.post.video.file.read_bytes() + bytes(9 << 20))
    poster.change(title="ถ้วย & " * 70)
    assert (poster.send().state, poster.service.posts[0].file == content) == (State.POSTED, True)
    assert max(len(urlencode(request.query, doseq=True)) for request in poster.service.requests) < 8000


def takes_files_only_in_forms(site):
    def is_bare_file(request):
        return request.headers.get_content_maintype() in ("video", "image")

    site.faults.append(Fault(FIREWALLS["a host"], is_bare_file, times=9))


def test_a_firewall_that_takes_files_only_in_forms_gets_them_so(poster_for):
    poster = poster_for("wordpress video")
    takes_files_only_in_forms(poster.service)
    poster.send()
    assert [post.file for post in poster.service.posts] == [poster.post.video.file.read_bytes()]


@pytest.mark.parametrize("why", ["too large for the server", "too large for a form", "broken"])
def test_a_file_that_the_site_refuses_fails_the_post_and_is_not_sent_again(poster_for, why):
    poster = poster_for("wordpress video")
    if why == "too large for the server":
        poster.service.fail(Reply(413, b"<h1>Too large</h1>"), "POST /wp/v2/media", times=2)
    elif why == "too large for a form":
        takes_files_only_in_forms(poster.service)
        poster.post.video.file.write_bytes(poster.post.video.file.read_bytes() + bytes(2 << 20))
    else:
        poster.post.video.file.write_bytes(b"no video")
    assert (poster.send().state, poster.service.entries("any")) == (State.FAILED, [])
    assert "would not take a file" in poster.entry.note.en


@pytest.mark.parametrize(
    ("habit", "advice"),
    [
        ("drops_authorization", "Authorization header.*Permalinks"),
        ("passwords_are_off", "switched off.*Wordfence"),
    ],
)
def test_a_right_password_that_the_site_ignores_names_the_cause(poster_for, habit, advice):
    poster = poster_for("wordpress video")
    setattr(poster.service, habit, True)
    for call in (poster.destination.check, poster.send):
        with pytest.raises(PauseError, match=advice):
            call()
    setattr(poster.service, habit, False)
    assert poster.send().state is State.POSTED


def test_a_firewall_holds_the_account_and_is_named(poster_for):
    poster = poster_for("wordpress video")
    for name, reply in FIREWALLS.items():
        named = "" if name.startswith("a ") else rf" \({name}\)"
        poster.service.fail(reply, times=2)
        for call in (poster.destination.check, poster.send):
            with pytest.raises(PauseError, match=f"firewall or security plugin{named} is blocking"):
                call()
    assert poster.send().state is State.POSTED
    assert {request.headers["User-Agent"] for request in poster.service.requests} == {"rs-factory"}


def test_a_videos_page_has_an_excerpt_and_contacts_that_can_be_tapped(poster_for):
    poster = poster_for("wordpress video", user="author")
    contacts = Contacts(phone="081-234-5678", line="@cups", website="cups.example")
    lines = [
        "Cup",
        "A classic cup.",
        "ราคา 450 บาท",
        "Message us",
        "โทร081-234-5678",
        "LINE: @cups, not @cups2",
    ]
    lines += ["cups.example", "me@cups.example (https://cups.example/a?b=1&c=[2]).", "", "#cups"]
    poster.change(title="Cup", text="\n".join(lines), contacts=contacts)
    poster.send()
    (post,) = poster.service.entries()
    assert post["excerpt"]["raw"] == "A classic cup. ราคา 450 บาท · Message us"
    assert list(map(html.unescape, re.findall('href="(.*?)"', post["content"]["rendered"]))) == [
        "tel:0812345678",
        "https://line.me/R/ti/p/%40cups",
        "https://cups.example",
        "https://cups.example/a?b=1&c=[2]",
    ]
    assert poster.service.posts[0].text == poster.post.text


def test_a_user_who_may_not_publish_holds_the_account(poster_for):
    poster = poster_for("wordpress video", user="contributor")
    for call in (poster.destination.check, poster.send):
        with pytest.raises(PauseError, match="Author or an Editor"):
            call()


@pytest.mark.parametrize(
    "reply",
    [
        Reply(301, headers={"Location": "https://www.shop.example/"}),
        *(Reply(status, b"<html>", {"Content-Type": "text/html"}) for status in (200, 404)),
    ],
)
def test_an_address_that_is_not_the_sites_is_named(poster_for, reply):
    poster = poster_for("wordpress video")
    poster.service.fail(reply)
    with pytest.raises(PauseError, match="Check url"):
        poster.send()


def test_line_takes_its_public_address_from_the_site(poster_for, wordpress):
    poster = poster_for("line")
    site = poster.accounts.wordpress(wordpress)
    poster.accounts.configure("line", public_folder=None, public_url=None)
    site.fail("drop", "POST /wp/v2/media", after=True)
    poster.persist()
    assert [post.file for post in poster.service.posts] == [poster.post.video.file.read_bytes()]
    assert (len(site.uploads), site.posts) == (2, [])
