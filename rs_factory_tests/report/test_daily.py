import datetime
import re
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote

import av
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from rs_factory.engine.ledger import Ledger
from rs_factory.errors import SetupError, Text
from rs_factory.report import daily, pages
from rs_factory.report.day import Day, Failure, Spending
from rs_factory.report.made import Finished
from rs_factory.report.week import Week
from rs_factory.values import Status
from rs_factory_tests.servers.base import Fault
from rs_factory_tests.servers.drive import DOC, FOLDER, DriveServer
from rs_factory_tests.servers.google_token import TokenServer
from rs_factory_tests.servers.smtp import SmtpServer
from rs_factory_tests.support import make_settings

NAME = "video-report-2027-01-15"
ONE_DOC = ["reports", f"reports/{NAME}"]
VIDEO = Text("video", "วิดีโอ")
QUIET_DAY = Day(
    date=datetime.date(2027, 1, 15),
    nouns=(VIDEO,),
    week=Week(days={datetime.date(2027, 1, 15): {}}),
    spent_today=Spending(budget=0),
    spent_this_month=Spending(budget=100),
)


class Page(HTMLParser):
    """What a reader is shown."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(re.sub(r"(?s)<style>.*?</style>|<script>//.*?</script>", "", html))

    @classmethod
    def of(cls, path):
        text = path.read_text(encoding="utf-8")
        return cls(MarkdownIt("commonmark").enable("table").render(text) if path.suffix == ".md" else text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text = " ".join(f"{self.text} {data}".split())

    def all(self, tag, attribute):
        return [attrs.get(attribute) for name, attrs in self.tags if name == tag]


def write_video(path):
    with av.open(str(path), "w") as file:
        picture = file.add_stream("libx264", 4, width=80, height=1280, options={"preset": "ultrafast"})
        sound = file.add_stream("aac", 48000)
        for _ in range(4):
            file.mux(picture.encode(av.VideoFrame.from_image(Image.new("RGB", (80, 1280), "red"))))
        silence = av.AudioFrame("s16", "stereo", 48000)
        silence.planes[0].update(bytes(silence.planes[0].buffer_size))
        silence.sample_rate = 48000
        file.mux(picture.encode() + sound.encode(silence) + sound.encode())


@pytest.fixture
def day(tmp_path):
    video, cover = tmp_path / "ถ้วย #1 (2).mp4", tmp_path / "cover.jpg"
    write_video(video)
    Image.new("RGB", (90, 160), "gold").save(cover)
    cup = Finished(
        noun=VIDEO, product="Gold Cup", brand="Example", platforms=("tiktok",), link=video.name, usd=0.92
    )
    return replace(
        QUIET_DAY,
        finished=(replace(cup, files={video: ""}, cover=cover),),
        failures=(Failure(product="Medal", message="Photo 2 is private."),),
        step_seconds={"Footage": (90, 100, 400), "Logo": ()},
        spent_today=Spending(by_provider={"kling": 0.84, "claude": 0.08}, budget=20),
        spent_this_month=Spending(by_provider={"kling": 8.4, "elevenlabs": 0.5}, budget=100),
        queue={Status.PENDING: 7, Status.DRAFT: 2},
        pause_reason="No credit.",
    )


@pytest.fixture
def publish(tmp_path, clock):
    key_values = Ledger.open(f"sqlite:///{tmp_path / 'ledger.db'}").key_values
    return lambda day, **sections: daily.publish(day, make_settings(tmp_path, **sections), key_values, clock)


@pytest.fixture
def drive(tmp_path, clock):
    with TokenServer() as tokens, DriveServer(tokens, clock) as server:
        tokens.write_login(tmp_path)
        yield server


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


def three_pages(written, drive):
    return Page.of(written.note), Page.of(written.gallery), Page(drive.at(written.doc_link).content.decode())


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        (
            "en",
            ["15 January 2027", "Footage 3 1 min 40 s 6 min 40 s", "pending 7 draft 2", "Total $0.92 $8.90"],
        ),
        ("th", ["15 มกราคม 2570", "3 1 นาที 40 วินาที", "รอทำ 7 ร่าง 2", "งบประมาณ $20.00 $100.00"]),
    ],
)
def test_every_page_tells_the_whole_day_in_the_shops_language(publish, day, drive, language, phrases):
    written = publish(day, shop={"language": language}, delivery=drive.settings())
    for page in three_pages(written, drive):
        for phrase in (*phrases, "Gold Cup", "Photo 2 is private.", "No credit.", "elevenlabs $0.00 $0.50"):
            assert phrase in page.text


@pytest.mark.parametrize(
    "cell", ["<script>x</script> ![a](b) [[c]] *d* `e` | &amp; {{ 1 }}\n# f", "1. Cup", "- Cup"]
)
def test_cell_text_is_shown_as_typed_and_never_becomes_markup(publish, day, drive, cell):
    def pages(text):
        video = replace(day.finished[0], product=text, brand=text, files={}, link="javascript:x")
        failures = (Failure(product=text, message=text),)
        written = publish(replace(day, finished=(video,), failures=failures), delivery=drive.settings())
        return three_pages(written, drive)

    for plain, odd in zip(pages("Cup"), pages(cell), strict=True):
        assert odd.tags == plain.tags
        assert odd.text.count(" ".join(cell.split())) == 4
        assert not any(link.startswith("javascript:") for link in odd.all("a", "href"))


def test_links_and_covers_work_from_a_vault_whose_daily_note_is_left_alone(publish, day, tmp_path_factory):
    vault = tmp_path_factory.mktemp("vault")
    (vault / "2027-01-15.md").write_text("Dear diary")
    written = publish(day, report={"folder": str(vault)})
    note = Page.of(written.note)
    assert [(vault / unquote(link)).resolve() for link in note.all("a", "href")] == [
        written.gallery,
        written.week,
        *day.finished[0].files,
    ]
    assert Image.open(vault / note.all("img", "src")[0]).size == (90, 160)
    assert (written.gallery.parent / unquote(Page.of(written.gallery).all("a", "href")[-1])).exists()
    assert (vault / "2027-01-15.md").read_text() == "Dear diary"


def test_a_busy_day_gets_covers_and_links_once_the_gallery_is_full(publish, day, monkeypatch):
    monkeypatch.setattr(pages, "GALLERY_BYTES", 2 * min(day.finished[0].files).stat().st_size)
    page = Page.of(publish(replace(day, finished=day.finished * 3)).gallery)
    assert [len(page.all(tag, "src")) for tag in ("video", "img")] == [1, 2]
    assert page.text.count("Open the full video") == 3
    assert page.text.count(f"on the factory's computer: {day.finished[0].link}") == 2


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"broken")])
def test_a_video_whose_files_are_gone_or_broken_is_still_listed(publish, day, spoil):
    spoil(*day.finished[0].files)
    spoil(day.finished[0].cover)
    written = publish(day)
    for page in (Page.of(written.note), Page.of(written.gallery)):
        assert "Gold Cup" in page.text
        assert not page.all("img", "src")


def test_running_again_updates_the_same_note_and_doc(publish, day, drive, tmp_path):
    first = publish(day, delivery=drive.settings())
    assert publish(QUIET_DAY, delivery=drive.settings()) == first
    assert all("No video was finished" in page.text for page in three_pages(first, drive))
    assert first.doc_link in Page.of(first.note).all("a", "href")
    assert (drive.paths(), drive.at(first.doc_link).mime_type) == (ONE_DOC, DOC)
    assert {path.name for path in (tmp_path / "reports").rglob("*")} == {
        NAME,
        f"{NAME}.md",
        "gallery.html",
        "local-links.css",
        "week.html",
    }


def lag_after_the_folder(drive, seconds):
    drive.add("reports", parent=drive.top, mime_type=FOLDER)
    drive.lag_seconds = seconds


def test_a_doc_that_takes_seven_minutes_to_appear_is_waited_for(publish, drive, smtp, clock):
    lag_after_the_folder(drive, 420)
    began = clock.now()
    written = publish(QUIET_DAY, delivery=drive.settings(), alerts={"urls": [smtp.url]})
    assert 420 <= clock.now() - began <= 430
    assert (drive.at(written.doc_link).name, smtp.messages) == (NAME, [])


def test_a_doc_that_never_appears_is_one_alert_and_the_note_stands(publish, drive, smtp, clock):
    lag_after_the_folder(drive, 600)
    began = clock.now()
    written = publish(QUIET_DAY, delivery=drive.settings(), alerts={"urls": [smtp.url]})
    assert (written.doc_link, clock.now() - began) == (None, pytest.approx(480))
    assert smtp.subjects() == ["The Google Doc could not be updated"]
    assert "eight minutes" in Page.of(written.note).text
    assert publish(QUIET_DAY, delivery=drive.settings()).doc_link
    assert drive.paths() == ONE_DOC


def test_a_doc_that_cannot_be_updated_keeps_its_link_in_the_note(publish, drive):
    link = publish(QUIET_DAY, delivery=drive.settings()).doc_link
    drive.role = "reader"
    written = publish(QUIET_DAY, delivery=drive.settings())
    assert "Editor access" in written.doc_problem
    assert link in Page.of(written.note).all("a", "href")


def test_lost_replies_while_search_lags_still_end_in_one_doc(publish, drive):
    lag_after_the_folder(drive, 30)
    drive.faults.append(Fault("drop", lambda request: request.method == "PUT", after=True, times=4))
    written = publish(QUIET_DAY, delivery=drive.settings() | {"timeout_seconds": 0.3})
    assert sum(item.mime_type == DOC for item in drive.items.values()) == 2
    assert [item.link for item in drive.live() if item.mime_type == DOC] == [written.doc_link]


def test_a_trashed_doc_is_made_again_and_a_persons_doc_is_left_alone(publish, drive):
    first = drive.at(publish(QUIET_DAY, delivery=drive.settings()).doc_link)
    first.in_trash = True
    theirs = drive.add(NAME, b"theirs", parent=first.parent, mime_type=DOC)
    second = drive.at(publish(QUIET_DAY, delivery=drive.settings()).doc_link)
    assert (drive.live()[1:], theirs.content) == ([theirs, second], b"theirs")


def test_an_unusable_report_folder_is_named(publish, tmp_path):
    (tmp_path / "reports").write_text("a file in the way")
    with pytest.raises(SetupError, match=r"report\.folder"):
        publish(QUIET_DAY)
