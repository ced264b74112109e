import pytest

from rs_factory_tests.faults.rows import SPOKEN, started, statuses
from rs_factory_tests.servers.anthropic import error_reply
from rs_factory_tests.servers.base import Reply
from rs_factory_tests.servers.elevenlabs import refusal
from rs_factory_tests.servers.web import moving_clip
from rs_factory_tests.support import KEYS

pytestmark = pytest.mark.render

MISTAKES = [
    ({"product": ""}, "product cell is empty"),
    ({"photos": "photos/cup.png\nphotos/lost.png"}, "Photo 2 was not found"),
    ({"photos": "broken.mp4"}, "Photo 1"),
    ({"photos": ""}, "nothing to show"),
    ({"clips": "broken.mp4"}, "Clip 1 (broken.mp4)"),
    ({"platform": "myspace"}, "myspace"),
    ({"language": "klingon"}, "klingon"),
    ({"music": "broken.mp4"}, "The music (broken.mp4)"),
    ({"voice": "lost.mp3"}, "lost.mp3"),
    ({"description": "x" * 10_001}, "10,000"),
    ({"voice": "", "script": "ถ้วยรางวัล", "music": "none"}, "no voice and no music"),
]


def test_each_bad_row_fails_alone_with_its_cause_named(quick_shop):
    (quick_shop.home / "broken.mp4").write_bytes(moving_clip()[:1000])
    quick_shop.configure(queue={"max_active": 20})
    for number, (cells, _) in enumerate(MISTAKES):
        quick_shop.add(f"bad-{number}", **SPOKEN | cells)
    quick_shop.add("good", **SPOKEN)
    quick_shop.works.run()
    assert statuses(quick_shop) == ["error"] * len(MISTAKES) + ["done"]
    for row, (_, cause) in zip(quick_shop.rows(), MISTAKES, strict=False):
        assert cause in row["error_message"]
    assert quick_shop.scratch() == []


def test_a_row_with_nothing_to_show_fails_before_its_script_is_bought(quick_shop):
    quick_shop.use_claude()
    quick_shop.add("cup", photos="", voice="voice.mp3")
    quick_shop.works.run()
    assert (statuses(quick_shop), quick_shop.claude.count()) == (["error"], 0)


def test_a_row_with_only_a_clip_is_no_mistake_under_kling_and_buys_nothing(kling_shop):
    (kling_shop.home / "turn.mp4").write_bytes(moving_clip())
    kling_shop.add("cup", photos="", clips="turn.mp4", **SPOKEN)
    assignment = started(kling_shop)
    assert [kling_shop.works.step(assignment, step) for step in ("product", "footage")] == [None, None]
    assert kling_shop.fal.count() == 0


@pytest.mark.parametrize(("status", "column"), [(401, "note"), (422, "error_message")])
@pytest.mark.parametrize("vendor", ["claude", "elevenlabs", "fal"])
def test_no_secret_reaches_the_sheet_when_a_vendor_echoes_a_key(paid_shop, vendor, status, column):
    echo = f"You sent {' '.join(KEYS.values())}"
    replies = {
        "claude": error_reply(status, echo),
        "elevenlabs": refusal(status, "refused", echo),
        "fal": Reply(status, {"detail": echo}),
    }
    getattr(paid_shop, vendor).fail(replies[vendor], "POST")
    paid_shop.add("cup")
    paid_shop.works.run()
    assert "You sent *** *** ***" in paid_shop.row("cup")[column]
    for file in (paid_shop.home / "products.csv", *paid_shop.home.glob(".state/ledger.db*")):
        assert not any(key.encode() in file.read_bytes() for key in KEYS.values())
