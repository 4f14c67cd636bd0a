"""What the tables cannot spell: raw bytes, mixed Unicode forms, and rules that go by capitals."""

import unicodedata

import pytest

from shelflist_events.items import person_key
from shelflist_naming.library import serves_loose_files
from tests.naming.trees import rows


def test_names_that_differ_in_an_undecodable_byte_stay_apart():
    placed = rows("movies", ["Caf\udce9 (2001).mkv", "Caf\udce8 (2001).mkv", "\udce9.mkv"])
    assert len({row["key"] for row in placed.values()}) == 3
    assert placed["\udce9.mkv"]["title"] == "\\xe9"


def test_a_decomposed_sidecar_follows_its_composed_video():
    subtitle = unicodedata.normalize("NFD", "Röda (2006).sv.srt")
    placed = rows("movies", ["Röda (2006).mkv", "Blå (2009).mkv", subtitle])
    assert placed[subtitle]["accompanies"] == "Röda (2006).mkv"


def test_a_plain_word_is_a_suffix_only_in_lower_case():
    placed = rows("shows", ["A/S01E01 - Half-Short.mkv", "A/First Try-short.mkv"])
    assert [row["role"] for row in placed.values()] == ["extra", "episode"]


def test_an_artists_own_files_are_placed_on_the_person():
    placed = rows("music", ["KESTRA  Vane/artist.nfo"])
    assert placed["KESTRA  Vane/artist.nfo"]["key"] == person_key("Kestra Vane")


def test_only_sidecar_folders_are_walked_with_the_roots_files():
    names = ["Subs", "Film.trickplay", "Trailers", "Shorts", "Film (2001)"]
    serving = [name for name in names if serves_loose_files("movies", name, ["Film.mkv"])]
    assert serving == ["Subs", "Film.trickplay", "Trailers"]
    assert not serves_loose_files("movies", "Subs", [])


def test_a_folder_of_fifty_thousand_files_is_placed():
    """Matching each sidecar against each video would run into the suite's time limit."""
    endings = (".mkv", ".nfo", ".en.srt", "-poster.jpg")
    paths = [f"All/Film {n} (1999){ending}" for n in range(12_500) for ending in endings]
    assert len({row["key"] for row in rows("movies", paths).values()}) == 12_500


def test_a_suffix_that_its_folder_shares_is_part_of_the_title():
    (row,) = rows("movies", ["Each-other/Each-other.mkv"]).values()
    assert (row["role"], row["title"]) == ("feature", "Each-other")


@pytest.mark.parametrize(
    ("stem", "title"),
    [
        ("Moth.KOREAN.2003.1080p.BluRay", "Moth"),
        ("Il.Molo.iTALiAN.1966.DVDRip", "Il Molo"),
        ("Moth.R5.LiNE.XviD", "Moth"),
        ("Moth.REAL.PROPER.720p", "Moth"),
        ("Moth.WEB-GRP", "Moth"),
        ("Moth DVD", "Moth"),
        ("Moth VF", "Moth"),
        ("Big Moth-YE7VzlLtp-4", "Big Moth"),
        ("Big Moth-Resurrected", "Big Moth-Resurrected"),
        ("Moth DVDRip French (2001)", "Moth"),
        ("The.Harbour.Limited.2007.720p", "The Harbour Limited"),
        ("Hold.the.Line.720p", "Hold the Line"),
        ("THE.LAST.LINE.1998.1080p", "THE LAST LINE"),
    ],
)
def test_capitals_tell_a_release_tag_from_a_word_of_the_title(stem, title):
    (row,) = rows("movies", [f"{stem}.mkv"]).values()
    assert row["title"] == title
