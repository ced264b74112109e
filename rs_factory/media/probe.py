"""Measures a clip or a sound with PyAV, because the bundled ffmpeg comes with no ffprobe."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rs_factory.errors import RowError, Text

if TYPE_CHECKING:
    import numpy as np
    from av import VideoFrame
    from av.container import InputContainer
    from av.stream import Stream
    from numpy.typing import NDArray
    from PIL.Image import Image

MAX_SECONDS = 30 * 60
MAX_PIXELS = 8192 * 4352
_BLACK = 24
_MATRICES = {1: "bt709", 5: "bt601", 6: "bt601", 9: "bt2020", 10: "bt2020"}

# ffmpeg picks a reader by content, and those for playlists open whatever the file names. None is listed here.
SAFE_INPUT = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,gif,mp3,wav,w64,flac,aac,aiff,amr,caf",
}

_UNREADABLE = Text("is damaged, or is not a video or sound file", "เสียหาย หรือไม่ใช่ไฟล์วิดีโอหรือไฟล์เสียง")
_CUT_OFF = Text("is cut off before its end", "เป็นไฟล์ที่มาไม่ครบ")
_LACKS = {"clip": Text("has no moving picture", "ไม่มีภาพเคลื่อนไหว"), "sound": Text("has no sound", "ไม่มีเสียง")}
_REPLACE = Text("Replace it", "กรุณาเปลี่ยนไฟล์")
_CONVERT = {
    "clip": Text("Save it as MP4", "กรุณาบันทึกเป็น MP4"),
    "sound": Text("Save it as MP3 or M4A", "กรุณาบันทึกเป็น MP3 หรือ M4A"),
}
_TOO_LONG = Text(f"is longer than {MAX_SECONDS // 60} minutes", f"ยาวเกิน {MAX_SECONDS // 60} นาที")
_TOO_LARGE = Text("has a picture larger than 8K", "มีภาพใหญ่กว่า 8K")


@dataclass(frozen=True)
class MediaInfo:
    """The facts of one stream. A clip's size is as it is shown: upright, and in square pixels."""

    seconds: float
    width: int = 0
    height: int = 0
    has_sound: bool = False
    stream: int = 0
    fps: float = 0
    # As ITU-T H.273 numbers them, where 2 means that the file does not say.
    matrix: int = 2
    transfer: int = 2
    # How long the clip takes to fade in from black.
    dark_seconds: float = 0

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (16, 18)

    @property
    def matrix_name(self) -> str:
        """The colour matrix. When a file names none, players assume BT.709 for HD and BT.601 below it."""
        return _MATRICES.get(self.matrix, "bt709" if min(self.width, self.height) > 576 else "bt601")


class _Unusable(Exception):
    def __init__(self, fault: Text, detail: str = "") -> None:
        self.fault, self.detail = fault, detail


class _Unsupported(_Unusable):
    def __init__(self, detail: str) -> None:
        super().__init__(Text("is in a format that is not supported", "เป็นไฟล์ชนิดที่ระบบไม่รองรับ"), detail)


def probe(path: Path, label: Text, *, want: Literal["clip", "sound"]) -> MediaInfo:
    """Measure a file by its packets and first frame. Raise RowError, naming `label`, if it is unusable."""
    try:
        with _opened(path) as container:
            stream = _wanted_stream(container, want)
            info = _first_frame(container, stream)
        with _opened(path) as container:
            return replace(info, seconds=_length(container, container.streams[info.stream]))
    except _Unusable as unusable:
        remedy = _CONVERT[want] if isinstance(unusable, _Unsupported) else _REPLACE
        raise RowError.to_mend(
            f"{label.en} {unusable.fault.en}. {remedy.en}",
            f"{label.th} {unusable.fault.th} {remedy.th}",
            detail=unusable.detail,
        ) from None


def key_frames(clip: Path, most: int, longest_side: int) -> list[Image]:
    """Return small upright key frames from along a clip that has been probed. They cost little to decode."""
    from av import VideoFrame
    from PIL.Image import fromarray

    info, frames = probe(clip, Text("A clip", "คลิป"), want="clip"), {}
    shrink = min(longest_side / max(info.width, info.height), 1)
    size = max(round(info.width * shrink), 1), max(round(info.height * shrink), 1)
    with suppress(_Unusable), _opened(clip) as container:
        stream = container.streams[info.stream]
        stream.codec_context.thread_count = 1
        for number in range(most):
            if number:
                container.seek((container.start_time or 0) + int(1e6 * info.seconds * number / (most - 1)))
            frame = next((frame for packet in container.demux(stream) for frame in packet.decode()), None)
            if isinstance(frame, VideoFrame) and frame.pts not in frames:
                picture = fromarray(frame.to_ndarray(format="rgb24"))
                frames[frame.pts] = picture.rotate(frame.rotation, expand=True).resize(size)
    return list(frames.values())


def mono_samples(sound: Path, rate: int, seconds: float) -> NDArray[np.float32]:
    """Decode the start of a sound that has been probed, as far as it can be read."""
    import numpy as np
    from av import AudioFrame, AudioResampler

    resampler, parts = AudioResampler("flt", "mono", rate), [np.zeros(0, np.float32)]
    with suppress(_Unusable, ValueError), _opened(sound) as container:
        packets = container.demux(_wanted_stream(container, "sound"))
        for frame in (frame for packet in packets for frame in packet.decode()):
            assert isinstance(frame, AudioFrame)
            parts += [each.to_ndarray()[0].astype(np.float32) for each in resampler.resample(frame)]
            if (seconds := seconds - frame.samples / frame.rate) < 0:
                break
    return np.concatenate(parts)


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    import av
    import av.logging

    level = av.logging.get_level()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    with av.logging.Capture(local=False) as log:
        try:
            with av.open(str(path.absolute()), options=dict(SAFE_INPUT), metadata_errors="ignore") as file:
                yield file
        except av.FFmpegError as error:
            if known := [reader for _, reader, message in log if "not on whitelist" in message]:
                raise _Unsupported(f"{known[0]}: format not on whitelist") from None
            words = dict.fromkeys([*(message.strip() for _, _, message in log[-3:]), str(error.strerror)])
            raise _Unusable(_UNREADABLE, "; ".join(words)) from None
        finally:
            av.logging.set_level(level)


def _wanted_stream(container: InputContainer, want: Literal["clip", "sound"]) -> Stream:
    from av.stream import Disposition

    if (container.duration or 0) > MAX_SECONDS * 1_000_000:
        raise _Unusable(_TOO_LONG)
    pictures = [s for s in container.streams.video if Disposition.attached_pic not in s.disposition]
    streams = pictures if want == "clip" else container.streams.audio
    if not (readable := [s for s in streams if s.codec_context]):
        raise _Unsupported("there is no decoder for its codec") if streams else _Unusable(_LACKS[want])
    if want == "clip" and any(s.width * s.height > MAX_PIXELS for s in pictures if s.codec_context):
        raise _Unusable(_TOO_LARGE)
    return readable[0]


def _first_frame(container: InputContainer, stream: Stream) -> MediaInfo:
    from av import VideoFrame, VideoStream

    # Worker threads that log through Python can deadlock with the thread that waits for them.
    stream.codec_context.thread_count = 1
    frames = (frame for packet in container.demux(stream) for frame in packet.decode())
    if (frame := next(frames, None)) is None:
        raise _Unusable(_CUT_OFF, "no frame could be decoded")
    info = MediaInfo(seconds=0, has_sound=bool(container.streams.audio), stream=stream.index)
    if not (isinstance(frame, VideoFrame) and isinstance(stream, VideoStream)):
        return info
    size = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height
    width, height = size[::-1] if round(frame.rotation / 90) % 2 else size
    return replace(
        info,
        width=width,
        height=height,
        fps=float(stream.average_rate or stream.guessed_rate or 0),
        matrix=frame.colorspace,
        transfer=stream.codec_context.color_trc,
        dark_seconds=_dark_seconds(frame, frames),
    )


def _dark_seconds(first: VideoFrame, rest: Iterator[Any]) -> float:
    """Return how long a clip takes to fade in: 0 if it opens on a picture, or stays dark through its opening."""
    brightest, lit_at = 0, 0.0
    for frame in itertools.islice(itertools.chain([first], rest), 120):
        level = max(bytes(frame.reformat(64, 16, "gray").planes[0]))
        if frame is first and level > _BLACK:
            return 0
        if level > max(brightest * 1.02, _BLACK):
            brightest, lit_at = level, (frame.time or 0) - (first.time or 0)
        elif brightest:
            break
    return lit_at


def _length(container: InputContainer, stream: Stream) -> float:
    """Measure a stream's length from its packets, since the header of a cut-off file still gives the full length."""
    spans: dict[int, tuple[float, float]] = {}
    count, torn = 0, False
    for packet in container.demux():
        if packet.stream is stream and packet.size:
            count, torn = count + 1, packet.is_corrupt
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None and packet.time_base:
            start, end = (float((stamp + by) * packet.time_base) for by in (0, packet.duration or 0))
            first, last = spans.get(packet.stream.index, (start, end))
            spans[packet.stream.index] = min(first, start), max(last, end)
    first, last = spans.get(stream.index, (0, 0))
    seconds = last - max(first, 0)
    whole = max((end for _, end in spans.values()), default=0) - max(container.start_time or 0, 0) / 1e6
    promised = _promised_seconds(container, stream)
    if (torn and container.format.name != "wav") or whole < promised - max(0.25, promised * 0.02):
        raise _Unusable(_CUT_OFF, f"partial file: it ends at {whole:.1f} s of {promised:.1f} s")
    if seconds <= 0 or count < (2 if stream.type == "video" else 1):
        raise _Unusable(_LACKS["clip" if stream.type == "video" else "sound"])
    if seconds > MAX_SECONDS:
        raise _Unusable(_TOO_LONG)
    return seconds


def _promised_seconds(container: InputContainer, stream: Stream) -> float:
    seconds = (container.duration or 0) / 1e6
    if container.format.name in ("mp3", "aac"):
        # With no header that counts the frames, the length is a guess from the size and promises nothing.
        guessed = seconds * (stream.codec_context.bit_rate or 0) / 8 <= (container.size or 0) * 1.02
        return 0 if guessed else seconds
    return seconds
