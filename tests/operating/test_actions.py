"""Explaining paths, moving a library, deciding on parked work and reading the log."""

import asyncio
import os
import shutil

import pytest

from shelflist_actions.explanations import explain
from shelflist_actions.history import HIDDEN, Filter, read_log, start_of_last
from shelflist_actions.libraries import move_directory
from shelflist_actions.parked import dismiss_parked, retry_parked
from shelflist_actions.scans import wait_for_stage
from shelflist_actions.tokens import create_token
from shelflist_bus.faults import PassingFaultError
from shelflist_catalog.parked import Selection, read_parked
from shelflist_events.libraries import NodeRegistered
from shelflist_events.probes import PROBE
from shelflist_runtime.errors import UsageError
from shelflist_runtime.tasks import stop_tasks
from shelflist_runtime.workers import serve_jobs
from tests.support.documents import epub
from tests.support.instance import lay_out

EPISODE, OTHER = "Harbor (2019)/Season 1/S01E01-E02.mkv", "Harbor (2019)/Season 1/S01E03.mkv"


@pytest.fixture
async def root(shelflist, tmp_path):
    root = lay_out(tmp_path / "Shows", [EPISODE, OTHER, "Inbox/.ignore", "Inbox/a/S01E01.mkv"])
    lay_out(root, {"Harbor (2019)/tvshow.nfo": "<tvshow><plot>Boats.</plot></tvshow>"})
    await shelflist.scan(shows=root)
    return root


@pytest.fixture
async def tried(shelflist, root):
    """Each task that a probe on a failing disk was given."""
    tasks = []

    async def fail(order):
        tasks.extend(order.tasks)
        raise PassingFaultError("Input/output error", retry=False)
        yield

    worker = asyncio.create_task(serve_jobs(shelflist.context, {PROBE: fail}))
    await probed(shelflist)
    yield tasks
    await stop_tasks(worker)


async def probed(shelflist):
    ids = {library.id for library in await shelflist.libraries()}
    await wait_for_stage(shelflist.context, set(), "probed", ids)


async def finding(shelflist, path):
    (only,) = (await explain(shelflist.context, str(path))).findings
    return only


async def test_a_file_is_explained_with_its_rule_sources_and_jobs(shelflist, root, tried):
    found = await finding(shelflist, root / EPISODE)

    assert (found.verdict, found.library, found.file.role) == ("catalogued", "Shows", "episode")
    assert found.file.rule
    assert [it.type for it in found.items] == ["episode", "episode", "season", "show"]
    show = found.items[-1]
    assert {it.field: it.source for it in show.values} == {
        "title": "name",
        "year": "name",
        "plot": "nfo",
    }
    assert show.sidecars == ["Harbor (2019)/tvshow.nfo"]
    assert ("probe", "parked", "Input/output error") in [
        (it.job, it.state, it.reason) for it in found.file.jobs
    ]


async def test_status_says_why_work_is_parked(shelflist, tried):
    (blocked,) = (await shelflist.status()).libraries[0].blocked
    assert blocked.reason == "parked (latest: Input/output error). See `shelflist dead list`."


async def test_a_warning_and_an_unreadable_cover_are_explained(shelflist, tmp_path):
    without_cover = '<item id="c" href="no.jpg" media-type="image/jpeg" properties="cover-image"/>'
    books = {
        "Ida/a.epub": epub("Ebb", manifest=without_cover),
        "Ida/b.epub": epub("Salt", cover=b"junk"),
    }
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", books=(root := lay_out(tmp_path / "Books", books)))

    warned, failed = [(await finding(shelflist, root / path)).file for path in books]

    assert [it.job for it in warned.jobs if "warning: " in (it.reason or "")] == ["document"]
    assert failed.error.startswith("cover: ")


async def test_every_other_fate_of_a_path_is_named(shelflist, root, tmp_path):
    (root / OTHER).unlink()
    await shelflist.scan()
    lay_out(root, ["New/S01E01.mkv", "New/@eaDir/x.jpg", os.fsdecode(b"New/caf\xe9.mkv")])
    (tmp_path / "link").symlink_to(root)
    fates = {
        "": ("catalogued", ""),
        "Harbor (2019)/Season 1/": ("catalogued", ""),
        f"../link/{EPISODE}": ("catalogued", ""),
        OTHER: ("swept", "found it gone"),
        "Inbox/a/S01E01.mkv": ("skipped", "Inbox: holds an .ignore file"),
        "New/@eaDir/x.jpg": ("skipped", "New/@eaDir: service folder"),
        "New/S01E01.mkv": ("unscanned", "Scan its library"),
        os.fsdecode(b"New/caf\xe9.mkv"): ("unscanned", ""),
        "Harbor": ("missing", ""),
        "../Shows 2": ("outside", "No library"),
    }

    for path, (verdict, reason) in fates.items():
        found = await finding(shelflist, f"{root}/{path}")
        assert (found.verdict, reason in (found.reason or "")) == (verdict, True), found

    folder = await finding(shelflist, root / "Harbor (2019)")
    assert (folder.folder.files, folder.folder.swept) == ({"metadata": 1, "video": 1}, 1)
    assert [it.title for it in folder.items] == ["Harbor"]
    assert [it.path for it in (await finding(shelflist, root)).skipped] == ["Inbox"]


async def test_a_moved_library_keeps_its_ids(shelflist, root, tmp_path):
    before = await shelflist.export()
    (directory,) = (await shelflist.libraries())[0].directories
    taken = shutil.copytree(root, tmp_path / "Taken")
    await shelflist.scan(movies=taken)
    wrong = {
        lay_out(tmp_path / "Other", ["a.mkv"]): "does not hold",
        tmp_path / "No": "Cannot read",
        taken: "already a root",
    }
    for path, cause in wrong.items():
        with pytest.raises(UsageError, match=cause):
            await move_directory(shelflist.context, directory.id, str(path))
    copy = shutil.copytree(root, tmp_path / "nas/TV", copy_function=shutil.copyfile)

    run_id = await move_directory(shelflist.context, directory.id, str(copy))

    await wait_for_stage(shelflist.context, {run_id}, "listed")
    assert [row for row in await shelflist.export() if row["library"] == "Shows"] == before
    assert (await finding(shelflist, copy / EPISODE)).verdict == "catalogued"


async def test_only_the_chosen_parked_work_is_retried(shelflist, tried):
    first, _second = await read_parked(shelflist.context.catalog, Selection())
    assert (first.library, first.subject, first.reason) == ("Shows", EPISODE, "Input/output error")

    assert await retry_parked(shelflist.context, Selection(job="tags")) == 0
    chosen = Selection(subject_ids=frozenset({first.subject_id}))
    assert await retry_parked(shelflist.context, chosen) == 1

    await probed(shelflist)
    assert [task.subject_id for task in tried[2:]] == [first.subject_id]


async def test_dismissed_work_rests_until_its_file_changes(shelflist, root, tried):
    assert await dismiss_parked(shelflist.context, Selection(job="probe")) == 2
    await shelflist.rebuild()
    await shelflist.scan("probed")

    assert (len(tried), (await shelflist.status()).dead) == (2, 0)
    assert (await shelflist.rows())[OTHER]["error"] == "Dismissed: Input/output error"

    lay_out(root, {OTHER: "a better copy"})
    await shelflist.scan("probed")
    assert (len(tried), (await shelflist.status()).dead) == (3, 1)


async def test_the_log_is_filtered_followed_and_keeps_secrets(shelflist, root, tmp_path):
    context = shelflist.context
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", []))
    await create_token(context, "player", "viewer", [])
    await context.bus.js.publish("fact.all.raw", b'{"digest": "cut off')

    async def read(wanted, start=1):
        return [fact async for fact in read_log(context, wanted, start)]

    shows = (await shelflist.libraries())[1]
    scans = Filter({shows.id}, {"scan_started"})
    first, second = await read(scans)
    assert (first["trigger"], second["library_id"]) == ("first", str(shows.id))
    assert await read(scans, await start_of_last(context, scans, 1)) == [second]
    assert (await read(Filter(kinds={"token_created"})))[0]["digest"] == HIDDEN
    last = (await read(Filter()))[-1]
    assert (last["kind"], "cut off" in str(last)) == ("unreadable", False)

    following = read_log(context, Filter(), last["position"] + 1, follow=True)
    coming = asyncio.ensure_future(anext(following))
    await context.bus.append(NodeRegistered(node="late"))
    assert (await coming)["node"] == "late"
    await following.aclose()
