"""Sets the music and the clips' sound against the measured voice, and brings the mix to the platforms' loudness."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import ffmpeg
import numpy as np
from numpy.typing import NDArray

from rs_factory.errors import RowError, Text
from rs_factory.media.probe import SAFE_INPUT, probe
from rs_factory.media.sound import centred, filtered, loudness_of, loudness_of_mp4
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.quality import MAX_PEAK_DB, TARGET_LUFS
from rs_factory.videos.render.sources import ClipSound
from rs_factory.videos.values import Music

# Stereo: one row a sample.
Samples = NDArray[np.float32]

RATE = 48_000
# The music's level as a share of the voice's.
UNDER_VOICE = 0.12
IN_PAUSES = 0.42
# The music's level while a clip is heard.
UNDER_CLIP = 0.25

_RAW = {"f": "f32le", "ar": RATE, "ac": 2}
# Noise substitution makes the peaks differ from one decoder to the next. The video has no edit list, and the
# encoder's delay can move a short voice's loudness by over 1 LU, so the sound is measured without one too.
# Instagram asks for 128 kbps, and Facebook for at least that. At that rate, intensity stereo and noise
# shaping each add peaks of 2 dB that no limiter before the encoder can prevent, so they are off.
_AAC = {"b": "128k", "aac_coder": "fast", "aac_pns": "0", "aac_is": "0", "aac_tns": "0"}
_BLOCK = RATE // 100
_SILENT_LUFS = -60
# Any more, and the hum of a quiet room would be as loud as speech.
_MOST_CLIP_GAIN_DB = 12
_VOICE, _MUSIC = Text("The voice", "เสียงพากย์"), Text("The music", "เพลง")
_CLIP = Text("A clip", "คลิป")


def make_sound(
    voice: Path | None,
    music: Music,
    seconds: float,
    runner: Ffmpeg,
    *,
    duck: bool,
    clips: Sequence[ClipSound] = (),
) -> Path:
    """Mix an AAC file of exactly this length. With `duck`, all else rises in the voice's pauses."""
    mix = np.zeros((round(seconds * RATE / _BLOCK) * _BLOCK, 2), np.float32)
    if voice:
        speech = _at_target(voice, _VOICE, seconds, runner)
        if speech is None:
            raise RowError.to_mend(
                "The voice is silent. Use another recording or put voiceover in the redo cell",
                "เสียงพากย์ไม่มีเสียง กรุณาเปลี่ยนไฟล์เสียง หรือพิมพ์ voiceover ในช่องทำใหม่ (redo)",
            )
        mix[: len(speech)] = speech[: len(mix)]
    bed = _clips_sound(clips, len(mix), runner)
    tune = _at_target(music.file, _MUSIC, music.start + seconds + 10, runner) if music.file else None
    if tune is not None:
        bed += _gained(_looped(tune, len(mix), music), _ducked(bed, 1, UNDER_CLIP))
    if not voice and not bed.any():
        raise RowError.to_mend(
            "There is no voice and the music is silent. Choose other music",
            "ไม่มีเสียงพากย์และเพลงก็ไม่มีเสียง กรุณาเลือกเพลงอื่น",
        )
    level = _ducked(mix, IN_PAUSES, UNDER_VOICE) if voice and duck else UNDER_VOICE if voice else 1
    mix += _gained(bed, level * _fades(len(mix) // _BLOCK))
    return _mastered(mix, runner.folder / "sound.m4a")


def _clips_sound(clips: Sequence[ClipSound], length: int, runner: Ffmpeg) -> Samples:
    """Lay each shot's own sound where its picture is, with a short fade at each cut."""
    track = np.zeros((length, 2), np.float32)
    for file in dict.fromkeys(clip.file for clip in clips):
        shots = [clip for clip in clips if clip.file == file]
        end = max(shot.start + shot.seconds for shot in shots)
        has_sound = probe(file, _CLIP, want="clip").has_sound
        try:
            whole = _at_target(file, _CLIP, end, runner, _MOST_CLIP_GAIN_DB) if has_sound else None
        except RowError:
            continue  # its picture is good, and the music stands in for a sound that cannot be decoded
        if whole is None:
            continue
        for shot in shots:
            place = track[round(shot.at * RATE) :][: round(shot.seconds * RATE)]
            part = whole[round(shot.start * RATE) :][: len(place)]
            at = np.arange(len(part), dtype=np.float32) / _BLOCK
            place[: len(part)] += part * np.minimum(np.minimum(at, at[::-1]), 1)[:, None]
    return track


def _at_target(
    file: Path, label: Text, seconds: float, runner: Ffmpeg, most_gain_db: float = math.inf
) -> Samples | None:
    """Decode the start of a file at the target loudness. Return None if it is silent."""
    stream = probe(file, label, want="sound").stream
    sound = ffmpeg.input(str(file.absolute()), t=seconds, **SAFE_INPUT)[str(stream)]
    stereo = sound.filter("aresample", RATE).filter("aformat", sample_fmts="flt", channel_layouts="stereo")
    runner.run(stereo.output("decoded.raw", **_RAW), Text(label.en.lower(), label.th))
    samples = centred(np.fromfile(runner.folder / "decoded.raw", np.float32).reshape(-1, 2))
    lufs = loudness_of(_frames(samples)).lufs
    if lufs < _SILENT_LUFS:
        return None
    samples *= 10 ** (min(TARGET_LUFS - lufs, most_gain_db) / 20)
    return samples


def _levels(samples: Samples) -> Samples:
    """Return the RMS level of each hundredth of a second."""
    blocks = samples[: len(samples) // _BLOCK * _BLOCK].reshape(-1, 2 * _BLOCK)
    levels: Samples = np.sqrt(np.einsum("ij,ij->i", blocks, blocks) / (2 * _BLOCK))
    return levels


def _looped(tune: Samples, length: int, music: Music) -> Samples:
    """Repeat the music to fill `length` samples: with a cross-fade, and after whole bars if it has a beat."""
    # Near-silence at either end would be a hole in the loop.
    if len(heard := np.flatnonzero(_levels(tune) > 0.015)):
        tune = tune[round(music.start * RATE) if music.beat else heard[0] * _BLOCK : (heard[-1] + 1) * _BLOCK]
    if len(tune) >= length:
        return tune[:length]
    overlap = min(RATE // 2, len(tune) // 6)
    if music.beat and (bars := int((len(tune) / RATE / music.beat + 0.5) / 4)):
        overlap = _BLOCK
        tune = np.pad(tune, ((0, RATE), (0, 0)))[: round(bars * 4 * music.beat * RATE) + overlap]
    rise = np.sin(np.linspace(0, math.pi / 2, overlap, dtype=np.float32))[:, None]
    first = tune[: len(tune) - overlap]
    again = first.copy()
    again[:overlap] = tune[:overlap] * rise + tune[len(first) :] * rise[::-1]
    return np.concatenate([first, *[again] * (length // len(first))])[:length]


def _gained(samples: Samples, gains: NDArray[np.float64]) -> Samples:
    curve = np.interp(np.arange(len(samples)) / _BLOCK, np.arange(len(gains)), gains)
    return samples * curve.astype(np.float32)[:, None]


def _ducked(over: Samples, high: float, low: float) -> NDArray[np.float64]:
    """Return a gain for each block, which is down before `over` is heard and stays down through a breath."""
    heard = (_levels(over) > 0.02).astype(float)
    near = np.convolve(np.pad(heard, 55), np.ones(111), "valid") > 0
    ramp = np.hanning(61)
    down = np.convolve(np.pad(near.astype(float), 30, mode="edge"), ramp / ramp.sum(), "valid")
    gains: NDArray[np.float64] = high * (low / high) ** down
    return gains


def _fades(blocks: int) -> NDArray[np.float64]:
    at = np.arange(blocks)
    gains: NDArray[np.float64] = np.minimum(np.minimum(at / 2, at[::-1] / min(150, blocks / 4)), 1)
    return gains


def _mastered(mix: Samples, file: Path) -> Path:
    """Limit and encode the mix. Both move loudness and peaks, so the result is measured and corrected.

    That may take a dozen passes. They use ffmpeg's libraries, since starting the program costs more than a pass.
    """
    gain, ceiling, aim = 0.0, MAX_PEAK_DB - 1.2, TARGET_LUFS
    for _ in range(4):
        for _ in range(5):
            limiter = f"alimiter=limit={10 ** (ceiling / 20):.4f}:level=0:attack=3:release=40"
            limited = list(filtered(_frames(mix), f"volume={gain:.2f}dB", limiter))
            short = aim - loudness_of(limited).lufs
            if abs(short) <= 0.3:
                break
            gain += min(short * (1.4 if short > 0 else 1), 6)
        with av.open(str(file), "w", options={"use_editlist": "0"}) as encoded:
            stream = encoded.add_stream("aac", RATE, _AAC)
            for frame in (*limited, None):
                encoded.mux(stream.encode(frame))
        result = loudness_of_mp4(file)
        short, over = TARGET_LUFS - result.lufs, result.peak_db - (MAX_PEAK_DB - 0.2)
        if abs(short) <= 0.5 and over <= 0:
            break
        aim += min(short, 6)
        ceiling = max(ceiling - over - 0.3, -12) if over > 0 else ceiling
    return file


def _frames(samples: Samples) -> Iterator[av.AudioFrame]:
    for start in range(0, len(samples), RATE):
        frame = av.AudioFrame.from_ndarray(samples[start : start + RATE].reshape(1, -1), "flt", "stereo")
        frame.sample_rate, frame.pts = RATE, start
        yield frame
