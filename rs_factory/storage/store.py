"""Values in, values out. A value whose media is missing or damaged counts as not stored."""

import io
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rs_factory.models import Value
from rs_factory.storage.files import Files
from rs_factory.takes import V, file_hash

_FORMAT = 1


class _Damaged(Exception):
    pass


@dataclass(frozen=True)
class Store:
    files: Files

    def save(self, product: str, name: str, value: Value, *, preview: bool = False) -> None:
        media: set[str] = set()

        def put(path: Path) -> str:
            suffix = path.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,5}", path.suffix) else ""
            stored = f"media/{file_hash(path)}{suffix}"
            if stored not in media and not self.files.holds(f"{product}/{stored}", path):
                with path.open("rb") as content:
                    self.files.put(f"{product}/{stored}", content)
            media.add(stored)
            return stored

        fields = value.model_dump(mode="json", context={"put": put})
        manifest = {"format": _FORMAT, "preview": preview, "media": sorted(media), "value": fields}
        # The manifest goes last, so it never names a file that is not there.
        text = json.dumps(manifest, ensure_ascii=False, indent=1)
        self.files.put(f"{product}/{name}.json", io.BytesIO(text.encode()))

    def load(
        self, product: str, name: str, kind: type[V], scratch: Path, *, previews: bool = True
    ) -> V | None:
        def get(stored: str) -> Path:
            path = self.files.local_copy(f"{product}/{stored}", scratch)
            if path is None or file_hash(path) != Path(stored).stem:
                raise _Damaged
            return path

        manifest = self._manifest(f"{product}/{name}.json")
        if manifest is None or (manifest["preview"] and not previews):
            return None
        try:
            return kind.model_validate(manifest["value"], context={"get": get})
        except _Damaged:
            return None

    def remove(self, product: str, name: str) -> None:
        self.files.delete(f"{product}/{name}.json")

    def remove_unused_media(self, product: str, *, written_before: float) -> int:
        """Delete what no manifest names, unfinished writes included, and say how many files that was."""
        listing = self.files.listing(f"{product}/")
        used = {name for name in listing if name.endswith(".json")}
        for manifest in filter(None, map(self._manifest, list(used))):
            used.update(f"{product}/{stored}" for stored in manifest["media"])
        unused = [name for name, written in listing.items() if name not in used and written <= written_before]
        for name in unused:
            self.files.delete(name)
        return len(unused)

    def _manifest(self, name: str) -> dict[str, Any] | None:
        try:
            return dict(json.loads(self.files.read(name) or b""))
        except ValueError:
            return None
