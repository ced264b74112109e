"""Holds the five steps that make a video's ingredients: script, voiceover, footage, music and logo."""

from collections.abc import Sequence
from pathlib import Path

from rs_factory.engine.stored_takes import LookupTakes, NotBought, StoredTakes
from rs_factory.engine.work import Work
from rs_factory.errors import RowError, Text
from rs_factory.media.fetch import Fetcher
from rs_factory.media.logos import read_logo
from rs_factory.media.probe import probe
from rs_factory.settings import Settings
from rs_factory.settings.brands import find_brand
from rs_factory.sheet.cells import means_none, picture_format
from rs_factory.upgrades.first_voice import undelivered_voice
from rs_factory.videos import previews
from rs_factory.videos.footage import footage_for
from rs_factory.videos.footage.cutouts import Cutouts
from rs_factory.videos.footage.from_sources import from_sources
from rs_factory.videos.footage.own import own_shots
from rs_factory.videos.footage.subjects import with_subjects
from rs_factory.videos.music import choose_track, with_beat
from rs_factory.videos.reading import for_reading
from rs_factory.videos.script import writer_for
from rs_factory.videos.values import Footage, Logo, Music, Script, Shot, VideoProduct, Voiceover
from rs_factory.videos.voice import Narrator
from rs_factory.videos.voice.local import why_silent
from rs_factory.videos.voice.recording import fetch_recording

_CLIP = Text("A clip", "คลิป")
_LOGO = Text("The brand's logo", "โลโก้ของแบรนด์")


def write_script(work: Work, product: VideoProduct) -> Script:
    """What is said and shown, and the text to post with it."""
    last = work.factory.store.load(product.id, "script", Script, work.scratch)
    script = writer_for(work.settings).write(product, work.takes("script"), last)
    is_directed = product.script.strip() or product.video_seconds or picture_format(product.facts)
    return (
        for_reading(script, product) if _has_no_voice(product, work.settings) and not is_directed else script
    )


def _has_no_voice(product: VideoProduct, settings: Settings) -> bool:
    return (
        not product.voice
        and settings.voice.provider == "local"
        and bool(why_silent(settings, product.language))
    )


def speak(work: Work, product: VideoProduct, script: Script) -> Voiceover:
    """The script, spoken, with the time of every word."""
    settings, takes = previews.settings_for(work), work.takes("voiceover")
    narrator = Narrator(settings)
    if settings.voice.provider == "elevenlabs" and (
        kept := undelivered_voice(work, script.lines, takes.number, Voiceover)
    ):
        stored = LookupTakes(StoredTakes(work.factory, product.id, "voiceover", work.scratch), [])
        try:
            narrator.narrate(script, product, stored, work.scratch)
        except NotBought:
            return kept
    return narrator.narrate(script, product, takes, work.scratch)


def gather_footage(work: Work, product: VideoProduct) -> Footage:
    """The shots to cut from. It does not depend on the script, so mending a word buys no footage."""
    from rs_factory.videos.clips import with_plain_clips  # late, since it loads PyAV

    footage = from_sources(work.factory, product, work.scratch)
    will_be_generated = not footage and work.preview and work.settings.footage.provider != "photos"
    if will_be_generated and not product.photos and not product.clips:
        return Footage(shots=(Shot(file=previews.backdrop(product.brand, work.scratch), kind="still"),))
    settings, takes = previews.settings_for(work), work.takes("footage")
    footage = footage or footage_for(settings, work).shoot(product, takes, work.scratch)
    footage = with_plain_clips(footage, product.brand.background_colour, takes, settings, work.scratch)
    return footage if settings.video.style == "loop" else with_cutouts_and_subjects(work, product, footage)


def with_cutouts_and_subjects(work: Work, product: VideoProduct, footage: Footage) -> Footage:
    settings = previews.settings_for(work)
    sources = filter(None, [product.variant_of, *(item.id for item in product.items)])
    stored_cutouts = [StoredTakes(work.factory, row_id, "cutouts", work.scratch) for row_id in sources]
    cutouts = Cutouts(settings, work, stored_cutouts)
    footage = cutouts.add_to(footage, work.takes, work.scratch)
    return with_subjects(footage, product, settings.finder, settings.home, work.takes("cutouts"))


def choose_music(work: Work, product: VideoProduct) -> Music:
    """The row's track, or one of its brand's or the factory's, with its beat."""
    track = choose_track(product, work.settings, work.scratch)
    return with_beat(track) if track else Music(file=None)


def fetch_logo(work: Work, product: VideoProduct) -> Logo:
    """The brand's logo as it is now, so that a backfill of this step brings in a new one."""
    return logo_of(product, work.settings, work.scratch)


def logo_of(product: VideoProduct, settings: Settings, scratch: Path) -> Logo:
    brand = find_brand(settings, product.brand.key)
    if not brand.logo or means_none(brand.logo):
        return Logo(file=None)
    logo, *_ = Fetcher(settings).fetch(brand.logo, _LOGO, scratch, kind="image", base=brand.path)
    picture, notes = read_logo(logo, _LOGO)
    return Logo(file=picture, notes=notes)


def check_own_files(work: Work, product: VideoProduct) -> None:
    """Check the row's music, logo, recording and clips before any purchase, as their steps run beside paid ones."""
    settings = work.settings
    fetch_logo(work, product)
    if picture_format(product.facts):
        return
    track = choose_track(product, settings, work.scratch)
    footage = from_sources(work.factory, product, work.scratch)
    shots = footage.shots if footage else own_shots(product, work.scratch, settings)
    if product.voice:
        fetch_recording(product, work.scratch, settings)
    if _has_no_voice(product, settings) and not track and not has_own_sound(shots):
        raise would_be_silent()


def has_own_sound(shots: Sequence[Shot]) -> bool:
    clips = (shot.file for shot in shots if shot.kind == "clip" and not shot.generated)
    return any(probe(clip, _CLIP, want="clip").has_sound for clip in clips)


def would_be_silent() -> RowError:
    return RowError.to_mend(
        "This row has no voice and no music, so its video would be silent. Put a recording in the voice cell "
        "or give it music",
        "แถวนี้ไม่มีทั้งเสียงพากย์และเพลง วิดีโอจะไม่มีเสียง กรุณาใส่ไฟล์เสียงพากย์หรือเพลง",
    )
