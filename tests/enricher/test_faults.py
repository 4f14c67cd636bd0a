import asyncio
import threading

import pytest

from shelflist_actions.refreshes import fill_gaps
from shelflist_catalog.enrichment import read_providers
from shelflist_enricher import errands, handlers
from tests.enricher.driving import HARBOUR, films
from tests.support.http_stand_in import Reply, StandIn, html, redirect
from tests.support.instance import eventually, lay_out
from tests.support.stand_ins.tmdb import TMDB_KEY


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
    assert (await enriched.described(), (await states(enriched))["TMDB"].state) == (120, "on")


@pytest.mark.parametrize("fault", [html(502), Reply(status=429, headers={"Retry-After": 0})])
async def test_fault_is_parked_alone_and_is_no_miss(enriched, tmdb, tmp_path, fault):
    tmdb.override = lambda request: fault if request.path == "/3/movie/3" else None
    await enriched.scan(movies=films(tmdb, tmp_path, 6))
    assert (await enriched.described(), (await enriched.status()).dead) == (5, 1)
    tmdb.override = lambda request: None
    tmdb.requests.clear()
    await fill_gaps(enriched.context, await enriched.libraries())
    await enriched.settled()
    assert (await enriched.described(), tmdb.paths()) == (6, ["/3/movie/3"])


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
        return await enriched.described() == 60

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
        assert await enriched.described() == 0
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
