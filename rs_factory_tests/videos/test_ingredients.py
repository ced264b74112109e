import shutil
import tempfile
from pathlib import Path

import pytest
import tomlkit
from PIL import Image

from rs_factory.engine.ledger.assignments import Assignment, Lease, Order
from rs_factory.engine.work import Work
from rs_factory.errors import RowError
from rs_factory.videos.ingredients import choose_music, fetch_logo
from rs_factory.videos.music import SHIPPED, choose_track
from rs_factory.videos.values import Footage, Video
from rs_factory_tests.media.cutouts.scenes import mug
from rs_factory_tests.media.making import ffmpeg, make_clip, make_tone
from rs_factory_tests.servers.web import WebServer, speech_like
from rs_factory_tests.support import make_brand, make_product


@pytest.fixture
def run(quick_shop, tmp_path):
    def run(step, **fields):
        assignment = Assignment(Lease("cup", 1), Order(cells={}), expires_at=0)
        work = Work(quick_shop.works.factory, assignment, Path(tempfile.mkdtemp(dir=tmp_path)))
        return step(work, make_product(**fields))

    return run


@pytest.fixture
def brand(quick_shop):
    return quick_shop.home / "brands/example"


def test_a_product_keeps_its_track_unless_a_new_one_wins_it(run, brand):
    def titles():
        return [run(choose_music, id=f"cup-{number}").title for number in range(16)]

    (brand / "music/march.mp3").write_bytes(speech_like(1.1))
    before = titles()
    assert (set(before), titles()) == ({"tune", "march"}, before)
    (brand / "music/anthem.mp3").write_bytes(speech_like(1.2))
    assert {new for old, new in zip(before, titles(), strict=True) if new != old} == {"anthem"}


@pytest.mark.parametrize(
    "typed", ["golden-hour", "Golden Hour", "golden-hour.MP3", "brands/example/music/golden-hour.mp3"]
)
def test_a_row_names_its_track_as_a_person_would(run, brand, typed):
    (brand / "music/golden-hour.mp3").write_bytes(speech_like(1.1))
    assert run(choose_music, music=typed).file.read_bytes() == speech_like(1.1)


@pytest.mark.parametrize("copies", [(), ("golden-hour.mp3", "prize-day.mp3")])
def test_a_brand_with_no_music_of_its_own_rotates_the_shipped_tracks(quick_shop, brand, tmp_path, copies):
    (brand / "music/tune.mp3").unlink()
    for name in copies:
        shutil.copy(SHIPPED[0].with_name(name), brand / "music")
    settings = quick_shop.works.factory.settings
    month = {choose_track(make_product(id=f"P-{day}"), settings, tmp_path) for day in range(30)}
    assert len(month) >= 6
    assert month <= set(SHIPPED)


def test_a_row_may_name_a_shipped_track_and_gets_its_beat(run):
    music = run(choose_music, music="Ribbon Cut")
    assert (music.title, music.beat, music.start) == ("ribbon-cut", pytest.approx(0.5, abs=0.001), 0)


@pytest.mark.parametrize("typed", ["none", "ไม่มีเพลง", "-"])
def test_none_in_the_cell_leaves_music_out(run, typed):
    assert run(choose_music, music=typed).file is None


def test_a_brand_may_say_none_for_its_music_and_its_logo(run, brand):
    (brand / "brand.toml").write_text('music = "none"\nlogo = "none"')
    assert (run(choose_music).file, run(fetch_logo).file) == (None, None)


def test_a_track_that_is_not_there_is_an_error_not_silence(run):
    with pytest.raises(RowError, match=r"The music was not found.*fanfare"):
        run(choose_music, music="fanfare")


def test_each_brand_has_its_own_logo(run, quick_shop):
    quick_shop.add_brand("medals", logo="blue")
    for key in ("example", "medals"):
        logo = run(fetch_logo, brand=make_brand(key=key))
        assert logo.file.read_bytes() == (quick_shop.home / "brands" / key / "logo.png").read_bytes()


def test_a_brands_logo_and_music_may_be_links(run, quick_shop, brand):
    web, logo = quick_shop.enter_context(WebServer()), (quick_shop.home / "photos/cup.png").read_bytes()
    quick_shop.configure(fetch={"allow_private": True})
    links = {"logo": web.put("/logo.png", logo), "music": web.put("/song.mp3", speech_like(1.1))}
    (brand / "brand.toml").write_text(tomlkit.dumps(links))
    assert run(fetch_logo).file.read_bytes() == logo
    assert run(choose_music).file.read_bytes() == speech_like(1.1)


def test_a_broken_logo_is_an_error_that_names_it(run, brand):
    (brand / "logo.png").write_bytes(b"not a picture")
    with pytest.raises(RowError, match="The brand's logo"):
        run(fetch_logo)


@pytest.mark.parametrize("name", ["logo.svg", "logo.gif"])
def test_a_brand_whose_only_logo_is_an_svg_or_a_gif_has_a_logo(run, brand, name):
    (brand / "logo.png").unlink()
    if name == "logo.gif":
        Image.new("RGB", (9, 9), "blue").save(brand / name)
    else:
        square = '<rect width="9" height="9" fill="blue"/>'
        (brand / name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{square}</svg>')
    assert Image.open(run(fetch_logo).file).convert("RGB").getpixel((4, 4)) == (0, 0, 255)


def test_a_variant_takes_its_sources_cutouts_and_does_not_make_them_again(quick_shop, monkeypatch):
    quick_shop.configure(video={"style": "story"})
    mug().save(quick_shop.home / "photos/mug.png")
    works = quick_shop.works

    def cutout_of(row_id, **cells):
        quick_shop.add(row_id, **cells)
        (assignment,) = works.make_a_pass(launch=True).opened
        works.execute(works.start(assignment), ["product", "footage"])
        return works.factory.store.load(row_id, "footage", Footage, quick_shop.home).shots[0].cutout

    first = cutout_of("mug", photos="photos/mug.png")
    quick_shop.type("mug", status="cancelled")
    monkeypatch.delattr("rs_factory.media.cutouts.cut_out")
    assert cutout_of("again", photos="", made_from="mug").read_bytes() == first.read_bytes()


def test_a_row_with_no_voice_is_12_to_18_seconds_on_its_clips_sound_with_the_position_typed(quick_shop):
    shop, works = quick_shop, quick_shop.works
    shop.configure(video={"style": "story"})
    mute, tone = make_clip(shop.home / "mute.mp4"), make_tone(shop.home / "tone.wav", seconds=4)
    ffmpeg("-i", mute, "-i", tone, "-c:v", "copy", shop.home / "heard.mp4")
    description = "ดาวสีทองเงางามในช่อใบไม้สีเงิน ตั้งบนฐานหินอ่อนสีดำ เหมาะมอบให้พนักงานดีเด่น"
    cells = {"photos": "", "clips": "heard.mp4", "music": "none", "product_position": "กลาง"}
    shop.add("star", product="รางวัลดาว", description=description, price="890", voice="", **cells)
    (assignment,) = works.make_a_pass(launch=True).opened
    works.execute(works.start(assignment))
    works.make_a_pass()
    assert (shop.row("star")["status"], shop.row("star")["error_message"]) == ("done", "")
    store = works.factory.store
    assert 12 <= store.load("star", "video", Video, shop.home).cuts[0].seconds <= 18
    assert store.load("star", "footage", Footage, shop.home).shots[0].subject.box.left == 0.2
