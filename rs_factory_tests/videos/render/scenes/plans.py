"""Plans videos, lays them out and draws single frames of them. Nothing is encoded."""

from dataclasses import replace

from rs_factory.errors import Text
from rs_factory.settings.sections import Video
from rs_factory.values import Shape
from rs_factory.videos.render.scenes.edit import FormatEdit
from rs_factory.videos.render.scenes.plan import plan_video
from rs_factory.videos.render.sources import MediaSource
from rs_factory.videos.script.cues import cues_for
from rs_factory.videos.values import Script
from rs_factory.videos.voice.local import captions_only
from rs_factory_tests.design.looks import TROPHY, shipped
from rs_factory_tests.media.making import save, trophy
from rs_factory_tests.support import make_product

LINES = ("Who won this year?", "It stands on a walnut base.", "Yours for 1,250 baht.", "Message us to order.")
CUP = make_product(price="1,250 baht")


class Plans:
    def __init__(self, folder):
        self.folder = folder
        self.photo = self.source(trophy((900, 1200)), "photo.jpg")
        cutout = save(trophy((900, 1200), (0, 0, 0, 0), "RGBA"), folder / "cutout.png")
        self.cut_out = replace(self.photo, cutout=cutout, subject=TROPHY.model_copy(update={"plain": True}))

    def source(self, image, name, subject=TROPHY):
        return MediaSource(save(image, self.folder / name), Text(name, name), subject=subject)

    def plan(self, product=CUP, lines=LINES, *, sources=None, voice=0, beat=None, take=1):
        """`voice` is the length of a voice, if there is one."""
        script = Script(lines=lines, post_text="", author="test")
        cues = cues_for(script, product)
        voiceover = captions_only(script.model_copy(update={"cues": cues}), product, Text("", ""))
        if slow := voice / voiceover.seconds:
            said = [
                one.model_copy(update={"start": one.start * slow, "end": one.end * slow})
                for one in voiceover.words
            ]
            voiceover = voiceover.model_copy(
                update={"audio": self.photo.file, "words": said, "seconds": voice}
            )
        return plan_video(product, cues, voiceover, sources or [self.photo], beat, take, runner=None)

    def edit(self, *arguments, theme="stage", shape=Shape.TALL, logo=None, video=None, **options):
        return edit_of(self.plan(*arguments, **options), shape, theme, logo, **video or {})


def edit_of(plan, shape=Shape.TALL, theme="stage", logo=None, **video):
    theme = shipped(theme) if isinstance(theme, str) else theme
    return FormatEdit(plan, theme, shape, logo, Video(**{"short_side": 216} | video))


def elements(view, *kinds):
    return [one for one in view.layout.elements if (one.kind in kinds if kinds else one.is_mark)]


def runs(view, *kinds):
    return [run for element in elements(view, *kinds) for run in element.runs]


def words(view, *kinds):
    return " ".join(run.text for run in runs(view, *kinds))
