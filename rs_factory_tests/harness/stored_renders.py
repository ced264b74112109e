"""Makes each cut-out, sound and picture once, and measures each file once, for tests that are not about those.

The first result for some inputs is the real one. Later calls with the same inputs get a copy of it.
"""

from contextlib import contextmanager
from dataclasses import astuple
from inspect import getmodule
from unittest import mock

import imageio_ffmpeg

from rs_factory.engine.takes import file_hash, fingerprint
from rs_factory.media import cutouts
from rs_factory.videos.footage import cutouts as cutouts_step
from rs_factory.videos.footage import subjects
from rs_factory.videos.render import audio, quality
from rs_factory.videos.render.scenes.edit import FormatEdit

_make_sound, _encode, _inspect = audio.make_sound, FormatEdit.encode, quality.inspect
_cut_out, _find, _findings = cutouts.cut_out, subjects._find, {}
_files, _checks, _too_hard = {}, {}, set()


@contextmanager
def cutout_verdicts():
    """Remember the photos that cannot be cut out without a model, as the test shop's cannot, and subjects."""

    def cut_out(photo, file, segment=None, *more):
        # The step's own `segment` only raises, to put the photo off. A model's is a method of the model.
        if getmodule(segment) is not cutouts_step:
            return _cut_out(photo, file, segment, *more)
        if file_hash(photo) in _too_hard:
            return segment(None)

        def asked(picture):
            _too_hard.add(file_hash(photo))
            return segment(picture)

        return _cut_out(photo, file, asked, *more)

    def find(shot, mark, alpha):
        if (key := (file_hash(shot.file), mark, bool(alpha))) not in _findings:
            _findings[key] = _find(shot, mark, alpha)
        return _findings[key]

    with mock.patch.object(cutouts, "cut_out", cut_out), mock.patch.object(subjects, "_find", find):
        yield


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
