"""What is shown when."""

import itertools
from dataclasses import replace

import pytest

from rs_factory.errors import Text
from rs_factory.media.probe import probe
from rs_factory.values import Contacts
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.scenes.timing import scenes_for
from rs_factory.videos.render.sources import MediaSource
from rs_factory.videos.values import Cue, Voiceover, Word
from rs_factory_tests.media.making import synthesize, trophy
from rs_factory_tests.support import make_brand, make_settings
from rs_factory_tests.videos.render.scenes.plans import CUP, LINES, edit_of, elements

LONG = "It stands on a solid walnut base, with a plate for the winner's name."


def test_with_no_beat_scenes_cut_just_before_their_first_word(plans):
    plan = plans.plan(voice=8)
    assert [scene.role for scene in plan.scenes] == ["hook", "feature", "offer", "call", "ticket"]
    for before, scene in itertools.pairwise(plan.scenes[:-1]):
        assert before.end == scene.start
        assert 0 < scene.words[0].start - scene.start / plan.fps < 0.15


@pytest.mark.parametrize("beat", [0.41, 0.5, 0.77])
def test_with_no_voice_cuts_land_on_the_beat(plans, beat):
    plan = plans.plan(beat=beat)
    assert plan.seconds == plans.plan().seconds
    for scene in plan.scenes[:-1]:
        beats = scene.start / plan.fps / beat
        assert abs(beats - round(beats)) * beat <= 0.5 / plan.fps + 1e-9


def test_a_voice_keeps_cuts_near_its_words_whatever_the_beat(plans):
    free, slow, quick = (plans.plan(voice=8, beat=beat).scenes for beat in (None, 0.8, 0.4))
    assert all(abs(one.start - other.start) <= 0.3 * 24 for one, other in zip(free, slow, strict=True))
    assert [scene.start for scene in quick[:-1]] == [
        round(round(one.start / 9.6) * 9.6) for one in quick[:-1]
    ]


@pytest.mark.parametrize("voice", [18, 45])
@pytest.mark.parametrize("beat", [None, 0.8])
def test_there_is_a_cut_or_an_entrance_at_least_every_three_seconds(plans, beat, voice):
    plan = plans.plan(CUP, (*LINES[:2], LONG, *LINES[2:]), voice=voice, beat=beat)
    changes = {plan.scenes[-1].start}
    for view in edit_of(plan).views[:-1]:
        frames = range(view.end - view.start)
        assert len(frames) >= plan.fps
        entrances = (next(n for n in frames if one.motion(n / plan.fps).opacity) for one in elements(view))
        changes |= {view.start, *(view.start + n for n in entrances)}
    assert max(later - earlier for earlier, later in itertools.pairwise(sorted(changes))) <= 3 * plan.fps


def test_a_sentence_with_no_pause_in_it_has_one_scene(plans):
    line = "A deep blue panel framed by a clear curved edge."
    assert plans.plan(CUP, ("Who won?", line, "Call."), voice=8).scenes[1].text == line


def test_a_spoken_call_that_gives_a_contact_is_the_ticket(plans):
    product = CUP.replace(brand=make_brand(contacts=Contacts(line="@cups")))
    scenes = plans.plan(product, (*LINES[:3], "Order on LINE: @cups"), voice=8).scenes
    assert [one.role for one in scenes if not one.part] == ["hook", "feature", "offer", "ticket"]


@pytest.mark.parametrize("voice", [0, 9])
@pytest.mark.parametrize("call", ["Pre-order only: message @cups.", "Message @cups for free engraving."])
def test_a_call_with_terms_keeps_its_scene(plans, call, voice):
    product = CUP.replace(brand=make_brand(contacts=Contacts(line="@cups")))
    assert call in [one.text for one in plans.plan(product, (*LINES[:3], call), voice=voice).scenes]


def test_a_long_line_is_shown_in_phrases_but_a_condition_stays_with_its_offer(plans):
    offer = "Engraving is free, if you order ten or more cups."
    shown = [scene.text for scene in plans.plan(CUP, ("Who won?", LONG, offer, "Call."), voice=10).scenes]
    assert shown[1:4] == ["It stands on a solid walnut base,", "with a plate for the winner's name.", offer]


def scenes_of(*lines):
    """Each line is its role and the second at which it starts."""
    words = [Word(text="Go", line=n, start=at, end=at + 0.3) for n, (_, at) in enumerate(lines)]
    voiceover = Voiceover(audio=None, seconds=lines[-1][1] + 2, words=words, speaker="test")
    scenes = scenes_for([Cue(role=role) for role, _ in lines], voiceover, 10)
    return [(scene.role, scene.start, len(scene.lines)) for scene in scenes[:-1]]


def test_after_a_brief_line_the_cut_comes_a_little_late():
    found = scenes_of(("hook", 0), ("feature", 2.1), ("feature", 3.1), ("call", 6.1))
    assert found == [("hook", 0, 1), ("feature", 20, 1), ("feature", 34, 1), ("call", 60, 1)]


def test_a_single_word_shares_the_next_features_scene_but_never_takes_the_prices():
    found = scenes_of(("hook", 0), ("offer", 0.6), ("feature", 4.1), ("feature", 4.6), ("call", 8.1))
    assert found == [("hook", 0, 1), ("offer", 10, 1), ("feature", 40, 2), ("call", 80, 1)]


def test_a_wide_view_is_followed_by_a_close_one_unless_the_words_are_about_the_base(plans):
    shine, base = (plans.plan(CUP, ("Who won?", line, "Call.")) for line in ("It shines.", "A teak base."))
    assert [[one.detail for one in plan.castings[:2]] for plan in (shine, base)] == [[None, 0], [None, None]]


def test_with_no_voice_the_ticket_takes_the_place_of_a_call_that_nobody_typed(plans):
    own, typed = plans.plan(), plans.plan(CUP.model_copy(update={"script": "\n".join(LINES)}))
    assert [[one.role for one in plan.scenes][-2] for plan in (own, typed)] == ["offer", "call"]
    assert own.seconds == typed.seconds


def test_every_photo_is_seen_and_a_new_take_opens_on_another(plans):
    sources = [plans.source(trophy(), f"side-{n}.png") for n in range(3)]
    first, second = (plans.plan(sources=sources, take=take).castings for take in (1, 2))
    plan = plans.plan(sources=sources)
    shown = {one.window.picture for view in edit_of(plan).views for one in elements(view, "product")}
    assert shown == set(plan.pictures.values())
    assert (first[0].source, second[0].source) == (sources[0], sources[1])


def test_each_clip_is_laid_out_from_its_own_first_frame(plans, tmp_path):
    files = [
        synthesize(f"color={hue}:s=180x320:d=1", tmp_path / f"{hue}.mp4") for hue in ("red", "lime", "blue")
    ]
    label = Text("", "")
    plan = plans.plan(sources=[MediaSource(file, label, probe(file, label, want="clip")) for file in files])
    for _ in range(5):
        pictures = replace(plan, runner=Ffmpeg(make_settings(tmp_path), tmp_path)).pictures.values()
        assert [picture.colour.index(max(picture.colour)) for picture in pictures] == [0, 1, 2]


@pytest.mark.parametrize("take", [1, 3])
def test_a_cut_out_does_not_enter_again_in_the_middle_of_a_long_opening(plans, take):
    views = plans.edit(CUP, LINES, sources=[plans.cut_out], voice=24, take=take).views
    (before,), (after,) = (elements(view, "product") for view in views[:2])
    assert before.box == after.box
    assert after.motion(0) == before.motion(0)
