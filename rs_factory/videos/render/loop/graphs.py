"""Builds the filter graphs that turn a still or a stretch of a clip into frames of the video."""

import math
from collections.abc import Sequence

import ffmpeg

from rs_factory.design.geometry import Box
from rs_factory.media.probe import MediaInfo
from rs_factory.videos.render import clips
from rs_factory.videos.render.ffmpeg import Stream
from rs_factory.videos.render.loop.stills import placed
from rs_factory.videos.render.loop.timeline import Scene

# A zoom that went on for so long would close in to a point.
_ZOOM_SECONDS = 30


def zoom_of(scene: Scene, fps: int) -> float:
    """Return the share of its widest view that a still shows at its closest."""
    return 1 - scene.frames / (_ZOOM_SECONDS * fps)


def stretched_size(size: tuple[int, int], fps: int) -> tuple[int, int]:
    """Return the size that a still is stretched to before its zoom, which squeezes it back.

    A zoom jitters when its crop is rounded. At this size every edge moves by whole pixels in every frame.
    """
    steps = _ZOOM_SECONDS * fps
    across, down = (2 * math.ceil(side / (steps * 0.83) / 2) for side in size)
    return across * steps, down * steps


def zoomed_still(file: str, scene: Scene, size: tuple[int, int], fps: int) -> Stream:
    steps = _ZOOM_SECONDS * fps
    across, down = (side // steps for side in stretched_size(size, fps))
    step = f"({scene.frames - 1}-on)" if scene.outward else "on"
    # zoompan crops colour only at every other pixel, so each plane is zoomed alone, as grey.
    planes = _converted(ffmpeg.input(file), "yuv440p").filter_multi_output("extractplanes", "y+u+v")
    zoomed = [
        planes[index]
        .filter(
            "zoompan",
            z=f"{steps}/({steps}.05-{step})",
            x=f"{across // 2}*{step}",
            y=f"{down // 4 * 2 // smaller}*{step}",
            d=scene.frames,
            s=f"{size[0] // smaller}x{size[1] // smaller}",
            fps=fps,
        )
        .filter("setsar", 1)
        for index, smaller in enumerate((1, 2, 2))
    ]
    merged = ffmpeg.filter(zoomed, "mergeplanes", map1s=1, map2s=2, format="yuv420p")
    return merged.filter("setparams", range="tv", colorspace="bt709")


def with_logo(pictures: Sequence[Stream], logo: str, left: int, top: int) -> list[Stream]:
    copies = _converted(ffmpeg.input(logo), "yuva420p").split()
    return [picture.overlay(copies[index], x=left, y=top) for index, picture in enumerate(pictures)]


def with_captions(picture: Stream, playlist: str, left: int, top: int, fps: int) -> Stream:
    """Overlay the pictures of a CaptionTrack's playlist, in which a second stands for a frame."""
    captions = _converted(ffmpeg.input(playlist, f="concat"), "yuva420p")
    return picture.overlay(captions.filter("settb", f"1/{fps}").filter("setpts", "round(T)"), x=left, y=top)


def decoded(scenes: Sequence[Scene], fps: int, *, threads: int, seek: bool) -> list[Stream]:
    """Return the frames of several scenes of one clip, which is decoded once for them all."""
    clip = scenes[0].source.clip
    assert clip is not None
    dark = round(clip.dark_seconds * fps)
    spans = [(dark + scene.offset - scene.dissolve, dark + scene.offset + scene.frames) for scene in scenes]
    first, last = min(spans)[0] if seek else 0, max(end for _, end in spans)
    copies = clips.decoded(scenes[0].source, first, last, fps, threads=threads).split()
    return [clips.trimmed(copies[n], begin - first, end - first) for n, (begin, end) in enumerate(spans)]


def framed_clip(frames: Stream, scene: Scene, view: Box, size: tuple[int, int], fps: int) -> Stream:
    """Crop a clip's frames to the view, which is given in shares of the clip's width and height."""
    assert scene.source.clip is not None
    framed = _framed(frames, scene.source.clip, view, size)
    return _dissolved(framed, scene, fps) if scene.dissolve else framed


def _framed(frames: Stream, clip: MediaInfo, view: Box, size: tuple[int, int]) -> Stream:
    seen = view.intersection(Box(0, 0, 1, 1))
    left, top, right, bottom = placed(seen, view, size)
    part = clips.in_bt709(clips.cropped(frames, seen), clip, (right - left, bottom - top))
    if (right - left, bottom - top) == size:
        return part
    copies, small = part.split(), [max(side // 32 * 2, 16) for side in size]
    fill = (
        copies[0]
        .filter("scale", *small, flags="area", force_original_aspect_ratio="increase")
        .filter("crop", *small)
        .filter("gblur", sigma=min(small) / 14, steps=2)
        .filter("lutyuv", y="16+(val-16)*0.8")
        .filter("scale", *size, flags="bilinear")
    )
    return fill.overlay(copies[1], x=left, y=top)


def _dissolved(frames: Stream, scene: Scene, fps: int) -> Stream:
    """Fade the scene's end into the frames just before its start, so that it repeats with no jump."""
    copies = frames.split()
    opening = (
        clips.trimmed(copies[0], 0, scene.dissolve)
        .filter("format", "yuva420p")
        .filter("fade", "in", nb_frames=scene.dissolve, alpha=1)
        .filter("setpts", f"PTS+round({scene.frames - scene.dissolve}/{fps}/TB)")
    )
    return clips.trimmed(copies[1], scene.dissolve, scene.dissolve + scene.frames).overlay(opening)


def _converted(image: Stream, pixel_format: str) -> Stream:
    return image.filter("scale", flags="bicubic+accurate_rnd", **clips.BT709).filter("format", pixel_format)
