"""Declares the video pipeline and its steps for the engine."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from rs_factory.catalogue import facts
from rs_factory.engine.factory import Factory, Pipeline
from rs_factory.engine.row_inputs import PHOTOS
from rs_factory.engine.steps import FileRole, Gate, Provider, Route, Step, Summary, Watch
from rs_factory.errors import Language, RowError, Text
from rs_factory.media.fetch import local_files
from rs_factory.posting.schedule.planning import PostPlanning
from rs_factory.settings import Settings, sections
from rs_factory.settings.brands import find_brand
from rs_factory.sheet.cells import parse_language, picture_format, references
from rs_factory.sheet.table import Row
from rs_factory.text import detect
from rs_factory.upgrades.editions import give_editions
from rs_factory.upgrades.first_store import record_deliveries, record_store, version_assets
from rs_factory.upgrades.imports import sort_imports
from rs_factory.upgrades.records import complete_record, hold_back_remakes, leave_shops_cells
from rs_factory.upgrades.text_prices import parse_prices
from rs_factory.values import Links
from rs_factory.videos import costs, finishing, ingredients, posts, snapshot
from rs_factory.videos.columns import COLUMNS, products_table
from rs_factory.videos.footage import footage_for
from rs_factory.videos.footage.cutouts import Cutouts
from rs_factory.videos.pictures.step import make_pictures
from rs_factory.videos.posts import POSTS
from rs_factory.videos.render import ffmpeg
from rs_factory.videos.render.quality import CHECK_NAMES, LAYOUT_CHECKS, SOUND_CHECKS
from rs_factory.videos.script import writer_for
from rs_factory.videos.values import Footage, Pictures, Video, VideoProduct
from rs_factory.videos.voice import Narrator

# Each paid provider's pool and SDK.
_VENDORS = {
    "claude": ("anthropic", "anthropic"),
    "elevenlabs": ("elevenlabs", "elevenlabs.base_client"),
    "google": ("google_tts", "httpx"),
    "kling": ("fal", "fal_client"),
}


def _logo_files(settings: Settings, cell: str) -> list[Path]:
    try:
        brand = find_brand(settings, cell)
    except RowError:
        return []
    return local_files(settings, [brand.logo] if brand.logo else [], "image", brand.path)


_CLIPS = Watch(
    Text("a clip", "คลิป"), "clips", lambda settings, cell: local_files(settings, references(cell), "clip")
)
_RECORDING = Watch(
    facts.RECORDING,
    "voice",
    lambda settings, cell: local_files(settings, filter(None, [cell]), "sound"),
)
_LOGO = Watch(Text("the logo", "โลโก้"), "brand", _logo_files)


def _chosen(section: sections.Script | sections.Voice | sections.Footage) -> Provider:
    pool, sdk = _VENDORS.get(section.provider, (None, ""))
    return Provider(section.provider, pool, section.concurrency, sdk)


def _ffmpeg(settings: Settings) -> Provider:
    # A cluster's cores are not known here; each worker's `--slots` bounds the renders.
    cores = settings.queue.max_active if settings.cluster.broker_url else os.cpu_count()
    return Provider("ffmpeg", "render", settings.video.concurrency or cores or 1)


def _product_summary(product: VideoProduct) -> Summary:
    return {
        "product": product.name,
        "brand": product.brand.name,
        "price": product.price.shown(product.language),
        "language": product.language,
        "platforms": ", ".join(product.platforms),
        "photos": len(product.photos),
    }


def _footage_summary(footage: Footage) -> Summary:
    kinds = Counter("generated" if shot.generated else shot.kind for shot in footage.shots)
    return {"shots": ", ".join(f"{count} {kind}" for kind, count in kinds.items())}


def _video_summary(video: Video) -> Summary:
    return {
        **{f"play {cut.shape}, as delivered": FileRole(cut.shape) for cut in video.cuts},
        "picture": video.cuts[0].cover,
        "seconds": round(video.cuts[0].seconds, 1),
        "shapes": ", ".join(cut.shape for cut in video.cuts),
        "megabytes": round(sum(cut.file.stat().st_size for cut in video.cuts) / 1e6, 1),
    }


def _pictures_summary(pictures: Pictures) -> Summary:
    cover, *others = pictures.slides
    later = {f"slide {number}": slide.file for number, slide in enumerate(others, 2)}
    return {"picture": cover.file, **later, "format": pictures.format, "slides": len(pictures.slides)}


def _links_summary(links: Links) -> Summary:
    if len({file.platform for file in links.files}) == len(links.files):
        return {file.platform: file.link for file in links.files}
    return {f"open slide {number}": file.link for number, file in enumerate(links.files, 1)}


def _route(pictures: str, *skips: str, borrows: str = "") -> Route:
    noun = finishing.NOUNS[pictures]
    return Route(noun, lambda cells: picture_format(cells) == pictures, frozenset(skips), borrows)


def checks(factory: Factory, rows: Sequence[Row]) -> dict[str, Callable[[], str]]:
    """List the checks that `rs-factory doctor` runs."""
    settings = factory.settings
    return {
        "script": lambda: writer_for(settings).check(),
        "voice": lambda: Narrator(settings).check(_languages(settings, rows)),
        "footage": lambda: footage_for(settings, factory.clock).check(),
        "cut-outs": Cutouts(settings, factory.clock).check,
        "ffmpeg": lambda: ffmpeg.check(settings),
    }


def _languages(settings: Settings, rows: Sequence[Row]) -> set[Language]:
    """Return the languages that the rows are in or, with no rows, the shop's language."""
    found: set[Language] = set()
    for row in rows:
        with suppress(RowError):  # that row will be told when it runs
            if words := row["script"] or f"{row['product']} {row['description']}".strip():
                found.add(parse_language(row["language"]) or detect(words))
    return found or {settings.shop.language}


_GATE = Gate(
    # Two asset checks that list the measures, since each check costs Dagster 0.1 s.
    {
        "picture": [name for name in CHECK_NAMES + LAYOUT_CHECKS if name not in SOUND_CHECKS],
        "sound": SOUND_CHECKS,
    },
    finishing.measures,
    finishing.require_passed,
)

_STEPS = (
    Step(
        "product",
        Text("Row and photos", "ข้อมูลและรูปสินค้า"),
        snapshot.take_snapshot,
        _product_summary,
        lambda _: Provider("sheet"),
        watch=PHOTOS,
    ),
    Step(
        "script",
        Text("Script", "บทพูด"),
        ingredients.write_script,
        lambda script: {"script": script.text, "post_text": script.post_text, "author": script.author},
        lambda settings: _chosen(settings.script),
        redo_words="text words สคริปต์ สคริปท์ สคริป บท บทพูด",
    ),
    Step(
        "voiceover",
        Text("Voiceover", "เสียงพากย์"),
        ingredients.speak,
        lambda voiceover: {"speaker": voiceover.speaker, "seconds": round(voiceover.seconds, 1)},
        lambda settings: _chosen(settings.voice),
        redo_words="voice voice_over vo narration audio เสียง เสียงพากย์ เสียงพูด พากย์",
        watch=_RECORDING,
        previewed=True,
    ),
    Step(
        "footage",
        Text("Footage", "ภาพประกอบ"),
        ingredients.gather_footage,
        _footage_summary,
        lambda settings: _chosen(settings.footage),
        redo_words="shot shots clip clips kling ฟุตเทจ ภาพ คลิป ภาพเคลื่อนไหว",
        watch=_CLIPS,
        previewed=True,
    ),
    Step(
        "music",
        Text("Music", "เพลง"),
        ingredients.choose_music,
        lambda music: {"track": music.title or "none"},
    ),
    Step(
        "logo",
        Text("Logo", "โลโก้"),
        ingredients.fetch_logo,
        lambda logo: {"picture": logo.file or "none"},
        watch=_LOGO,
    ),
    Step(
        "video",
        Text("Editing", "ตัดต่อ"),
        finishing.make_video,
        _video_summary,
        _ffmpeg,
        redo_words="render วิดีโอ วีดีโอ วิดิโอ วีดิโอ ตัดต่อ",
        previewed=True,
        gate=_GATE,
    ),
    Step(
        "pictures",
        Text("Pictures", "ทำภาพ"),
        make_pictures,
        _pictures_summary,
        lambda settings: _ffmpeg(settings)._replace(name="python"),
        redo_words="picture slides carousel poster รูป ภาพสไลด์ สไลด์ โปสเตอร์",
        previewed=True,
        gate=Gate(
            {"layout": [name for name in LAYOUT_CHECKS if name != "reading_time"]},
            finishing.measures,
            finishing.require_passed,
        ),
    ),
    Step(
        "drive_link",
        Text("Delivery", "ส่งไฟล์"),
        finishing.deliver,
        _links_summary,
        lambda settings: Provider(settings.delivery.provider),
    ),
)

VIDEOS = Pipeline(
    name="videos",
    job="product_video",
    partitions="products",
    noun=finishing.NOUNS[""],
    namespace="",
    id_prefix="P-",
    columns=COLUMNS,
    table=products_table,
    steps=_STEPS,
    routes=(
        _route("", "pictures"),
        # Cut-outs from fal are takes of the footage, so that a video and its pictures share them.
        *(
            _route(name, "voiceover", "footage", "music", "video", borrows="footage")
            for name in ("carousel", "poster")
        ),
    ),
    text_step="script",
    row_budget="per_video",
    price=snapshot.price_row,
    reviews=lambda settings, brand: find_brand(settings, brand).file.review,
    uses_public_text=lambda settings: settings.script.provider != "template",
    cancel_job=lambda factory, job: footage_for(factory.settings, factory.clock).cancel(job),
    displays=posts.delivered,
    previews=posts.previewed,
    choices=costs.choices,
    checks=checks,
    follow_up=PostPlanning(POSTS),
    migrations=(
        record_store,
        record_deliveries,
        parse_prices,
        version_assets,
        leave_shops_cells,
        hold_back_remakes,
        give_editions,
        sort_imports,
    ),
    complete_record=complete_record,
)
