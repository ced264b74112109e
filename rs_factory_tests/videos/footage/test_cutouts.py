import shutil

import numpy as np
import pytest

from rs_factory.errors import SetupError
from rs_factory.media.cutouts.model import Model
from rs_factory.videos.footage.cutouts import Cutouts
from rs_factory.videos.values import Footage, Shot
from rs_factory_tests.media.cutouts.scenes import BLUE, alpha_of, mug, photograph, save_red_finder
from rs_factory_tests.media.making import save
from rs_factory_tests.support import MemoryTakes, make_settings


@pytest.fixture
def add(tmp_path, clock):
    takes = MemoryTakes()

    def add(*shots, **sections):
        cutouts = Cutouts(make_settings(tmp_path, **sections), clock)
        return cutouts.add_to(Footage(shots=shots), lambda _: takes, tmp_path)

    return add


@pytest.fixture
def asked(monkeypatch):
    """The model finds the mug in the first photo, and is unsure after that."""
    pictures = []

    def segment(_, picture):
        pictures.append(picture)
        return (
            alpha_of(mug(handle=True)) if len(pictures) == 1 else np.full(picture.size[::-1], 0.5, np.float32)
        )

    monkeypatch.setattr(Model, "segment", segment)
    return pictures


def hard(folder, number=0, **fields):
    """On white, only a model can tell the gap in its handle from white print."""
    photo = photograph(mug((220, 170, 40 + number * 9), handle=True))
    return Shot(file=save(photo, folder / f"hard-{number}.jpg", quality=95), kind="still", **fields)


def test_few_photos_of_a_row_get_the_model_and_each_only_once_whatever_the_verdict(add, asked, tmp_path):
    shots = [hard(tmp_path, number) for number in range(4)]
    for _ in range(2):
        assert [bool(shot.cutout) for shot in add(*shots).shots] == [True, False, False, False]
        assert len(asked) == 3


def test_each_product_of_a_collection_gets_its_turn_first(add, asked, tmp_path):
    add(*(hard(tmp_path, number, item=number // 3) for number in range(4)))
    assert asked[1].getpixel((120, 300))[2] == pytest.approx(40 + 3 * 9, abs=4)


@pytest.mark.parametrize("sections", [{"cutouts": {"provider": "off"}}, {"video": {"style": "loop"}}])
def test_off_and_loop_make_none(add, tmp_path, sections):
    shot = Shot(file=save(mug(), tmp_path / "a.png"), kind="still")
    assert add(shot, **sections).shots == (shot,)
    assert add(shot).shots[0].cutout


def test_without_its_model_a_row_is_framed_with_a_note_and_tries_again_next_time(add, tmp_path):
    shots = hard(tmp_path), Shot(file=save(photograph(mug(), BLUE), tmp_path / "plain.png"), kind="still")
    footage = add(*shots, cutouts={"model": "finder"})
    assert [bool(shot.cutout) for shot in footage.shots] == [False, True]
    assert "could not be downloaded" in footage.notes[0].en
    save_red_finder(tmp_path / "finder")
    footage = add(*shots, cutouts={"model": "finder"})
    assert not footage.notes


def test_a_busy_photo_is_not_given_to_the_local_model(add, asked, tmp_path):
    shot = Shot(file=save(photograph(mug(), clutter=True), tmp_path / "busy.jpg"), kind="still")
    assert (add(shot).shots, asked) == ((shot,), [])


def test_doctor_names_a_model_that_is_no_model(tmp_path, clock):
    cutouts = Cutouts(make_settings(tmp_path, cutouts={"model": "finder", "finder": ""}), clock)
    save_red_finder(tmp_path / "finder")
    assert cutouts.check() == "finder"
    with pytest.raises(SetupError, match=r"cutouts\.finder"):
        Cutouts(make_settings(tmp_path, cutouts={"model": "finder", "finder": "typo"}), clock).check()
    shutil.rmtree(tmp_path / "finder/onnx")
    with pytest.raises(SetupError, match=r"cutouts\.model"):
        cutouts.check()
