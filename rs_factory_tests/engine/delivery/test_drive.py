"""Delivery to a Drive that is slow, broken, full or changed by people."""

import random

import httpx
import pytest

from rs_factory.engine.ledger import Ledger
from rs_factory.errors import LeaseLost, PassingError, PauseError
from rs_factory.services.google import drive as drive_files
from rs_factory_tests.engine.delivery.test_contract import DATE, DriveShop
from rs_factory_tests.servers.base import FAULT_KINDS, Fault, Reply
from rs_factory_tests.servers.drive import DriveServer, Refusal
from rs_factory_tests.servers.google_token import PERSON, TokenServer

ONE_VIDEO = [DATE, f"{DATE}/Cup.mp4"]


class Killed(BaseException):
    pass


@pytest.fixture
def drive(clock):
    with TokenServer() as tokens, DriveServer(tokens, clock) as server:
        yield server


@pytest.fixture
def shop(tmp_path, clock, drive):
    return DriveShop(tmp_path, clock, drive)


def as_service_account(shop):
    shop.server.tokens.write_service_account(shop.home / "key.json")
    shop.sections["google"] = {"service_account": "key.json"}


def nth_from_now(drive, number):
    position = len(drive.requests) + number
    return lambda _: len(drive.requests) == position + 1


def until_it_passes(work):
    for _ in range(3):
        try:
            return work()
        except (PassingError, Killed):
            continue
    return work()


def each_request_of_a_delivery(shop):
    """Yields a request's number, then delivers on a new day and sees one more folder and one more file."""
    shop.deliver()
    for number in range(shop.server.count()):
        yield number
        day = f"day-{number}"
        link = until_it_passes(lambda day=day: shop.deliver(role=day, folder=day)).link
        assert [path for path in shop.paths() if path.split("/")[0] == day] == [day, f"{day}/Cup.mp4"]
        assert shop.read(link) == b"first"


@pytest.mark.parametrize(("kind", "after"), [("429", False), ("drop", True)])
def test_a_fault_at_any_request_leaves_one_file_and_one_folder(shop, drive, kind, after):
    for number in each_request_of_a_delivery(shop):
        drive.faults.append(Fault(kind, nth_from_now(drive, number), after))
    assert [fault.times for fault in drive.faults] == [0] * 12


def test_a_crash_after_any_request_leaves_one_file_even_while_drive_lags(shop, drive, monkeypatch):
    request = httpx.Client.request

    def then_die(*args, **kwargs):
        reply = request(*args, **kwargs)
        if fatal and fatal[-1](None):
            fatal.pop()
            raise Killed
        return reply

    fatal = []
    monkeypatch.setattr(httpx.Client, "request", then_die)
    drive.lag_seconds = 0.2
    for number in each_request_of_a_delivery(shop):
        assert not fatal
        fatal.append(nth_from_now(drive, number))


@pytest.mark.parametrize("kind", FAULT_KINDS)
def test_a_broken_upload_goes_on_from_where_it_stopped(shop, drive, monkeypatch, kind):
    monkeypatch.setattr(drive_files, "_CHUNK_BYTES", 256 * 1024)
    shop.sections["delivery"]["timeout_seconds"] = 0.5
    content = random.Random(1).randbytes(3 * 256 * 1024)
    drive.faults.append(Fault(kind, lambda r: "bytes 262144-" in r.headers.get("Content-Range", ""), True))
    assert shop.read(shop.deliver(content).link) == content
    assert sum(len(request.body) for request in drive.requests if request.method == "PUT") == len(content)


def test_an_upload_outlives_its_token_and_its_session(shop, drive):
    def once_opened(request):
        if str(request).startswith("POST /upload") and drive.count("POST /upload") == 1:
            drive.tokens.expire_tokens()
            drive.forget_uploads()

    drive.on_handled = once_opened
    assert shop.read(until_it_passes(shop.deliver).link) == b"first"
    assert shop.paths() == ONE_VIDEO


def test_a_lease_lost_once_the_upload_is_open_publishes_nothing(shop, drive):
    def still_ours():
        if drive.count("POST /upload"):
            raise LeaseLost("another run has the row")

    with pytest.raises(LeaseLost):
        shop.deliver(still_ours=still_ours)
    assert drive.uploads == 0


def test_minutes_of_404_after_creating_are_waited_out(shop, drive):
    drive.lag_seconds = 200
    shop.deliver()
    assert (shop.paths(), drive.uploads) == (ONE_VIDEO, 1)


def test_a_file_deleted_before_we_ever_saw_it_is_made_again(shop, drive):
    def delete_the_first(_):
        if drive.uploads == 1:
            drive.live()[-1].deleted = drive.live()[-1].name == "Cup.mp4"

    drive.on_handled = delete_the_first
    until_it_passes(shop.deliver)
    assert (shop.paths(), drive.uploads) == (ONE_VIDEO, 2)


def test_a_restored_ledger_delivers_to_the_file_that_is_there(shop, drive, tmp_path):
    first = shop.deliver()
    shop.key_values = Ledger.open(f"sqlite:///{tmp_path / 'restored.db'}").key_values
    assert (shop.deliver(b"second"), shop.read(first.link), shop.paths()) == (first, b"second", ONE_VIDEO)


def test_a_trashed_folder_is_made_again(shop, drive):
    drive.at(shop.deliver().link).parent.in_trash = True
    assert not drive.at(shop.deliver().link).trashed
    assert shop.paths() == ONE_VIDEO


def test_an_outage_or_lost_access_is_not_taken_for_a_deletion(shop, drive):
    first = shop.deliver()
    drive.fail("500", drive.at(first.link).id, times=1000)
    with pytest.raises(PassingError):
        shop.deliver()
    drive.faults.clear()
    drive.top.shared = False
    with pytest.raises(PauseError, match=f"share it with {PERSON}"):
        shop.deliver()
    drive.top.shared = True
    assert shop.deliver() == first


def test_a_damaged_upload_is_never_handed_out(shop, drive):
    drive.damaged_uploads = 2
    with pytest.raises(PassingError, match="damaged"):
        shop.deliver()
    assert shop.read(shop.deliver().link) == b"first"


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (Refusal(403, "userRateLimitExceeded").reply, PassingError, "busy"),
        (Reply(502, b"<html>Bad Gateway</html>"), PassingError, "busy"),
        (Reply(200, b"<html>Hotel Wi-Fi</html>"), PassingError, "did not answer"),
        (Refusal(403, "accessNotConfigured").reply, PauseError, "Enable it"),
        (Refusal(401, "authError").reply, PauseError, "doctor"),
    ],
)
def test_drives_errors_are_sorted_by_who_must_act(shop, drive, reply, kind, words):
    drive.fail(reply, times=1000)
    with pytest.raises(kind, match=words):
        shop.deliver()


def test_a_service_account_delivers_to_a_shared_drive_but_is_warned_off_my_drive(shop, drive):
    as_service_account(shop)
    assert "takes files" in shop.delivery.check()
    shop.deliver()
    drive.shared_drive = False
    for work in (shop.delivery.check, lambda: shop.deliver(b"second")):
        with pytest.raises(PauseError, match=r"shared drive.*rs-factory login"):
            work()
    assert shop.paths() == ONE_VIDEO


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [("free_bytes", 0, "is full"), ("free_bytes", 1_000_000, "is full"), ("role", "reader", "Editor access")],
)
def test_a_check_finds_a_drive_that_would_not_take_a_video(shop, drive, name, value, remedy):
    drive.shared_drive = False
    setattr(drive, name, value)
    with pytest.raises(PauseError, match=remedy):
        shop.delivery.check()
    assert shop.paths() == []


@pytest.mark.parametrize("setting", ["", "https://example.com/videos"])
def test_a_missing_drive_folder_setting_is_named(shop, setting):
    shop.sections["delivery"]["drive_folder"] = setting
    with pytest.raises(PauseError, match=r"Set delivery\.drive_folder"):
        shop.delivery.check()


def test_a_content_manager_who_may_not_delete_trashes_the_trial_file(shop, drive):
    drive.role = "fileOrganizer"
    shop.delivery.check()
    assert (drive.uploads, shop.paths()) == (1, [])


def test_a_trial_file_that_could_not_be_removed_goes_with_the_next_check(shop, drive):
    drive.fail("drop", "DELETE", times=1000)
    shop.delivery.check()
    assert len(shop.paths()) == 1
    drive.faults.clear()
    shop.delivery.check()
    assert shop.paths() == []


@pytest.mark.parametrize(("role", "left"), [("fileOrganizer", []), ("writer", [".rs-factory-check"])])
def test_one_shared_folder_of_a_shared_drive_is_enough(shop, drive, role, left):
    drive.member, drive.role = False, role
    for _ in range(3):
        shop.delivery.check()
    assert drive.paths() == left
    assert drive.at(shop.deliver().link).content == b"first"
    drive.role = "reader"
    with pytest.raises(PauseError, match="Editor access"):
        shop.delivery.check()
