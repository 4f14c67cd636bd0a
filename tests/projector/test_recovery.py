"""The projector under faults: each ends as the design says."""

import asyncio
import shutil
from uuid import uuid4

import msgspec
import pytest

from shelflist_actions.edits import edit_item
from shelflist_actions.registration import Root, register
from shelflist_catalog import layout
from shelflist_catalog.database import Database
from shelflist_catalog.progress import read_progress
from shelflist_events.base import Outcome
from shelflist_events.probes import PROBE, VideosProbed
from shelflist_events.subjects import APPENDED, WORK
from shelflist_events.video import VideoProbe
from shelflist_events.walks import FilesListed, ScanStarted
from shelflist_projector import service
from shelflist_projector.planning import gaps, planner
from shelflist_runtime.errors import HaltError, ShelflistError
from tests.support.instance import Instance, eventually, lay_out
from tests.support.videos import make_video

FILM = "Gale (2001)/Gale.mkv"


@pytest.fixture
async def root(shelflist, tmp_path):
    clip = make_video(tmp_path / "clip.mkv").read_bytes()
    root = lay_out(tmp_path / "Movies", {FILM: clip, "Reed (2002)/Reed.mkv": clip})
    await shelflist.scan(movies=root)
    return root


async def generation(shelflist):
    return (await shelflist.context.caught_up()).generation


async def publish_raw(shelflist, body):
    await shelflist.context.bus.js.publish("fact.all.raw", body)
    await shelflist.context.bus.notify(APPENDED)


async def test_readers_see_a_whole_catalog_throughout_rebuilds(shelflist, root):
    expected, reads = await shelflist.export(), 0

    async def rebuild_twice():
        await shelflist.rebuild()
        await shelflist.rebuild()

    rebuilding = asyncio.create_task(rebuild_twice())
    while not rebuilding.done():
        assert await shelflist.export() == expected
        reads += 1
    await rebuilding
    assert reads > 1


async def test_open_work_is_done_once_across_a_rebuild(shelflist, root):
    await shelflist.rebuild()
    await shelflist.start("analyzer")
    await shelflist.scan("probed")

    probed = [
        it
        for fact in await shelflist.facts()
        if isinstance(fact, VideosProbed)
        for it in fact.outcomes
    ]
    assert len(probed) == 2


@pytest.mark.parametrize("change", ["dropped", "another release"])
async def test_a_lost_or_outdated_catalog_is_rebuilt_on_start(shelflist, root, monkeypatch, change):
    before, old = await shelflist.export(), await generation(shelflist)
    await shelflist.stop("projector")
    if change == "dropped":
        async with Database.open(shelflist.context.database_url) as db:
            await db.execute("DROP SCHEMA catalog, kept CASCADE")
    else:
        monkeypatch.setattr(layout, "_PROJECTION_VERSION", 0)

    await shelflist.start()

    assert await shelflist.export() == before
    assert await generation(shelflist) != old


async def test_a_restart_rebuilds_and_rescans_nothing(shelflist, root):
    before = len(await shelflist.log()), await generation(shelflist)
    await shelflist.stop("projector", "scanner")
    await shelflist.start()
    await register(shelflist.context, [Root("movies", str(root))])

    assert (len(await shelflist.log()), await generation(shelflist)) == before


async def test_a_lost_tail_keeps_edits_and_is_scanned_again(shelflist, root, nats_server, tmp_path):
    await shelflist.stop("projector", "scanner")
    nats_server.stop()
    shutil.copytree(nats_server.folder, tmp_path / "synced")
    nats_server.start()
    await shelflist.scan(movies=lay_out(root, ["Tin (2003)/Tin.mkv"]))
    item_id = (await shelflist.rows())["Tin (2003)/Tin.mkv"]["item_id"]
    await edit_item(shelflist.context, item_id, {"title": "Mine"})
    old = await generation(shelflist)

    nats_server.kill()
    shutil.rmtree(nats_server.folder)
    shutil.copytree(tmp_path / "synced", nats_server.folder)
    nats_server.start()

    async def recovered():
        return await generation(shelflist) != old and len(await shelflist.export()) == 3

    await eventually(recovered)
    row = (await shelflist.rows())["Tin (2003)/Tin.mkv"]
    assert (row["item_id"], row["title"]) == (item_id, "Mine")


async def test_another_log_halts_the_projector_and_spares_the_catalog(shelflist, root):
    await shelflist.stop("projector", "scanner")
    await shelflist.context.bus.js.delete_stream("FACTS")

    await shelflist.start_only("projector")

    with pytest.raises(HaltError, match="is gone"):
        await shelflist.services.pop("projector")
    with pytest.raises(ShelflistError, match="is gone"):
        await shelflist.context.caught_up()
    assert await shelflist.query("SELECT count(*) FROM files") == [{"count": 2}]


async def test_a_fact_from_a_newer_release_asks_for_an_upgrade(shelflist, root):
    await publish_raw(shelflist, msgspec.json.encode({"kind": "films_dreamt.v9", "id": uuid4()}))

    with pytest.raises(HaltError, match="Upgrade Shelflist"):
        await shelflist.services.pop("projector")


@pytest.mark.parametrize(
    "body", [b"\xff not json", b"[]", b'{"kind": "files_listed.v1", "files": 3}']
)
async def test_an_unreadable_fact_is_skipped_and_shown(shelflist, root, body):
    await publish_raw(shelflist, body)
    await shelflist.scan(movies=lay_out(root, ["Tin (2003)/Tin.mkv"]))

    assert len((await shelflist.status()).log.skipped) == 1
    assert len(await shelflist.export()) == 3


async def list_in_an_endless_walk(shelflist, paths):
    await shelflist.stop("scanner")
    listed = next(fact for fact in await shelflist.facts() if isinstance(fact, FilesListed))
    (library,) = await shelflist.libraries()
    run = ScanStarted(library_id=library.id, directory_id=library.directories[0].id)
    files = [msgspec.structs.replace(listed.files[0], id=uuid4(), path=path) for path in paths]
    await shelflist.context.record(
        run, msgspec.structs.replace(listed, id=uuid4(), run_id=run.id, files=files)
    )


async def test_an_invalid_file_record_costs_only_that_file(shelflist, root):
    await list_in_an_endless_walk(shelflist, ["a", "b\0", "c"])
    live = await shelflist.rows()
    assert {"a", "c"} < live.keys()
    assert len((await shelflist.status()).log.skipped) == 1

    await shelflist.rebuild()

    assert await shelflist.rows() == live
    assert len((await shelflist.status()).log.skipped) == 1


async def test_probing_goes_on_when_a_walk_falls_silent(shelflist, root, monkeypatch):
    monkeypatch.setattr(service, "_IDLE_LOOK_S", 0.05)
    monkeypatch.setattr(planner, "_DEFER_AT_MOST_S", 0)  # So that no other commit is to come.

    await list_in_an_endless_walk(shelflist, [f"{number}.mkv" for number in range(100)])

    await eventually(lambda: shelflist.query("SELECT FROM orders WHERE job = 'probe' OFFSET 1"))


async def test_an_invalid_result_still_closes_its_gap(shelflist, root):
    (order,) = await shelflist.query("SELECT id, library_id, body FROM orders")
    tasks = msgspec.json.decode(order["body"])["tasks"]
    outcomes = [
        Outcome(task["subject_id"], task["input_key"], VideoProbe(container=name, duration_ms=5))
        for task, name in zip(tasks, ["mkv", "\0"], strict=True)
    ]

    await shelflist.context.record(VideosProbed(outcomes=outcomes, closes=order["id"]))

    assert sorted(("error" in row, row.get("duration_ms")) for row in await shelflist.export()) == [
        (False, 5),
        (True, None),
    ]
    assert not await shelflist.query("SELECT FROM gaps WHERE job = 'probe'")


async def test_facts_of_an_ended_run_are_ignored(shelflist, root):
    listed = next(fact for fact in await shelflist.facts() if isinstance(fact, FilesListed))
    late = [msgspec.structs.replace(listed.files[0], id=uuid4(), path="late.mkv")]

    await shelflist.context.record(msgspec.structs.replace(listed, id=uuid4(), files=late))

    assert "late.mkv" not in await shelflist.rows()


async def test_orders_that_work_lost_are_sent_again(shelflist, root, monkeypatch):
    monkeypatch.setattr(service, "AUDIT_EVERY_S", 0)
    await shelflist.context.bus.js.delete_stream(WORK)
    await shelflist.stop("scanner")
    await shelflist.context.bus.notify(APPENDED)
    await shelflist.start("analyzer")

    await shelflist.scan("probed")

    assert all(row["duration_ms"] for row in await shelflist.export())


async def test_a_second_projector_stands_by_and_takes_over(shelflist, root):
    async with Instance(shelflist.settings) as second:
        await second.start_only("projector")
        await shelflist.scan(movies=lay_out(root, ["Tin (2003)/Tin.mkv"]))
        await shelflist.stop("projector", "scanner")

        await second.scan(movies=lay_out(root, ["Urn (2004)/Urn.mkv"]))

        assert len(await second.export()) == 4


async def test_raising_a_version_reruns_the_job(shelflist, root):
    await shelflist.start("analyzer")
    await shelflist.scan("probed")
    await shelflist.stop("projector")
    try:
        set_version(PROBE, PROBE.version + 1)
        await shelflist.start()
        await eventually(lambda: is_planned(shelflist))
        await shelflist.scan("probed")
    finally:
        await shelflist.stop("projector")
        set_version(PROBE, PROBE.version - 1)

    assert (
        sum(len(it.outcomes) for it in await shelflist.facts() if isinstance(it, VideosProbed)) == 4
    )


def set_version(job, version):
    msgspec.structs.force_setattr(job, "version", version)
    gaps.planning_version.cache_clear()
    gaps._owed.cache_clear()


async def is_planned(shelflist):
    return (await read_progress(shelflist.context.catalog)).planned_by == gaps.planning_version()
