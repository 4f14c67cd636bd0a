import pytest

from shelflist_actions.controls import pause_analysis, resume_analysis
from shelflist_actions.identities import identify
from shelflist_catalog.enrichment import read_attributions, read_choices
from tests.support.audio import write_audio
from tests.support.documents import comic, epub
from tests.support.instance import lay_out
from tests.support.stand_ins.invented import picture


async def test_album_gets_its_cover_and_its_artist_a_biography(enriched, outside, tmp_path):
    music = outside.musicbrainz
    music.add_artist("The Gulls", "surf band")
    artist = music.add_artist("The Gulls", "folk duo", wikidata="Q9001")
    group, _ = music.add_album("Salt", artist, 2001)
    _, release = music.add_album("Pepper", artist, 2003)
    outside.coverart.covers.add(group)
    outside.wikimedia.add("Q9001", "Gulls (duo)", en="A folk duo.")
    write_audio(tmp_path / "The Gulls/Salt/01.flac", artist="The Gulls", album="Salt", title="Ebb")
    tags = {
        "artist": "The Gulls",
        "album": "Pepper",
        "title": "Hot",
        "musicbrainz_albumid": release,
    }
    write_audio(tmp_path / "The Gulls/Pepper/01.flac", **tags)
    await enriched.scan(music=tmp_path)

    assert (await enriched.item("Salt"))["genres"] == ["folk", "drone"]
    assert await enriched.pictures("Salt") == {"poster": ("coverart", picture(f"{group}.jpg"))}
    assert ((await enriched.item("Pepper"))["studios"], await enriched.pictures("Pepper")) == (
        ["Low Tide"],
        {},
    )
    gulls = await enriched.item("The Gulls")
    assert (gulls["plot"], gulls["sources"]["plot"]) == ("A folk duo.", "wikipedia")
    assert await enriched.pictures("The Gulls") == {"poster": ("wikipedia", picture("Q9001.jpg"))}
    (credits_,) = (
        await read_attributions(enriched.context.catalog, {await enriched.id_of("The Gulls")})
    ).values()
    assert [it.name for it in credits_] == ["MusicBrainz", "Wikidata", "Wikipedia"]
    assert (credits_[2].url, "CC BY-SA" in credits_[2].notice) == (
        "https://en.example.org/Q9001",
        True,
    )

    asked = outside.request_count()
    await enriched.scan()
    await enriched.survives_rebuild()
    assert outside.request_count() == asked

    outside.coverart.covers.add(release)
    await enriched.days_later(31)
    assert [*await enriched.pictures("Pepper")] == ["poster"]


async def test_biography_goes_when_the_artist_turns_out_to_be_another(enriched, outside, tmp_path):
    outside.musicbrainz.add_artist("The Gulls", wikidata="Q9001")
    other = outside.musicbrainz.add_artist("Gulls of Leith")
    outside.wikimedia.add("Q9001", "The Gulls", en="A folk duo.")
    write_audio(tmp_path / "The Gulls/Salt/01.flac", artist="The Gulls", album="Salt")
    await enriched.scan(music=tmp_path)
    assert (await enriched.item("The Gulls"))["plot"] == "A folk duo."
    await identify(
        enriched.context, await enriched.id_of("The Gulls"), {"musicbrainz_artist": other}
    )
    await enriched.settled()
    artist = await enriched.item("Gulls of Leith")
    assert (artist.get("plot"), artist["provider_ids"]) == (None, {"musicbrainz_artist": other})
    assert await enriched.pictures("Gulls of Leith") == {}


async def test_book_is_found_by_its_isbn_and_its_author_by_the_book(enriched, outside, tmp_path):
    library = outside.openlibrary
    library.add_author("OL1A", "Ida Brandt", remote_ids={"wikidata": "Q9002"})
    library.add_work("OL1W", "Low Water", "OL1A", 2009)
    library.add_edition("OL1M", "Laag water", "OL1W", "9780000000019")
    outside.wikimedia.add("Q9002", "Ida Brandt", en="A novelist.")
    isbn = "<dc:identifier>urn:isbn:9780000000019</dc:identifier>"
    book = epub("Laag water", "Ida Brandt", metadata=isbn)
    await enriched.scan(books=lay_out(tmp_path, {"Ida Brandt/Laag water.epub": book}))
    assert (await enriched.item("Laag water"))["plot"] == "About Low Water."
    assert (await enriched.pictures("Laag water"))["poster"][0] == "openlibrary"
    assert (await enriched.item("Ida Brandt"))["plot"] == "A novelist."
    assert [it.query.get("title") for it in library.requests if it.path == "/search.json"] == [None]
    await enriched.survives_rebuild()


async def test_comic_series_waits_between_equals(enriched, outside, tmp_path):
    outside.wikimedia.add("Q2", "Squad", "Q14406742", en="The first.")
    outside.wikimedia.add("Q3", "Squad", "Q21198342", en="The second.")
    await enriched.scan(comics=lay_out(tmp_path, {"Squad/Squad v01.cbz": comic()}))
    (choice,) = await read_choices(enriched.context.catalog)
    assert (await enriched.library()).waiting == 1
    await identify(enriched.context, choice.item_id, choice.candidates[1].provider_ids)
    await enriched.settled()
    assert (await enriched.item(str(choice.item_id)))["plot"] == "The second."


@pytest.mark.parametrize("is_extracted", [True, False])
async def test_cover_is_not_fetched_while_one_may_come_out_of_a_file(
    enriched, outside, tmp_path, is_extracted
):
    group, _ = outside.musicbrainz.add_album("Salt", outside.musicbrainz.add_artist("Gulls"), 2001)
    outside.coverart.covers.add(group)
    track = tmp_path / "Gulls/Salt/01.flac"
    write_audio(track, artist="Gulls", album="Salt", cover=picture("own"))
    await pause_analysis(enriched.context)
    await enriched.scan(music=tmp_path)
    assert ((await enriched.item("Salt"))["year"], outside.coverart.requests) == (2001, [])

    if not is_extracted:
        track.unlink()  # Its task is parked.
    await resume_analysis(enriched.context)
    await enriched.settled()
    source, _contents = (await enriched.pictures("Salt"))["poster"]
    assert source == ("embedded" if is_extracted else "coverart")
    assert bool(outside.coverart.requests) != is_extracted
