"""Times a script's words for a video that has no voice."""

from rs_factory.errors import Text
from rs_factory.videos.reading import line_seconds
from rs_factory.videos.values import Script, VideoProduct, Voiceover
from rs_factory.videos.voice.estimate import spread
from rs_factory.videos.voice.transcript import Span, Transcript

_PAUSE_SECONDS = 0.3


def captions_only(script: Script, product: VideoProduct, why: Text) -> Voiceover:
    transcript = Transcript(script, product)
    times: list[Span] = []
    start = 0.0
    for seconds, spoken in zip(line_seconds(script, product), transcript.text.split("\n"), strict=False):
        times += spread(spoken + "\n", [(start, start + seconds - _PAUSE_SECONDS)])
        start += seconds
    seconds = round(start, 3)
    words = transcript.words(times, seconds)
    return Voiceover(audio=None, seconds=seconds, words=words, speaker="captions only", notes=(why,))
