"""The work that the render benchmark does: footage, a 30 s voice, and the sample's music and logo."""

import functools
import subprocess
import wave
from pathlib import Path

import numpy as np
from PIL import Image

from rs_factory.catalogue.prices import read_price
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.testimonials import Testimonial
from rs_factory.design.finding import find_in_clip, find_subject
from rs_factory.design.subject import Subject
from rs_factory.media.images import open_upright
from rs_factory.media.probe import key_frames
from rs_factory.values import Brand, Contacts, Platform
from rs_factory.videos.music import SHIPPED
from rs_factory.videos.script.cues import cues_for
from rs_factory.videos.values import Cue, Script, VideoProduct, Voiceover, Word

SAMPLE = Path(__file__).parents[1] / "assets"
LOGO = SAMPLE / "brands/example/logo.png"
MUSIC, OTHER_MUSIC = SHIPPED[:2]
VOICE_SECONDS = 30

LINES = (
    "Give your champion a cup worth lifting.",
    "This classic cup has a mirror gold finish, and catches the light from every side.",
    "It stands on a solid walnut base, with a plate for the winner's name.",
    "We engrave that name for free, and polish every trophy by hand.",
    "Order one for the final, or a matching set for the whole team.",
    "It is yours for just 1,250 baht.",
    "Message us today, or call 000-000-0000.",
)
PRODUCT = VideoProduct(
    id="cup",
    name="Champion's Gold Cup",
    price=read_price("1,250 baht"),
    price_cells={"price": "1,250 baht"},
    post_code="K7P2",
    language="en",
    platforms=(Platform.TIKTOK,),
    brand=Brand(
        key="example", name="Example Trophy House", contacts=Contacts(phone="000-000-0000", line="@example")
    ),
)

# What each format's row has besides. The testimonial is two lines of the script, and three lines name an item.
_ITEMS = ("classic cup", "walnut base", "matching set")
ROWS = {
    "prices": {"price": read_price("S 950 baht / M 1,250 baht / L 1,550 baht")},
    "testimonial": {"testimonial": Testimonial(words=" ".join(LINES[1:3]), name="Nok", stars=5)},
    "countdown": {
        "items": tuple(Product(id=name, name=name, price=read_price("950 baht")) for name in _ITEMS)
    },
}


def row_for(format_name: str, theme: str) -> tuple[VideoProduct, tuple[Cue, ...]]:
    product = PRODUCT.model_copy(update={"format": format_name, "theme": theme} | ROWS.get(format_name, {}))
    return product, cues_for(Script(lines=LINES, post_text="", author="benchmark"), product)


@functools.cache
def subject_of(file: Path) -> Subject:
    """Found once for each file, as the footage step does."""
    if file.suffix == ".mp4":
        return find_in_clip(key_frames(file, 4, 640))
    return find_subject(open_upright(file, longest_side=640))


def ffmpeg(binary: str, *arguments: object) -> str:
    command = [binary, "-nostdin", "-nostats", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


def make_voiceover(folder: Path) -> Voiceover:
    """A buzz for each word, with the pauses and the high peaks of speech."""
    rate, gap = 24_000, 0.4
    per_letter = (VOICE_SECONDS - gap * len(LINES)) / sum(len(line) + 1 for line in LINES)
    samples, words, now = np.zeros(VOICE_SECONDS * rate), [], 0.0
    for number, line in enumerate(LINES):
        for text in line.split():
            seconds = (len(text) + 1) * per_letter
            time = np.arange(int(seconds * rate)) / rate
            buzz = sum(np.cos(2 * np.pi * (150 + 9 * len(text)) * n * time) / n for n in range(1, 14))
            samples[int(now * rate) :][: len(time)] = buzz * np.hanning(len(time))
            words.append(Word(text=f"{text} ", line=number, start=now, end=now + seconds))
            now += seconds
        now += gap
    with wave.open(str(folder / "voice.wav"), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 6000).astype("<i2").tobytes())
    return Voiceover(
        audio=folder / "voice.wav", seconds=VOICE_SECONDS, words=words, speaker="buzz", synthetic=True
    )


def make_clip(binary: str, footage: Path | None, folder: Path) -> Path:
    """Five seconds at 1080x1920 and 24 fps: of real footage if given, or else of a photo swaying under grain."""
    if footage:
        source, look = ("-i", footage), "scale=1080:1920:force_original_aspect_ratio=increase,crop=1080:1920"
    else:
        source = "-loop", 1, "-framerate", 24, "-i", sorted((SAMPLE / "photos").iterdir())[0]
        look = "scale=1760:2200,rotate=0.05*sin(t),crop=1080:1920:340+250*sin(1.3*t),format=yuv420p,noise=c0s=5:c0f=t"
    encoder = "-an", "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", 18
    ffmpeg(binary, *source, "-t", 5, "-vf", f"{look},fps=24", *encoder, folder / "clip.mp4")
    return folder / "clip.mp4"


def make_long_4k_clip(binary: str, clip: Path, folder: Path) -> Path:
    ffmpeg(
        binary,
        "-i",
        clip,
        "-t",
        2,
        "-vf",
        "scale=2160:3840,fps=30",
        "-preset",
        "superfast",
        folder / "4k.mp4",
    )
    ffmpeg(binary, "-stream_loop", 89, "-i", folder / "4k.mp4", "-c", "copy", folder / "long.mp4")
    return folder / "long.mp4"


def make_photos(count: int, size: tuple[int, int], folder: Path) -> list[Path]:
    """The sample's pictures, enlarged, with a sensor's grain."""
    originals = sorted((SAMPLE / "photos").iterdir())
    grain = Image.effect_noise(size, 64).convert("RGB")
    files = [folder / f"photo-{size[0]}-{number}.jpg" for number in range(count)]
    for number, file in enumerate(files):
        with Image.open(originals[number % len(originals)]) as original:
            photo = original.resize(size, box=(50, 0, original.width - 50, original.height))
        Image.blend(photo, grain, 0.04).save(file, quality=92)
    return files


def make_busy_photo(photo: Path, folder: Path) -> Path:
    """The photo's middle on a mottled ground with detail at every scale, as a phone photo has."""
    with Image.open(photo) as plain:
        chance = np.random.default_rng(1)
        coarse, middling, fine = (
            Image.fromarray(chance.integers(0, 255, (4 * cells, 3 * cells, 3), np.uint8)).resize(plain.size)
            for cells in (10, 40, 160)
        )
        busy = Image.blend(coarse, Image.blend(middling, fine.convert("L").convert("RGB"), 0.4), 0.5)
        middle = plain.width // 8, plain.height // 10, plain.width * 7 // 8, plain.height * 9 // 10
        busy.paste(plain.crop(middle), middle)
    busy.save(file := folder / f"busy-{photo.name}", quality=92)
    return file
