"""Files may be held back from the probes' gap queries only while their library owes a probe."""

from collections import defaultdict
from uuid import uuid4

import pytest

from shelflist_projector.batch import Batch
from shelflist_projector.planning.gaps import Lane
from shelflist_projector.planning.pouring import Pour

MUSIC = uuid4()


def listing(library=MUSIC, files=200, **more):
    subjects = defaultdict(set, audio={uuid4() for _ in range(files)})
    return Batch(None, subjects=subjects, listed_libraries={library}, **more)


def asked(pour, batch, is_walking=True):
    return pour.admit(batch, is_walking=is_walking).subjects["audio"]


@pytest.fixture
def pour():
    pour = Pour()
    asked(pour, listing())
    pour.note_work([Lane("tags", "scope", MUSIC)])
    return pour


def test_nothing_is_held_until_the_library_owes_a_probe():
    pour = Pour()
    for batch in (listing(), listing()):
        assert asked(pour, batch) == batch.subjects["audio"]


def test_held_files_are_asked_about_when_the_walk_has_ended(pour):
    first, second = listing(), listing()
    assert asked(pour, first) == asked(pour, second) == set()
    assert pour.holds_files

    released = asked(pour, Batch(None), is_walking=False)

    assert released == first.subjects["audio"] | second.subjects["audio"]
    assert not pour.holds_files


@pytest.mark.parametrize(
    "traits",
    [
        {"library": uuid4()},
        {"files": 40_000},
        {"vacated_files": True},
        {"recounts": {"tags"}},
        {"answered": {"tags": {uuid4()}}},
    ],
    ids=lambda traits: next(iter(traits)),
)
def test_a_batch_that_could_leave_a_library_without_gaps_releases_all(pour, traits):
    held, batch = listing(), listing(**traits)
    asked(pour, held)

    assert asked(pour, batch) == held.subjects["audio"] | batch.subjects["audio"]
