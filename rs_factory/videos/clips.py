"""Converts an unusual clip (interlaced, transparent and so on) to a plain MP4 once, for every renderer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import ffmpeg

from rs_factory.engine.takes import Takes, file_hash
from rs_factory.errors import Text
from rs_factory.media.probe import SAFE_INPUT, MediaInfo, probe
from rs_factory.settings import Settings
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.values import Footage, Shot

# No video is longer than its longest voice recording.
_LONGEST_SECONDS = 300
_LONGEST_SIDE = 2560

# ffmpeg's own decoders for WebM drop the alpha, which is stored beside the picture.
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}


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
    label = Text(f"the clip {shot.file.name}", f"คลิป {shot.file.name} ")
    clip = probe(shot.file, label, want="clip")
    if (odd := _find_oddities(shot.file, clip.stream)) is None:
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


@dataclass(frozen=True)
class Oddities:
    # The size or pixel format changes midway, as in a video call or a screen recording.
    changes: bool = False
    interlaced: bool = False
    transparent: bool = False
    # The decoder that must be asked for by name, if any.
    decoder: str = ""


def _find_oddities(file: Path, stream_index: int) -> Oddities | None:
    """Return the oddities of a clip that has passed the probe, or None for an ordinary clip."""
    with av.open(str(file.absolute()), options=dict(SAFE_INPUT), metadata_errors="ignore") as container:
        stream = container.streams[stream_index]
        tags = {name.lower(): value for name, value in stream.metadata.items()}
        decoder = _ALPHA_DECODERS.get(stream.codec_context.name, "") if tags.get("alpha_mode") == "1" else ""
        forms, interlaced, transparent = set(), False, bool(decoder)
        for frame in _key_frames(container, stream):
            forms.add((frame.width, frame.height, frame.format.name))
            interlaced |= bool(frame.interlaced_frame)
            if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
                transparent = transparent or bool(frame.to_ndarray(format="rgba")[..., 3].min() < 250)
    found = Oddities(len(forms) > 1, interlaced, transparent, decoder)
    return None if found == Oddities() else found


def _key_frames(container: av.container.InputContainer, stream: av.stream.Stream) -> Iterator[av.VideoFrame]:
    """Decode the key frames, where alone a picture can change form. If all are key frames, decode a sample."""
    # Worker threads that log through Python can deadlock with the thread that waits for them.
    stream.codec_context.thread_count = 1
    in_a_row = 0
    for packet in container.demux(stream):
        in_a_row = in_a_row + 1 if packet.is_keyframe else 0
        # The second may be the other field of the first, and an empty packet flushes the decoder.
        if in_a_row % 30 in (1, 2) or not packet.size:
            with suppress(av.FFmpegError):
                yield from (frame for frame in packet.decode() if isinstance(frame, av.VideoFrame))
