"""Changing a channel's route posts no row again, wherever its post has got to."""

import logging

import pytest
import tomlkit

from rs_factory.posting.post_log import PostLeases
from rs_factory.posting.results import collect_results
from rs_factory_tests.posting.destinations.poster import Killed, make_pictures
from rs_factory_tests.posting.office import HOUR
from rs_factory_tests.posting.test_restores import backed_up
from rs_factory_tests.servers.meta import refusal
from rs_factory_tests.support import share_of


class Routes:
    """A brand that can reach Instagram both ways."""

    def __init__(self, office):
        self.office, self.file = office, office.home / "brands/quick/brand.toml"
        bare = self.file.read_text()
        self.meta, direct = office.account("meta"), self.file.read_text()
        self.zernio, both = office.account("zernio"), self.file.read_text()
        self.meta.processing_seconds = self.zernio.processing_seconds = 0
        (brand := tomlkit.parse(both))["post"].pop("meta")
        self.files = {"none": bare, "meta": direct, "both": both, "zernio": tomlkit.dumps(brand)}

    def use(self, name):
        self.file.write_text(self.files[name])

    @property
    def posts(self):
        return len(self.meta.posts) + len(self.zernio.posts)


@pytest.fixture
def routes(office):
    return Routes(office)


@pytest.mark.parametrize(("old", "new"), [("meta", "both"), ("meta", "zernio"), ("zernio", "meta")])
def test_a_change_after_any_step_of_a_post_ends_in_one_post_or_in_a_doubt(
    office, routes, monkeypatch, old, new
):
    save, left = PostLeases.save, []

    def save_and_die(*arguments, **options):
        save(*arguments, **options)
        if left and left.pop():
            raise Killed

    monkeypatch.setattr(PostLeases, "save", save_and_die)
    endings = set()
    for step in share_of(range(12), every=2):
        routes.use(old)
        left[:], before = [True, *[False] * step], routes.posts
        row = office.add_made(f"cup{step}", post_at="now", platform="reels")
        office.tick()
        left.clear()
        routes.use(new)
        office.wait(HOUR, step=HOUR / 3)
        endings.add(ending := row["post_status"].split()[1].strip("."))
        assert routes.posts - before in {"posted": [1], "unclear": [0, 1]}[ending], step
    # While the brand has the old account, the factory can ask it.
    assert endings == ({"posted"} if new == "both" else {"posted", "unclear"})


@pytest.mark.parametrize(("old", "new"), [("meta", "zernio"), ("zernio", "meta"), ("none", "zernio")])
@pytest.mark.parametrize("row_id", ["cup", ""], ids=["with an id", "before it had an id"])
def test_a_restored_row_is_not_posted_again_by_a_new_route(office, routes, old, new, row_id):
    routes.use(old)
    office.add(row_id, post_at="now", product="Cup", platform="reels")
    restore = backed_up(office)
    for route in (old, new):
        routes.use(route)
        (row,) = restore()
        office.work()
        office.tick()
        assert routes.posts == (old != "none")
        assert ("handed over" if old == "none" else "posted") in row["post_status"]


@pytest.mark.parametrize(("answer", "ending"), [(refusal(368), "posted"), ("drop", "unclear")])
def test_a_refused_post_takes_the_new_route_but_one_that_may_yet_appear_waits(office, routes, answer, ending):
    routes.use("meta")
    routes.meta.fail(answer, "media_publish")
    row = office.add_made("cup", post_at="now", platform="reels")
    office.tick()
    routes.use("zernio")
    office.wait(HOUR)
    assert (ending in row["post_status"], routes.posts) == (True, ending == "posted")


def test_new_posts_take_the_new_route_and_old_ones_are_still_counted(office, routes):
    for name in ("meta", "both"):
        routes.use(name)
        office.add_made(name, post_at="now", platform="reels")
        office.tick()
        office.clock.sleep(HOUR)
    assert (len(routes.meta.posts), len(routes.zernio.posts)) == (1, 1)
    collect_results(office.factory, logging.getLogger())
    office.tick()
    assert [row["post_views"] for row in office.sheet.rows] == ["1200", "1200"]


def test_a_picture_row_says_before_its_hour_what_lacks_an_address_or_comes_as_a_reminder(office, monkeypatch):
    monkeypatch.setattr("rs_factory_tests.posting.office.make_video", make_pictures)
    meta, _ = office.account("meta"), office.account("youtube")
    row = office.add_made("cup", post_at="17 Jan 2027 19:00", platform="youtube, instagram, facebook")
    office.tick()
    youtube, instagram, facebook = row["post_status"].splitlines()
    assert "You will be reminded" in youtube
    assert instagram.startswith("Instagram: held. Instagram needs a public address for pictures")
    assert facebook.endswith("19:00.")
    office.accounts.public_folder()
    office.tick()
    office.jump_to(17, "19:00")
    assert [len(post.pictures) for post in meta.posts] == [2, 2]
