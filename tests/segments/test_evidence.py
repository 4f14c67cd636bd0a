from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shelflist_events.ledgers import Mark
from shelflist_events.segments import SEGMENT_TYPES
from shelflist_events.video import Chapter
from shelflist_segments.evidence import Evidence, declared, weigh
from shelflist_segments.inventory import EpisodeFile, Track
from shelflist_segments.spans import Span
from shelflist_segments.tracks import common_language, track_in


def span(start, end):
    return Span(start * 1000, end * 1000)


def chapter(title, start, end):
    return Chapter(title=title, start_ms=start * 1000, end_ms=end * 1000)


def mark(kind, start, end, source=None):
    return Mark(kind, start and start * 1000, end and end * 1000, source)


def claimed(kind, chapters=(), marks=(), episode=(0, 1400)):
    return [claim.span for claim in declared(kind, span(*episode), chapters, marks)]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Intro", "INTRO"),
        ("OPENING CREDITS", "INTRO"),
        ("02 - Opening", "INTRO"),
        ("OP2", "INTRO"),
        ('Opening "Paper Moon"', "INTRO"),
        ("Générique de début", "INTRO"),
        ("End Credits", "OUTRO"),
        (" credits ", "OUTRO"),
        ("ED", "OUTRO"),
        ("Abspann", "OUTRO"),
        ("Introduction", None),
        ("Opening Night", None),
        ("Post-credits", None),
        ("After Credits", None),
        ("Credits Scene", None),
        ("Happy Ending", None),
        ("Chapter 01", None),
        (None, None),
    ],
)
def test_only_plain_chapter_names_count(title, kind):
    chapters = [chapter(title, 800, 890)]
    assert [it for it in SEGMENT_TYPES if claimed(it, chapters)] == ([kind] if kind else [])


def test_beside_an_opening_an_intro_is_the_cold_open():
    chapters = [chapter("Intro", 0, 120), chapter("OP", 120, 210)]
    assert claimed("INTRO", chapters) == [span(120, 210)]


@pytest.mark.parametrize(
    ("kind", "named"),
    [
        ("INTRO", chapter("Intro", 0, 400)),
        ("OUTRO", chapter("Ending", 1000, 1400)),
        ("OUTRO", chapter("Credits", 30, 90)),
    ],
)
def test_a_chapter_of_the_wrong_length_or_place_is_story(kind, named):
    assert claimed(kind, [named]) == []


def test_each_episode_of_a_file_gets_the_claims_within_it():
    marks = [mark("intro", None, 40), mark("intro", 720, 760), mark("credits", 1350, None)]
    assert claimed("INTRO", marks=marks, episode=(0, 700)) == [span(0, 40)]
    assert claimed("OUTRO", marks=marks, episode=(0, 700)) == []
    assert claimed("INTRO", marks=marks, episode=(700, 1400)) == [span(720, 760)]
    assert claimed("OUTRO", marks=marks, episode=(700, 1400)) == [span(1350, 1400)]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ([(10, 50, "a"), (12, 53, "b"), (300, 340, "c")], [span(12, 50)]),
        ([(10, 50, "a"), (300, 340, "b")], []),
        ([(10, 50, "a"), (300, 320, "a")], [span(10, 50)]),
        ([(None, None, "a")], []),
        ([(50, 10, "a")], []),
    ],
)
def test_competing_marks_need_a_majority(marks, expected):
    assert claimed("INTRO", marks=[mark("intro", *it) for it in marks]) == expected


def test_recaps_and_previews_are_no_segments():
    marks = [mark("recap", 0, 40), mark("preview", 1370, 1400)]
    assert claimed("INTRO", marks=marks) == claimed("OUTRO", marks=marks) == []


@pytest.mark.parametrize(
    ("kind", "heard", "source"),
    [
        ("INTRO", None, "chapter"),
        ("INTRO", span(110, 140), "chapter"),
        ("INTRO", span(99, 161), "chapter"),
        ("INTRO", span(110, 170), "audio"),
        ("INTRO", span(300, 360), "audio"),
        ("OUTRO", span(130, 160), "chapter"),
        ("OUTRO", span(100, 140), "audio"),
    ],
)
def test_a_claim_may_add_to_the_audio_but_not_contradict_it(kind, heard, source):
    claim = Evidence(span(100, 160), "chapter")
    assert weigh(kind, heard, [claim]) == (claim if source == "chapter" else (heard, "audio"))


TIMES = st.none() | st.integers(-(10**5), 2 * 10**6)


@given(st.lists(st.builds(Mark, st.sampled_from(["intro", "credits"]), TIMES, TIMES), max_size=6))
def test_any_marks_give_at_most_a_sound_span_within_the_episode(marks):
    for kind in SEGMENT_TYPES:
        for claim in claimed(kind, marks=marks, episode=(100, 400)):
            assert 100_000 <= claim.start < claim.end <= 400_000


def file_with(*languages):
    tracks = tuple(Track(index, language) for index, language in enumerate(languages, 1))
    return EpisodeFile(id=uuid4(), episodes=(1,), duration_ms=1, tracks=tracks)


@pytest.mark.parametrize(
    ("files", "language"),
    [
        ([("de", "ja"), ("de", "ja"), ("ja",)], "ja"),
        ([("ja", "en"), ("en", "ja"), ("ja", "en")], "ja"),
        ([(None,), (None,), ()], None),
    ],
)
def test_a_season_is_compared_in_the_language_that_most_files_have(files, language):
    assert common_language([file_with(*it) for it in files]) == language


@pytest.mark.parametrize(("language", "index"), [("pt", 3), ("pt-PT", 2), ("fr", 1), (None, 1)])
def test_the_nearest_track_is_taken(language, index):
    assert track_in(file_with("en", "pt-BR", "pt", "pt", None), language).index == index
