"""From files to exported segments, through the real services."""

import asyncio
import shutil
from collections import Counter

import psutil
import pytest

from shelflist_actions.items import find_item
from shelflist_actions.refreshes import fill_gaps, refresh_libraries
from shelflist_actions.scans import wait_for_stage
from shelflist_actions.segments import (
    clear_bounds,
    find_episodes,
    revert_bounds,
    set_bounds,
    set_search,
)
from shelflist_bus import worker
from shelflist_catalog.segments import Search
from shelflist_events.base import Outcome
from shelflist_events.segments import AudioFingerprinted, SeasonSearched
from shelflist_runtime.errors import UsageError
from shelflist_runtime.host import run_services
from shelflist_segments import service
from tests.segments.sounds import Episode, assert_near, tune, usual_episode, write_episode
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video


def name(number, suffix=""):
    return f"Tide/Season 01/Tide - S01E{number:02}{suffix}.mkv"


@pytest.fixture(scope="module")
def masters(tmp_path_factory):
    root = tmp_path_factory.mktemp("masters")
    for number in range(1, 10):
        write_episode(root / name(number), usual_episode(number).pcm)
    return root


@pytest.fixture
async def shows(shelflist, tmp_path):
    await shelflist.start("analyzer", "segments")
    return tmp_path / "Shows"


def deliver(masters, root, *numbers):
    lay_out(root, {name(it): (masters / name(it)).read_bytes() for it in numbers})


async def segments(shelflist):
    return {
        path: {it["type"]: (it["start_ms"], it["end_ms"]) for it in row.get("segments") or []}
        for path, row in (await shelflist.rows()).items()
    }


async def assert_all_found(shelflist, numbers):
    found = await segments(shelflist)
    for number in numbers:
        assert_near(found[name(number)], usual_episode(number).truth)


async def chunks(shelflist):
    return [it.outcomes for it in await shelflist.facts() if isinstance(it, AudioFingerprinted)]


async def decodes(shelflist):
    """Return how often each file was fingerprinted, fewest first."""
    outcomes = (it for each in await chunks(shelflist) for it in each if it.value or it.error)
    return sorted(Counter(it.subject_id for it in outcomes).values())


async def settled(shelflist):
    libraries = {library.id for library in await shelflist.libraries()}
    await asyncio.wait_for(wait_for_stage(shelflist.context, set(), "analyzed", libraries), 120)


async def test_weekly_arrivals_decode_only_themselves_and_end_as_one_batch_would(
    shelflist, shows, masters
):
    for number in (3, 1, 4, 2):
        deliver(masters, shows, number)
        await shelflist.scan("analyzed", shows=shows)
        if number == 3:
            assert await segments(shelflist) == {name(3): {}}
            assert await decodes(shelflist) == []
    await assert_all_found(shelflist, (1, 2, 3, 4))
    assert await decodes(shelflist) == [1] * 4
    weekly = await segments(shelflist)

    await refresh_libraries(shelflist.context, await shelflist.libraries())
    await shelflist.scan("analyzed")
    assert await decodes(shelflist) == [2] * 4
    assert await segments(shelflist) == weekly

    length = len(await shelflist.facts())
    await shelflist.scan("analyzed")
    later = (await shelflist.facts())[length:]
    assert not [it for it in later if isinstance(it, SeasonSearched | AudioFingerprinted)]


async def test_a_failure_goes_with_the_audio_that_caused_it(shelflist, shows, masters):
    deliver(masters, shows, 1, 2)
    await shelflist.scan("analyzed", shows=shows)
    results = await shelflist.query("SELECT * FROM results WHERE job = 'fingerprint'")
    failures = [Outcome(it["subject_id"], it["input_key"], error="Undecodable.") for it in results]
    await shelflist.context.record(AudioFingerprinted(outcomes=failures))

    make_video(shows / name(1))
    await shelflist.scan("analyzed")
    assert [row.get("error") for row in await shelflist.export()] == [None, "Undecodable."]


async def test_a_season_in_two_directories_is_matched_whole(shelflist, shows, masters, tmp_path):
    deliver(masters, shows, 1, 3)
    deliver(masters, tmp_path / "other" / "Shows", 2)
    await shelflist.scan("analyzed", shows=[shows, tmp_path / "other" / "Shows"])
    await assert_all_found(shelflist, (1, 2, 3))


async def test_killed_and_doubled_workers_give_the_same_rows(
    shelflist, shows, masters, monkeypatch
):
    monkeypatch.setattr(worker, "ACK_WAIT_S", 1)
    deliver(masters, shows, *range(1, 10))
    scan = asyncio.create_task(shelflist.scan("analyzed", shows=shows))
    await eventually(lambda: chunks(shelflist))
    for child in psutil.Process().children():
        if child.status() != psutil.STATUS_ZOMBIE and "sandbox_child" in " ".join(child.cmdline()):
            child.kill()
    await shelflist.stop("segments")
    await shelflist.start("segments")
    twin = run_services(shelflist.context, {"segments": service.run})
    shelflist.services["twin"] = asyncio.create_task(twin)
    await scan
    await assert_all_found(shelflist, range(1, 10))
    assert max(map(len, await chunks(shelflist))) <= 4
    disturbed = await segments(shelflist)

    await shelflist.stop("twin")
    await refresh_libraries(shelflist.context, await shelflist.libraries())
    await shelflist.scan("analyzed")
    assert await segments(shelflist) == disturbed


async def test_each_episode_of_a_file_and_each_version_has_its_own_rows(shelflist, shows, masters):
    deliver(masters, shows, 1)
    lay_out(shows, {name(1, " - 720p"): (masters / name(1)).read_bytes()})
    await shelflist.scan("analyzed", shows=shows)
    assert not any((await segments(shelflist)).values())

    double = Episode(0).add(*(usual_episode(it).pcm / 32767 for it in (2, 3)))
    write_episode(shows / name(2, "-E03"), double.pcm)
    await shelflist.scan("analyzed")
    found = await segments(shelflist)
    assert_near(found[name(1, " - 720p")], usual_episode(1).truth)
    rows = (await shelflist.rows())[name(2, "-E03")]["segments"]
    for number, start in ((2, 0), (3, 120_000)):
        own = [it for it in rows if it["episode"] == number]
        spans = {it["type"]: (it["start_ms"] - start, it["end_ms"] - start) for it in own}
        assert_near(spans, usual_episode(number).truth)


async def test_files_that_cannot_be_compared_cost_only_themselves(shelflist, shows, masters):
    deliver(masters, shows, 1, 2, 3)
    write_episode(shows / name(4), usual_episode(4).pcm, options="-an")
    make_video(shows / name(5))
    lay_out(shows, {name(6): b"not a video", name(7): (masters / name(7)).read_bytes()[:20_000]})
    await shelflist.scan("analyzed", shows=shows)
    await assert_all_found(shelflist, (1, 2, 3))
    found = await segments(shelflist)
    assert not any(found[name(number)] for number in (4, 5, 6, 7))
    assert (
        await shelflist.query("SELECT * FROM gaps WHERE job IN ('segments', 'fingerprint')") == []
    )


async def test_a_season_goes_on_without_a_file_that_has_gone(shelflist, shows, masters):
    deliver(masters, shows, 1, 2, 3, 4)
    await shelflist.stop("segments")
    await shelflist.scan("probed", shows=shows)
    (shows / name(4)).rename(shows.parent / "away")
    await shelflist.start("segments")
    await settled(shelflist)
    await assert_all_found(shelflist, (1, 2, 3))

    (shows.parent / "away").rename(shows / name(4))
    await fill_gaps(shelflist.context, await shelflist.libraries())
    await settled(shelflist)
    await assert_all_found(shelflist, (1, 2, 3, 4))


async def test_an_edited_flag_keeps_fingerprints_and_new_audio_does_not(shelflist, shows, masters):
    deliver(masters, shows, 1, 2, 3)
    await shelflist.scan("analyzed", shows=shows)
    contents = (shows / name(2)).read_bytes()
    at = contents.rindex(b"\x88\x81\x00", 0, contents.index(b"A_FLAC"))  # Matroska's FlagDefault.
    (shows / name(2)).write_bytes(contents[: at + 2] + b"\x01" + contents[at + 3 :])
    await shelflist.scan("analyzed")
    await assert_all_found(shelflist, (1, 2, 3))
    assert await decodes(shelflist) == [1, 1, 1]

    recut = usual_episode(2, cold_open=21)
    write_episode(shows / name(2), recut.pcm)
    await shelflist.scan("analyzed")
    assert_near((await segments(shelflist))[name(2)], recut.truth)
    assert await decodes(shelflist) == [1, 1, 2]


async def test_lost_and_damaged_fingerprints_are_made_again(shelflist, shows, masters):
    deliver(masters, shows, 1, 2)
    await shelflist.scan("analyzed", shows=shows)
    (first, _), (second, _) = (it.artifacts for each in await chunks(shelflist) for it in each)
    shutil.rmtree(shelflist.context.cache.path(first).parent)
    if (damaged := shelflist.context.cache.path(second)).exists():
        damaged.write_bytes(b"")
    deliver(masters, shows, 3)
    await shelflist.scan("analyzed")
    await assert_all_found(shelflist, (1, 2, 3))
    assert await decodes(shelflist) == [1, 2, 2]


async def test_results_of_an_older_version_are_redone(shelflist, shows, masters):
    deliver(masters, shows, 1, 2)
    await shelflist.scan("analyzed", shows=shows)
    age = "UPDATE results SET input_key = '0' || substr(input_key, 2) WHERE job = %(job)s"
    for job, times in (("segments", 1), ("fingerprint", 2)):
        async with shelflist.context.catalog.connection() as db:
            await db.execute(age, job=job)
        await fill_gaps(shelflist.context, await shelflist.libraries())
        await settled(shelflist)
        assert not await shelflist.query("SELECT * FROM results WHERE starts_with(input_key, '0:')")
        assert await decodes(shelflist) == [times] * 2
        await assert_all_found(shelflist, (1, 2))


async def test_chapters_and_marks_are_evidence_with_their_source(shelflist, shows, tmp_path):
    chapter = "[CHAPTER]\nTIMEBASE=1/1\nSTART=5\nEND=25\ntitle=Opening\n"
    lay_out(shows, {
        "Tide/Season 01/.chapters": f";FFMETADATA1\n{chapter}",
        "Tide/Season 01/.liken/marks.yaml":
            "marks: [{path: Tide - S01E01.mkv, kind: credits, start: 100000}]",
    })  # fmt: skip
    write_episode(shows / name(1), usual_episode(1).pcm, before="-f ffmetadata -i .chapters")
    await shelflist.scan("analyzed", shows=shows)
    rows = await shelflist.query("SELECT type, start_ms, end_ms, source FROM segments ORDER BY 1")
    assert [tuple(row.values()) for row in rows] == [
        ("INTRO", 5_000, 25_000, "chapter"),
        ("OUTRO", 100_000, 120_000, "liken"),
    ]


async def test_a_persons_bounds_outlast_reanalysis_and_a_rebuild(shelflist, shows, masters):
    deliver(masters, shows, 1, 2)
    await shelflist.scan("analyzed", shows=shows)
    context = shelflist.context
    first = await find_episodes(context.catalog, str(shows / name(1)))
    whole_show = await find_episodes(context.catalog, "Tide")
    await set_bounds(context, first, "INTRO", (1_000, 9_000))
    await clear_bounds(context, whole_show, "OUTRO")

    await refresh_libraries(context, await shelflist.libraries())
    await shelflist.scan("analyzed")
    await shelflist.rebuild()
    found = await segments(shelflist)
    assert found[name(1)] == {"INTRO": (1_000, 9_000)}
    assert found[name(2)].keys() == {"INTRO"}

    for episodes, span in ((whole_show, (0, 9)), (first, (9, 1)), (first, (0, 500_000))):
        with pytest.raises(UsageError):
            await set_bounds(context, episodes, "INTRO", span)
    for kind in ("INTRO", "OUTRO"):
        await revert_bounds(context, whole_show, kind)
    await assert_all_found(shelflist, (1, 2))


async def test_a_show_can_choose_its_language_and_widen_its_window(shelflist, shows):
    originals = [
        Episode(n).scene(500 + 3.3 * n).add(tune(1, 22), mark="INTRO").until(800) for n in (1, 2)
    ]
    languages = "-c:a pcm_s16le -metadata:s:a:0 language=ger -metadata:s:a:1 language=jpn"
    for number, original in enumerate(originals, 1):
        dub = Episode(10 + number).until(800)
        write_episode(shows / name(number), dub.pcm, original.pcm, options=languages)
    await shelflist.scan("analyzed", shows=shows)
    show = await find_item(shelflist.context.catalog, "Tide")

    async def search(**options):
        await set_search(shelflist.context, show.id, Search(**options))
        await settled(shelflist)
        return await segments(shelflist)

    assert not any((await search(language="Japanese")).values())
    found = await search(language="Japanese", intro_within_seconds=600)
    for number, original in enumerate(originals, 1):
        assert_near(found[name(number)], original.truth)
    assert not any((await search(intro_within_seconds=600)).values())
    with pytest.raises(UsageError, match="Its languages are: de, ja"):
        await search(language="fr")
