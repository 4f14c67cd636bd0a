"""Real processes, killed at the worst moment. Nothing is lost or doubled."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import pytest

from shelflist_actions.registration import Root, register
from shelflist_events.probes import VideosProbed
from shelflist_events.subjects import WORK
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video

PATHS = [f"Film {number} (2001)/film.mkv" for number in range(5)]


@pytest.fixture
def root(tmp_path):
    return lay_out(
        tmp_path / "Movies", dict.fromkeys(PATHS, make_video(tmp_path / "a.mkv").read_bytes())
    )


async def scan_until_killed(shelflist, root, point, service):
    settings = shelflist.settings
    servers = {
        "SHELFLIST_NATS_URL": settings.nats_url,
        "SHELFLIST_DATABASE_URL": settings.database_url,
    }
    command = [
        Path(__file__).with_name("crashing.py"),
        point,
        "run",
        service,
        "--data",
        settings.data,
    ]
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, env=os.environ | servers
    )
    await shelflist.context.catalog_built()
    await register(shelflist.context, [Root("movies", str(root))])
    assert await process.wait() == -signal.SIGKILL


async def assert_whole(shelflist):
    await shelflist.start("analyzer")
    await shelflist.scan("analyzed")

    async def work_is_empty():
        return not (await shelflist.context.bus.js.stream_info(WORK)).state.messages

    await eventually(work_is_empty)
    assert [(row["path"], row["duration_ms"] > 0) for row in await shelflist.export()] == [
        (path, True) for path in PATHS
    ]
    assert await shelflist.query("SELECT count(*) FROM files") == [{"count": len(PATHS)}]


async def test_the_projector_dies_between_commit_and_publish(shelflist, root):
    await shelflist.start_only("scanner")
    await scan_until_killed(shelflist, root, "publish", "projector")
    assert await shelflist.query("SELECT job FROM orders WHERE sent_as IS NULL") == [
        {"job": "probe"}
    ]

    await assert_whole(shelflist)

    probed = [it for it in await shelflist.facts() if isinstance(it, VideosProbed)]
    assert sum(len(fact.outcomes) for fact in probed) == len(PATHS)


@pytest.mark.parametrize(("job", "service"), [("walk", "scanner"), ("probe", "analyzer")])
async def test_a_worker_dies_between_publish_and_ack(shelflist, root, job, service):
    await shelflist.start_only(*{"projector", "scanner"} - {service})
    await scan_until_killed(shelflist, root, job, service)

    await assert_whole(shelflist)
