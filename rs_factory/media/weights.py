"""Finds a local model's files: in a folder, or in a repository on Hugging Face."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rs_factory.files import path_from

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class ModelUnavailable(Exception):
    """The model could not be downloaded or run, which says nothing about the photo."""


class Weights:
    """The files of a model. `name` is a folder under `home`, or a repository: owner/name or owner/name@revision."""

    FILES: tuple[str, ...]

    def __init__(self, name: str, home: Path) -> None:
        self.name, self._folder = name, path_from(home, name)
        self._repository, _, revision = name.partition("@")
        self._revision = revision or None

    def files_here(self) -> list[Path]:
        """Return the model's files if they are on this machine, or else an empty list. The network is not used."""
        if all((self._folder / name).is_file() for name in self.FILES):
            return [self._folder / name for name in self.FILES]
        if self._folder.exists() or not _REPOSITORY.fullmatch(self._repository):
            wanted = " and ".join(self.FILES)
            raise ModelUnavailable(f"{self.name} is neither owner/name nor a folder with {wanted}")
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the hub's client is imported
        from huggingface_hub import try_to_load_from_cache

        cached = (
            try_to_load_from_cache(self._repository, one, revision=self._revision) for one in self.FILES
        )
        found = [Path(each) for each in cached if isinstance(each, str)]
        return found if len(found) == len(self.FILES) else []

    def files(self) -> list[Path]:
        if here := self.files_here():
            return here
        from huggingface_hub import hf_hub_download

        return [
            Path(hf_hub_download(self._repository, name, revision=self._revision, token=False))
            for name in self.FILES
        ]

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Raise ModelUnavailable for whatever goes wrong, other than a full disk."""
        try:
            yield
        except Exception as error:  # neither the hub's errors nor the runtimes' share another base
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise ModelUnavailable(f"{self.name}: {type(error).__name__}: {error}"[:300]) from error
