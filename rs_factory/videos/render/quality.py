"""Checks a finished video's quality by measuring the file itself, whatever the renderer reports."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from rs_factory.design.geometry import Box
from rs_factory.settings import Settings
from rs_factory.values import Check
from rs_factory.videos.render.ffmpeg import Ffmpeg, tail

CHECK_NAMES = (
    "streams",
    "frame_size",
    "duration",
    "loudness",
    "true_peak",
    "no_black",
    "no_freeze",
    "no_silence",
    "clean_decode",
)
# What is measured of a format's layouts, from the geometry that was drawn.
LAYOUT_CHECKS = ("product_clear", "text_whole", "contrast", "type_size", "safe_zone", "reading_time")
SOUND_CHECKS = ("loudness", "true_peak", "no_silence")

_STREAMS = "h264 yuv420p, aac 48000 Hz stereo"
_WHOLE_FRAME = Box(0, 0, 1, 1)
_MAX_DRIFT_SECONDS = 0.15
_BLACK_SECONDS, _FREEZE_SECONDS, _SILENCE_SECONDS = 0.5, 2.5, 4

TARGET_LUFS = -14.0
MAX_PEAK_DB = -1.0


@dataclass(frozen=True)
class Expected:
    """What the quality checks expect of a finished file."""

    size: tuple[int, int]
    seconds: float
    # The end card may stand still, and be silent if there is no music.
    card_seconds: float = 0
    # Where the material is, in shares of the frame, if a theme around it would hide that it is black.
    window: Box = _WHOLE_FRAME
    # Whether the material itself should be moving.
    filmed: bool = False


def inspect(file: Path, expected: Expected, settings: Settings) -> tuple[Check, ...]:
    """Return one Check for each of CHECK_NAMES, in that order. A broken file fails them, and raises nothing."""
    import ffmpeg

    from rs_factory.media.sound import loudness_of_mp4

    runner = Ffmpeg(settings, file.parent)
    # Deblocking is a third of the cost of decoding, and changes nothing that is looked for here.
    frames = ffmpeg.input(str(file.absolute()), f="mp4", skip_loop_filter="all").video
    small = frames.filter("scale", 160, 160, flags="neighbor")
    box, freeze = expected.window.scaled(160), {"n": 0.0004, "d": _FREEZE_SECONDS}
    picture = (
        (small if expected.filmed else small.filter("freezedetect", **freeze))
        .filter("crop", *map(int, (box.width, box.height, box.left, box.top)))
        .filter("blackdetect", d=_BLACK_SECONDS, pix_th=0.05)
    )
    picture = picture.filter("freezedetect", **freeze) if expected.filmed else picture
    sound = ffmpeg.input(str(file.absolute()), f="mp4").audio.filter(
        "silencedetect", n="-55dB", d=_SILENCE_SECONDS
    )
    with runner.in_background(2) as pool:
        listening = pool.submit(runner.attempt, sound.output("-", f="null"), level="level+info")
        metering = pool.submit(loudness_of_mp4, file)
        seen, picture_log = runner.attempt(picture.output("-", f="null"), level="level+info")
        (heard, sound_log), loudness = listening.result(), metering.result()

    errors = re.findall(r"\[(?:error|fatal)\] (.*)|(corrupt .*)", picture_log + sound_log)
    before_card = expected.seconds - expected.card_seconds
    verdicts = {
        **_container_verdicts(file, expected),
        "loudness": (abs(loudness.lufs - TARGET_LUFS) <= 1, f"{loudness.lufs:.1f} LUFS"),
        "true_peak": (-math.inf < loudness.peak_db <= MAX_PEAK_DB, f"{loudness.peak_db:.1f} dBTP"),
        "no_black": _no_interval("black", picture_log, read=seen),
        "no_freeze": _no_interval("freeze", picture_log, read=seen, until=before_card - _FREEZE_SECONDS),
        "no_silence": _no_interval("silence", sound_log, read=heard, until=before_card - _SILENCE_SECONDS),
        "clean_decode": (seen and heard and not errors, tail("\n".join(map("".join, errors))) or "no errors"),
    }
    return tuple(
        Check(name=name, passed=verdicts[name][0], measured=verdicts[name][1]) for name in CHECK_NAMES
    )


def _no_interval(kind: str, log: str, *, read: bool, until: float = float("inf")) -> tuple[bool, str]:
    starts = [start for start in map(float, re.findall(rf"{kind}_start: ?([-\d.e]+)", log)) if start < until]
    if starts:
        return False, f"{kind} from {max(starts[0], 0):.1f} s"
    return read, "none" if read else "unreadable"


def _container_verdicts(file: Path, expected: Expected) -> dict[str, tuple[bool, str]]:
    import av

    try:
        with av.open(str(file.absolute()), format="mp4", metadata_errors="ignore") as container:
            kinds = [stream.type for stream in container.streams if stream.codec_context]
            if sorted(kinds) != ["audio", "video"]:
                return dict.fromkeys(CHECK_NAMES[:3], (False, f"streams: {', '.join(kinds) or 'none'}"))
            video, audio = container.streams.video[0], container.streams.audio[0]
            codecs = (
                f"{video.codec_context.name} {video.codec_context.pix_fmt}, "
                f"{audio.codec_context.name} {audio.rate} Hz {audio.layout.name}"
            )
            size, square = (video.width, video.height), video.sample_aspect_ratio in (None, 1)
            # Counted from the packets, since the index of a file that is cut off still promises them all.
            lengths = {"video": 0.0, "audio": 0.0}
            for packet in container.demux():
                lengths[packet.stream.type] += float((packet.duration or 0) * (packet.time_base or 0))
    except av.FFmpegError as error:
        return dict.fromkeys(CHECK_NAMES[:3], (False, str(error.strerror)))
    return {
        "streams": (codecs == _STREAMS, codecs),
        "frame_size": (
            size == expected.size and square,
            "{}x{}".format(*size) + ("" if square else ", pixels not square"),
        ),
        "duration": (
            all(abs(length - expected.seconds) <= _MAX_DRIFT_SECONDS for length in lengths.values()),
            f"picture {lengths['video']:.2f} s, sound {lengths['audio']:.2f} s, "
            f"timeline {expected.seconds:.2f} s",
        ),
    }
