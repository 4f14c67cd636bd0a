import msgspec
import pytest

from shelflist_enricher.web.errors import AwayError
from shelflist_events.enrichment import Clues, EpisodeClue
from shelflist_events.items import Credit
from tests.support.http_stand_in import Reply, html


def movie(title="Paper Harbour", year=2019, **more):
    return Clues(type="movie", title=title, year=year, **more)


def season(number, *episodes):
    return Clues(
        type="season", title="", provider_ids={"tmdb": "7"}, season=number, episodes=episodes
    )


def entry_of(finding):
    (sheet,) = finding.sheets.values()
    return sheet.entry


def episodes_of(finding):
    return [entry for sheet in finding.sheets.values() for entry in sheet.episodes]


async def test_exact_title_on_a_later_page_beats_popular_near_matches(providers, tmdb):
    for id_ in range(1, 30):
        tmdb.add_movie(id_, f"Paper Harbour {id_ + 1}", 2019)
    tmdb.add_movie(99, "Paper Harbour", 2019, imdb="tt9000001", cast=[(5, "Zoë Marlow", "Keeper")])
    finding = await providers().find_at_tmdb(movie())
    assert finding.match.provider_ids == {"tmdb": "99", "imdb": "tt9000001"}
    assert finding.match.reason == "title, year"
    entry = entry_of(finding)
    assert entry.description.credits == (Credit("Zoë Marlow", "actor", "Keeper", {"tmdb": "5"}),)
    assert entry.pictures[0].urls == (f"{tmdb.origin}/t/p/w780/poster-movie99.jpg",)
    assert entry.portraits["5"].urls == (f"{tmdb.origin}/t/p/original/face5.jpg",)
    assert tmdb.paths("/3/movie") == ["/3/movie/99"]


@pytest.mark.parametrize("ids", [{"tmdb": "2"}, {"imdb": "tt9000002"}])
async def test_known_id_skips_the_search(providers, tmdb, ids):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Something Else", 1999, imdb="tt9000002")
    tmdb.add_show(3, "A Show With That Id", 1999, imdb="tt9000002")
    finding = await providers().find_at_tmdb(movie(provider_ids=ids))
    assert finding.match.provider_ids["tmdb"] == "2"
    assert tmdb.paths("/3/search") == []


@pytest.mark.parametrize("ids", [{"tmdb": "404"}, {"imdb": "tt9000404"}])
async def test_namesake_does_not_stand_in_for_an_unknown_id(providers, tmdb, ids):
    tmdb.add_movie(1, "Paper Harbour", 2019, imdb="tt9000001")
    finding = await providers().find_at_tmdb(movie(provider_ids=ids))
    assert (finding.match.records, finding.match.ask_again_days) == ((), 30)


@pytest.mark.parametrize(("year", "id_"), [(2019, "1"), (2018, "1"), (2021, "2"), (2016, None)])
async def test_year_may_be_one_off(providers, tmdb, year, id_):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Paper Harbour", 2020)
    finding = await providers().find_at_tmdb(movie(year=year))
    assert finding.match.provider_ids.get("tmdb") == id_


async def test_runtime_decides_without_a_second_details_request(providers, tmdb):
    tmdb.add_movie(1, "Paper Harbour", 2019, runtime=12)
    tmdb.add_movie(2, "Paper Harbour", 2019, runtime=104)
    finding = await providers().find_at_tmdb(movie(runtime_minutes=99))
    assert finding.match.provider_ids == {"tmdb": "2"}
    assert tmdb.paths("/3/movie") == ["/3/movie/1", "/3/movie/2"]


@pytest.mark.parametrize("minutes", [None, 101, 30])
async def test_equals_wait_for_a_person(providers, tmdb, minutes):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.add_movie(2, "Paper Harbour", 2019, runtime=103)
    finding = await providers().find_at_tmdb(movie(runtime_minutes=minutes))
    assert [it.provider_ids["tmdb"] for it in finding.match.candidates] == ["1", "2"]
    assert (finding.match.provider_ids, finding.match.ask_again_days) == ({}, None)
    assert [*finding.sheets] == [finding.match.shortlist]


async def test_country_and_episode_titles_tell_series_apart(providers, tmdb):
    tmdb.add_show(1, "The Bureau", 2001, origin_country=["GB"])
    tmdb.add_show(2, "The Bureau", 2005)
    tmdb.add_season(1, 1, ["Downsize", "Training"])
    tmdb.add_season(2, 1, ["Pilot", "Health Care"])
    episodes = [EpisodeClue(1, "Pilot"), EpisodeClue(2, "Health care")]
    by_country = Clues(type="show", title="The Bureau (UK)")
    by_episodes = Clues(type="show", title="Bureau", season=1, episodes=episodes)
    assert (await providers().find_at_tmdb(by_country)).match.provider_ids == {"tmdb": "1"}
    assert (await providers().find_at_tmdb(by_episodes)).match.provider_ids == {"tmdb": "2"}


async def test_text_falls_back_field_by_field_in_one_request(providers, tmdb):
    texts = {"nl-NL": {"title": "", "overview": "Een haven."}, "de-DE": {"tagline": "Ein Hafen."}}
    japanese = {"original_title": "紙の港", "original_language": "ja"}
    tmdb.add_movie(1, "Paper Harbour", 2019, texts=texts, **japanese)
    finding = await providers("nl", "de").find_at_tmdb(movie())
    text = entry_of(finding).description
    assert (text.title, text.plot, text.tagline) == ("Paper Harbour", "Een haven.", "Ein Hafen.")
    assert entry_of(finding).texts["nl"].title is None
    assert finding.match.ask_again_days == 30
    assert tmdb.paths("/3/movie") == ["/3/movie/1"]


async def test_original_title_serves_in_its_own_language(providers, tmdb):
    dutch = {"original_title": "De Haven", "original_language": "nl"}
    tmdb.add_movie(1, "Paper Harbour", 2019, texts={"nl-NL": {"overview": "Een haven."}}, **dutch)
    finding = await providers("nl", "en").find_at_tmdb(movie("De Haven"))
    titles = {tag: text.title for tag, text in entry_of(finding).texts.items()}
    assert titles == {"nl": "De Haven", "en": "Paper Harbour"}
    assert finding.match.ask_again_days == 150


async def test_text_is_made_storable_and_odd_values_are_dropped(providers, tmdb):
    odd = {"release_date": "", "runtime": 0, "poster_path": "/../x.svg", "vote_average": 0}
    tmdb.add_movie(1, "Paper\0 Harbour", 2019, overview="x" * 100_000, **odd)
    entry = entry_of(await providers().find_at_tmdb(movie(provider_ids={"tmdb": "1"})))
    text = entry.description
    assert (text.title, len(text.plot), text.year) == ("Paper Harbour", 8000, None)
    assert (text.runtime_minutes, text.ratings, entry.pictures) == (None, (), [])


@pytest.mark.parametrize("reply", [html(200), html(404), Reply({}), Reply({"success": False})])
async def test_broken_search_is_not_a_miss(providers, tmdb, reply):
    tmdb.override = lambda request: reply
    with pytest.raises(AwayError):
        await providers().find_at_tmdb(movie())


async def test_season_is_one_request(providers, tmdb):
    tmdb.add_show(7, "Voyage", 2020)
    tmdb.add_season(7, 1, ["Ebb", "Flood", "Neap"])
    finding = await providers().find_at_tmdb(season(1, EpisodeClue(1), EpisodeClue(3)))
    assert [it.description.title for it in episodes_of(finding)] == ["Ebb", "Flood", "Neap"]
    assert tmdb.paths("/3/tv") == ["/3/tv/7/season/1"]
    assert finding.match.ask_again_days == 150


@pytest.mark.parametrize(("last", "requests", "days"), [(1, 1, 150), (2, 2, 30)])
async def test_placeholder_falls_back_and_is_asked_again(providers, tmdb, last, requests, days):
    tmdb.add_show(7, "Voyage", 2020)
    tmdb.add_season(7, 1, ["Ebb", "Flood"], nl={1: ("Eb", "Het water zakt.")})
    finding = await providers("nl").find_at_tmdb(season(1, EpisodeClue(1), EpisodeClue(last)))
    titles = [it.description.title for it in episodes_of(finding)]
    assert titles[:last] == ["Eb", "Flood"][:last]
    assert (len(tmdb.paths("/3/tv")), finding.match.ask_again_days) == (requests, days)


async def test_dated_episodes_find_the_season_that_was_airing(providers, tmdb):
    tmdb.add_show(7, "Voyage", 2020)
    for number in (1, 2, 3):
        tmdb.add_season(
            7, number, [f"First of {number}", f"Second of {number}"], year=2019 + number
        )
    finding = await providers().find_at_tmdb(season(2021, EpisodeClue(date="2021-01-02")))
    assert finding.match.records == ["tmdb.tv.7.season.2.episodes.1"]


async def test_endless_season_is_divided_to_fit_messages(providers, tmdb):
    tmdb.add_show(7, "Voyage", 2020)
    tmdb.add_season(7, 1, [f"{'Long ' * 50}{number}" for number in range(1500)])
    finding = await providers().find_at_tmdb(season(1, EpisodeClue(1)))
    assert len(episodes_of(finding)) == 1500
    assert max(len(msgspec.json.encode(sheet)) for sheet in finding.sheets.values()) < 900_000


async def test_a_mirror_without_a_configuration_gives_text_alone(providers, tmdb):
    tmdb.add_movie(1, "Paper Harbour", 2019)
    missing = Reply({"status_code": 34}, 404)
    tmdb.override = lambda request: missing if request.path == "/3/configuration" else None
    entry = entry_of(await providers().find_at_tmdb(movie()))
    assert (entry.description.title, list(entry.pictures)) == ("Paper Harbour", [])
