from uuid import NAMESPACE_OID, uuid4, uuid5

import pytest

from shelflist_events.items import Credit, Description
from shelflist_projector.items.albums import album_shelf, group_albums
from shelflist_projector.items.shelves import Home, Member

LIBRARY = uuid4()
FOLDER = Home(uuid4(), Description(title="Wake", year=1999))


def track(album, artist="Ann", album_artist=None, home=FOLDER, folder="", **fields):
    named = [
        Credit(name, part)
        for name, part in [(artist, "artist"), (album_artist, "album_artist")]
        if name
    ]
    description = Description(collection=album, credits=tuple(named), **fields)
    people = [uuid5(NAMESPACE_OID, credit.name) for credit in named]
    return Member(
        description, people, id=uuid4(), library_id=LIBRARY, type="track", home=home, folder=folder
    )


def album_of(*tracks):
    (group,) = group_albums(FOLDER.id, tracks)
    assert (group.id, group.name) == (FOLDER.id, None)
    return group.tags.description


def test_one_album_tag_is_one_album_whatever_the_artists_and_dates():
    tracks = [track("Roads", "Ann", year=1970), track("ROADS", "Bo", year=1980), track(None, "Cy")]
    assert album_of(*tracks) == Description(title="Roads")


def test_the_album_takes_what_its_tracks_agree_on():
    ids = {"musicbrainz_release": "r", "musicbrainz_recording": "t"}
    common = {"year": 2011, "date": "2011-03-04", "provider_ids": ids, "studios": ("Gannet",)}
    found = album_of(
        track("Roads", "Bo", "Ann", genres=("Jazz", "Folk"), **common),
        track("Roads", "Bo", genres=("Folk",), **common),
        track("Roads", "Bo", year=1990),
    )
    assert found == Description(
        title="Roads",
        year=2011,
        date="2011-03-04",
        genres=("Folk", "Jazz"),
        studios=("Gannet",),
        credits=(Credit("Ann", "album_artist"),),
        provider_ids={"musicbrainz_release": "r"},
    )


def test_without_an_album_artist_the_usual_performer_is_it():
    found = album_of(track("Roads", "Ann"), track("Roads", "Ann"), track("Roads", "Ann & Bo"))
    assert found.credits == (Credit("Ann", "album_artist"),)


def test_a_compilations_folder_is_believed_over_a_performer():
    various = Home(FOLDER.id, Description(credits=(Credit("Various Artists", "album_artist"),)))
    assert album_of(track("Roads", home=various)).credits == ()


def test_an_undated_compilation_is_as_new_as_its_newest_track():
    home = Home(FOLDER.id, Description(title="Roads"))
    assert album_of(*(track("Roads", year=it, home=home) for it in (1980, 1990))).year == 1990


@pytest.mark.parametrize(
    ("tags", "at_home"),
    [
        (["wake", "Roads", "Roads", None], ["wake", None]),
        (["Ebb", "Roads", "Roads", None], [None]),
        (["Ebb", "Roads"], []),
        (["Ebb", *["Wake (Remaster)"] * 4], ["Wake (Remaster)"] * 4),
    ],
)
def test_several_album_tags_are_several_albums(tags, at_home):
    groups = group_albums(FOLDER.id, [track(tag) for tag in tags])
    found = {it.id: [member.description.collection for member in it.members] for it in groups}
    assert found.pop(FOLDER.id, []) == at_home
    derived = {it.name.description.title: found[it.id] for it in groups if it.name}
    assert derived == {tag: [tag] * tags.count(tag) for tag in tags if tag not in at_home}


def test_loose_tracks_group_by_tag():
    def shelf(*tags, **place):
        return album_shelf(track(*tags, home=None, **place))

    assert shelf(None) is None
    assert shelf("Hits", "Ann") == shelf("hits", "Bo")
    assert shelf("Hits", "Ann", "Ann") != shelf("Hits", "Bo", "Bo")
    assert shelf("Hits", folder="Ann/") != shelf("Hits", folder="Bo/")
