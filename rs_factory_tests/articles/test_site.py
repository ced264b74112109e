"""From a row to a post on a real WordPress."""

import re
from urllib.parse import unquote

import httpx
import pytest

from rs_factory.engine.ledger.records import Changes
from rs_factory.posting.channels import Channel
from rs_factory.posting.post_log import PostChanges, PostLeases
from rs_factory.posting.publish.post_run import Sender
from rs_factory.posting.publish.publish_once import Entry, State
from rs_factory.posting.records import PostRecord, Progress
from rs_factory.videos.posts import POSTS as VIDEO_POSTS
from rs_factory_tests.articles.topics import THAI_FACTS
from rs_factory_tests.harness.browser import open_page
from rs_factory_tests.posting.destinations.accounts import Accounts

pytestmark = pytest.mark.usefixtures("stock_videos")

EVERY_BLOCK = """\
Cups & <script>alert(1)</script> [gallery] ถ้วย, **bold**, *slanted*, ~~struck~~, `code` and [a link](https://shop.example/?a=1&b=2).

## A heading

![The cup's "photo"](cup.jpg)

| Photo | Price |
| --- | --- |
| ![Star](star.small.jpg) | 890 baht |

### Lists

- one
  - within it

3. three

> A quote

---

```
<b>typed</b>
```
"""


@pytest.fixture
def site_for(topics, wordpress):
    def make(brand="example", **options):
        accounts = topics.shop.enter_context(Accounts(topics.shop.home, topics.shop.clock, brand))
        return accounts.wordpress(wordpress, **options)

    return make


def video_is_live(topics, product, channel, link, **handle):
    factory, post, changes = topics.products.factory, PostRecord(product, channel, due_at=0), PostChanges("")
    changes.post(None, post)
    changes.add_to(stored := Changes(factory.ledger.records.queue()))
    factory.ledger.records.commit(stored)
    leases = PostLeases(factory)
    assert leases.take(post)
    leases.save(post, Progress(entry=Entry(state=State.POSTED, link=link, handle=handle)))


def test_a_post_has_all_its_parts_and_follows_its_row_until_a_person_edits_it(topics, site_for):
    site = site_for(user="author", permalinks="")
    category = site.api("POST", "categories", {"name": "Buying guides"})["id"]
    row = topics.publish(made_from="cup star", keyword="sports day cup")
    (post,) = site.entries()
    assert (row["post_status"].endswith(post["link"]), post["categories"]) == (True, [category])
    assert (post["slug"], post["excerpt"]["raw"]) == ("sports-day-cup", row["body"].partition("\n")[0])
    assert {tag["name"] for tag in site.api("GET", "tags", post=post["id"])} == {
        "sports day cup",
        "Gold Cup",
        "Star Award",
    }
    cover = httpx.get(site.api("GET", f"media/{post['featured_media']}")["source_url"]).content
    assert cover == (topics.shop.home / row["link"]).with_name("article.cover.jpg").read_bytes()
    uploads = len(site.uploads)

    topics.shop.type("cup", price="990")
    topics.publish(status="pending")
    assert [(each.link, "990 baht" in each.text) for each in site.posts] == [(post["link"], True)]
    assert len(site.uploads) == uploads

    topics.shop.add_brand("other", name="Other Awards")
    row = topics.publish(brand="other", status="pending")
    assert ("Other Awards" in site.posts[0].text, "another brand" in row["post_status"]) == (False, True)

    site.api("POST", f"posts/{post['id']}", {"content": "<p>Mine.</p>"})
    topics.shop.type("cup", price="950")
    # The excerpt, which the site's lists show, still has the price.
    assert "it still shows 990." in topics.publish(brand="example", status="pending")["post_status"]
    site.api("POST", f"posts/{post['id']}", {"excerpt": ""})
    topics.shop.clock.sleep(3600)
    assert "Someone has edited the post" in topics.publish()["post_status"]
    assert [each.text for each in site.posts] == ["Mine."]


def test_related_articles_are_those_that_a_visitor_can_read_on_the_same_site(topics, site_for):
    topics.shop.add_brand("other", name="Other Awards")
    site, other = site_for(), site_for("other")
    topics.publish("t1", brand="example", made_from="cup")
    topics.publish(
        "t2",
        brand="other",
        topic="Cups for clubs",
        made_from="cup",
        facts="A club keeps its cup for decades, so choose a sturdy one.",
    )
    topics.publish(
        "t0", brand="example", topic="Cups as gifts", made_from="cup", facts="Wrap it in a soft box."
    )
    site.api("DELETE", f"posts/{site.entries()[1]['id']}")
    topics.publish(
        "t3",
        brand="example",
        topic="Awards for staff",
        made_from="cup",
        facts="Ask HR to check how each name is spelled, before you order.",
    )
    assert "Related" not in other.entries()[0]["content"]["raw"]
    related = site.entries()[1]["content"]["raw"].partition("Related articles")[2]
    assert re.findall('href="(.+?)">(.+?)<', related) == [(site.posts[0].link, "Choosing a sports day cup")]


def test_an_article_shows_a_video_only_while_it_is_true(topics, site_for):
    site, products = site_for(), topics.products

    def follow():
        products.make_a_pass()
        topics.publish()
        return re.findall(r'<video [^>]*src="([^"]+)"', site.entries()[-1]["content"]["raw"])

    def send_video():
        Sender(products.factory, VIDEO_POSTS, products, "cup", topics.shop.home).run()
        return re.findall(r'<video [^>]*src="([^"]+)"', site.entries()[0]["content"]["raw"])

    topics.shop.type("cup", status="pending", platform="website", voice="voice.mp3", post_at="now")
    products.run()
    first = send_video()
    topics.publish(made_from="cup")
    assert follow() == first != []
    topics.shop.photo("new.png", tint=(20, 20, 200))
    topics.shop.type("cup", price="1490", photos="photos/new.png")
    products.make_a_pass()
    topics.publish(status="pending")
    assert ("1,490" in site.posts[1].text, follow()) == (True, [])
    for status in ("pending", "approved"):  # its recording is from before the new price
        topics.shop.type("cup", status=status)
        products.run()
        assert follow() == []
    second = send_video()
    assert follow() == second != first


def test_an_upgrade_updates_an_article_only_if_its_video_has_gone_out_of_date(topics, site_for):
    site, products = site_for(), topics.products
    database = products.factory.ledger.database

    def upgrade():
        with database.writing() as ledger:
            ledger.exec_driver_sql("update posts set progress = json_remove(progress, '$.edition')")
            ledger.exec_driver_sql("update posts set booking = json_remove(booking, '$.assumed_edition')")
            ledger.exec_driver_sql("update post_requests set checksum = 0")
            ledger.exec_driver_sql("delete from places where key like 'upgrades/%give_editions'")
        products.make_a_pass()
        topics.works.make_a_pass()

    topics.shop.type("cup", status="pending", platform="website", voice="voice.mp3", post_at="now")
    products.run()
    Sender(products.factory, VIDEO_POSTS, products, "cup", topics.shop.home).run()
    topics.publish(made_from="cup")
    upgrade()
    assert ("<video" in site.entries()[-1]["content"]["raw"], list(topics.due())) == (True, [])

    topics.shop.type("cup", hook="Lift this cup")
    upgrade()
    topics.publish()
    assert "<video" not in site.entries()[-1]["content"]["raw"]


def test_a_thai_address_ends_at_a_word_and_a_post_with_no_products_has_a_tag(topics, site_for):
    site = site_for()
    topics.publish(topic="วิธีดูแลถ้วยรางวัลให้เงางามอยู่เสมอ", facts=THAI_FACTS)
    (post,) = site.entries()
    assert (unquote(post["slug"]), len(post["tags"])) == ("วิธีดูแลถ้วยรางวัลให้", 1)


def test_an_offer_that_ends_before_the_slot_is_not_in_the_post(topics, site_for):
    site = site_for()
    topics.shop.type("cup", old_price="1500", offer_ends="2027-01-15")
    topics.publish(made_from="cup", post_at="2027-01-16 12:00")
    topics.shop.clock.sleep(86_400)
    topics.publish(post_at="2027-01-16 12:00")
    assert [re.findall(r"[\d,]+ baht|15 January", post.text) for post in site.posts] == [["1,500 baht"]]


def test_every_block_and_both_kinds_of_video_open_cleanly_in_the_block_editor(topics, site_for):
    """As an Author, whose markup WordPress rewrites. An Editor's is stored as it is sent."""
    site = site_for(user="author")
    video_is_live(topics, "cup", Channel.YOUTUBE, "https://youtu.be/abc")
    files = {"video": f"{site.url}/star.mp4", "poster": f"{site.url}/star.jpg"}
    star = site.api("POST", "posts", {"title": "Star", "status": "publish"})["link"]
    video_is_live(topics, "star", Channel.WEBSITE, star, **files)
    topics.shop.type("cup", product_url="https://shop.example/cup")
    topics.publish(made_from="cup star", body=EVERY_BLOCK)
    with open_page() as page:
        page.context.add_cookies(site.cookies("author"))
        page.goto(f"{site.url}/wp-admin/post.php?action=edit&post={site.entries()[1]['id']}")
        page.wait_for_function("window.wp?.data?.select('core/block-editor').getBlockCount()")
        blocks = page.evaluate(
            """() => {
                const editor = wp.data.select('core/block-editor');
                return editor.getBlocksByClientId(editor.getClientIdsWithDescendants()).map(b => [b.name, b.isValid]);
            }"""
        )
    kinds = "paragraph heading image table list list-item quote separator code embed video html"
    assert dict.fromkeys(map(tuple, blocks)).keys() == {(f"core/{kind}", True) for kind in kinds.split()}


def test_on_a_phone_each_products_name_photo_and_price_lead_to_its_page_with_the_code(topics, site_for):
    topics.shop.add_brand("example", contacts={"line": "@cups"})
    site = site_for()
    pages = {
        name: site.api("POST", "posts", {"title": name, "status": "publish"})["link"]
        for name in ("cup", "star")
    }
    topics.shop.type("cup", price="S 350, M 450", product_url=f"{pages['cup']}?colour=gold")
    topics.shop.type("star", product_url=pages["star"])
    row = topics.publish(made_from="cup star")
    article, tags = row["post_status"].split()[-1], f"&utm_campaign=posts&utm_content={row['post_code']}"
    assert ("utm_" in row["body"], tags.replace("&", "&amp;") in topics.page()) == (False, True)
    taps = {
        "cup": [
            "td a:text-is('Gold Cup')",
            "h3 a:text-is('Gold Cup')",
            "td a:text-is('450 baht')",
            "td a img",
        ],
        "star": ["td a:text-is('890 baht')", "p a:has-text('890 baht')", "figure > a img[alt^='Star']"],
    }
    with open_page() as page:
        page.set_viewport_size({"width": 390, "height": 844})
        page.goto(article)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        chat = page.get_by_role("link", name="@cups").get_attribute("href")
        assert chat == f"https://line.me/R/oaMessage/%40cups/?{row['post_code']}"
        for product, selectors in taps.items():
            for selector in selectors:
                page.locator(f".entry-content {selector}").first.click()
                page.wait_for_url(f"**{tags}")
                assert (page.url.startswith(pages[product]), "colour=gold" in page.url) == (
                    True,
                    product == "cup",
                )
                page.go_back()
