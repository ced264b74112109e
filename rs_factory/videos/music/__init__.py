"""Chooses a row's track, from its brand's or from those that the factory ships, and finds its beat."""

from pathlib import Path

from rs_factory.engine.row_inputs import cell_fetcher
from rs_factory.engine.takes import file_hash, fingerprint
from rs_factory.errors import Text
from rs_factory.media.probe import mono_samples, probe
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.sheet.cells import key, means_none
from rs_factory.videos.values import Music, VideoProduct

SHIPPED = sorted(Path(__file__).with_name("tracks").iterdir())
# Longer than most videos, and short enough that a live band's tempo holds.
_SECONDS_HEARD = 40
_MUSIC = Text("The music", "เพลง")


def choose_track(product: VideoProduct, settings: Settings, scratch: Path) -> Path | None:
    tracks = _tracks(product, settings, scratch)
    if not tracks:
        return None
    # By a hash of the pair, so that adding a track to the folder changes the music of few products.
    track = max(tracks, key=lambda track: fingerprint([product.id, track]))
    probe(track, Text(f"{_MUSIC.en} ({track.name})", f"{_MUSIC.th} ({track.name})"), want="sound")
    return track


def with_beat(track: Path) -> Music:
    # This brings in numpy, which a row with no music should not wait for.
    from rs_factory.videos.music.tempo import RATE, find_beat

    beat, start = find_beat(mono_samples(track, RATE, _SECONDS_HEARD)) or (None, 0)
    return Music(file=track, title=track.stem, beat=beat, start=start)


def _tracks(product: VideoProduct, settings: Settings, scratch: Path) -> list[Path]:
    brand, typed = find_brand(settings, product.brand.key), product.music
    if track := brand.track_called(typed):
        reference, base = track, brand.path
    else:
        reference, base = (typed, settings.home) if typed else (brand.music, brand.path)
    if named := [each for each in SHIPPED if key(reference) in (key(each.name), key(each.stem))]:
        return named
    if means_none(reference):
        return []
    own = (
        cell_fetcher(settings).fetch(reference, _MUSIC, scratch, kind="sound", base=base) if reference else []
    )
    # A brand whose folder holds only copies of shipped tracks has not chosen any music.
    is_chosen = typed or brand.file.music or set(map(file_hash, own)) - set(map(file_hash, SHIPPED))
    return own if is_chosen else SHIPPED
