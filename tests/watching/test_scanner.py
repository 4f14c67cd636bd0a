"""The running scanner notices changes by itself."""

import errno
import os
import threading

import pytest
from inotify_simple import INotify

from shelflist_actions.registration import Root, register
from shelflist_events.libraries import LibraryOptions
from shelflist_scanner.watching import changes, fresh_files, vigil
from shelflist_scanner.watching.tree import WatchedTree
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video

FILM = "Gale (2001)/Gale.mkv"


@pytest.fixture
def root(shelflist, tmp_path, monkeypatch):
    shelflist.configure(watch=True)
    monkeypatch.setattr(changes, "QUIET_S", 0.1)
    monkeypatch.setattr(vigil, "LOOK_S", 0.1)
    monkeypatch.setattr("shelflist_scanner.watching.lookout._YIELD_TO_FIRST_SCAN_S", 0)
    return lay_out(tmp_path / "Movies", [FILM])


@pytest.fixture
def established(monkeypatch):
    """Await this for the next watch to stand."""
    times, establish = threading.Semaphore(0), WatchedTree.establish

    def counted(tree, since):
        missed = establish(tree, since)
        times.release()
        return missed

    async def stands():
        return times.acquire(blocking=False)

    monkeypatch.setattr(WatchedTree, "establish", counted)
    return lambda: eventually(stands)


def titled(shelflist, title):
    query = "SELECT FROM items WHERE live AND title = %(title)s"
    return eventually(lambda: shelflist.query(query, title=title))


def condition(shelflist):
    return eventually(lambda: shelflist.query("SELECT message FROM conditions"))


async def watch_scans(shelflist):
    runs = await shelflist.query("SELECT folder FROM runs WHERE trigger = 'watch'")
    return [run["folder"] for run in runs]


async def test_a_new_folder_is_scanned_alone(shelflist, root, established):
    await shelflist.scan(movies=root)
    await established()

    lay_out(root, ["Reed (2002)/Reed.mkv", "Reed (2002)/poster.jpg", "Reed (2002)/Extras/a.mkv"])

    await titled(shelflist, "Reed")
    assert await watch_scans(shelflist) == ["Reed (2002)"]


async def test_a_renamed_film_keeps_its_ids(shelflist, root, established):
    await shelflist.scan(movies=root)
    await established()
    (before,) = await shelflist.export()

    (root / "Gale (2001)").rename(root / "Gale Force (2001)")

    await titled(shelflist, "Gale Force")
    (after,) = await shelflist.export()
    assert (after["file_id"], after["item_id"]) == (before["file_id"], before["item_id"])


async def test_a_root_that_comes_back_is_scanned_and_watched_again(shelflist, root, established):
    await shelflist.scan(movies=root)
    await established()
    away = root.rename(root.with_name("away"))
    assert "until it is back" in (await condition(shelflist))[0]["message"]

    lay_out(away, ["Reed (2002)/Reed.mkv"]).rename(root)
    await titled(shelflist, "Reed")
    lay_out(root, ["Moss (2003)/Moss.mkv"])
    await titled(shelflist, "Moss")
    assert (await shelflist.status()).libraries[0].conditions == {}


async def test_a_volume_that_is_mounted_in_the_root_is_scanned(
    shelflist, root, established, tmp_path, monkeypatch
):
    table = lay_out(tmp_path, {"mounts": "1 0 8:1 / / rw - ext4 /dev/a rw\n"}) / "mounts"
    monkeypatch.setattr(vigil, "MOUNT_TABLE", table)
    await shelflist.scan(movies=root)
    await established()

    with table.open("a") as mounts:
        mounts.write(f"2 1 0:50 / {root}/Disk\\0402 rw - nfs nas:/films rw\n")

    await established()
    assert await eventually(lambda: watch_scans(shelflist)) == [""]


async def test_the_watch_limit_shows_in_status_and_walks_go_on(shelflist, root, monkeypatch):
    def refuse(*_arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(INotify, "add_watch", refuse)
    await shelflist.scan(movies=root)
    await condition(shelflist)

    (message,) = (await shelflist.status()).libraries[0].conditions.values()
    assert "Watch limit reached. Raise fs.inotify.max_user_watches" in message
    await shelflist.scan(movies=lay_out(root, ["Reed (2002)/Reed.mkv"]))
    assert len(await shelflist.export()) == 2


async def test_a_watch_that_hangs_holds_up_neither_walks_nor_stopping(shelflist, root, monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(WatchedTree, "establish", lambda *_: freed.wait() and set())

    await shelflist.scan(movies=root)
    await shelflist.stop("scanner")

    assert len(await shelflist.export()) == 1
    freed.set()


async def test_a_half_copied_file_is_read_again_without_a_watch(
    shelflist, root, tmp_path, monkeypatch
):
    monkeypatch.setattr(fresh_files, "PAUSES_S", (0.1,) * 1000)
    whole = make_video(tmp_path / "whole.mkv").read_bytes()
    lay_out(root, {FILM: whole[:20], "Reed (2002)/Reed.mkv": whole})
    await shelflist.start("analyzer")
    await register(
        shelflist.context, [Root("movies", str(root), options=LibraryOptions(watch=False))]
    )
    await shelflist.scan("probed")
    assert (await shelflist.rows())[FILM]["error"]

    lay_out(root, {FILM: whole})

    async def mended():
        row = (await shelflist.rows())[FILM]
        return row.get("duration_ms") and not row.get("error")

    await eventually(mended)
    assert await watch_scans(shelflist) == ["Gale (2001)"]
