"""Two short pieces. Notes and reverb that outlast the last bar wrap round to the first, so each loops."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import imageio_ffmpeg
import numpy as np

from docs.sample import instruments
from docs.sample.instruments import RATE
from docs.sample.vectors import Array, ramp

PEAK = 10 ** (-3 / 20)


@dataclass(frozen=True)
class Bar:
    """Four beats. The tune has eight half-beats: a note starts, `-` holds it, and `.` rests."""

    root: str
    chord: str
    tune: str


@dataclass(frozen=True)
class Piece:
    tempo: int
    swing: float
    strums: tuple[tuple[float, float], ...]  # when each chord is struck and how long it is held, in beats
    bars: tuple[Bar, ...]


PIECES = {
    "golden-hour": Piece(
        tempo=84,
        swing=0.07,
        strums=((0, 2.3), (2.5, 1.4)),
        bars=(
            Bar("F2", "A3 C4 E4 G4", "A4 - C5 - G5 - E5 -"),
            Bar("D2", "F3 A3 C4 E4", "F5 - - E5 D5 - A4 -"),
            Bar("G2", "F3 Bb3 D4 A4", "Bb4 - D5 - A5 - F5 -"),
            Bar("C2", "G3 Bb3 D4 E4", "G5 - - - . . E5 D5"),
            Bar("A2", "G3 C4 E4 A4", "C5 - E5 - A5 - G5 -"),
            Bar("Bb1", "F3 A3 C4 D4", "F5 - - D5 C5 - D5 -"),
            Bar("G2", "F3 Bb3 D4 A4", "Bb4 - D5 F5 - - D5 -"),
            Bar("C2", "G3 Bb3 D4 E4", "C5 - - - . . G4 -"),
        ),
    ),
    "prize-day": Piece(
        tempo=104,
        swing=0.02,
        strums=((0, 1.3), (1.5, 1.3), (3, 0.8)),
        bars=(
            Bar("D2", "F#3 A3 D4 E4", "F#5 - - E5 D5 - A4 -"),
            Bar("A1", "E3 A3 C#4 E4", "C#5 - E5 - - - . ."),
            Bar("B1", "F#3 A3 B3 D4", "D5 - - E5 F#5 - A5 -"),
            Bar("G2", "G3 B3 D4 F#4", "B4 - - - . . A4 B4"),
            Bar("D2", "F#3 A3 D4 E4", "D5 - - E5 F#5 - A5 -"),
            Bar("F#2", "F#3 A3 C#4 E4", "E5 - C#5 - - - . ."),
            Bar("G2", "G3 B3 D4 F#4", "B4 - D5 - G5 - F#5 -"),
            Bar("A2", "A3 C#4 E4 G4", "E5 - - - . . F#5 A5"),
            Bar("B1", "F#3 A3 B3 D4", "B5 - - A5 F#5 - D5 -"),
            Bar("G2", "G3 B3 D4 F#4", "G5 - - F#5 D5 - B4 -"),
            Bar("E2", "G3 B3 D4 E4", "E5 - - F#5 G5 - B4 -"),
            Bar("A1", "G3 A3 C#4 E4", "C#5 - - - A4 - E5 -"),
        ),
    ),
}


def _midi(name: str) -> int:
    accidental = {"#": 1, "b": -1, "": 0}[name[1:-1]]
    return "C D EF G A B".index(name[0]) + accidental + 12 * (int(name[-1]) + 1)


def _notes(tune: str) -> list[tuple[float, int, float]]:
    """Each note's beat, pitch and length in beats."""
    notes: list[tuple[float, int, float]] = []
    for step, mark in enumerate(tune.split()):
        if mark == "-":
            beat, note, length = notes.pop()
            notes.append((beat, note, length + 0.5))
        elif mark != ".":
            notes.append((step / 2, _midi(mark), 0.5))
    return notes


class Loop:
    """A stereo tape whose end is joined to its start."""

    def __init__(self, piece: Piece) -> None:
        self.piece, self.beat_seconds = piece, 60 / piece.tempo
        self.rng = np.random.default_rng(piece.tempo)
        self.tape = np.zeros((2, round(4 * len(piece.bars) * self.beat_seconds * RATE)))

    def play(self, sound: Array, beat: float, level: float, pan: float = 0) -> None:
        """A touch late and uneven, so that it does not sound like a machine."""
        swung = beat + (self.piece.swing if beat % 1 == 0.5 else 0)
        start = round((swung * self.beat_seconds + self.rng.uniform(0.01, 0.018)) * RATE)
        sides = np.sqrt([[1 - pan], [1 + pan]]) * level * self.rng.uniform(0.88, 1)
        self.tape[:, (start + np.arange(sound.size)) % self.tape.shape[1]] += sides * sound

    def play_bar(self, bar: Bar, first: int) -> None:
        for beat, held in self.piece.strums:
            for finger, name in enumerate(bar.chord.split()):
                sound = instruments.electric_piano(_midi(name), held * self.beat_seconds)
                self.play(sound, first + beat + 0.018 * finger, 0.09 if beat else 0.12, 0.2 * finger - 0.45)
        for beat, note, held in _notes(bar.tune):
            sound = instruments.plucked_string(note, held * self.beat_seconds)
            self.play(sound, first + beat, 0.22, 0.2)
            self.play(sound, first + beat + 0.75, 0.035, -0.7)
        for beat, interval, held in ((0, 0, 1.45), (1.5, 0, 0.4), (2, 7, 0.95), (3, 0, 0.9)):
            self.play(
                instruments.bass(_midi(bar.root) + interval, held * self.beat_seconds), first + beat, 0.2
            )
        for beat in (0, 2):
            self.play(instruments.kick(), first + beat, 0.25)
            self.play(instruments.rim(self.rng), first + beat + 1, 0.1, -0.15)
        for step in range(8):
            self.play(instruments.shaker(self.rng), first + step / 2, 0.034 if step % 2 else 0.02, 0.45)

    def in_a_room(self) -> Array:
        """Convolving by FFT is circular, which carries the last bar's reverb into the first."""
        length = self.tape.shape[1]
        t, hertz = np.arange(length) / RATE, np.fft.rfftfreq(length, 1 / RATE)
        echoes = self.rng.normal(size=self.tape.shape) * np.exp(-t * 3.8) * ramp(0.015, 0.04, t)
        room = np.fft.rfft(echoes / np.linalg.norm(echoes[0])) * ramp(120, 350, hertz) / (1 + hertz / 5000)
        return np.fft.irfft(np.fft.rfft(self.tape) * (1 + 0.4 * room) * ramp(20, 40, hertz), length)


def record(piece: Piece, path: Path) -> None:
    loop = Loop(piece)
    for number, bar in enumerate(piece.bars):
        loop.play_bar(bar, 4 * number)
    sound = loop.in_a_room()
    samples = (sound.T * PEAK / np.abs(sound).max()).astype("<f4").tobytes()
    # An MP3's header records the encoder's padding, so the decoded file is exactly one loop long.
    options = f"-v error -y -f f32le -ar {RATE} -ac 2 -i - -c:a libmp3lame -b:a 112k".split()
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), *options, path], input=samples, check=True)
