import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shelflist_enricher import ladder
from shelflist_enricher.ladder import Hit
from shelflist_enricher.musicbrainz.finder import phrase
from shelflist_enricher.tmdb.texts import is_placeholder, region_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Amélie", "AMELIE"),
        ("The Paper Harbour", "Paper Harbour"),
        ("Paper Harbour, The", "The Paper Harbour"),
        ("Orbit II", "Orbit 2"),
        ("Orbit: Part XIII", "Orbit - Part 13"),
        ("Spider-Web", "Spiderweb"),
        ("Salt & Light", "Salt and Light"),
        ("The Bureau (US)", "The Bureau"),
        ("Zoë’s Day", "Zoes Day"),
        ("Smørrebrød", "Smorrebrod"),
        ("Straße", "STRASSE"),
        ("A.I. Harbour", "AI Harbour"),
        ("ＯＲＢＩＴ", "orbit"),
        ("紙の港", "紙の港！"),
        ("(500) Tides", "500 Tides"),
    ],
)
def test_spellings_of_one_title(one, other):
    assert ladder.same_name(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Orbit", "Orbit 2"),
        ("Orbit II", "Orbit III"),
        ("紙の港", "夜の港"),
        ("Гавань", "Орбита"),
        ("かき", "かぎ"),
        ("काम", "कम"),
        ("!!!", "???"),
        ("The", "A"),
    ],
)
def test_different_titles(one, other):
    assert not ladder.same_name(one, other)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.text())
def test_sameness_is_reflexive_and_symmetric(one, other):
    assert ladder.same_name(one, one)
    assert ladder.same_name(one, other) == ladder.same_name(other, one)


def test_the_order_of_results_never_decides():
    chance = random.Random(6)
    for _ in range(200):
        hits = [
            Hit(
                str(id_),
                (chance.choice(["Orbit", "Orbits", "The Orbit"]),),
                chance.randint(2000, 2004),
            )
            for id_ in range(6)
        ]
        survivors = {
            frozenset(hit.id for hit in ladder.dated(ladder.titled(order, "Orbit"), 2002))
            for order in (hits, hits[::-1], chance.sample(hits, 6))
        }
        assert len(survivors) == 1


@pytest.mark.parametrize(
    ("theirs", "agrees"),
    [
        ({1: "Ebb", 2: "Flood"}, True),
        ({1: "Ebb"}, False),
        ({1: "Flood", 2: "Ebb", 3: "Neap"}, False),
    ],
)
def test_two_and_half_of_the_episodes_must_agree(theirs, agrees):
    ours = {1: "Ebb", 2: "Flood", 3: "Neap", 4: "Spring"}
    assert ladder.episodes_agree(ours, theirs) == agrees
    assert not ladder.episodes_agree(ours | {5: "Slack"}, theirs)


@pytest.mark.parametrize(
    "title", ["Episode 1", "Aflevering 12", "第 1 集", "第2話", "3. Bölüm", "الحلقة 4", "Épisode 5"]
)
def test_placeholder_titles(title):
    assert is_placeholder(title)


@pytest.mark.parametrize("title", ["Apollo 13", "Episode", "300", "Part 1", "Episode 1: Ebb"])
def test_real_titles(title):
    assert not is_placeholder(title)


def test_language_implies_a_country():
    assert [region_of(tag) for tag in ("en", "sv", "pt-PT", "ja")] == ["US", "SE", "PT", "JP"]


def test_search_terms_cannot_become_lucene_syntax():
    assert phrase('AC/DC: "Live" \\') == r'"AC\/DC\: \"Live\" \\"'
