"""What every courier promises."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from rs_factory.engine.delivery import delivery_for
from rs_factory.engine.ledger import Ledger
from rs_factory.errors import LeaseLost
from rs_factory_tests.servers.drive import FOLDER, DriveServer
from rs_factory_tests.servers.google_token import TokenServer
from rs_factory_tests.support import make_settings

DATE = "2027-01-15"


class Shop:
    """A courier, and its destination as a person sees and changes it."""

    def __init__(self, home, clock, **sections):
        self.home, self.clock, self.sections = home, clock, sections
        self.key_values = Ledger.open(f"sqlite:///{home / 'ledger.db'}").key_values
        self._numbers = count()

    @property
    def delivery(self):
        return delivery_for(make_settings(self.home, **self.sections), self.key_values, self.clock)

    def deliver(self, content=b"first", **changes):
        file = self.home / f"cut-{next(self._numbers)}.mp4"
        file.write_bytes(content)
        usual = {"role": "cup-1/9x16", "name": "Cup.mp4", "folder": DATE, "still_ours": lambda: None}
        return self.delivery.deliver(file, **usual | changes)


class LocalShop(Shop):
    def paths(self):
        root = self.home / "output"
        return sorted(path.relative_to(root).as_posix() for path in root.rglob("*"))

    def read(self, link):
        return (self.home / link).read_bytes()

    def version(self, link):
        stat = (self.home / link).stat()
        return stat.st_ino, stat.st_mtime_ns

    def add_own(self, name, content):
        (self.home / "output" / DATE).mkdir(parents=True, exist_ok=True)
        (self.home / "output" / DATE / name).write_bytes(content)
        return f"output/{DATE}/{name}"

    def remove(self, link, what):
        (self.home / link).unlink() if what == "file" else shutil.rmtree((self.home / link).parent)


class DriveShop(Shop):
    def __init__(self, home, clock, server):
        server.tokens.write_login(home)
        super().__init__(home, clock, delivery=server.settings())
        self.server, self.paths = server, server.paths

    def read(self, link):
        return self.server.at(link).content

    def version(self, _):
        return self.server.uploads

    def add_own(self, name, content):
        folder = self.server.add(DATE, parent=self.server.top, mime_type=FOLDER)
        return self.server.add(name, content, parent=folder).link

    def remove(self, link, what):
        item = self.server.at(link)
        (item if what == "file" else item.parent).deleted = True


@pytest.fixture(params=["folder", "drive"])
def shop(request, tmp_path, clock):
    if request.param == "folder":
        yield LocalShop(tmp_path, clock)
        return
    with TokenServer() as tokens, DriveServer(tokens, clock) as server:
        yield DriveShop(tmp_path, clock, server)


def lost():
    raise LeaseLost("another run has the row")


def test_a_remade_video_keeps_its_link_and_folder(shop):
    first = shop.deliver()
    assert (first.folder, shop.read(first.link)) == (DATE, b"first")
    assert shop.deliver(b"second", name="Renamed.mp4", folder="2027-02-01") == first
    assert (shop.paths(), shop.read(first.link)) == ([DATE, f"{DATE}/Cup.mp4"], b"second")


def test_the_same_bytes_are_not_written_again(shop):
    link = shop.deliver().link
    before = shop.version(link)
    assert shop.version(shop.deliver().link) == before


def test_a_persons_file_of_the_same_name_is_left_alone_and_their_folder_is_used(shop):
    theirs = shop.add_own("Cup.mp4", b"theirs")
    ours = shop.deliver().link
    assert (shop.read(theirs), shop.read(ours)) == (b"theirs", b"first")
    assert shop.paths().count(DATE) == 1


@pytest.mark.parametrize("what", ["file", "folder"])
def test_what_a_person_deleted_is_made_again(shop, what):
    shop.remove(shop.deliver().link, what)
    again = shop.deliver(folder="2027-02-01")
    assert (shop.paths(), shop.read(again.link)) == ([DATE, f"{DATE}/Cup.mp4"], b"first")


def test_a_withdrawn_file_goes_and_its_slot_can_be_filled_again(shop):
    assert not shop.delivery.withdraw("cup-1/9x16")
    shop.deliver()
    assert [shop.delivery.withdraw("cup-1/9x16") for _ in range(2)] == [True, True]
    assert shop.paths() == [DATE]
    assert shop.read(shop.deliver(b"second").link) == b"second"


def test_cell_text_cannot_steer_a_file_elsewhere(shop):
    shop.deliver(name="../../King's ถ้วยที่: 100%\\N.mp4")
    assert shop.paths() == [DATE, f"{DATE}/King's ถ้วยที่ 100% N.mp4"]


def test_a_run_that_lost_its_lease_changes_nothing(shop):
    with pytest.raises(LeaseLost):
        shop.deliver(still_ours=lost)
    assert shop.paths() == []
    link = shop.deliver().link
    with pytest.raises(LeaseLost):
        shop.deliver(b"stale", still_ours=lost)
    assert (shop.paths(), shop.read(link)) == ([DATE, f"{DATE}/Cup.mp4"], b"first")


def test_racing_runs_make_one_folder_and_one_file_a_slot(shop):
    roles = ["a", "b", "a", "b", "a", "b"]
    with ThreadPoolExecutor(len(roles)) as pool:
        links = list(pool.map(lambda role: shop.deliver(role.encode(), role=role).link, roles))
    assert [shop.read(link).decode() for link in links] == roles
    assert (len(set(links)), len(shop.paths())) == (2, 3)


def test_a_check_leaves_nothing_behind(shop):
    assert "files" in shop.delivery.check()
    assert shop.paths() == []
