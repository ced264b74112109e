"""Saves and loads values with their media. One whose media is missing or damaged counts as not stored."""

import io
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rs_factory.engine.storage.files import Files
from rs_factory.engine.takes import V, file_hash
from rs_factory.errors import SetupError
from rs_factory.values import Value

_FORMAT = 1


class _Damaged(Exception):
    pass


class Manifest(Value):
    format: int
    # A stand-in that a preview made, which a finished result must not use.
    preview: bool = False
    saved_at: float = 0
    # For an asset: hashes of the assets and of the files that it was made from. Either may be blank.
    inputs_version: str = ""
    files_version: str = ""
    media: list[str] = []
    value: dict[str, Any] = {}


@dataclass(frozen=True)
class Store:
    files: Files
    namespace: str = ""

    def save(
        self,
        row_id: str,
        name: str,
        value: Value,
        *,
        preview: bool = False,
        inputs_version: str = "",
        files_version: str = "",
    ) -> None:
        media: dict[str, Path] = {}

        def name_of(path: Path) -> str:
            suffix = path.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,5}", path.suffix) else ""
            stored = f"media/{file_hash(path)}{suffix}"
            media[stored] = path
            return stored

        fields = value.model_dump(mode="json", context={"put": name_of})
        # Not during the dump: pydantic would turn an outage or a full disk into an error of its own.
        for stored, path in media.items():
            if not self.files.holds(f"{self.namespace}{row_id}/{stored}", path):
                with path.open("rb") as content:
                    self.files.put(f"{self.namespace}{row_id}/{stored}", content)
        manifest = Manifest(
            format=_FORMAT,
            preview=preview,
            saved_at=time.time(),
            inputs_version=inputs_version,
            files_version=files_version,
            media=sorted(media),
            value=fields,
        )
        # The manifest goes last, so it never names a file that is not there.
        self.save_manifest(row_id, name, manifest)

    def save_manifest(self, row_id: str, name: str, manifest: Manifest) -> None:
        content = io.BytesIO(manifest.model_dump_json(indent=1).encode())
        self.files.put(f"{self.namespace}{row_id}/{name}.json", content)

    def load(
        self, row_id: str, name: str, kind: type[V], scratch: Path, *, previews: bool = True
    ) -> V | None:
        def get(stored: str) -> Path:
            path = self.files.local_copy(f"{self.namespace}{row_id}/{stored}", scratch)
            if path is None or file_hash(path) != Path(stored).stem:
                raise _Damaged
            return path

        manifest = self.manifest(row_id, name)
        if manifest is None or (manifest.preview and not previews):
            return None
        try:
            return kind.model_validate(manifest.value, context={"get": get})
        except (_Damaged, ValidationError):
            return None

    def manifest(self, row_id: str, name: str) -> Manifest | None:
        return self._manifest(f"{self.namespace}{row_id}/{name}.json")

    def remove(self, row_id: str, name: str) -> None:
        self.files.delete(f"{self.namespace}{row_id}/{name}.json")

    def remove_unused_media(self, row_id: str, *, written_before: float) -> int:
        """Delete what no manifest names, unfinished writes included, and say how many files that was."""
        listing = self.files.listing(f"{self.namespace}{row_id}/")
        used = {name for name in listing if name.endswith(".json")}
        for manifest in filter(None, map(self._manifest, list(used))):
            used.update(f"{self.namespace}{row_id}/{stored}" for stored in manifest.media)
        unused = [name for name, written in listing.items() if name not in used and written <= written_before]
        for name in unused:
            self.files.delete(name)
        return len(unused)

    def _manifest(self, name: str) -> Manifest | None:
        try:
            manifest = Manifest.model_validate_json(self.files.read(name) or b"")
        except ValidationError:
            return None
        # If a newer manifest counted as damaged, its take would be bought again or cleaned away.
        if manifest.format > _FORMAT:
            raise SetupError(
                "The media store was written by a newer rs_factory. Upgrade this one.",
                "ที่เก็บไฟล์ถูกเขียนโดย rs_factory รุ่นใหม่กว่า กรุณาอัปเกรดโปรแกรมในเครื่องนี้",
            )
        return manifest
