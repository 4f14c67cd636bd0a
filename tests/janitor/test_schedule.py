"""Scheduled walks: each turn once, by the local clock."""

import asyncio
import math
import time
from datetime import datetime
from itertools import pairwise
from uuid import uuid4

import pytest

from shelflist_catalog.libraries import Directory, Library
from shelflist_events.libraries import LibraryDeclared, LibraryOptions
from shelflist_events.walks import ScanStarted
from shelflist_janitor.schedule import keep_schedules, next_turn, scans_due
from shelflist_runtime.tasks import stop_tasks
from tests.support.instance import eventually, lay_out


@pytest.fixture(autouse=True)
def central_european_time():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


def at(text):
    return datetime.fromisoformat(f"2026-{text}Z").timestamp()


def library(*, state="active", walking=False, **options):
    directory = Directory(uuid4(), "main", "/films", walking, None, None)
    return Library(uuid4(), "Films", "movies", LibraryOptions(**options), state, [directory])


@pytest.mark.parametrize(
    ("schedule", "after", "turn"),
    [
        ("0 * * * *", "01-10T10:00", "01-10T11:00"),
        ("0 4 * * *", "01-10T10:00", "01-11T03:00"),
        ("0 4 * * *", "07-10T10:00", "07-11T02:00"),
        ("30 2 * * *", "03-28T12:00", "03-29T01:30"),  # There is no 02:30 that night.
        ("30 2 * * *", "10-24T12:00", "10-25T00:30"),  # There are two.
        ("30 2 * * *", "10-25T00:30", "10-26T01:30"),
        ("30 2 * * *", "10-25T01:10", "10-26T01:30"),
    ],
)
def test_turns_follow_the_local_clock(schedule, after, turn):
    assert next_turn(schedule, at(after)) == at(turn)


def test_an_empty_schedule_has_no_turn():
    assert next_turn("", at("01-10T10:00")) == math.inf


@pytest.mark.parametrize("day", ["03-28", "10-24"])
def test_however_often_the_clock_is_read_a_daily_turn_comes_daily(day):
    looks = [at(f"{day}T12:00") + 7 * 60 * step for step in range(411)]  # Two days.
    films = [library(schedule="30 2 * * *")]

    assert sum(len(scans_due(films, since, now)) for since, now in pairwise(looks)) == 2


def test_two_janitors_name_a_turn_alike():
    films = [library()]

    (first,) = scans_due(films, at("01-10T10:59"), at("01-10T11:00"))
    (second,) = scans_due(films, at("01-10T10:58"), at("01-10T11:01"))
    (later,) = scans_due(films, at("01-10T11:59"), at("01-10T12:00"))

    assert first.id == second.id != later.id


def test_a_walking_or_departing_library_skips_its_turn():
    busy = [library(walking=True), library(state="departing")]

    assert scans_due(busy, at("01-10T10:59"), at("01-10T11:00")) == []


async def test_a_scheduled_walk_finds_a_new_film(shelflist, tmp_path):
    root = lay_out(tmp_path / "Films", ["Gale (2001)/Gale.mkv"])
    (run,) = await shelflist.scan(movies=root)
    janitors = [asyncio.create_task(keep_schedules(shelflist.context)) for _ in range(2)]
    lay_out(root, ["Reed (2002)/Reed.mkv"])

    each_second = LibraryOptions(schedule="* * * * * *")
    await shelflist.context.record(
        LibraryDeclared(library_id=run.library_id, name="Films", type="movies", options=each_second)
    )

    await eventually(lambda: shelflist.query("SELECT FROM items WHERE title = 'Reed'"))
    await stop_tasks(*janitors)
    scans = [it for it in await shelflist.facts() if isinstance(it, ScanStarted)]
    assert {it.trigger for it in scans} == {"first", "schedule"}
