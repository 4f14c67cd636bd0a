"""Enrichment through the real services. The videos are empty: names and sidecars suffice."""

import pytest

from shelflist_actions.edits import edit_item
from shelflist_actions.identities import identify
from shelflist_catalog.enrichment import read_attributions, read_choices
from shelflist_runtime.errors import UsageError
from tests.enricher.driving import HARBOUR, nfo
from tests.support.http_stand_in import Reply, html
from tests.support.instance import lay_out
from tests.support.stand_ins.invented import picture
from tests.support.stand_ins.tmdb import TMDB_KEY
from tests.support.videos import make_video

HARBOUR_NFO = "Paper Harbour (2019)/movie.nfo"
UNDECIDED = "items: [{path: ., candidates: [{id: {tmdb: 1}}]}]"


async def test_movie_is_described_once_and_its_text_stays_out_of_the_log(
    enriched, tmdb, outside, tmp_path, logs
):
    tmdb.add_movie(9, "Paper Harbour Nights", 2019, popularity=900)
    tmdb.add_movie(1, "Paper Harbour", 2019, cast=[(5, "Zoë Marlow", "Keeper")])
    tmdb.add_movie(2, "Gold", 2016)
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR, "Ore (2016) [tmdbid-2]/Ore.mkv"]))

    row = (await enriched.rows())[HARBOUR]
    assert (row["plot"], row["people"]) == ("What happens in Paper Harbour (1).", ["Zoë Marlow"])
    assert (await enriched.item("Gold"))["sources"]["plot"] == "tmdb"
    assert await enriched.pictures("Gold") == {"poster": ("tmdb", picture("poster-movie2.jpg"))}
    assert await enriched.pictures("Zoë Marlow") == {"poster": ("tmdb", picture("face5.jpg"))}
    assert len(await enriched.query("SELECT FROM results WHERE value ? 'blurhash'")) == 3
    assert sorted(tmdb.paths("/3/")) == [
        "/3/configuration",
        "/3/movie/1",
        "/3/movie/2",
        "/3/search/movie",
    ]
    gold = await enriched.id_of("Gold")
    (credit,) = (await read_attributions(enriched.context.catalog, {gold}))[gold]
    assert (credit.url, credit.notice[:22]) == (
        "https://www.themoviedb.org/movie/2",
        "This product uses TMDB",
    )
    assert credit.logo_url.startswith("https://www.themoviedb.org/assets/")

    asked, logged = outside.request_count(), len(await enriched.log())
    await enriched.restart()
    await enriched.scan()
    await enriched.survives_rebuild()
    assert (outside.request_count(), len(await enriched.log())) == (asked, logged + 2)
    log = b"".join(it.body for it in await enriched.log()).decode()
    assert not any(text in log for text in ("What happens", "Marlow", "poster-movie"))
    assert TMDB_KEY not in log + (await enriched.answers()).decode() + logs.getvalue()


async def test_runtime_of_the_file_breaks_a_tie(enriched, tmdb, tmp_path):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Paper Harbour", 2019, runtime=3)
    make_video(tmp_path / HARBOUR, seconds=40, rate=1)
    await enriched.scan(movies=tmp_path)
    assert (await enriched.rows())[HARBOUR]["provider_ids"] == {"tmdb": "2"}


@pytest.mark.parametrize("by", ["command", "nfo"])
async def test_tie_waits_and_is_not_asked_again_until_a_person_chooses(
    enriched, tmdb, tmp_path, by
):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Paper Harbour", 2019)
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    (choice,) = await read_choices(enriched.context.catalog)
    assert [it.provider_ids for it in choice.candidates] == [{"tmdb": "1"}, {"tmdb": "2"}]
    assert ((await enriched.library()).waiting, (await enriched.rows())[HARBOUR].get("plot")) == (
        1,
        None,
    )

    tmdb.requests.clear()
    await enriched.days_later(400)
    assert tmdb.requests == []

    if by == "command":
        await identify(enriched.context, choice.item_id, {"TMDB": " 2"})
    else:
        lay_out(tmp_path, {HARBOUR_NFO: '<movie><uniqueid type="tmdb">2</uniqueid></movie>'})
    await enriched.scan()
    assert (await enriched.rows())[HARBOUR]["plot"] == "What happens in Paper Harbour (2)."
    assert ((await enriched.library()).waiting, tmdb.paths("/3/search")) == (0, [])


async def test_liken_candidates_wait_and_its_decisions_are_known_ids(enriched, tmdb, tmp_path):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Gold", 2016)
    files = {
        HARBOUR: b"",
        "Paper Harbour (2019)/.liken/identity.yaml": UNDECIDED,
        "Ore (2016)/Ore.mkv": b"",
        "Ore (2016)/.liken/identity.yaml": "items: [{path: ., id: {tmdb: 2}}]",
    }
    await enriched.scan(movies=lay_out(tmp_path, files))
    assert (await enriched.library()).waiting == 1
    assert sorted(tmdb.paths("/3/")) == ["/3/configuration", "/3/movie/2"]


async def test_corrections_outlast_rescan_refresh_and_rebuild_even_against_an_nfo(
    enriched, tmdb, tmp_path
):
    tmdb.add_movie(1, "Paper Harbour", 2019, imdb="tt9000001")
    right = tmdb.add_movie(2, "Harbour of Paper", 2019, imdb="tt9000002")
    files = {HARBOUR: b"", HARBOUR_NFO: nfo(tmdbid=1, imdbid="tt9000001", tagline="From the NFO.")}
    await enriched.scan(movies=lay_out(tmp_path, files))
    item_id = await enriched.id_of("Paper Harbour")
    await identify(enriched.context, item_id, {"tmdb": "2"})
    await edit_item(enriched.context, item_id, {"tagline": "Mine."})
    await enriched.settled()
    right["overview"] = "A better plot."
    await enriched.scan()
    await enriched.refresh()
    await enriched.survives_rebuild()
    item = await enriched.item("Harbour of Paper")
    assert item["provider_ids"] == {"tmdb": "2", "imdb": "tt9000002"}
    assert (item["tagline"], item["plot"]) == ("Mine.", "A better plot.")

    await identify(enriched.context, item_id, {})
    await enriched.settled()
    assert (await enriched.item("Paper Harbour"))["provider_ids"]["tmdb"] == "1"
    for wrong in ({"tmdb": "../2"}, {"imdb": "nm9000001"}, {"isbn": "9780000000019"}):
        with pytest.raises(UsageError, match="not an id for this movie"):
            await identify(enriched.context, item_id, wrong)


async def test_edited_title_finds_a_miss_and_never_unsettles_a_match(enriched, tmdb, tmp_path):
    tmdb.add_movie(1, "Gold", 2019)
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    item_id = await enriched.id_of("Paper Harbour")
    for title in ("Gold", "Mother's favourite"):
        await edit_item(enriched.context, item_id, {"title": title})
        await enriched.settled()
        assert (await enriched.item(title))["provider_ids"] == {"tmdb": "1"}
    assert tmdb.paths("/3/movie") == ["/3/movie/1"]


@pytest.mark.parametrize("nothing", [Reply({"status_code": 34}, 404), Reply({"id": 1}), html(503)])
async def test_old_values_stay_when_a_forced_refresh_gets_nothing(
    enriched, tmdb, tmp_path, nothing
):
    tmdb.add_movie(1, "Paper Harbour", 2019, cast=[(5, "Zoë Marlow", "Keeper")])
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    before = await enriched.export(), await enriched.pictures("Paper Harbour")
    tmdb.requests.clear()
    tmdb.override = lambda request: nothing
    await enriched.refresh("Paper Harbour")
    assert "/3/movie/1" in tmdb.paths()
    assert (await enriched.export(), await enriched.pictures("Paper Harbour")) == before


async def test_local_poster_wins_and_media_folders_are_never_written(enriched, tmdb, tmp_path):
    tmdb.add_movie(1, "Paper Harbour", 2019, backdrop_path="/wide1.jpg")
    tmdb.add_movie(2, "Gold", 2016, backdrop_path="/wide2.jpg")
    tmdb.add_movie(3, "Ore", 2016)
    lay_out(tmp_path, {HARBOUR: b"", "Paper Harbour (2019)/poster.jpg": picture("local")})
    folder = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    await enriched.scan(movies=tmp_path)
    item_id = await enriched.id_of("Paper Harbour")
    await identify(enriched.context, item_id, {"tmdb": "2"})
    await enriched.settled()
    assert await enriched.pictures("Gold") == {"fanart": ("tmdb", picture("wide2.jpg"))}
    await identify(enriched.context, item_id, {"tmdb": "3"})
    await enriched.settled()
    assert await enriched.pictures("Ore") == {}
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == folder


async def test_show_costs_one_request_a_season(enriched, tmdb, outside, tmp_path):
    tmdb.add_show(7, "Voyage", 2020)
    tmdb.add_show(8, "Other Voyage", 2020)
    tmdb.add_season(7, 1, ["Ebb", "Flood", "Neap"])
    tmdb.add_season(7, 2, ["Spring"])
    tmdb.add_season(8, 1, ["Out"])
    paths = [
        f"Voyage (2020)/Voyage S0{season}E0{number}.mkv" for season, number in ("11", "12", "21")
    ]
    await enriched.scan(shows=lay_out(tmp_path, paths))
    assert [row["title"] for row in await enriched.export()] == ["Ebb", "Flood", "Spring"]
    assert sorted(tmdb.paths("/3/tv")) == ["/3/tv/7", "/3/tv/7/season/1", "/3/tv/7/season/2"]
    assert await enriched.pictures("Flood") == {"thumb": ("tmdb", picture("still7-1-2.jpg"))}

    tmdb.requests.clear()
    await enriched.scan(shows=lay_out(tmp_path, ["Voyage (2020)/Voyage S01E03.mkv"]))
    assert (await enriched.item("Neap"))["plot"] == "What happens in Neap."
    await enriched.refresh("Spring")
    assert tmdb.paths("/3/") == ["/3/tv/7/season/1", "/3/tv/7/season/2"]
    await enriched.survives_rebuild()

    await identify(enriched.context, await enriched.id_of("Voyage"), {"tmdb": "8"})
    await enriched.settled()
    plots = [row.get("plot") for row in await enriched.export()]
    assert plots == ["What happens in Out.", None, None, None]


async def test_episode_titles_and_dates_of_files_are_used(enriched, tmdb, tmp_path):
    for id_, titles in ((7, ["Ebb", "Flood"]), (8, ["Out", "Back"])):
        tmdb.add_show(id_, "Voyage", 2020)
        tmdb.add_season(id_, 1, titles)
    tmdb.add_show(9, "Tonight", 2010)
    tmdb.add_season(9, 12, ["New Year", "Second Night"], year=2021)
    paths = [
        "Tonight/Tonight 2021-01-02.mkv",
        "Voyage/S01E01 - Out.mkv",
        "Voyage/S01E02 - Back.mkv",
    ]
    await enriched.scan(shows=lay_out(tmp_path, paths))
    plots = [row["plot"] for row in await enriched.export()]
    assert plots == [f"What happens in {title}." for title in ("Second Night", "Out", "Back")]


async def test_missing_translation_falls_back_and_is_asked_again_later(enriched, tmdb, tmp_path):
    movie = tmdb.add_movie(1, "Paper Harbour", 2019, texts={"nl-NL": {"title": "Papieren haven"}})
    await enriched.restart(languages=("nl", "en"))
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    item = await enriched.item("Papieren haven")
    assert item["plot"] == "What happens in Paper Harbour (1)."
    assert item["translations"] == {"en": {"title": {"value": "Paper Harbour", "source": "tmdb"}}}
    movie["texts"]["nl-NL"]["overview"] = "Een haven."
    await enriched.days_later(31)
    assert (await enriched.item("Papieren haven"))["plot"] == "Een haven."
