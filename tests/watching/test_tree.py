"""The kernel's events, as folders to scan."""

import math
import os
import shutil
import time
from pathlib import Path

import pytest
from inotify_simple import INotify

from shelflist_scanner.watching import tree as tree_module
from shelflist_scanner.watching.tree import WatchedTree, WatchLostError
from tests.support.instance import lay_out

ODD = os.fsdecode(b"Caf\xe9")


@pytest.fixture
def root(tmp_path):
    files = ["Harbor/Season 1/1.mkv", "Harbor/Season 2/1.mkv", f"{ODD}/1.mkv", "Inbox/.ignore"]
    return lay_out(tmp_path / "Shows", [*files, "Inbox/New/1.mkv", "@eaDir/a/b", "data/log"])


@pytest.fixture
def inotify(monkeypatch):
    monkeypatch.setattr(tree_module, "_GATHER_MS", 0)
    with INotify() as it:
        yield it


@pytest.fixture
def changed(inotify, root):
    tree = WatchedTree(inotify, str(root), str(root / "data"))
    tree.establish(math.inf)
    return lambda: tree.changed_folders(0)


def watches(inotify):
    return Path(f"/proc/self/fdinfo/{inotify.fileno()}").read_text().count("inotify wd")


def test_a_file_stands_for_its_folder(root, changed):
    lay_out(root, ["Harbor/Season 1/2.mkv", f"{ODD}/2.mkv"])
    (root / "Harbor/Season 2/1.mkv").unlink()

    assert changed() == {"Harbor/Season 1", "Harbor/Season 2", ODD}


def test_reading_and_what_walks_skip_change_nothing(root, changed):
    (root / "Harbor/Season 1/1.mkv").read_bytes()
    lay_out(
        root, ["Harbor/.1.mkv.Ab12Cd", "Harbor/@eaDir/x", "@eaDir/a/c", "Inbox/2.mkv", "data/x"]
    )

    assert changed() == set()


def test_watches_follow_folders_that_come_move_and_go(root, changed, inotify):
    before = watches(inotify)
    lay_out(root, ["Tide/Season 1/1.mkv"])
    assert changed() == {"Tide"}
    (root / "Tide").rename(root / "Ebb")
    assert changed() == {""}
    lay_out(root, ["Ebb/Season 1/2.mkv"])
    assert changed() == {"Ebb/Season 1"}
    shutil.rmtree(root / "Ebb")
    assert "Ebb" in changed()
    assert watches(inotify) == before


def test_one_scan_sees_both_ends_of_a_move(root, changed):
    (root / "Harbor/Season 1/1.mkv").rename(root / "Harbor/Season 2/2.mkv")

    assert changed() == {"Harbor"}


def test_one_scan_sees_all_of_a_mass_deletion(root, changed, monkeypatch):
    monkeypatch.setattr("shelflist_scanner.watching.changes.QUIET_S", math.inf)
    shutil.rmtree(root / ODD)
    assert changed() == {ODD}
    shutil.rmtree(root / "Harbor")
    assert changed() == {""}


def test_a_folder_is_watched_once_its_ignore_file_goes(root, changed):
    (root / "Inbox/.ignore").unlink()
    assert changed() == {"Inbox"}
    lay_out(root, ["Inbox/New/2.mkv"])
    assert changed() == {"Inbox/New"}


def test_links_lead_only_where_a_walk_goes(root, changed, inotify, tmp_path):
    elsewhere, before = lay_out(tmp_path / "disk/Tide", ["1.mkv"]), watches(inotify)
    (elsewhere / "up").symlink_to("..")
    links = {"Harbor/up": "..", "Harbor/out": tmp_path, "Twin": "Harbor", "Tide": elsewhere}
    for link, target in links.items():
        (root / link).symlink_to(target)
    changed()

    lay_out(elsewhere, ["2.mkv"])
    assert changed() == {"Tide"}
    assert watches(inotify) == before + 1


def test_what_changed_before_the_watch_stood_is_found_by_its_time(root, inotify):
    since = time.time()
    time.sleep(0.02)  # The kernel's clock for files is coarse.
    lay_out(root, ["Harbor/Season 2/2.mkv"])

    assert WatchedTree(inotify, str(root), "/").establish(since) == {"Harbor/Season 2"}


def test_a_root_that_moves_away_ends_the_watch(root, changed):
    root.rename(root.with_name("away"))

    with pytest.raises(WatchLostError):
        changed()
