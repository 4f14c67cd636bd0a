"""Cancelling a scan, and pausing analysis."""

import asyncio
import shutil
from pathlib import Path

from shelflist_actions.controls import cancel_scans, pause_analysis, resume_analysis
from shelflist_actions.scans import plan_scans
from shelflist_events.frames import CROP
from shelflist_events.probes import PROBE
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.file_jobs import each_file
from shelflist_runtime.host import run_services
from shelflist_runtime.vitals import read_queue_depths
from shelflist_runtime.workers import serve_jobs
from tests.seeing.watching import poster, seen_at, seen_idle
from tests.support.instance import lay_out

FILMS = ["Gale (2001)/Gale.mkv", "Reed (2002)/Reed.mkv", "Stuck (2003)/Stuck.mkv"]


async def test_a_hung_walk_is_cancelled_and_prunes_nothing(shelflist, tmp_path, hung_folder):
    shelflist.configure(walk_timeout_s=3600)
    root = lay_out(tmp_path / "Movies", FILMS)
    await shelflist.scan(movies=root)
    shutil.rmtree(root / "Gale (2001)")
    hung_folder.clear()
    scan = asyncio.create_task(shelflist.scan("probed"))  # No analyzer runs, so it owes for ever.
    walk = await seen_at(shelflist, "Stuck (2003)")
    await shelflist.context.record(*plan_scans(await shelflist.libraries()))

    cancelled = await cancel_scans(shelflist.context)

    assert (walk.job, walk.step, len(cancelled)) == ("walk", "reading", 2)
    assert [run.report.cancelled for run in await scan] == [True]
    await seen_idle(shelflist)
    assert not (await read_queue_depths(shelflist.context))["walk"]
    hung_folder.set()
    await shelflist.rebuild()
    assert sorted(await shelflist.rows()) == FILMS
    assert (await shelflist.status()).libraries[0].phase == "Incomplete"
    await shelflist.scan()
    assert sorted(await shelflist.rows()) == FILMS[1:]


async def test_a_walk_stops_without_waiting_for_the_projector(shelflist, tmp_path, hung_folder):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", FILMS))
    hung_folder.clear()
    await shelflist.context.record(*plan_scans(await shelflist.libraries()))
    await seen_at(shelflist, "Stuck (2003)")
    await shelflist.stop("projector")
    await shelflist.context.bus.append(*plan_scans(await shelflist.libraries()))

    cancelling = asyncio.create_task(cancel_scans(shelflist.context))

    await seen_idle(shelflist)
    await shelflist.start()
    assert len(await cancelling) == 2
    await seen_idle(shelflist)


async def test_only_the_named_library_is_cancelled_even_if_its_node_is_away(shelflist, tmp_path):
    movies = lay_out(tmp_path / "Movies", FILMS)
    await shelflist.scan(movies=movies, music=lay_out(tmp_path / "Music", ["A/B/01 C.mp3"]))
    await shelflist.stop("scanner")
    libraries = await shelflist.libraries()
    await shelflist.context.record(*plan_scans(libraries))

    (run,) = await cancel_scans(shelflist.context, library_ids={libraries[0].id})

    assert run.library_id == libraries[0].id
    assert [it.phase for it in (await shelflist.status()).libraries] == ["Incomplete", "Scanning"]
    assert await cancel_scans(shelflist.context, run_id=run.id) == []


async def test_a_pause_outlasts_restarts_and_rebuilds_until_it_is_resumed(shelflist, tmp_path):
    root = lay_out(tmp_path / "Movies", {FILMS[0]: b"", "Gale (2001)/poster.jpg": poster()})
    await shelflist.start()
    assert [await pause_analysis(shelflist.context) for _ in range(2)] == [True, False]
    await shelflist.stop("projector")
    await shelflist.start("analyzer")
    await shelflist.rebuild()

    await shelflist.scan("analyzed", movies=root)

    status = await shelflist.status()
    assert (status.libraries[0].phase, list(status.conditions)) == ("Paused", ["paused"])
    rows = await shelflist.rows()
    assert rows[FILMS[0]]["error"], "probing goes on"
    assert not rows["Gale (2001)/poster.jpg"].get("blurhash")

    assert [await resume_analysis(shelflist.context) for _ in range(2)] == [True, False]
    await shelflist.scan("analyzed")

    status = await shelflist.status()
    assert (status.libraries[0].phase, status.conditions) == ("Ready", {})
    assert (await shelflist.rows())["Gale (2001)/poster.jpg"]["blurhash"]


async def test_a_pause_stops_the_file_in_hand(shelflist, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))

    async def analyzer(context):
        async with Sandbox(context.settings.cache_folder, background=True) as sandbox:
            probe = each_file(PROBE, "tests.seeing.parsers:probe", sandbox, 60)
            crop = each_file(CROP, "tests.seeing.parsers:hang", sandbox, 3600)
            await serve_jobs(context, {PROBE: probe, CROP: crop})

    service = run_services(shelflist.context, {"analyzer": analyzer})
    shelflist.services["analyzer"] = asyncio.create_task(service)
    root = lay_out(tmp_path / "Movies", FILMS[:1])
    await shelflist.scan("probed", movies=root)
    scan = asyncio.create_task(shelflist.scan("analyzed"))
    crop = await seen_at(shelflist, "Gale.mkv")

    await pause_analysis(shelflist.context)

    assert (crop.job, crop.step, crop.path) == ("crop", "reading", str(root / FILMS[0]))
    assert (await scan)[0].report.problem is None
    await seen_idle(shelflist)
    assert await shelflist.query("SELECT job FROM orders") == []
    await resume_analysis(shelflist.context)
    assert (await seen_at(shelflist, "Gale.mkv")).job == "crop"
