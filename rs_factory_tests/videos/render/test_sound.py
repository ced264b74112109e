import re
from pathlib import Path

import ffmpeg as graphs
import numpy as np
import pytest

from rs_factory.errors import RowError
from rs_factory.videos.music import SHIPPED
from rs_factory.videos.render.audio import make_sound
from rs_factory.videos.render.encode import mux
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.quality import MAX_PEAK_DB
from rs_factory.videos.render.sources import ClipSound
from rs_factory.videos.values import Music
from rs_factory_tests.media.making import (
    BUNDLED,
    ffmpeg,
    make_clip,
    make_silence,
    make_tone,
    save,
    synthesize,
    trophy,
)
from rs_factory_tests.servers.web import speech_like
from rs_factory_tests.support import make_settings
from rs_factory_tests.videos.render.studio import level, sound

# Near enough that the ear, and so the meter, weighs them alike.
VOICE, CLIP, MUSIC = 300, 400, 500


@pytest.fixture
def mixed(tmp_path):
    def mix(voice, music, seconds, *, duck=True, clips=(), **grid):
        runner = Ffmpeg(make_settings(tmp_path, video={"ffmpeg": BUNDLED}), tmp_path)
        return sound(make_sound(voice, Music(file=music, **grid), seconds, runner, duck=duck, clips=clips))

    return mix


@pytest.fixture
def voice(tmp_path):
    return make_tone(tmp_path / "voice.wav", hertz=VOICE, seconds=4)


@pytest.mark.parametrize("volume", [0.05, 6])
def test_music_sits_at_twelve_percent_of_the_voice_however_loud_its_file(tmp_path, mixed, voice, volume):
    music = make_tone(tmp_path / "music.wav", "-af", f"volume={volume}", hertz=MUSIC, seconds=20)
    samples = mixed(voice, music, 8, duck=False)
    assert level(samples, MUSIC, 1, 3) - level(samples, VOICE, 1, 3) == pytest.approx(
        20 * np.log10(0.12), abs=1
    )
    assert level(samples, MUSIC, 5, 6) == pytest.approx(level(samples, MUSIC, 1, 2), abs=0.5)


def test_music_ducks_under_the_voice_and_rises_after_it(tmp_path, mixed, voice):
    samples = mixed(voice, make_tone(tmp_path / "music.wav", hertz=MUSIC, seconds=20), 8)
    assert level(samples, MUSIC, 5, 6) > level(samples, MUSIC, 1, 2) + 9


def test_silent_music_leaves_the_voice_at_its_level(tmp_path, mixed, voice):
    alone, over_silence = mixed(voice, None, 5), mixed(voice, make_silence(tmp_path / "music.mp3"), 5)
    assert level(over_silence, VOICE, 1, 3) == pytest.approx(level(alone, VOICE, 1, 3), abs=0.1)


def test_a_short_mp3_with_cover_art_loops_without_a_hole_and_fades(tmp_path, mixed):
    chord = "aevalsrc=0.1*(sin(2*PI*473*t)+sin(2*PI*491.3*t)+sin(2*PI*509.7*t)+sin(2*PI*531*t)):d=2.4"
    tune, art = (
        synthesize(chord, "-af", "apad=pad_dur=0.6", tmp_path / "a.wav"),
        save(trophy(), tmp_path / "a.jpg"),
    )
    music = ffmpeg("-i", tune, "-i", art, "-map", 0, "-map", 1, "-c:v", "copy", tmp_path / "music.mp3")
    samples = mixed(make_tone(tmp_path / "voice.wav", hertz=VOICE, seconds=35), music, 35)
    levels = [level(samples, MUSIC, start, start + 0.3) for start in np.arange(0.3, 33, 0.15)]
    assert min(levels) > np.median(levels) - 6
    assert level(samples, MUSIC, 34.7, 35) < np.median(levels) - 12


@pytest.mark.parametrize(
    "wave", ["0.01*sin(2*PI*200*t)+0.2*lt(mod(t\\,0.3)\\,0.001)", "sgn(sin(2*PI*3000*t))", "random(0)-0.5"]
)
def test_a_quiet_and_peaky_or_a_harsh_voice_reaches_the_loudness_under_the_peak(studio, wave):
    voice = synthesize(f"aevalsrc={wave}:d=2.6", studio.folder / "rough.wav")
    measured = {check.name: check.measured for check in studio.cut(voice=voice, style="loop").checks}
    assert float(measured["loudness"].split()[0]) == pytest.approx(-14, abs=0.7)


def test_with_no_voice_the_music_plays_at_full_level(tmp_path, mixed, voice):
    assert level(mixed(None, voice, 4), VOICE, 1, 2) == pytest.approx(
        level(mixed(voice, None, 4), VOICE, 1, 2), abs=1
    )


def filmed(folder, volume):
    """A clip that is heard from its second second on."""
    tone = make_tone(folder / "tone.wav", "-af", f"volume={volume},adelay=1000", hertz=CLIP, seconds=4)
    return ffmpeg("-i", make_clip(folder / "mute.mp4"), "-i", tone, "-c:v", "copy", folder / "clip.mp4")


@pytest.mark.parametrize("style", ["story", "loop"])
def test_a_video_with_no_voice_has_its_clips_own_sound(studio, style):
    music = make_tone(studio.folder / "music.wav", hertz=MUSIC, seconds=9)
    cut = studio.cut(filmed(studio.folder, 1), voice=None, music=music, style=style)
    assert level(sound(cut.file), CLIP, 1.3, 2.3) > level(sound(cut.file), MUSIC, 1.3, 2.3)


def test_a_clip_is_heard_over_the_music_where_it_is_shown_and_under_a_voice(tmp_path, mixed, voice):
    music = make_tone(tmp_path / "music.wav", hertz=MUSIC, seconds=9)
    clips = [ClipSound(filmed(tmp_path, 1), 1, 2, 2), ClipSound(tmp_path / "mute.mp4", 0, 0, 2)]
    alone, spoken = mixed(None, music, 6, clips=clips), mixed(voice, music, 6, clips=clips)
    assert level(alone, CLIP, 2.1, 2.9) > level(alone, MUSIC, 2.1, 2.9) + 9
    assert level(alone, CLIP, 0.2, 1) < level(alone, MUSIC, 0.2, 1) - 30
    assert level(spoken, VOICE, 2.1, 2.9) - level(spoken, CLIP, 2.1, 2.9) == pytest.approx(18, abs=2)


def test_a_quiet_rooms_hum_is_not_made_loud_and_leaves_the_music_up(tmp_path, mixed, voice):
    samples = mixed(None, voice, 4, clips=[ClipSound(filmed(tmp_path, 0.03), 1, 0, 3)])
    assert level(samples, CLIP, 1, 2) < level(samples, VOICE, 1, 2) - 20


def test_music_starts_on_its_beat_and_keeps_it_when_it_loops(tmp_path, mixed):
    clicks = "aevalsrc=sin(2*PI*500*t)*(0.05+0.5*lt(mod(t+0.2\\,0.5)\\,0.05)):d=3.1"
    samples = mixed(None, synthesize(clicks, tmp_path / "clicks.wav"), 8, beat=0.5, start=0.3)
    for at in np.arange(0.5, 6, 0.5):
        assert level(samples, MUSIC, at, at + 0.08) > level(samples, MUSIC, at + 0.2, at + 0.28) + 10


def test_silent_music_and_no_voice_is_a_clear_error(studio):
    with pytest.raises(RowError, match="no voice and the music is silent"):
        studio.render(voice=None, music=make_silence(studio.folder / "music.wav"), style="loop")


def test_a_silent_voice_is_a_clear_error(tmp_path, mixed, voice):
    with pytest.raises(RowError, match="voice is silent"):
        mixed(make_silence(tmp_path / "silence.wav"), voice, 3)


@pytest.mark.parametrize("spoken", [0.5, 0.52, 0.55])
def test_a_short_voice_is_as_loud_in_the_video_as_when_it_was_mastered(tmp_path, spoken):
    runner = Ffmpeg(make_settings(tmp_path, video={"ffmpeg": BUNDLED}), tmp_path)
    (voice := tmp_path / "voice.mp3").write_bytes(speech_like(spoken))
    (music := tmp_path / "music.mp3").write_bytes(speech_like(1))
    picture = make_clip(tmp_path / "picture.mp4", seconds=3)
    video = mux(runner, picture, make_sound(voice, Music(file=music), 3, runner, duck=False), "video.mp4")
    assert ffmpegs_reading("I", video, runner) == pytest.approx(-14, abs=0.5)


def test_the_encoder_adds_no_peak_to_the_local_voice_over_the_samples_music(tmp_path):
    """With intensity stereo, ffmpeg 5.1 took this recording of the default voice to -0.7 dBTP."""
    runner = Ffmpeg(make_settings(tmp_path), tmp_path)
    voice, music = (
        Path(__file__).with_name("local_voice.flac"),
        Music(file=SHIPPED[0].with_name("golden-hour.mp3")),
    )
    assert ffmpegs_reading("Peak", make_sound(voice, music, 17.444, runner, duck=True), runner) <= MAX_PEAK_DB


def ffmpegs_reading(name, file, runner):
    """Measure with the ffmpeg program's own meter, apart from the factory's."""
    metered = graphs.input(str(file)).audio.filter("ebur128", framelog="verbose", peak="true")
    log = runner.run(metered.output("-", f="null"), level="info")
    return float(re.findall(rf"{name}:\s+(\S+) ", log)[-1])
