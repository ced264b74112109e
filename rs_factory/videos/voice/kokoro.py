"""Speaks Thai with the Thai Kokoro model, through pythaitts, for shops that ask for it."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

from rs_factory.errors import RowError, SetupError, Text
from rs_factory.media.fetch.web import download
from rs_factory.settings import Settings, sections
from rs_factory.videos.voice.runtime import loading
from rs_factory.videos.voice.track import Track
from rs_factory.videos.voice.transcript import Speech, is_sounded, phrases

RELEASE = "https://github.com/awslabs/FastThaiG2P/releases/download/v0.3.0"
FILES = ("kokoro_thai.onnx", "thai_som.npy", "config.json")

_SETTING = "voice.thai_model"
_LABEL = Text("The Thai voice", "เสียงพากย์ภาษาไทย")
# The model takes 510 phonemes a call, and a letter gives at most about four.
_LONGEST_PHRASE = 120


def speak(text: str, file: Path, settings: Settings) -> Speech:
    _require_package()
    model, voicepack, config = _model_files(settings)
    with loading(_SETTING):
        # Not pythaitts.TTS, whose preprocessing would misread words that are already spelled out.
        from pythaitts.pretrained.fastthaig2p import TTS

        voice = TTS(model, voicepack, config)
        voice.generate("สวัสดี")  # another model's files load, and fail only when used
    track = Track(voice.sample_rate)
    for phrase in phrases(text, "th", _LONGEST_PHRASE):
        try:
            samples = voice.generate(phrase.strip()) if any(map(is_sounded, phrase)) else None
        except ValueError as error:
            raise RowError.to_mend(
                f'The Thai voice cannot say "{phrase.strip()}". Reword it',
                f'เสียงพากย์ภาษาไทยอ่าน "{phrase.strip()}" ไม่ได้ กรุณาแก้บทพูด',
                detail=str(error),
            ) from error
        track.say(phrase, samples)
    return track.save(file, "Thai Kokoro")


def check(settings: Settings) -> str:
    _require_package()
    missing = _missing(settings)
    return "Thai Kokoro" + (", which is downloaded on first use" if missing else "")


def _require_package() -> None:
    if not find_spec("pythaitts"):
        raise SetupError(
            f'{_SETTING} is set, but the Thai voice is not installed. Run: pip install "pythaitts>=0.8"',
            f'ตั้งค่า {_SETTING} ไว้ แต่ยังไม่ได้ติดตั้งเสียงพากย์ภาษาไทย กรุณารันคำสั่ง pip install "pythaitts>=0.8"',
        )


def _folder(settings: Settings) -> Path:
    named = settings.voice.thai_model
    return settings.state / "models" / "thai-kokoro" if named == "download" else settings.path(named)


def _missing(settings: Settings) -> list[str]:
    """List the files still to be downloaded. A folder that the shop named must have them all."""
    folder = _folder(settings)
    missing = [name for name in FILES if not (folder / name).is_file()]
    if missing and settings.voice.thai_model != "download":
        raise SetupError(
            f'{folder} lacks {", ".join(missing)}. Put the files there, or set {_SETTING} = "download".',
            f'โฟลเดอร์ {folder} ไม่มีไฟล์ {", ".join(missing)} กรุณาเพิ่มไฟล์ หรือตั้งค่า {_SETTING} = "download"',
        )
    return missing


def _model_files(settings: Settings) -> list[Path]:
    """Return the model's files, downloaded here, as pythaitts sets no time limit and would send a GITHUB_TOKEN."""
    folder = _folder(settings)
    limits = sections.Fetch(allow_private=settings.fetch.allow_private, timeout_seconds=3600)
    for name in _missing(settings):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as into:
            try:
                file = download(f"{RELEASE}/{name}", _LABEL, Path(into), kind="text", limits=limits)
            except RowError as error:
                raise SetupError(
                    f"The Thai voice cannot be downloaded from {RELEASE}. "
                    f"Put its files in a folder, and set {_SETTING} to that folder.",
                    f"ดาวน์โหลดเสียงพากย์ภาษาไทยจาก {RELEASE} ไม่ได้ "
                    f"กรุณาเก็บไฟล์ไว้ในโฟลเดอร์ แล้วตั้งค่า {_SETTING} เป็นโฟลเดอร์นั้น",
                    detail=error.detail,
                ) from error
            file.replace(folder / name)
    return [folder / name for name in FILES]
