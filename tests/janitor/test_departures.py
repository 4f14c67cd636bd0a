"""A removed library leaves the catalog whole, whatever happens on the way."""

import asyncio
import re
import shutil
from uuid import UUID

import pytest

from shelflist_actions.edits import edit_item
from shelflist_actions.libraries import remove_library
from shelflist_actions.providers import offer_providers
from shelflist_actions.queues import withdraw_orders
from shelflist_actions.scans import plan_scans, wait_for_stage
from shelflist_bus.worker import Worker
from shelflist_catalog.artifacts import withdrawn_artifacts
from shelflist_catalog.departures import open_orders
from shelflist_events.base import Outcome
from shelflist_events.conditions import ConditionChanged
from shelflist_events.departures import LibraryDeparted, RowsSwept
from shelflist_events.probes import PROBE, VideosProbed
from shelflist_events.subjects import WORK
from shelflist_events.walks import WALK
from shelflist_janitor import departures
from shelflist_runtime.tasks import stop_tasks
from tests.support.audio import write_audio
from tests.support.documents import picture
from tests.support.instance import eventually, lay_out
from tests.support.providers import StandIns
from tests.support.videos import make_video

UUIDS = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# These tell of the log and the machines, or hold the departed library's tombstone.
LASTING = {"progress", "applied_facts", "nodes", "libraries"}
NFO = """<tvshow><title>Harbor</title>
<actor><name>Ida Marsh</name><tmdbid>7</tmdbid></actor></tvshow>"""


async def tables(shelflist):
    await eventually(lambda: shelflist.query("SELECT FROM progress WHERE planned_by IS NOT NULL"))
    names = await shelflist.query("SELECT tablename FROM pg_tables WHERE schemaname = 'catalog'")
    return {
        name: sorted(map(str, await shelflist.query(f"SELECT * FROM {name}")))
        for name in {row["tablename"] for row in names}
    }


def ids_in(dump):
    return {
        name: found
        for name, rows in dump.items()
        if name not in LASTING and (found := set(UUIDS.findall(" ".join(rows))))
    }


async def named(shelflist, name):
    return next((it for it in await shelflist.libraries() if it.name == name), None)


async def departed(shelflist, name):
    async def gone():
        return not await named(shelflist, name)

    await eventually(gone)


async def reaches_step(shelflist, step):
    async def look():
        steps = [it.conditions.get("Departing", "") for it in (await shelflist.status()).libraries]
        return next((it for it in steps if it.startswith(step)), None)

    return await eventually(look)


@pytest.fixture
async def films(shelflist, tmp_path):
    root = lay_out(tmp_path / "Films", [f"Film {n} (2001)/Film {n}.mkv" for n in range(12)])
    await shelflist.scan(movies=root)
    return await named(shelflist, "Films")


async def test_nothing_of_a_library_stays_in_any_table(shelflist, tmp_path):
    cover = picture("blue")
    write_audio(tmp_path / "Kept/Ida Marsh/Tide/01 Ebb.mp3", cover=cover, artist="Ida Marsh")
    await shelflist.start("analyzer", "segments", "janitor")
    await shelflist.scan("analyzed", music=tmp_path / "Kept")
    before, export = await tables(shelflist), await shelflist.export()
    make_video(tmp_path / "Shows/Harbor/Season 1/S01E01-E02.mkv")
    lay_out(tmp_path / "Shows/Harbor", {"tvshow.nfo": NFO, "poster.jpg": picture(), ".x": ""})
    write_audio(tmp_path / "Music/Ida Marsh/Tide/01 Ebb.mp3", cover=cover, artist="Ida Marsh")
    write_audio(tmp_path / "Music/Ida Marsh/Salt/01 Dry.mp3", cover=picture("green"))
    await shelflist.scan("analyzed", shows=tmp_path / "Shows", music=tmp_path / "Music")
    show = (await shelflist.rows())["Harbor/tvshow.nfo"]["item_id"]
    await edit_item(shelflist.context, UUID(show), {"plot": "Mine."})
    kept = await named(shelflist, "Kept")
    kept_runs = {
        it["id"]
        for it in await shelflist.query("SELECT id FROM runs WHERE library_id = %(id)s", id=kept.id)
    }
    media = sorted(tmp_path.rglob("*"))

    for name in ("Shows", "Music"):
        await remove_library(shelflist.context, (await named(shelflist, name)).id)
        await departed(shelflist, name)

    after = await tables(shelflist)
    strangers = {name: ids - kept_runs for name, ids in ids_in(after).items()}
    assert strangers == {name: ids - kept_runs for name, ids in ids_in(before).items()}
    assert after["conditions"] == before["conditions"]
    assert not re.search("harbor|salt", str(after), re.IGNORECASE)
    assert await shelflist.export() == export
    assert sorted(tmp_path.rglob("*")) == media

    async def only_kept_durables():
        durables = await shelflist.context.bus.js.consumers_info(WORK)
        return set(UUIDS.findall(" ".join(it.name for it in durables))) == {
            str(kept.directories[0].id)
        }

    await eventually(only_kept_durables)
    await shelflist.rebuild()
    assert ids_in(await tables(shelflist)) == ids_in(after)


async def test_what_a_provider_gave_goes_with_its_library(shelflist, tmp_path):
    with StandIns() as outside:
        outside.tmdb.add_movie(1, "Gale", 2001, cast=[(5, "Sam Reed", "A")])
        shelflist.configure(**outside.settings)
        await shelflist.start()
        await offer_providers(shelflist.context)
        await shelflist.start("analyzer", "enricher", "segments", "janitor")
        root = lay_out(tmp_path / "Films", ["Gale (2001) [tmdbid-1]/Gale.mkv"])
        (run,) = await shelflist.scan("enriched", movies=root)
        (row,) = await shelflist.export()
        pictures = {
            it["artifact"] for it in await shelflist.query("SELECT artifact FROM downloads")
        }

        await remove_library(shelflist.context, run.library_id)
        await departed(shelflist, "Films")
        await wait_for_stage(shelflist.context, set(), "enriched")

    assert pictures
    assert await withdrawn_artifacts(shelflist.context.catalog) == pictures
    assert await shelflist.query("SELECT title FROM items WHERE live") == []
    left = set().union(*ids_in(await tables(shelflist)).values())
    assert left.isdisjoint([row["item_id"], row["file_id"], str(run.library_id)])


async def test_a_table_that_is_added_later_is_swept_too(shelflist, films):
    async with shelflist.context.catalog.connection() as db:
        await db.execute("CREATE TABLE novelty AS SELECT item_id AS about FROM files")
    await remove_library(shelflist.context, films.id)
    await shelflist.start("janitor")
    await departed(shelflist, "Films")

    assert await shelflist.query("SELECT * FROM novelty") == []


async def test_rows_go_in_batches_and_the_folder_can_be_added_anew(shelflist, films, monkeypatch):
    monkeypatch.setattr(departures, "SWEEP_BATCH", 10)
    former = {row["item_id"] for row in await shelflist.export()}
    await remove_library(shelflist.context, films.id)
    assert (await shelflist.status()).libraries[0].phase == "Departing"
    await shelflist.start("janitor")
    await departed(shelflist, "Films")

    facts = await shelflist.facts()
    assert [len(it.ids) for it in facts if isinstance(it, RowsSwept)] == [10, 10, 5]
    steps = [it.message for it in facts if isinstance(it, ConditionChanged)]
    assert steps == ["Sweeping", "AwaitingEcho"]
    assert (await shelflist.context.bus.js.stream_info(WORK)).state.messages == 0
    await shelflist.scan(movies=films.directories[0].root)
    assert (await named(shelflist, "Films")).id != films.id
    assert len({row["item_id"] for row in await shelflist.export()} - former) == 12


async def test_runs_that_wait_for_a_node_that_is_away_end_with_the_reason(shelflist, films):
    await shelflist.stop("scanner")
    scans = [*plan_scans([films]), *plan_scans([films])]
    await shelflist.context.record(*scans)

    await remove_library(shelflist.context, films.id)

    runs = await wait_for_stage(shelflist.context, {it.id for it in scans}, "listed")
    assert ["being removed" in run.report.problem for run in runs] == [True, True]
    await shelflist.start_only("janitor")
    await departed(shelflist, "Films")


@pytest.mark.parametrize(("job", "step"), [(WALK, "ScanRunning"), (PROBE, "EnrichRunning")])
async def test_begun_work_is_awaited_without_a_time_out(shelflist, films, monkeypatch, job, step):
    await shelflist.stop("scanner")
    await shelflist.context.record(*plan_scans([films]))
    begun = asyncio.Event()

    async def never_ends(_order):
        begun.set()
        await asyncio.Event().wait()
        yield

    worker = Worker(shelflist.context.bus, job, str(films.directories[0].id), never_ends)
    working = asyncio.create_task(worker.run())
    await begun.wait()
    await remove_library(shelflist.context, films.id)
    await shelflist.start_only("janitor")

    await reaches_step(shelflist, step)
    monkeypatch.setattr(departures, "BLOCKED_AFTER_S", 0)
    assert f"{job.name} on node main" in await reaches_step(shelflist, "Blocked")
    assert len(await shelflist.query("SELECT id FROM files")) == 12
    await withdraw_orders(shelflist.context, await open_orders(shelflist.context.catalog, films.id))
    await departed(shelflist, "Films")
    await stop_tasks(working)


async def test_a_half_done_departure_outlasts_a_rebuild_and_a_late_result(shelflist, films):
    swept = [UUID(row["file_id"]) for row in await shelflist.export()][:5]
    await remove_library(shelflist.context, films.id)
    late = VideosProbed(library_id=films.id, outcomes=[Outcome(swept[0], "1", error="Late.")])
    await shelflist.context.record(RowsSwept(library_id=films.id, ids=swept), late)
    await shelflist.rebuild()
    assert len(await shelflist.query("SELECT id FROM files")) == 7

    await shelflist.start("janitor")
    await departed(shelflist, "Films")

    assert ids_in(await tables(shelflist)) == {}


async def test_a_departure_outlasts_the_loss_of_the_logs_tail(
    shelflist, films, nats_server, tmp_path
):
    async def restart_nats(meanwhile):
        await shelflist.stop(*shelflist.services)
        reconnects = shelflist.context.bus.connections
        nats_server.stop()
        meanwhile()
        nats_server.start()

        async def reconnected():
            return shelflist.context.bus.connections > reconnects

        await eventually(reconnected)
        await shelflist.start("janitor")

    store, copy = nats_server.folder / "jetstream", tmp_path / "copy"
    await restart_nats(lambda: shutil.copytree(store, copy))
    await remove_library(shelflist.context, films.id)
    await departed(shelflist, "Films")

    await restart_nats(lambda: (shutil.rmtree(store), shutil.copytree(copy, store)))

    async def restored():
        return any(isinstance(it, LibraryDeparted) for it in await shelflist.facts())

    await eventually(restored)
    await shelflist.rebuild()
    assert await shelflist.libraries() == []
    assert ids_in(await tables(shelflist)) == {}
