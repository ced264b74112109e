"""Uses the row's own recording as the voice, and spreads the script's words over its speech."""

from pathlib import Path

from rs_factory.engine.row_inputs import cell_fetcher
from rs_factory.errors import RowError, Text
from rs_factory.media.probe import probe
from rs_factory.settings import Settings
from rs_factory.videos.values import VideoProduct, Voiceover
from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.transcript import Span, Speech, Transcript

MAX_MINUTES = 5

_LABEL = Text("The voice recording", "ไฟล์เสียงพากย์")
_CAPTIONS_MAY_DIFFER = Text(
    "The captions show the script, which may not be what the recording says. "
    "Type its words into the script cell to make them match.",
    "คำบรรยายมาจากบทพูด ซึ่งอาจไม่ตรงกับเสียงที่อัดไว้ หากต้องการให้ตรงกัน ให้พิมพ์คำที่พูดลงในช่องบทพูด",
)


def own_recording(transcript: Transcript, settings: Settings, scratch: Path) -> Voiceover:
    file, seconds, stretches = fetch_recording(transcript.product, scratch, settings)
    times = tuple(spread(transcript.text, stretches))
    speech = Speech(audio=file, seconds=seconds, times=times, speaker="recording")
    notes = () if transcript.product.script else (_CAPTIONS_MAY_DIFFER,)
    return transcript.voiceover(speech, synthetic=False, notes=notes)


def fetch_recording(
    product: VideoProduct, scratch: Path, settings: Settings
) -> tuple[Path, float, list[Span]]:
    """Fetch the recording, and return its file, its length, and the spans that have speech."""
    from rs_factory.videos.voice.track import stretches_in_file

    file, *others = cell_fetcher(settings).fetch(product.voice, _LABEL, scratch, kind="sound")
    if others:
        raise RowError.to_mend(
            "The voice cell names a folder with several recordings. Name one",
            "ช่องเสียงพากย์เป็นโฟลเดอร์ที่มีหลายไฟล์ กรุณาระบุเพียงไฟล์เดียว",
        )
    label = Text(f"{_LABEL.en} ({file.name})", f"{_LABEL.th} ({file.name})")
    sound = probe(file, label, want="sound")
    if sound.seconds > MAX_MINUTES * 60:
        raise RowError.to_mend(
            f"{label.en} is longer than {MAX_MINUTES} minutes. Shorten it",
            f"{label.th} ยาวเกิน {MAX_MINUTES} นาที กรุณาตัดให้สั้นลง",
        )
    stretches = stretches_in_file(file, sound.stream)
    if not stretches:
        raise RowError.to_mend(f"{label.en} is silent. Record it again", f"{label.th} มีแต่ความเงียบ กรุณาอัดใหม่")
    return file, sound.seconds, stretches
