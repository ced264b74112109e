import pytest

from rs_factory.services import apprise

HOUR = 3600


class Post:
    def __init__(self, clock):
        self.clock, self.seconds = clock, 0
        self.down, self.tries, self.arrived = set(), [], []

    def send(self, urls, title, body, attachment=None):
        (address,) = (url.get_secret_value() for url in urls)
        self.clock.sleep(self.seconds)
        self.tries.append(address)
        if address not in self.down:
            self.arrived.append((address, title, body))
        return address not in self.down


@pytest.fixture
def post(office, monkeypatch):
    office.configure(alerts={"urls": ["mail", "line"], "finished_urls": ["owner"]})
    post = Post(office.clock)
    monkeypatch.setattr(apprise, "send", post.send)
    return post


def fail_rows(office, ids):
    rows = [office.add(id) for id in ids]
    office.make_a_pass()
    for assignment in office.assignments.values():
        office.fail(assignment, "row")
    return rows


def pass_every(office, seconds, times):
    for _ in range(times):
        assert not office.make_a_pass().trouble
        office.clock.sleep(seconds)


def test_a_failure_is_announced_once_at_each_address(office, post):
    fail_rows(office, "a")
    pass_every(office, HOUR, 3)
    told = ("Video failed: Cup a (a)", "A row fault.\n\n[video] stderr")
    assert sorted(post.arrived) == [("line", *told), ("mail", *told)]


def test_a_finished_video_goes_to_its_own_addresses_even_with_no_cover(office, post):
    office.add_made("a")
    assert post.arrived == [("owner", "Video ready: Cup a (a)", "a: video")]


def test_an_alert_is_in_the_shops_language(office, post):
    office.configure(shop={"language": "th"}, alerts={"urls": ["line"]})
    office.add_made("a", brand="careful")
    ((address, title, body),) = post.arrived
    assert (address, title) == ("line", "รออนุมัติ: Cup a (a)")
    assert body.startswith("บทพูด:\na: script at 100\n")


def test_only_the_address_that_failed_is_tried_again_and_not_at_every_pass(office, post):
    post.down = {"mail"}
    fail_rows(office, "a")
    pass_every(office, 100, 4)
    post.down = set()
    pass_every(office, 300, 4)
    assert sorted(post.tries) == ["line", "mail", "mail", "mail"]
    assert [address for address, *_ in post.arrived] == ["line", "mail"]


def test_a_dead_address_fails_no_video_and_is_given_up(office, post):
    post.down = {"owner"}
    row = office.add_made("a")
    pass_every(office, 4 * HOUR, 6)
    assert (row["status"], post.tries) == ("done", ["owner"] * 3)


def test_slow_alerts_are_spread_over_passes(office, post):
    office.configure(alerts={"urls": ["mail"]})
    post.seconds = 20
    fail_rows(office, "abc")
    for count in (1, 2, 3, 3):
        office.make_a_pass()
        assert len(post.arrived) == count
