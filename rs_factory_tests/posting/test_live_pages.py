"""A video's page on a real WordPress follows its row, or the row says that it is wrong."""

import math
import tempfile
from dataclasses import replace

import pytest

from rs_factory.engine.ledger import tables
from rs_factory.posting import blocks
from rs_factory.posting.channels import Channel
from rs_factory_tests.posting.destinations.poster import make_video
from rs_factory_tests.posting.office import DAY, HOUR, MINUTE, PostingOffice
from rs_factory_tests.servers.base import Reply


class Office(PostingOffice):
    """Each price has a video and a cover of its own."""

    def content(self, factory, row_id, cells, scratch):
        content = super().content(factory, row_id, cells, scratch)
        name, price = content.made_from["product"], int(content.made_from["price"])
        video = make_video(scratch, price, title=name, text=f"{name}\nPrice: {price:,} baht")
        return replace(content, posts=dict.fromkeys(content.posts, video))

    def post(self, id="cup", **cells):
        row = self.add_made(id, **{"price": "1250", "platform": "website", "post_at": "now"} | cells)
        self.tick()
        return row

    def remake(self, row, **cells):
        self.clock.sleep(MINUTE)
        row |= cells | {"status": "pending"}
        self.work()
        self.tick()

    def forget_editions(self):
        """Leave the ledger as a release that kept neither editions nor a page's facts did."""
        for row_id, stored in self.log.rows([row["id"] for row in self.sheet.rows]).items():
            progress = stored.posts[Channel.WEBSITE].progress
            progress.entry.handle.pop("facts")
            older = progress.model_dump_json(exclude={"edition"})
            with self.ledger.database.writing() as connection:
                connection.execute(
                    tables.posts.update().where(tables.posts.c.row_key == row_id).values(progress=older)
                )
                connection.execute(tables.post_requests.update().values(checksum=0))
                connection.execute(tables.key_values.delete().filter_by(key="upgrades/give_editions"))

    @property
    def page_alerts(self):
        events = self.ledger.events.between(0, math.inf)
        return [event.message for event in events if event.kind == "wrong_page"]


@pytest.fixture
def office(tmp_path, wordpress):
    with Office(tmp_path) as office:
        office.site = office.accounts.wordpress(wordpress, user="author")
        office.read_settings()
        yield office


@pytest.fixture
def restore_elsewhere(office, monkeypatch):
    """Restore a ledger on another computer, which has no record of the first one's posts."""

    def restore(backup):
        monkeypatch.setenv("XDG_STATE_HOME", tempfile.mkdtemp(dir=office.home))
        office.restore(backup)

    return restore


def edit(site, old, new):
    (page,) = site.entries()
    changed = {part: page[part]["raw"].replace(old, new) for part in ("content", "excerpt")}
    site.api("POST", f"posts/{page['id']}", changed, user="author")


def test_a_remake_replaces_all_of_the_page_but_its_address(office):
    row, site = office.post(), office.site
    (old,), (old_post,) = site.entries(), site.posts
    office.remake(row, product="Gold Cup", price="1490")
    (new,), (post,) = site.entries("any"), site.posts
    assert (post.link, post.title, post.text) == (old["link"], "Gold Cup", "Gold Cup\nPrice: 1,490 baht")
    assert post.file != old_post.file
    assert new["featured_media"] not in (0, old["featured_media"])
    old_files = [file.stem for file in site.uploads if file.stem in str(old)]
    assert (len(old_files), [name for name in old_files if name in str(new)]) == (2, [])
    assert row["post_status"].endswith(post.link)

    asked = site.count()
    office.remake(row)
    office.wait(DAY, step=6 * HOUR)
    assert (site.count(), office.page_alerts, office.log.due(office.clock.now())) == (asked, [], {})


def test_a_price_that_changes_during_an_updates_upload_is_never_shown(office):
    row, site = office.post(), office.site
    site.on_handled = lambda request: row.update(price="1690") if request.method == "POST" else None
    office.remake(row, price="1490")
    assert "1,250" in site.posts[0].text
    office.work()
    office.tick()
    assert ("1,690" in site.posts[0].text, "wrong" in row["post_status"]) == (True, False)


@pytest.mark.parametrize("status", [401, 503])
def test_refused_updates_are_told_of_once_and_tried_until_they_go(office, status):
    rows, site = [office.post(), office.post("star", price="890")], office.site
    site.fail(Reply(status, {"code": "rest_cannot_edit"}), times=10**6)
    for row in rows:
        office.remake(row, price="1490")
    office.wait(HOUR, step=20 * MINUTE)
    assert all("The page is wrong." in row["post_status"] for row in rows)
    assert (f"HTTP {status}" in rows[0]["post_status"], len(office.page_alerts)) == (True, 1)
    site.faults.clear()
    office.wait(HOUR, step=HOUR)
    assert ["1,490" in post.text for post in site.posts] == [True, True]
    assert not any("wrong" in row["post_status"] for row in rows)


@pytest.mark.parametrize("upgraded", [False, True])
def test_an_edited_page_is_wrong_until_it_shows_nothing_outdated(office, upgraded):
    row, site = office.post(), office.site
    if upgraded:
        office.forget_editions()
    edit(site, "baht", "baht, delivery 40 baht")
    office.remake(row, price="1490")
    office.wait(2 * HOUR, step=HOUR)
    assert "still shows 1,250, an old picture or video." in row["post_status"]
    assert ("1,250" in site.posts[0].text, len(office.page_alerts)) == (True, 1)

    mended = {"content": "<p>Now ฿1490, delivery 40 baht</p>", "excerpt": "", "featured_media": 0}
    site.api("POST", f"posts/{site.entries()[0]['id']}", mended)
    office.wait(HOUR, step=HOUR)
    assert ("wrong" in row["post_status"], office.log.due(office.clock.now() + DAY)) == (False, {})

    office.remake(row, price="1690")
    assert ("still shows 1,490." in row["post_status"], len(office.page_alerts)) == (True, 2)
    site.api("DELETE", f"posts/{site.entries()[0]['id']}")
    office.wait(HOUR, step=HOUR)
    assert "taken the post off the site" in row["post_status"]


def test_an_edited_page_with_nothing_outdated_raises_nothing(office):
    row = office.post()
    edit(office.site, "baht", "baht, delivery 40 baht")
    office.remake(row, product="Gold Cup")
    assert ("Someone has edited" in row["post_status"], "wrong" in row["post_status"]) == (True, False)
    assert office.page_alerts == []


def test_a_page_on_a_site_that_the_brand_has_left_is_told_of(office):
    row = office.post()
    office.accounts.configure("wordpress", url=f"{office.site.url}/other")
    office.remake(row, price="1490")
    assert ("another site" in row["post_status"], len(office.page_alerts)) == (True, 1)
    office.accounts.configure("wordpress", url=office.site.url)
    office.tick()
    assert ("1,490" in office.site.posts[0].text, "wrong" in row["post_status"]) == (True, False)


def test_an_upgrade_touches_only_the_pages_of_rows_that_were_remade(office, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(blocks, "media_page", lambda *_: "<p>Older markup</p>")
        cup, star = office.post(), office.post("star", price="890")
    office.clock.sleep(MINUTE)
    star |= {"price": "990", "status": "pending"}
    office.work()
    office.forget_editions()
    office.make_a_pass()
    assert list(office.log.due(office.clock.now())) == ["star"]
    office.set_brand(times=["09:00"])
    office.tick()
    assert [post.text for post in office.site.posts] == ["Older markup", "Cup star\nPrice: 990 baht"]
    office.remake(cup, price="1490")
    assert "1,490" in office.site.posts[0].text


@pytest.mark.parametrize("meanwhile", ["nothing", "remade", "edited", "unpublished"])
def test_a_restored_folder_adopts_its_page(office, restore_elsewhere, meanwhile):
    row, site = office.add_made("cup", price="1250", platform="website", post_at="next"), office.site
    backup = office.back_up(), dict(row), office.sheet.stamped, dict(office.delivered)
    office.jump_to(15, "19:00")
    (page,) = site.entries()
    if meanwhile == "remade":
        office.remake(row, product="Gold Cup", price="1490")
    elif meanwhile == "edited":
        edit(site, "baht", "baht, delivery 40 baht")
    elif meanwhile == "unpublished":
        site.api("POST", f"posts/{page['id']}", {"status": "draft"})
    restore_elsewhere(backup[0])
    office.sheet.rows[0], office.sheet.stamped, office.delivered = backup[1:]
    writes = site.count("POST")
    office.wait(2 * MINUTE, step=MINUTE)
    assert [each["id"] for each in site.entries("any")] == [page["id"]]
    assert (site.count("POST") - writes, office.page_alerts) == (meanwhile == "remade", [])
    assert office.sheet.rows[0]["post_status"].startswith("Website: posted")
    assert ["1,250" in post.text for post in site.posts] == [True] * (meanwhile != "unpublished")


def test_another_factory_with_the_same_ids_adopts_nothing(office, restore_elsewhere):
    empty = office.back_up()
    for shop, product in (("Cups", "Gold Cup"), ("Cups", "Silver Cup"), ("Awards", "Gold Cup")):
        restore_elsewhere(empty)
        office.sheet.rows, office.sheet.stamped = [], ""
        file = office.home / "brands/quick/brand.toml"
        file.write_text(file.read_text().replace('"Cups"', f'"{shop}"'))
        office.post("1", product=product)
    assert [post.title for post in office.site.posts] == ["Gold Cup", "Silver Cup", "Gold Cup"]


def test_a_draft_whose_reply_was_lost_is_used_for_the_remade_row(office):
    office.site.fail("drop", "POST /wp/v2/posts", after=True)
    row = office.post()
    assert len(office.site.entries("draft")) == 1
    office.remake(row, product="Gold Cup", price="1490")
    assert [each["status"] for each in office.site.entries("any")] == ["publish"]
    assert office.site.posts[0].text == "Gold Cup\nPrice: 1,490 baht"
