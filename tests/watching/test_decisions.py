"""When a change leads to a scan, and of what."""

import random
from datetime import UTC, datetime
from uuid import uuid4

from shelflist_actions.folder_scans import MAX_WAITING_FOLDERS, uncovered
from shelflist_events.walks import ListedFile
from shelflist_scanner.shelves import is_within
from shelflist_scanner.watching.changes import PATIENCE_S, QUIET_S, Changes
from shelflist_scanner.watching.fresh_files import FRESH_S, PAUSES_S, FreshFiles


def test_a_folder_waits_until_it_and_all_beneath_it_are_quiet():
    changes = Changes()
    for folder, now in [("Harbor", 0), ("Tide", 0), ("Harbor/Season 1", 2)]:
        changes.note(folder, now)

    assert changes.take_due(QUIET_S) == {"Tide"}
    assert changes.take_due(2 + QUIET_S) == {"Harbor"}


def test_a_folder_leaves_its_scan_to_a_later_one_above_it():
    changes = Changes()
    changes.note("Harbor", 0)
    changes.note("", 1)

    assert [changes.take_due(QUIET_S + now) for now in (0, 1)] == [set(), {""}]


def test_a_folder_that_never_rests_is_scanned_in_the_end():
    changes = Changes()
    for now in range(int(PATIENCE_S) + 1):
        changes.note("Harbor", now)

    assert changes.take_due(PATIENCE_S) == {"Harbor"}


def test_a_walk_covers_only_earlier_changes_within_it():
    changes = Changes()
    for folder in ("Harbor/Season 1", "Harbor 2"):
        changes.note(folder, 0)
    changes.cover("Harbor")
    changes.note("Harbor/Season 2", 0)

    assert changes.take_due(QUIET_S) == {"Harbor 2", "Harbor/Season 2"}


def test_every_folder_is_scanned_by_exactly_one_new_run_or_by_a_queued_one():
    dice = random.Random(1)

    def some(count):
        return {"/".join(dice.choices(["a", "ab", "b"], k=dice.randrange(4))) for _ in range(count)}

    for _ in range(300):
        folders, queued = some(5), some(2)
        runs = uncovered(folders, queued)
        for folder in folders:
            is_queued = any(is_within(folder, it) for it in queued)
            assert is_queued or sum(is_within(folder, it) for it in runs) == 1
        assert not any(is_within(run, it) for run in runs for it in queued)


def test_very_many_folders_become_one_walk():
    assert uncovered({str(n) for n in range(MAX_WAITING_FOLDERS + 1)}, set()) == [""]


def fresh_files(**ages):
    listed = [
        ListedFile(
            id=uuid4(), path=name, size=1, mtime_ns=-age * 10**9, inode=0, reading=0, rule="",
            added_at=datetime.now(UTC), kind="image" if name == "poster" else "video",
        )
        for name, age in ages.items()
    ]  # fmt: skip
    fresh = FreshFiles()
    fresh.note(listed, wall_time=0, now=0)
    return fresh


def test_only_freshly_modified_main_files_are_looked_at_again():
    fresh = fresh_files(new=0, old=FRESH_S, poster=0, ahead=-60, far_ahead=-FRESH_S)

    assert fresh.due(PAUSES_S[0]) == ["new", "ahead"]


def test_a_growing_file_is_scanned_once_it_stops():
    fresh = fresh_files(film=0)

    assert [fresh.settled({"film": (size, 0)}, 0) for size in (1, 2, 3, 3)] == [
        [],
        [],
        [],
        ["film"],
    ]
    assert not fresh


def test_a_whole_file_is_forgotten_without_a_scan():
    fresh = fresh_files(film=0)

    assert not any(fresh.settled({"film": (1, 0)}, 0) for _ in PAUSES_S)
    assert not fresh
