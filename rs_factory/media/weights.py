"""Finds a local model's files: in a folder, or in a repository on Hugging Face."""

import errno
import os
import re
from collections.abc import Iterator, Sequence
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

    def files(self, *, download: bool = True) -> list[Path]:
        """Return the model's files, or none if they are not on this machine and are not to be downloaded."""
        if all((self._folder / name).is_file() for name in self.FILES):
            return [self._folder / name for name in self.FILES]
        repository, _, revision = self.name.partition("@")
        if self._folder.exists() or not _REPOSITORY.fullmatch(repository):
            wanted = " and ".join(self.FILES)
            raise ModelUnavailable(f"{self.name} is neither owner/name nor a folder with {wanted}")
        return from_hub(repository, self.FILES, revision or None, download=download)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Raise ModelUnavailable for whatever goes wrong, other than a full disk."""
        try:
            yield
        except Exception as error:  # neither the hub's errors nor the runtimes' share another base
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise ModelUnavailable(f"{self.name}: {type(error).__name__}: {error}"[:300]) from error


def from_hub(
    repository: str, names: Sequence[str], revision: str | None = None, *, download: bool
) -> list[Path]:
    """Find files in Hugging Face's cache. The network is not used once they are on this machine."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the hub's client is imported
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = (try_to_load_from_cache(repository, name, revision=revision) for name in names)
    if len(found := [Path(each) for each in cached if isinstance(each, str)]) == len(names):
        return found
    return [
        Path(hf_hub_download(repository, name, revision=revision, token=False)) for name in names if download
    ]
