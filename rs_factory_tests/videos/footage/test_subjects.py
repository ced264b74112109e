import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFont

from rs_factory.design.geometry import Box
from rs_factory.design.photos import Picture
from rs_factory.videos.footage.positions import read_positions
from rs_factory.videos.footage.subjects import with_subjects
from rs_factory.videos.values import Footage, Shot
from rs_factory_tests.design.test_finding import scene
from rs_factory_tests.media.making import GOLD, ffmpeg, save, trophy
from rs_factory_tests.support import MemoryTakes, make_product

LEFT, CENTRE, LOW_RIGHT = Box(0, 0, 0.6, 1), Box(0.2, 0.2, 0.8, 0.8), Box(0.4, 0.4, 1, 1)
KINDS = ["clip", "still", "still"]


def found(folder, *photos, finder="", **product):
    shots = [Shot(file=save(photo, folder / f"{n}.png"), kind="still") for n, photo in enumerate(photos)]
    return with_subjects(Footage(shots=shots), make_product(**product), finder, folder, MemoryTakes())


@pytest.mark.parametrize(
    "typed",
    [
        "left\nbottom right",
        "1: Left; 2: BOTTOM-RIGHT",
        "photo 2 = lower right corner, photo 1 on the left",
        "1. left\n\n2) right bottom",
        "photo\u00a01：left；２：bottom right",
        "1 left, 2 bottom right",
        "รูปที่ ๑ ด้านซ้าย / รูป 2: มุมขวาล่าง",
        "0 0 60 100\n2: 40%, 40%, 100%, 100%",
    ],
)
def test_a_position_is_read_however_it_is_typed(typed):
    assert read_positions(typed, KINDS) == ({("still", 1): LEFT, ("still", 2): LOW_RIGHT}, ())


def test_a_clip_is_marked_by_name_or_in_a_row_with_no_photo():
    assert read_positions("คลิป 1 ตรงกลาง", KINDS) == read_positions("center", ["clip"])
    assert read_positions("center", ["clip"])[0] == {("clip", 1): CENTRE}


@pytest.mark.parametrize("typed", ["shelf B4", "3: left", "left right", "12", "60 0 10 100", "top shelf"])
def test_a_senseless_position_earns_a_note_and_marks_nothing(typed):
    marks, (note,) = read_positions(typed, KINDS)
    assert not marks
    assert typed in note.en


def test_a_mark_overrules_the_finding_but_not_in_a_variants_own_photo(tmp_path):
    mark = {"product_position": "left"}
    assert found(tmp_path, scene(), inherited=mark).shots[0].subject.box == LEFT
    assert found(tmp_path, scene(), inherited=mark, facts={"photos": "a"}).shots[0].subject.box.left > 0.25


def test_a_small_photo_and_a_dark_one_are_named_in_the_notes(tmp_path):
    good = trophy((450, 600))
    notes = found(tmp_path, good, trophy((300, 400)), ImageEnhance.Brightness(good).enhance(0.2)).notes
    assert [note.en[:20] for note in notes] == ["Photo 2 is small, so", "Photo 3 is very dark"]


def test_a_product_is_found_without_a_model_that_is_unavailable(tmp_path):
    footage = found(tmp_path, scene(), finder="missing")
    assert 0.25 < footage.shots[0].subject.box.left < 0.4
    assert any("cropped less well" in note.en for note in footage.notes)


def test_a_dim_photo_is_shown_brighter_in_the_same_hue_and_a_bright_one_as_it_is(tmp_path):
    dim, bright = found(tmp_path, ImageEnhance.Brightness(scene()).enhance(0.6), scene()).shots
    shown = (Picture.open(one.file, one.subject).thumbnail[110, 176, :3] for one in (dim, bright))
    (red, green, _), unchanged = shown
    assert tuple(unchanged) == GOLD
    assert GOLD[0] * 0.75 < red < GOLD[0]
    assert green / red == pytest.approx(GOLD[1] / GOLD[0], abs=0.07)


def test_a_photo_with_a_sticker_does_not_lead_when_there_is_a_clean_one(tmp_path):
    stickered = scene()
    ImageDraw.Draw(stickered).rectangle((4, 4, 134, 64), "white")
    ImageDraw.Draw(stickered).text((69, 34), "$150", "black", ImageFont.load_default(44), "mm")
    assert [shot.file.name for shot in found(tmp_path, stickered, scene()).shots] == ["1.png", "0.png"]


def test_a_clip_filmed_on_its_side_is_measured_upright(tmp_path):
    frame = Image.new("RGB", (400, 400), "white")
    frame.paste("red", (240, 80, 360, 340))
    save(frame.rotate(-90), tmp_path / "frame.png")
    ffmpeg("-loop", 1, "-r", 4, "-t", 2, "-i", tmp_path / "frame.png", "-g", 2, tmp_path / "flat.mp4")
    ffmpeg("-display_rotation", 90, "-i", tmp_path / "flat.mp4", "-c", "copy", tmp_path / "clip.mp4")
    footage = Footage(shots=[Shot(file=tmp_path / "clip.mp4", kind="clip")])
    subject = with_subjects(footage, make_product(), "", tmp_path, MemoryTakes()).shots[0].subject
    assert subject.box.edges == pytest.approx((0.6, 0.2, 0.9, 0.85), abs=0.05)
    assert subject.details
