import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock
from PIL import Image

from rs_factory.media.cutouts import cut_out
from rs_factory.media.cutouts.model import Model
from rs_factory.media.weights import ModelUnavailable
from rs_factory.settings.sections import Cutouts
from rs_factory_tests.guard.sitecustomize import ALLOW
from rs_factory_tests.media.cutouts.scenes import SAMPLES, alpha_of, photograph, save_red_finder
from rs_factory_tests.media.making import save


def test_a_model_in_a_folder_gets_its_own_preprocessing_and_waits_its_turn(tmp_path):
    save_red_finder(tmp_path / "mine")
    picture = Image.new("RGB", (40, 20))
    picture.paste("red", (0, 0, 20, 20))
    with ThreadPoolExecutor(1) as pool, FileLock(tmp_path / "lock") as other_row:
        alpha = pool.submit(Model("mine", tmp_path, tmp_path / "lock").segment, picture)
        with pytest.raises(TimeoutError):
            alpha.result(timeout=1.5)
        other_row.release()
        assert (alpha.result()[:, :400].min(), alpha.result()[:, -400:].max()) == (1, 0)


def test_a_model_that_does_not_run_is_unavailable(tmp_path):
    (save_red_finder(tmp_path / "mine") / "onnx/model.onnx").write_text("cut off")
    with pytest.raises(ModelUnavailable, match="INVALID_PROTOBUF"):
        Model("mine", tmp_path, tmp_path / "lock").segment(Image.new("RGB", (9, 9)))


def test_the_real_model_opens_the_handles_of_a_gold_cup_on_white(tmp_path):
    fetch = f"import {Model.__module__} as m, sys; m.Model(sys.argv[1], m.Path(), m.Path()).files()"
    subprocess.run([sys.executable, "-c", fetch, Cutouts().model], env=os.environ | {ALLOW: "1"}, check=True)
    cup = Image.open(cut_out(SAMPLES / "gold-cup-angled.jpg", tmp_path / "cup.png"))
    cup.thumbnail((560, 800))
    scene = Image.new("RGBA", (768, 1024))
    scene.paste(cup, (100, 100))
    photo = save(photograph(scene, shadow=0.3), tmp_path / "photo.bmp")
    assert cut_out(photo, tmp_path / "keyed.png") is None
    model = Model(Cutouts().model, tmp_path, tmp_path / "lock")
    cutout = Image.open(cut_out(photo, tmp_path / "cutout.png", model.segment))
    assert (abs(alpha_of(cutout.resize(cup.size)) - alpha_of(cup)) > 0.5).mean() < 0.015
