import pytest

from shelflist_enricher.web.errors import AwayError, UnusableError
from shelflist_events.enrichment import Clues
from tests.support.http_stand_in import Reply
from tests.support.stand_ins.musicbrainz import mbid

ISBN = "9780000000019"


def described(finding, index=0):
    return list(finding.sheets.values())[index].entry.description


def album(**more):
    return Clues(type="album", title="Salt", creators=["The Gulls"], **more)


def book(title="Low Water", **more):
    return Clues(type="book", title=title, **more)


async def test_album_must_be_by_its_artist(providers, outside):
    music = outside.musicbrainz
    music.add_album("Salt", music.add_artist("Gulls Tribute"), 2001)
    group, _ = music.add_album("Salt", music.add_artist("Gulls"), 2001)
    finding = await providers().musicbrainz.find(album(year=2015))
    assert finding.match.provider_ids == {"musicbrainz_release_group": group}
    assert (described(finding).date, described(finding).genres) == ("2001-03-04", ("folk", "drone"))


@pytest.mark.parametrize(("tracks", "candidates"), [(11, 0), (2, 2)])
async def test_long_album_is_not_its_own_single(providers, outside, tracks, candidates):
    artist = outside.musicbrainz.add_artist("The Gulls")
    outside.musicbrainz.add_album("Salt", artist, 2001, "Single")
    group, _ = outside.musicbrainz.add_album("Salt", artist, 2001)
    match = (await providers().musicbrainz.find(album(track_count=tracks))).match
    assert len(match.candidates) == candidates
    assert (group in match.provider_ids.values()) == (candidates == 0)


async def test_merged_release_is_stored_under_its_new_id(providers, outside):
    music = outside.musicbrainz
    _, release = music.add_album("Salt", music.add_artist("The Gulls"), 2001)
    music.merged[mbid("old")] = release
    finding = await providers().musicbrainz.find(
        album(provider_ids={"musicbrainz_release": mbid("old")})
    )
    assert finding.match.provider_ids["musicbrainz_release"] == release
    assert described(finding).studios == ("Low Tide",)


@pytest.mark.parametrize(("works", "is_found"), [(["Pepper", "Salt"], True), (["Pepper"], False)])
async def test_albums_tell_namesakes_apart(providers, outside, works, is_found):
    music = outside.musicbrainz
    music.add_artist("The Gulls", "surf band")
    ours = music.add_artist("The Gulls", "folk duo", wikidata="Q9001")
    music.add_album("Salt", ours, 2001)
    clues = Clues(type="artist", title="The Gulls", works=works)
    finding = await providers().musicbrainz.find(clues)
    assert finding.match.provider_ids == (
        {"musicbrainz_artist": ours, "wikidata": "Q9001"} if is_found else {}
    )
    notes = [it.receipt["note"] for sheet in finding.sheets.values() for it in sheet.candidates]
    assert notes == ([] if is_found else ["surf band", "folk duo"])


@pytest.fixture
def library(outside):
    library = outside.openlibrary
    library.add_author("OL1A", "Ida Brandt", remote_ids={"wikidata": "Q9002"})
    library.add_author("OL2A", "Ida Brandt")
    library.add_author("OL3A", "Otto Vance")
    library.add_work("OL1W", "Low Water", "OL1A", 2009)
    library.add_work("OL2W", "Tax Law", "OL2A", 1971)
    library.add_work("OL3W", "Low Water", "OL3A", 2009)
    library.add_edition("OL1M", "Laag water", "OL1W", ISBN)
    return library


async def test_isbn_gives_the_edition_with_its_works_text(providers, library):
    finding = await providers().openlibrary.find(book("x", provider_ids={"isbn": ISBN}))
    text = described(finding)
    assert (text.title, text.plot) == ("Laag water", "About Low Water.")
    assert (text.date, text.language) == ("2011-05-04", "nl")
    (cover,) = finding.sheets["openlibrary.OL1M"].entry.pictures
    assert cover.urls == [f"{library.url}/b/id/55-L.jpg?default=false"]


async def test_book_is_found_by_title_and_author(providers, library):
    clues = book(creators=["Brandt, Ida"], provider_ids={"isbn": "9780000000026"})
    finding = await providers().openlibrary.find(clues)
    assert (finding.match.provider_ids, described(finding).year) == ({"openlibrary": "OL1W"}, 2009)
    assert len((await providers().openlibrary.find(book())).match.candidates) == 2


async def test_merged_work_is_followed_but_not_for_ever(providers, library):
    library.add("/works/OL8W", type={"key": "/type/redirect"}, location="/works/OL1W")
    library.add("/works/OL9W", type={"key": "/type/redirect"}, location="/works/OL9W")
    finding = await providers().openlibrary.find(book(provider_ids={"openlibrary": "OL8W"}))
    assert (finding.match.provider_ids, described(finding).year) == ({"openlibrary": "OL1W"}, 2009)
    with pytest.raises(UnusableError):
        await providers().openlibrary.find(book(provider_ids={"openlibrary": "OL9W"}))


async def test_author_is_the_namesake_who_wrote_the_book(providers, library):
    clues = Clues(type="author", title="Ida Brandt", works=["Low Water"])
    finding = await providers().openlibrary.find(clues)
    assert finding.match.provider_ids == {"openlibrary": "OL1A", "wikidata": "Q9002"}
    assert described(finding).plot == "The life of Ida Brandt."


async def test_comic_is_told_from_a_film_and_from_its_relaunch(providers, outside):
    outside.wikimedia.add("Q1", "Squad", "Q11424", 2012, en="A film.")
    outside.wikimedia.add("Q2", "Squad", "Q14406742", 2012, en="A comic.")
    outside.wikimedia.add("Q3", "Squad", "Q14406742", 1985)
    finding = await providers().wikimedia.find(Clues(type="comic_series", title="Squad", year=2012))
    assert (finding.match.provider_ids, described(finding, 1).plot) == (
        {"wikidata": "Q2"},
        "A comic.",
    )
    undated = await providers().wikimedia.find(Clues(type="comic_series", title="Squad"))
    assert [it.year for it in undated.sheets[undated.match.shortlist].candidates] == [2012, 1985]


@pytest.mark.parametrize(
    "flaw", [{"type": "disambiguation"}, {"wikibase_item": "Q77"}, {"extract": ""}]
)
async def test_only_an_article_about_the_person_is_a_biography(providers, outside, flaw):
    outside.wikimedia.add("Q5", "AB/CD", nl="Meerdere.", en="A band.")
    outside.wikimedia.articles["nl", "AB/CD_(Q5)"] |= flaw
    clues = Clues(type="artist", title="AB/CD", provider_ids={"wikidata": "Q5"})
    finding = await providers("nl").wikimedia.find(clues)
    assert (described(finding, 1).plot, finding.match.ask_again_days) == ("A band.", 30)
    assert outside.wikimedia.requests[-1].target.endswith("/summary/AB%2FCD_%28Q5%29")


async def test_error_with_status_200_is_not_a_miss(providers, outside):
    outside.wikimedia.scripted = [Reply({"error": {"code": "maxlag"}})]
    with pytest.raises(AwayError):
        await providers().wikimedia.find(Clues(type="comic_series", title="Squad"))
