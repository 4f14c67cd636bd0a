import pytest

from shelflist_naming.artists import split_artists


@pytest.mark.parametrize(
    ("text", "artists"),
    [
        ("Ida feat. Teo", ["Ida", "Teo"]),
        ("Ida FT Teo ft. Nia", ["Ida", "Teo", "Nia"]),
        ("Ida & the Sons featuring Salt & Ember", ["Ida & the Sons", "Salt & Ember"]),
        ("Ida (feat. Teo)", ["Ida", "Teo"]),
        ("Ida [Ft.Teo]", ["Ida", "Teo"]),
        ("Ida feat. IDA", ["Ida"]),
        ("AC/DC", ["AC/DC"]),
        ("Swift Feather", ["Swift Feather"]),
        ("Little Feat Trio", ["Little Feat Trio"]),
        ("50 Ft Wave", ["50 Ft Wave"]),
        (" ", []),
    ],
)
def test_only_featuring_splits_a_credit(text, artists):
    assert split_artists(text) == artists
