"""Synthesises six of the shipped tracks: `python -m docs.sample.music`. Each is 16 bars, and loops."""

import functools
import subprocess
from dataclasses import dataclass
from pathlib import Path

import imageio_ffmpeg
import numpy as np

RATE = 48_000
FOLDER = Path(__file__).parents[2] / "rs_factory/videos/music/tracks"
MAJOR = (0, 2, 4, 5, 7, 9, 11)
RANDOM = np.random.default_rng(7)


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def shaped(wave, t, attack, release):
    return wave * np.clip(t / attack, 0, 1) * np.clip((t[-1] - t) / release, 0, 1) ** 2


def partials(note, t, parts):
    """Sum (ratio, level, decay) sines, none above 9 kHz."""
    hertz = 440 * 2 ** ((note - 69) / 12)
    return sum(
        a * np.sin(2 * np.pi * hertz * k * t) * np.exp(-t * d) for k, a, d in parts if hertz * k < 9000
    )


def instrument(parts, attack, ring):
    @functools.cache
    def play(note, seconds):
        t = clock(seconds + ring)
        wave = shaped(partials(note, t, parts), t, attack, ring)
        return wave / np.sqrt(np.mean(wave[: RATE // 6] ** 2)) * 0.5

    return play


piano = instrument([(k * (1 + 1e-4 * k * k), k**-1.4, 1.2 + 0.7 * k) for k in range(1, 11)], 0.004, 0.2)
keys = instrument([(1, 1, 1.1), (2, 0.4, 2), (3, 0.16, 3.5), (4, 0.08, 5), (7, 0.05, 16)], 0.005, 0.2)
guitar = instrument([(k, np.sin(k * 0.6) / k**1.3, 2 + 1.1 * k) for k in range(1, 14)], 0.003, 0.22)
marimba = instrument([(1, 1, 5), (2, 0.06, 9), (4, 0.3, 18), (10, 0.06, 50)], 0.002, 0.35)
bell = instrument([(1, 1, 2.6), (2, 0.25, 4), (3, 0.12, 7), (4, 0.1, 10)], 0.002, 0.5)
pluck = instrument([(k, 1 / k, 3 + 2.2 * k) for k in range(1, 15)], 0.003, 0.15)
pad = instrument([(k * d, k**-1.6, 0.1) for k in range(1, 8) for d in (0.998, 1, 1.0025)], 0.12, 0.3)
bass = instrument([(1, 1, 1.3), (2, 0.6, 2.5), (3, 0.3, 4), (4, 0.15, 6), (5, 0.06, 8)], 0.006, 0.05)


def hiss(t, centre, octaves):
    band = np.exp(-((np.log2((np.fft.rfftfreq(t.size, 1 / RATE) + 1) / centre) / octaves) ** 2))
    noise = np.fft.irfft(np.fft.rfft(RANDOM.normal(size=t.size)) * band, t.size)
    return noise / noise.std()


def kick():
    t = clock(0.24)
    body = np.sin(2 * np.pi * (54 * t + 2.6 * (1 - np.exp(-t * 42)))) * np.exp(-t * 15)
    return shaped(body + 0.06 * hiss(t, 2000, 1) * np.exp(-t * 200), t, 0.001, 0.05)


def clap():
    t = clock(0.22)
    bursts = sum(
        np.exp(-np.abs(t - at) * fade) * (t >= at) for at, fade in ((0, 220), (0.009, 220), (0.018, 32))
    )
    return shaped(hiss(t, 1600, 1.1) * bursts * 0.6, t, 0.001, 0.05)


def hat():
    t = clock(0.1)
    return shaped(hiss(t, 8000, 0.6) * np.exp(-t * 50), t, 0.003, 0.03)


@dataclass(frozen=True)
class Piece:
    """Chords and tunes are degrees of the major scale. In a tune `-` holds, `.` rests and 8 is the octave."""

    tempo: int
    tonic: int
    chords: str
    tune: str
    lead: object
    backing: object
    # Sixteen steps a bar.
    strums: str
    bass: str
    kicks: str
    hats: str


FOUR = "x...x...x...x..."
PIECES = {
    "bright-morning": Piece(
        116, 60, "15641545",
        "3-5-8-5- 5--25-.. 6-8-653- 4--68-.. 3-5-8-9- 9--75-.. 6-8-6-4- 5---..2-",
        bell, guitar, "x---x-x---x-x-x-", "x-----x-x---x---", FOUR, "..x...x...x...x.",
    ),
    "market-day": Piece(
        108, 65, "14151451",
        "1.35.53. 4.68.64. 5.35.31. 2.25-... 1.35.58. 8.64.68. 5.52.32. 1---....",
        marimba, keys, "x--x--x-..x--x-.", "x--...x-x--...x-", "x.......x.......", "x.xxx.xxx.xxx.xx",
    ),
    "winners-lap": Piece(
        124, 62, "64156415",
        "6-.6-.3- 4-.6-.8- 8-.5-.3- 5--2--.. 6-.6-.8- 8-.6-.4- 3-.5-.8- 9--5--..",
        pluck, piano, "x-.x-.x-..x-.x-.", "..x-..x-..x-..x-", FOUR, "..x...x...x...x.",
    ),
    "ribbon-cut": Piece(
        120, 58, "16451645",
        "5--35-8- 8--63-.. 4-6-8-6- 5---2-.. 5--35-8- 8-9-8-6- 6--46-8- 9---5-..",
        piano, pluck, "x-..x-x-..x-x-..", "x-x-x-x-x-x-x-x-", FOUR, "x.x.x.x.x.x.x.x.",
    ),
    "corner-shop": Piece(
        100, 63, "45364511",
        "6-8-6-.. 5-235-.. 3-5-7-5- 6---..35 6-8-6-4- 5--32-.. 3-5-3-2- 1---....",
        keys, guitar, "x-----x---x-x---", "x----.x-x----.x-", "x.......x.x.....", "x.x.x.x.x.x.x.xx",
    ),
    "big-finish": Piece(
        128, 64, "14651455",
        "1-3-5.5. 6-4-6.8. 8-6-3-6- 5--2--.. 1-3-5.8. 8-6-4-6- 5-2-5-7- 9---....",
        marimba, pluck, "..x-..x-..x-..x-", "x--x--x-x--x--x-", FOUR, "..x...xx..x...xx",
    ),
}  # fmt: skip


def pitch(tonic, degree):
    return tonic + 12 * ((degree - 1) // 7) + MAJOR[(degree - 1) % 7]


def struck(pattern):
    """Yield each note's step, its mark and its length in steps."""
    for step, mark in enumerate(pattern):
        if mark not in ".-":
            rest = pattern[step + 1 :]
            yield step, mark, 1 + len(rest) - len(rest.lstrip("-"))


def record(piece):
    beat = 60 / piece.tempo
    length = round(64 * beat * RATE)
    notes, drums = np.zeros((2, 2, length))

    def put(tape, sound, at, level, pan=0.0):
        sides = np.sqrt([[1 - pan], [1 + pan]]) * level * RANDOM.uniform(0.9, 1)
        tape[:, (round(at * beat * RATE) + np.arange(sound.size)) % length] += sides * sound

    for bar in range(16):
        first, root = 4 * bar, int(piece.chords[bar % 8])
        # Every chord is voiced within one octave, so that its notes move little.
        chord = sorted(54 + (pitch(piece.tonic, root + third) - 54) % 12 for third in (0, 2, 4))
        for step, _, held in struck(piece.strums):
            for finger, note in enumerate(chord):
                sound = piece.backing(note, held * beat / 4)
                put(notes, sound, first + step / 4 + 0.012 * finger, 0.12, 0.35 * finger - 0.45)
        for finger, note in enumerate(chord):
            put(notes, pad(note + 12 * (bar >= 8), 3.8 * beat), first, 0.028, 0.6 - 0.6 * finger)
        for step, _, held in struck(piece.bass):
            note = 36 + (pitch(piece.tonic, root) - 36) % 12
            put(drums, bass(note, held * beat / 4 * 0.85), first + step / 4, 0.24)
        for step, mark, held in struck(piece.tune.split()[bar % 8]):
            note = pitch(piece.tonic + 12, int(mark))
            sound = piece.lead(note, held * beat / 2)
            put(notes, sound, first + step / 2, 0.23, 0.1)
            put(notes, sound, first + step / 2 + 0.75, 0.025, -0.7)
            if bar >= 8:
                put(notes, guitar(note - 12, held * beat / 2), first + step / 2, 0.08, 0.5)
        for step, _, _ in struck(piece.kicks):
            put(drums, kick(), first + step / 4, 0.5)
        for step in (4, 12, 15) if bar % 8 == 7 else (4, 12):
            put(notes, clap(), first + step / 4, 0.08 if step == 15 else 0.15, -0.1)
        for step, _, _ in struck(piece.hats):
            put(drums, hat(), first + step / 4, 0.035 if step % 4 == 2 else 0.02, 0.4)

    # Convolving by FFT is circular, which carries the last bar's reverb into the first.
    t, hertz = np.arange(length) / RATE, np.fft.rfftfreq(length, 1 / RATE)
    echoes = RANDOM.normal(size=(2, length)) * np.exp(-t * 5) * np.clip((t - 0.015) / 0.025, 0, 1)
    room = (
        np.fft.rfft(echoes / np.linalg.norm(echoes[0]))
        * np.clip(hertz / 250 - 0.5, 0, 1)
        / (1 + hertz / 5000)
    )
    spectrum = np.fft.rfft(notes) * (1 + 0.3 * room) + np.fft.rfft(drums)
    sound = np.fft.irfft(spectrum * np.clip(hertz / 20 - 1, 0, 1), length)
    return (sound.T * 0.7 / np.abs(sound).max()).astype("<f4")


if __name__ == "__main__":
    for name, piece in PIECES.items():
        options = f"-v error -y -f f32le -ar {RATE} -ac 2 -i - -c:a libopus -b:a 64k -vbr constrained".split()
        command = [imageio_ffmpeg.get_ffmpeg_exe(), *options, FOLDER / f"{name}.opus"]
        subprocess.run(command, input=record(piece).tobytes(), check=True)
