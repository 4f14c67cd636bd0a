"""One bad file costs one file."""

import os
from pathlib import Path

import psutil
import pytest

from shelflist_actions.scans import wait_for_stage
from shelflist_events.work import MISSING_PATH
from shelflist_media.cache import Cache
from shelflist_media.sandbox import Sandbox
from shelflist_media.sandbox_protocol import Call
from tests.support.instance import lay_out
from tests.support.videos import make_video


@pytest.mark.parametrize(
    ("name", "verdict", "reason"),
    [
        ("hang", "bad", "took more than 3 s"),
        ("crash", "bad", "SIGSEGV"),
        ("greedy", "bad", "MB of memory"),
        ("bad", "bad", "It is not media."),
        ("surprise", "bad", "KeyError"),
        ("flaky", "fault", "Input/output error"),
        ("killed", "fault", "was stopped"),
        ("absent", "missing", ""),
    ],
)
async def test_its_neighbours_are_still_read(tmp_path, monkeypatch, name, verdict, reason):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    root = lay_out(tmp_path / "media", {"before", name, "after"} - {"absent"})
    calls = [Call(str(root / it), None) for it in ("before", name, "after")]

    async with Sandbox(tmp_path / "cache", background=False) as sandbox:
        before, reply, after = await sandbox.run(
            "parsers:parse", calls, 3 if name == "hang" else 60
        )

    assert (before.verdict, reply.verdict, after.verdict) == ("done", verdict, "done")
    assert reason in reply.reason
    assert [Cache(tmp_path / "cache").path(it).read_text() for it in after.artifacts] == [
        calls[2].location
    ]


async def test_bad_media_gets_an_error_and_is_not_tried_again(shelflist, tmp_path):
    clip = make_video(tmp_path / "clip.mp4").read_bytes()
    root = lay_out(tmp_path / "Movies", {"Good.mp4": clip, "Empty.mp4": b"", "Cut.mp4": clip[:300]})
    os.mkfifo(root / "Hanging.mp4")
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed", movies=root)
    logged = len(await shelflist.log())

    await shelflist.scan("analyzed")

    failed = {path for path, row in (await shelflist.rows()).items() if "error" in row}
    assert failed == {"Empty.mp4", "Cut.mp4", "Hanging.mp4"}
    status = await shelflist.status()
    assert (status.libraries[0].failed, status.dead, status.log.facts) == (
        {"probe": 3},
        0,
        logged + 2,
    )


async def test_a_missing_path_is_no_result_and_waits_for_the_next_scan(shelflist, tmp_path):
    root = tmp_path / "Movies"
    make_video(root / "Film.mkv")
    (run,) = await shelflist.scan(movies=root)
    away = root.rename(tmp_path / "away")
    await shelflist.start("analyzer")
    await wait_for_stage(shelflist.context, {run.id}, "probed")

    assert await shelflist.query("SELECT reason FROM parked") == [{"reason": MISSING_PATH}]
    assert (await shelflist.status()).dead == 1
    assert "error" not in (await shelflist.rows())["Film.mkv"]

    away.rename(root)
    await shelflist.scan("probed")
    assert (await shelflist.rows())["Film.mkv"]["duration_ms"] == pytest.approx(2000, abs=100)
    assert (await shelflist.status()).dead == 0


async def test_prepared_children_do_the_work(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    call = Call(str(lay_out(tmp_path / "media", ["film"]) / "film"), None)
    before = set(psutil.Process().children())

    async with Sandbox(tmp_path / "cache", background=False, size=2) as sandbox:
        sandbox.prepare("parsers:parse")
        sandbox.prepare("parsers:parse")
        prepared = set(psutil.Process().children()) - before
        (reply,) = await sandbox.run("parsers:parse", [call], 60)

        assert (len(prepared), reply.verdict) == (2, "done")
        assert set(psutil.Process().children()) - before == prepared


async def test_what_heavy_calls_leave_in_cycles_does_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    call = Call(str(lay_out(tmp_path / "media", {"hoarding"}) / "hoarding"), None)
    async with Sandbox(tmp_path / "cache", background=False) as sandbox:
        *_, last = await sandbox.run("parsers:parse", [call] * 4, 60)
        assert psutil.Process(int(bytes(last.value))).memory_info().rss < 200 << 20
