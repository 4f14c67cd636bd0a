"""When providers are asked again, and what is left of TMDB's data once it may not be kept."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from shelflist_actions import cache
from shelflist_actions.identities import identify
from shelflist_catalog.enrichment import read_attributions, read_choices
from shelflist_events.answers import Entry, Sheet, answer_for
from shelflist_events.items import Description
from shelflist_events.ledgers import Candidate
from shelflist_events.subjects import ANSWERS
from shelflist_janitor import service as janitor
from shelflist_janitor.renewals import recount_if_overdue
from tests.enricher.driving import HARBOUR, films
from tests.support.gateway import running_gateway
from tests.support.http_stand_in import html
from tests.support.instance import eventually, lay_out
from tests.support.stand_ins.invented import picture
from tests.support.stand_ins.tmdb import TMDB_KEY


async def vocabulary(enriched):
    return {row["word"] for row in await enriched.query("SELECT word FROM vocabulary")}


async def janitor_looks(enriched, days_later):
    """Return whether it wrote a fact."""
    before = len(await enriched.log())
    await recount_if_overdue(enriched.context, datetime.now(UTC) + timedelta(days_later))
    await enriched.context.caught_up()
    await enriched.settled()
    return len(await enriched.log()) > before


async def test_miss_is_asked_again_after_thirty_days(enriched, tmdb, tmp_path):
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.requests.clear()
    await enriched.days_later(29)
    assert tmdb.requests == []
    await enriched.days_later(31)
    assert await enriched.described() == 1


async def test_text_is_renewed_in_time_without_a_new_search(enriched, tmdb, tmp_path):
    movie = tmdb.add_movie(1, "Paper Harbour", 2019)
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    tmdb.add_movie(2, "Paper Harbour", 2019)
    movie["overview"] = "Renewed."
    tmdb.requests.clear()
    await enriched.days_later(149)
    assert tmdb.requests == []
    await enriched.days_later(151)
    assert ((await enriched.item("Paper Harbour"))["plot"], tmdb.paths()) == (
        "Renewed.",
        ["/3/movie/1"],
    )


@pytest.mark.parametrize("why", ["down", "off"])
async def test_what_cannot_be_renewed_is_dropped_with_its_artwork(enriched, tmdb, tmp_path, why):
    tmdb.add_movie(1, "Paper Harbour", 2019, cast=[(5, "Zoë Marlow", "Keeper")])
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    tmdb.override = lambda request: html(503)
    await enriched.restart(tmdb_key="" if why == "off" else TMDB_KEY)
    await enriched.days_later(170)
    assert await enriched.described() == 1

    await enriched.days_later(176)
    row = (await enriched.rows())[HARBOUR]
    assert (row.get("plot"), row.get("people"), row["provider_ids"]) == (None, None, {"tmdb": "1"})
    assert await enriched.places_with("What happens", "Marlow", "Drama", "poster-movie") == set()
    assert await enriched.query("SELECT * FROM artwork") == []
    assert len(await enriched.query("SELECT * FROM withdrawn_artifacts")) == 2
    assert await enriched.query("SELECT * FROM results WHERE artifacts <> '{}'") == []
    await enriched.survives_rebuild()

    tmdb.override = lambda request: None
    await enriched.restart(tmdb_key=TMDB_KEY)
    await enriched.scan()
    assert (await enriched.described(), [*await enriched.pictures("Paper Harbour")]) == (
        1,
        ["poster"],
    )


async def test_lost_answers_are_fetched_again(enriched, tmdb, tmp_path):
    await enriched.scan(movies=films(tmdb, tmp_path, 2))
    await enriched.context.bus.js.purge_stream(ANSWERS)
    await enriched.rebuild()
    await enriched.scan()
    assert await enriched.described() == 2


async def test_words_go_with_the_last_text_that_has_them(enriched, tmdb, tmp_path):
    wrong = tmdb.add_movie(1, "Quayside Harbour", 2019, cast=[(5, "Zoë Paper", "Keeper")])
    tmdb.add_movie(2, "Moorings", 2019, original_title="Steiger")
    await enriched.scan(movies=lay_out(tmp_path, ["Paper Harbour (2019) [tmdbid-1]/Film.mkv"]))
    wrong["title"] = wrong["original_title"] = "Wharf Harbour"
    await enriched.refresh()
    assert await vocabulary(enriched) == {"wharf", "harbour", "zoe", "paper"}

    await identify(enriched.context, await enriched.id_of("Wharf Harbour"), {"tmdb": "2"})
    await enriched.settled()
    await enriched.restart(tmdb_key="")
    await enriched.days_later(176)
    assert await vocabulary(enriched) == {"paper", "harbour"}


async def test_candidates_lose_their_text_and_keep_their_ids(enriched, tmdb, tmp_path):
    for id_ in (1, 2):
        tmdb.add_movie(id_, "PAPER HARBOUR!", 2020)
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    (choice,) = await read_choices(enriched.context.catalog)
    assert [(it.title, it.year) for it in choice.candidates] == [("PAPER HARBOUR!", 2020)] * 2
    assert await enriched.places_with("HARBOUR!") == {"ANSWERS", "answers"}
    (credits_,) = (await read_attributions(enriched.context.catalog, {choice.item_id})).values()
    assert [it.name for it in credits_] == ["TMDB"]
    await enriched.survives_rebuild()

    (before,) = await enriched.query("SELECT revision FROM item_changes")
    await enriched.days_later(176)
    (bare,) = await read_choices(enriched.context.catalog)
    assert bare.candidates == [Candidate({"tmdb": "1"}), Candidate({"tmdb": "2"})]
    assert await enriched.places_with("HARBOUR!") == set()
    assert await enriched.query("SELECT revision FROM item_changes") != [before]

    await enriched.refresh()
    assert await read_choices(enriched.context.catalog) == [choice]


async def test_picture_that_is_no_longer_offered_goes_alone(enriched, tmdb, tmp_path):
    movie = tmdb.add_movie(1, "Paper Harbour", 2019, backdrop_path="/wide.jpg")
    tmdb.add_movie(2, "Gold", 2016, backdrop_path="/golden.jpg")
    files = [HARBOUR, "Paper Harbour (2019)/poster.jpg", "Gold (2016)/Gold.mkv"]
    await enriched.scan(movies=lay_out(tmp_path, files))
    movie["backdrop_path"] = tmdb.records["movie"][2]["backdrop_path"] = None
    await enriched.days_later(151)
    assert await enriched.query("SELECT role FROM downloads") == [{"role": "poster"}]
    assert len(await enriched.query("SELECT * FROM withdrawn_artifacts")) == 2
    await enriched.survives_rebuild()


async def test_janitor_has_text_renewed_where_no_scan_does(enriched, tmdb, tmp_path):
    movie = tmdb.add_movie(1, "Paper Harbour", 2019)
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    movie["overview"] = "Renewed."
    assert not await janitor_looks(enriched, 149)
    tmdb.override = lambda request: html(503)
    assert await janitor_looks(enriched, 152)
    tmdb.override = lambda request: None
    assert await janitor_looks(enriched, 153)
    assert (await enriched.item("Paper Harbour"))["plot"] == "Renewed."


async def test_old_text_is_dropped_at_the_start_without_a_library(shelflist, monkeypatch):
    """So it is after a library's removal, a long time off, or the restore of an old backup."""
    monkeypatch.setattr(janitor, "FIRST_CHORES_AFTER_S", 0)
    await shelflist.start("enricher")
    sheet = Sheet(entry=Entry(description=Description(plot="Old.")))
    for record, days in {"tmdb.movie.1": 177, "tmdb.movie.2": 174, "wikipedia.Q1": 900}.items():
        at = datetime.now(UTC) - timedelta(days)
        await shelflist.context.bus.keep_answer(replace(answer_for(record, sheet), at=at))
    await eventually(lambda: shelflist.query("SELECT FROM answers OFFSET 2"))
    await shelflist.start("janitor")
    dropped = "SELECT record FROM answers WHERE sheet IS NULL"
    assert await eventually(lambda: shelflist.query(dropped)) == [{"record": "tmdb.movie.1"}]


async def test_resized_copies_go_with_their_picture(enriched, tmdb, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SPARE_SCRATCH_S", 0)
    tmdb.add_movie(1, "Paper Harbour", 2019)
    files = {HARBOUR: b"", "Gold (2016)/Gold.mkv": b"", "Gold (2016)/poster.jpg": picture("own")}
    await enriched.scan(movies=lay_out(tmp_path, files))
    async with running_gateway(enriched.instance) as gateway:
        sizes = "{ movies { nodes { images { small: url(width: 100) large: url } } } }"
        for movie in (await gateway.admin.query(sizes))["movies"]["nodes"]:
            for url in movie["images"][0].values():
                (await gateway.anonymous.get(url)).raise_for_status()

    async def left_after_tidying():
        await cache.tidy_cache(enriched.context)
        folders = enriched.context.cache.artifacts, enriched.context.cache.resized
        return [len([*folder.glob("*/*")]) for folder in folders]

    assert await left_after_tidying() == [1, 4]
    await enriched.restart(tmdb_key="")
    await enriched.days_later(176)
    assert await left_after_tidying() == [0, 2]
