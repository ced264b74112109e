"""Times a script for reading, for a video that has captions and no voice."""

import unicodedata

from rs_factory.errors import Language, Text
from rs_factory.videos.values import END_CARD_SECONDS, Role, Script, VideoProduct, Voiceover
from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.transcript import Span, Transcript

# Of text as it is shown, in which a price or a phone number is short. Slower than subtitles, since the
# viewer is also looking at the product.
_LETTERS_A_SECOND: dict[Language, int] = {"th": 11, "en": 15}
_NOTICING_SECONDS = 0.5
# A price has to sink in, and a contact has to be noted.
_LEAST_SECONDS: dict[Role, float] = {
    "hook": 1.8,
    "feature": 1.6,
    "item": 2.4,
    "offer": 2.4,
    "quote": 1.6,
    "call": 2.8,
}
_PAUSE_SECONDS = 0.3
# To reach video_seconds. Any slower, and the video would drag.
_MOST_STRETCH = 1.4


def captions_only(script: Script, product: VideoProduct, why: Text) -> Voiceover:
    transcript = Transcript(script, product)
    times: list[Span] = []
    start = 0.0
    for seconds, spoken in zip(_reading_seconds(script, product), transcript.text.split("\n"), strict=False):
        times += spread(spoken + "\n", [(start, start + seconds)])
        start += seconds + _PAUSE_SECONDS
    seconds = round(start, 3)
    words = transcript.words(times, seconds)
    return Voiceover(audio=None, seconds=seconds, words=words, speaker="captions only", notes=(why,))


def _reading_seconds(script: Script, product: VideoProduct) -> list[float]:
    roles = [cue.role for cue in script.cues] or ["feature"] * len(script.lines)
    # Thai marks above and below a letter are read with it.
    letters = (sum(unicodedata.category(each) != "Mn" for each in line) for line in script.lines)
    hook, *rest = (
        max(_NOTICING_SECONDS + count / _LETTERS_A_SECOND[product.language], _LEAST_SECONDS[role])
        for count, role in zip(letters, roles, strict=True)
    )
    # The hook is never drawn out, so that what follows it comes no later.
    room = (product.video_seconds or 0) - END_CARD_SECONDS - hook - _PAUSE_SECONDS * len(script.lines)
    stretch = min(max(room / (sum(rest) or 1), 1), _MOST_STRETCH)
    return [hook, *(seconds * stretch for seconds in rest)]
