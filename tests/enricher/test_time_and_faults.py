import asyncio
import threading

import pytest

from shelflist_actions.refreshes import fill_gaps
from shelflist_catalog.enrichment import read_providers
from shelflist_enricher import errands, handlers
from shelflist_events.subjects import ANSWERS
from tests.support.http_stand_in import Reply, StandIn, html, redirect
from tests.support.instance import eventually, lay_out
from tests.support.providers import TMDB_KEY

HARBOUR = "Paper Harbour (2019)/Paper Harbour.mkv"


@pytest.fixture
def tmdb(outside):
    return outside.tmdb


def films(tmdb, root, count):
    for number in range(1, count + 1):
        tmdb.add_movie(number, f"Film {number}", 2019, poster_path=None)
    return lay_out(root, [f"F{n} (2019) [tmdbid-{n}]/F{n}.mkv" for n in range(1, count + 1)])


async def described(enriched):
    return sum("plot" in row for row in await enriched.export())


async def states(enriched):
    return {it.name: it for it in await read_providers(enriched.context.catalog)}


async def test_provider_is_off_until_it_is_configured(shelflist, outside, tmp_path):
    shelflist.configure(**outside.settings | {"tmdb_key": "", "contact": ""})
    await shelflist.start("analyzer", "enricher")
    await shelflist.scan("enriched", movies=films(outside.tmdb, tmp_path, 1))
    assert (outside.request_count(), (await shelflist.status()).libraries[0].gaps) == (0, {})
    off = await states(shelflist)
    assert {it.state for it in off.values()} == {"off"}
    assert "SHELFLIST_TMDB_KEY" in off["TMDB"].message
    assert "SHELFLIST_CONTACT" in off["MusicBrainz"].message


async def test_miss_is_asked_again_after_thirty_days(enriched, tmdb, tmp_path):
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    tmdb.add_movie(1, "Paper Harbour", 2019)
    tmdb.requests.clear()
    await enriched.days_later(29)
    assert tmdb.requests == []
    await enriched.days_later(31)
    assert await described(enriched) == 1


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
    assert await described(enriched) == 1

    await enriched.days_later(176)
    row = (await enriched.rows())[HARBOUR]
    assert (row.get("plot"), row.get("people"), row["provider_ids"]) == (None, None, {"tmdb": "1"})
    kept = [
        await enriched.query(f"SELECT * FROM {table}")
        for table in ("items", "layers", "named_items", "answers")
    ]
    kept.append(await enriched.answers())
    assert not any(text in str(kept) for text in ("What happens", "Marlow"))
    assert await enriched.query("SELECT * FROM artwork") == []
    assert len(await enriched.query("SELECT * FROM withdrawn_artifacts")) == 2
    assert await enriched.query("SELECT * FROM results WHERE artifacts <> '{}'") == []
    await enriched.survives_rebuild()

    tmdb.override = lambda request: None
    await enriched.restart(tmdb_key=TMDB_KEY)
    await enriched.scan()
    assert (await described(enriched), [*await enriched.pictures("Paper Harbour")]) == (
        1,
        ["poster"],
    )


async def test_lost_answers_are_fetched_again(enriched, tmdb, tmp_path):
    await enriched.scan(movies=films(tmdb, tmp_path, 2))
    await enriched.context.bus.js.purge_stream(ANSWERS)
    await enriched.rebuild()
    await enriched.scan()
    assert await described(enriched) == 2


async def test_bad_key_pauses_with_one_message_until_it_is_mended(enriched, tmdb, tmp_path, logs):
    await enriched.restart(tmdb_key="badc0ffee")
    await enriched.scan(movies=films(tmdb, tmp_path, 120))
    status, paused = await enriched.status(), (await states(enriched))["TMDB"]
    (blocked,) = status.libraries[0].blocked
    assert (status.dead, blocked.count, blocked.reason, paused.state) == (
        0,
        120,
        paused.message,
        "paused",
    )
    assert "refused the key" in paused.message
    assert len(tmdb.requests) <= 24
    output = logs.getvalue()
    assert (output.count("refused the key"), "badc0ffee" in output) == (1, False)

    await enriched.restart(tmdb_key=TMDB_KEY)
    assert (await described(enriched), (await states(enriched))["TMDB"].state) == (120, "on")


@pytest.mark.parametrize("fault", [html(502), Reply(status=429, headers={"Retry-After": 0})])
async def test_fault_is_parked_alone_and_is_no_miss(enriched, tmdb, tmp_path, fault):
    tmdb.override = lambda request: fault if request.path == "/3/movie/3" else None
    await enriched.scan(movies=films(tmdb, tmp_path, 6))
    assert (await described(enriched), (await enriched.status()).dead) == (5, 1)
    tmdb.override = lambda request: None
    tmdb.requests.clear()
    await fill_gaps(enriched.context, await enriched.libraries())
    await enriched.settled()
    assert (await described(enriched), tmdb.paths()) == (6, ["/3/movie/3"])


async def test_long_outage_holds_the_backlog_and_resumes_by_itself(
    enriched, tmdb, tmp_path, monkeypatch
):
    monkeypatch.setattr(errands, "OUTAGE_AFTER_S", 0)
    monkeypatch.setattr(handlers, "RESUME_AFTER_S", 1)
    tmdb.override = lambda request: html(503)
    await enriched.scan(movies=films(tmdb, tmp_path, 60))
    assert any("HTTP 503" in getattr(fact, "reason", "") for fact in await enriched.facts())
    tmdb.override = lambda request: None

    async def all_described():
        return await described(enriched) == 60

    await eventually(all_described)


async def test_hanging_provider_delays_no_other(enriched, outside, tmp_path):
    released = threading.Event()
    outside.tmdb.override = lambda request: released.wait(60) and None
    outside.wikimedia.add("Q2", "Squad", "Q14406742", en="A comic.")
    comics = lay_out(tmp_path / "Comics", ["Squad/Squad v01.cbz"])
    scan = asyncio.create_task(
        enriched.scan(movies=films(outside.tmdb, tmp_path / "Films", 40), comics=comics)
    )
    try:
        await eventually(lambda: enriched.query("SELECT FROM artwork WHERE source = 'wikipedia'"))
        assert await described(enriched) == 0
    finally:
        released.set()
        await scan


async def test_picture_on_a_private_host_is_refused_and_costs_only_itself(enriched, tmdb, tmp_path):
    neighbour = StandIn()
    tmdb.add_movie(1, "Paper Harbour", 2019, backdrop_path="/wide.jpg")
    tmdb.override = lambda request: redirect(neighbour.url) if "poster" in request.path else None
    await enriched.scan(movies=lay_out(tmp_path, [HARBOUR]))
    neighbour.close()
    assert (neighbour.requests, [*await enriched.pictures("Paper Harbour")]) == ([], ["fanart"])
    assert (await enriched.status()).dead == 0
