"""Makes a factory folder from the sample."""

import os
import secrets
import shutil
from pathlib import Path
from typing import get_args

from rs_factory.errors import SetupError
from rs_factory.files import write_whole
from rs_factory.settings import HOME_VARIABLE, KeyName, find_home

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the sample inside the package; a checkout has it alongside.
SAMPLE = _PACKAGE / "sample" if (_PACKAGE / "sample").is_dir() else _PACKAGE.parent / "assets"
# Only for a shop that asks for articles.
SAMPLE_TOPICS = "topics.csv"
# Names the factory's record outside its folder. It moves with the folder, and a new factory gets a new one.
ID_FILE = ".state/factory-id"
_BRAND = "brands/example/brand.toml"
_KEYS = "# Needed only for the providers that factory.toml chooses.\n" + "".join(
    f"{name}=\n" for name in get_args(KeyName)
)


def copy_sample(home: Path) -> list[Path]:
    """Add whatever the folder lacks, overwrite nothing, and return what was added."""
    files = (path for path in SAMPLE.rglob("*") if path.is_file() and path.name != SAMPLE_TOPICS)
    # A shop that made the sample's folder its own must not get the sample's logo and words back.
    if (home / _BRAND).is_file() and (home / _BRAND).read_bytes() != (SAMPLE / _BRAND).read_bytes():
        files = (path for path in files if not path.is_relative_to((SAMPLE / _BRAND).parent))
    # The settings go last, since they are what marks a folder as a factory.
    sources = sorted(files, key=lambda path: path.name == "factory.toml")
    added = []
    try:
        home.mkdir(parents=True, exist_ok=True)
        if not any((home / name).exists() for name in ("factory.toml", ".state")):
            write_whole(home / ID_FILE, secrets.token_hex(12).encode())
        if not os.path.lexists(keys := home / ".env"):
            write_whole(keys, _KEYS.encode(), mode=0o600)
            added.append(keys)
        for source in sources:
            if not os.path.lexists(target := home / source.relative_to(SAMPLE)):
                target.parent.mkdir(parents=True, exist_ok=True)
                added.append(Path(shutil.copyfile(source, target)))
    except OSError as error:
        raise SetupError(f"A factory cannot be made in {home}: {error.strerror}.") from None
    return added


def home_or_sample(home_option: Path | None = None) -> Path:
    """Return the factory folder. When nobody named one, make the default from the sample."""
    home = find_home(home_option)
    if home_option is None and not os.environ.get(HOME_VARIABLE) and not (home / "factory.toml").exists():
        copy_sample(home)
    return home
