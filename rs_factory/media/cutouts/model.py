"""Runs the local model that cuts a product out: an ONNX file in Hugging Face's usual layout."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from rs_factory.media.weights import Weights

if TYPE_CHECKING:
    from PIL.Image import Image

    from rs_factory.media.cutouts.pixels import Floats

_LONGEST_WAIT_SECONDS = 600
_LONGEST_RUN_SECONDS = 300


class Model(Weights):
    FILES = ("onnx/model.onnx", "preprocessor_config.json")

    def __init__(self, name: str, home: Path, lock: Path) -> None:
        super().__init__(name, home)
        self._lock = lock

    def segment(self, picture: Image) -> Floats:
        with self._running():
            weights, config = self.files()
            # The model takes most of a gigabyte while it runs, so rows take turns.
            with FileLock(self._lock, timeout=_LONGEST_WAIT_SECONDS):
                return _alpha(picture, weights, config)


def _alpha(picture: Image, weights: Path, config: Path) -> Floats:
    import numpy as np

    run = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("inference.py"), weights, config],
        input=pickle.dumps(picture),
        capture_output=True,
        # Without the mmap threshold, glibc keeps 300 MB of tensors that have been freed.
        env=os.environ | {"ORT_DISABLE_TELEMETRY": "1", "MALLOC_MMAP_THRESHOLD_": "131072"},
        timeout=_LONGEST_RUN_SECONDS,
    )
    if run.returncode:
        last_line = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(last_line or f"exit status {run.returncode}")
    return np.asarray(pickle.loads(run.stdout), np.float32) / np.float32(255)
