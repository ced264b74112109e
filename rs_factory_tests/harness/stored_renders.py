"""Makes each cut-out, sound and picture once, and measures each file once, for tests that are not about those.

The first result for some inputs is the real one. Later calls with the same inputs get a copy of it.
"""

import tempfile
from contextlib import contextmanager
from dataclasses import astuple
from functools import cache
from inspect import getmodule
from pathlib import Path
from unittest import mock

import imageio_ffmpeg
from PIL import Image

from rs_factory.engine.takes import file_hash, fingerprint
from rs_factory.media import cutouts
from rs_factory.videos import finishing
from rs_factory.videos.footage import cutouts as cutouts_step
from rs_factory.videos.footage import subjects
from rs_factory.videos.render import audio, quality
from rs_factory.videos.render.render import Rendered
from rs_factory.videos.render.scenes.edit import FormatEdit
from rs_factory.videos.values import END_CARD_SECONDS, Cut
from rs_factory_tests.media.making import synthesize

_make_sound, _encode, _inspect = audio.make_sound, FormatEdit.encode, quality.inspect
_cut_out, _find, _findings = cutouts.cut_out, subjects._find, {}
_files, _checks, _verdicts = {}, {}, {}


@contextmanager
def cutout_verdicts():
    """Remember what becomes of each photo without a model, and its subject."""

    def cut_out(photo, file, segment=None, if_busy=lambda: None):
        # The step's own `segment` only raises, to put the photo off. A model's is a method of the model.
        if getmodule(segment) is not cutouts_step:
            return _cut_out(photo, file, segment, if_busy)
        if (key := file_hash(photo)) not in _verdicts:
            _verdicts[key] = _verdict_on(photo, file)
        match _verdicts[key]:
            case "needs a model":
                return segment(None)
            case "busy":
                return if_busy()
            case bytes(content):
                file.write_bytes(content)
                return file
        return None

    def find(shot, mark, alpha):
        if (key := (file_hash(shot.file), mark, bool(alpha))) not in _findings:
            _findings[key] = _find(shot, mark, alpha)
        return _findings[key]

    with mock.patch.object(cutouts, "cut_out", cut_out), mock.patch.object(subjects, "_find", find):
        yield


def _verdict_on(photo, file):
    if_busy = mock.Mock()
    try:
        made = _cut_out(photo, file, mock.Mock(side_effect=InterruptedError), if_busy)
    except InterruptedError:
        return "needs a model"
    return made.read_bytes() if made else "busy" if if_busy.called else None


def stock_videos():
    """Give every row the same second of video in place of a render, for tests in which nobody looks at it.

    The file still differs whenever its ingredients do, since their hash is appended in a box that players skip.
    """

    def render(product, cues, voiceover, footage, *others, settings, takes, scratch):
        shown = product.replace(id="", facts={})
        made_from = fingerprint([shown, cues, voiceover, footage, *others, takes.number]).encode()
        cuts = []
        for shape in product.shapes:
            file, cover, size = scratch / f"{shape}.mp4", scratch / f"{shape}.jpg", shape.size(72)
            file.write_bytes(_stock_video(size) + (8 + len(made_from)).to_bytes(4) + b"free" + made_from)
            Image.new("RGB", size, "navy").save(cover)
            platforms = tuple(each for each in product.platforms if each.shape is shape)
            seconds = voiceover.seconds + END_CARD_SECONDS
            cuts.append(
                Cut(shape=shape, platforms=platforms, file=file, cover=cover, seconds=seconds, checks=())
            )
        return Rendered(cuts=tuple(cuts), notes=(), theme="stage", format=product.format or "showcase")

    return mock.patch.object(finishing, "render", render)


@cache
def _stock_video(size):
    with tempfile.TemporaryDirectory() as folder:
        source = "testsrc2=s={}x{}:r=24:d=1".format(*size)
        return synthesize(source, Path(folder, "stock.mp4")).read_bytes()


def sounds():
    def make_sound(voice, music, seconds, runner, *, duck, clips=()):
        inputs = voice, music, seconds, duck, [astuple(clip) for clip in clips]
        return _stored(
            inputs, runner, lambda: _make_sound(voice, music, seconds, runner, duck=duck, clips=clips)
        )

    return mock.patch.object(audio, "make_sound", make_sound)


def pictures():
    def encode(edit, runner):
        return _stored(edit.inputs(), runner, lambda: _encode(edit, runner))

    return mock.patch.object(FormatEdit, "encode", encode)


def checks():
    def inspect(file, expected, settings):
        key = file_hash(file), expected, settings.video.ffmpeg
        if key not in _checks:
            _checks[key] = _inspect(file, expected, settings)
        return _checks[key]

    return mock.patch.object(quality, "inspect", inspect)


def _stored(inputs, runner, make):
    # A test that names another ffmpeg wants to see what that one does.
    if runner._binary != imageio_ffmpeg.get_ffmpeg_exe():
        return make()
    if (key := fingerprint(inputs)) not in _files:
        file = make()
        _files[key] = file.name, file.read_bytes()
    name, content = _files[key]
    (runner.folder / name).write_bytes(content)
    return runner.folder / name
