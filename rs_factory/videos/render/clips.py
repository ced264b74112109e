"""Builds the filter graphs that decode a clip into BT.709 frames at the video's rate."""

import uuid

import ffmpeg
from PIL import Image

from rs_factory.design.geometry import Box
from rs_factory.media.probe import SAFE_INPUT, MediaInfo
from rs_factory.videos.render.ffmpeg import Ffmpeg, Stream
from rs_factory.videos.render.sources import MediaSource

BT709 = {"out_color_matrix": "bt709", "out_range": "tv"}
_HDR_TRANSFERS = {16: "smpte2084", 18: "arib-std-b67"}


def poster(source: MediaSource, longest_side: float, runner: Ffmpeg) -> Image.Image:
    """Return the first frame of a clip that is not dark."""
    clip, file = source.clip, runner.folder / f"poster-{uuid.uuid4().hex[:8]}.ppm"
    assert clip is not None
    shrink = min(longest_side / max(clip.width, clip.height), 1)
    size = round(clip.width * shrink / 2 + 0.5) * 2, round(clip.height * shrink / 2 + 0.5) * 2
    frames = ffmpeg.input(str(source.file.absolute()), **SAFE_INPUT)[str(clip.stream)]
    first = in_bt709(frames.filter("trim", start=clip.dark_seconds), clip, size)
    runner.run(first.filter("scale", in_color_matrix="bt709").output(file.name, vframes=1), source.label)
    with Image.open(file) as picture:
        return picture.convert("RGB")


def decoded(source: MediaSource, first: int, last: int, fps: int, *, threads: int) -> Stream:
    """Decode frames `first` to `last`, counted from the very start of the clip. Any `first` but 0 seeks."""
    assert source.clip is not None
    start = {"ss": f"{(first - 0.25) / fps:.4f}"} if first else {}
    file = ffmpeg.input(str(source.file.absolute()), threads=threads, **start, **SAFE_INPUT)
    return (
        file[str(source.clip.stream)]
        .filter("setpts", "PTS-STARTPTS")
        .filter("fps", fps)
        # A clip of variable rate may end a few frames before its stated length.
        .filter("tpad", stop_mode="clone", stop=last - first)
        .filter("trim", end_frame=last - first)
    )


def trimmed(frames: Stream, start: int, end: int) -> Stream:
    return frames.filter("trim", start_frame=start, end_frame=end).filter("setpts", "PTS-STARTPTS")


def cropped(frames: Stream, part: Box) -> Stream:
    """Crop the frames to `part`, which is in shares of the clip's width and height."""
    size = f"max(iw*{part.width:.5f},2)", f"max(ih*{part.height:.5f},2)"
    return frames.filter("crop", *size, f"iw*{part.left:.5f}", f"ih*{part.top:.5f}")


def in_bt709(frames: Stream, clip: MediaInfo, size: tuple[int, int]) -> Stream:
    if transfer := _HDR_TRANSFERS.get(clip.transfer):
        # Tone mapping is slow, so it waits until the picture is small. Reference white is 203 nits.
        return (
            frames.filter("scale", *(side + side % 2 for side in size))
            .filter("zscale", tin=transfer, min="bt2020nc", pin="bt2020", t="linear", npl=203)
            .filter("format", "gbrpf32le")
            .filter("zscale", p="bt709")
            .filter("tonemap", "mobius", param=0.5, peak=5, desat=0)
            .filter("zscale", t="bt709", m="bt709", r="tv")
            .filter("format", "yuv420p")
        )
    scaled = frames.filter("scale", *size, in_color_matrix=clip.matrix_name, **BT709)
    return scaled.filter("format", "yuv420p")
