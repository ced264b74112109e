"""The local model that finds a product in any photo: an ONNX file in Hugging Face's usual layout."""

from __future__ import annotations

import errno
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    from PIL.Image import Image

    from rs_factory.media.cutouts.pixels import Floats

_FILES = ("onnx/model.onnx", "preprocessor_config.json")
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_LONGEST_WAIT_SECONDS = 600
_LONGEST_RUN_SECONDS = 300
_SKETCH_SIDE = 320


class ModelUnavailable(Exception):
    """The model could not be downloaded or run, which says nothing about the photo."""


class Model:
    """A segmentation model. `name` is a folder under `home`, or a repository: owner/name or owner/name@revision."""

    def __init__(self, name: str, home: Path, lock: Path) -> None:
        self.name, self._folder, self._lock = name, home / Path(name).expanduser(), lock
        self._repository, _, revision = name.partition("@")
        self._revision = revision or None

    def segment(self, picture: Image) -> Floats:
        return self._run([picture], 0)[0]

    def sketch(self, pictures: list[Image]) -> list[Floats]:
        """Return coarse alphas, which are enough to place a product and take a tenth of the time."""
        return self._run(pictures, _SKETCH_SIDE)

    def _run(self, pictures: list[Image], side: int) -> list[Floats]:
        try:
            weights, config = self.files()
            # The model takes most of a gigabyte while it runs, so rows take turns.
            with FileLock(self._lock, timeout=_LONGEST_WAIT_SECONDS):
                return _alphas(pictures, weights, config, side)
        except Exception as error:  # neither the hub's errors nor the runtime's share another base
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise ModelUnavailable(f"{self.name}: {type(error).__name__}: {error}"[:300]) from error

    def files_here(self) -> list[Path]:
        """Return the model's files if they are on this machine, or else an empty list. The network is not used."""
        if all((self._folder / name).is_file() for name in _FILES):
            return [self._folder / name for name in _FILES]
        if self._folder.exists() or not _REPOSITORY.fullmatch(self._repository):
            raise ModelUnavailable(
                f"{self.name} is neither owner/name nor a folder with {' and '.join(_FILES)}"
            )
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the hub's client is imported
        from huggingface_hub import try_to_load_from_cache

        cached = [try_to_load_from_cache(self._repository, name, revision=self._revision) for name in _FILES]
        found = [Path(each) for each in cached if isinstance(each, str)]
        return found if len(found) == len(_FILES) else []

    def files(self) -> list[Path]:
        if here := self.files_here():
            return here
        from huggingface_hub import hf_hub_download

        return [
            Path(hf_hub_download(self._repository, name, revision=self._revision, token=False))
            for name in _FILES
        ]


def _alphas(pictures: list[Image], weights: Path, config: Path, side: int) -> list[Floats]:
    import numpy as np

    run = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("inference.py"), weights, config, str(side)],
        input=pickle.dumps(pictures),
        capture_output=True,
        # Without the mmap threshold, glibc keeps 300 MB of tensors that have been freed.
        env=os.environ | {"ORT_DISABLE_TELEMETRY": "1", "MALLOC_MMAP_THRESHOLD_": "131072"},
        timeout=_LONGEST_RUN_SECONDS,
    )
    if run.returncode:
        last_line = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(last_line or f"exit status {run.returncode}")
    return [np.asarray(alpha, np.float32) / np.float32(255) for alpha in pickle.loads(run.stdout)]
