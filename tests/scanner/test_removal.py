"""Absence needs evidence."""

import errno
import os
import shutil
import threading

import pytest

from shelflist_events.probes import VideosProbed
from shelflist_events.walks import FilesSwept
from tests.support.instance import lay_out
from tests.support.videos import make_video

TITLES = [f"Film {number} (2001)" for number in range(10)]


@pytest.fixture
async def root(shelflist, tmp_path):
    clip = make_video(tmp_path / "clip.mkv").read_bytes()
    root = lay_out(tmp_path / "Movies", {f"{title}/{title}.mkv": clip for title in TITLES})
    await shelflist.scan(movies=root)
    return root


def remove(root, count):
    for title in TITLES[:count]:
        shutil.rmtree(root / title)


async def library(shelflist):
    return (await shelflist.status()).libraries[0]


async def test_a_deleted_title_is_swept_and_counted(shelflist, root):
    remove(root, 2)
    await shelflist.scan()

    status = await library(shelflist)
    assert (status.titles, status.removed_last_sweep, len(await shelflist.export())) == (8, 2, 8)


@pytest.mark.parametrize("stand_in", ["nothing", "empty", "empty folders"])
async def test_an_unmounted_volume_is_offline_and_comes_back_whole(shelflist, root, stand_in):
    await shelflist.start("analyzer")
    await shelflist.scan("probed")
    before = await shelflist.export()
    away = root.rename(root.with_name("away"))
    for folder in {"nothing": [], "empty": [""], "empty folders": TITLES}[stand_in]:
        (root / folder).mkdir(parents=True)

    (run,) = await shelflist.scan(accept_removals=True)

    assert "Nothing was removed" in run.report.problem
    assert (await library(shelflist)).phase == "Offline"
    assert await shelflist.export() == before

    shutil.rmtree(root, ignore_errors=True)
    away.rename(root)
    (run,) = await shelflist.scan("probed")
    assert (run.report.changed, run.report.problem) == (0, None)
    assert await shelflist.export() == before


async def test_a_folder_scan_of_an_unmounted_volume_removes_nothing(shelflist, root):
    remove(root, 10)
    (run,) = await shelflist.scan(folder=root / TITLES[0])

    assert run.report.offline
    assert len(await shelflist.export()) == 10


async def test_a_folder_scan_sweeps_a_folder_that_is_gone(shelflist, root):
    remove(root, 2)
    (run,) = await shelflist.scan(folder=root / TITLES[0])

    assert run.report.removed == 1
    assert len(await shelflist.export()) == 9


async def test_losing_over_half_waits_for_a_person(shelflist, root):
    remove(root, 7)
    lay_out(root, ["New (2020)/New.mkv"])

    for _again in range(2):
        (run,) = await shelflist.scan()
        assert "--accept-removals" in run.report.problem
        assert (run.report.held_back, run.report.removed) == (7, 0)
        assert len(await shelflist.export()) == 11

    (run,) = await shelflist.scan(accept_removals=True)
    assert (run.report.problem, run.report.removed) == (None, 7)
    assert len(await shelflist.export()) == 4


async def test_a_pooled_disk_that_returns_needs_no_new_analysis(shelflist, root, tmp_path):
    await shelflist.start("analyzer")
    await shelflist.scan("probed")
    before, dates = await shelflist.export(), await added(shelflist)
    for title in TITLES[:3]:
        (root / title).rename(tmp_path / title)
    await shelflist.scan("probed")
    assert len(await shelflist.export()) == 7
    logged = len(await shelflist.log())

    for title in TITLES[:3]:
        (tmp_path / title).rename(root / title)
    await shelflist.scan("probed")

    assert (await shelflist.export(), await added(shelflist)) == (before, dates)
    assert VideosProbed not in map(type, (await shelflist.facts())[logged:])


async def test_an_unreadable_folder_stops_all_pruning_but_not_listing(shelflist, root, monkeypatch):
    remove(root, 1)
    lay_out(root, ["New (2020)/New.mkv"])
    scandir = os.scandir

    def failing(path):
        if str(path).endswith(TITLES[5]):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return scandir(path)

    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", failing)
        (run,) = await shelflist.scan()
    assert f"{TITLES[5]}: Input/output error" in run.report.problem
    assert len(await shelflist.export()) == 11

    (run,) = await shelflist.scan()
    assert (run.report.problem, run.report.removed) == (None, 1)


@pytest.mark.parametrize("stuck_at", ["Movies/", TITLES[5]])
async def test_a_hung_mount_ends_as_an_incomplete_walk(shelflist, root, monkeypatch, stuck_at):
    await shelflist.stop("scanner")
    shelflist.configure(walk_timeout_s=0.5)
    remove(root, 1)
    mount, scandir = threading.Event(), os.scandir

    def hanging(path):
        if str(path).endswith(stuck_at):
            mount.wait()
        return scandir(path)

    monkeypatch.setattr(os, "scandir", hanging)
    (run,) = await shelflist.scan()
    mount.set()

    assert "stopped answering" in run.report.problem
    assert stuck_at.rstrip("/") in run.report.problem
    assert len(await shelflist.export()) == 10


async def test_pruning_goes_in_batches_of_500(shelflist, tmp_path):
    root = lay_out(
        tmp_path / "Movies", ["A (2001)/A.mkv", *(f"Notes/{n}.txt" for n in range(1100))]
    )
    await shelflist.scan(movies=root)
    shutil.rmtree(root / "Notes")
    await shelflist.scan(accept_removals=True)

    swept = [fact for fact in await shelflist.facts() if isinstance(fact, FilesSwept)]
    assert [len(fact.file_ids) for fact in swept] == [500, 500, 100]


async def test_each_directory_has_its_own_guard(shelflist, root, tmp_path):
    small = lay_out(tmp_path / "disk2/Movies", ["Solo (1999)/Solo.mkv"])
    await shelflist.scan(movies=small)
    assert len((await library(shelflist)).directories) == 2
    shutil.rmtree(small / "Solo (1999)")
    remove(root, 1)

    runs = await shelflist.scan()

    assert sorted((run.report.offline, run.report.removed) for run in runs) == [
        (False, 1),
        (True, 0),
    ]
    assert "Solo (1999)/Solo.mkv" in await shelflist.rows()


async def added(shelflist):
    return await shelflist.query("SELECT id, added_at FROM items ORDER BY id")
