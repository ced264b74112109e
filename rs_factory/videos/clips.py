"""Converts an unusual clip (interlaced, transparent and so on) to a plain MP4 once, for every renderer."""

from pathlib import Path

import ffmpeg

from rs_factory.engine.takes import Takes, file_hash
from rs_factory.errors import Text
from rs_factory.media.probe import SAFE_INPUT, MediaInfo, probe
from rs_factory.settings import Settings
from rs_factory.videos.values import Footage, Shot

# No video is longer than its longest voice recording.
_LONGEST_SECONDS = 300
_LONGEST_SIDE = 2560


def with_plain_clips(
    footage: Footage, backdrop: str, takes: Takes, settings: Settings, scratch: Path
) -> Footage:
    """Replace each unusual clip with a plain MP4. Transparent parts are filled with the colour `backdrop`."""
    shots = (
        _plain(shot, backdrop, takes, settings, scratch)
        if shot.kind == "clip" and not shot.generated
        else shot
        for shot in footage.shots
    )
    return footage.replace(shots=tuple(shots))


def _plain(shot: Shot, backdrop: str, takes: Takes, settings: Settings, scratch: Path) -> Shot:
    from rs_factory.media.oddities import find_oddities
    from rs_factory.videos.render.ffmpeg import Ffmpeg

    label = Text(f"the clip {shot.file.name}", f"คลิป {shot.file.name} ")
    clip = probe(shot.file, label, want="clip")
    if (odd := find_oddities(shot.file, clip.stream)) is None:
        return shot

    def convert() -> Shot:
        decoder = {"vcodec": odd.decoder} if odd.decoder else {}
        source = ffmpeg.input(str(shot.file.absolute()), t=_LONGEST_SECONDS, **decoder, **SAFE_INPUT)
        frames, (width, height) = source[str(clip.stream)], _even_size(clip)
        if odd.interlaced:
            frames = frames.filter("bwdif", mode="send_frame", deint="interlaced")
        if odd.transparent:
            copies = frames.filter("format", "rgba").split()
            ground = copies[0].filter("drawbox", color=backdrop, t="fill", replace=1)
            frames = ground.overlay(copies[1], format="rgb")
        fit = f"min({width}/dar,{height})"
        frames = (
            frames.filter("scale", f"round({fit}*dar/2)*2", f"round({fit}/2)*2", **_colours(clip))
            .filter("format", "yuv420p10le" if clip.is_hdr else "yuv420p")
            .filter("pad", width, height, -1, -1, color=backdrop)
            .filter("setsar", 1)
        )
        file = scratch.absolute() / f"plain-{file_hash(shot.file)}.mp4"
        tags = {} if clip.is_hdr else {"colorspace": "bt709", "color_range": "tv"}
        Ffmpeg(settings, scratch).run(
            frames.output(str(file), vcodec="libx264", preset="veryfast", crf=16, **tags), label
        )
        return Shot(file=file, kind="clip")

    plain = takes.reuse_or_make({"clip": shot.file, "backdrop": backdrop}, Shot, convert)
    return shot.replace(file=plain.file)


def _even_size(clip: MediaInfo) -> tuple[int, int]:
    shrink = min(_LONGEST_SIDE / max(clip.width, clip.height), 1)
    return max(round(clip.width * shrink / 2), 1) * 2, max(round(clip.height * shrink / 2), 1) * 2


def _colours(clip: MediaInfo) -> dict[str, str]:
    """Return the scale filter's options for BT.709. An HDR clip gets none, as the renderer tone-maps it."""
    if clip.is_hdr:
        return {}
    return {"in_color_matrix": clip.matrix_name, "out_color_matrix": "bt709", "out_range": "tv"}
