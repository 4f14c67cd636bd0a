"""Real processes on a three-server NATS cluster."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from shelflist_actions.scans import wait_for_stage
from shelflist_events.segments import AudioFingerprinted
from shelflist_events.subjects import FACTS
from shelflist_runtime.settings import Settings
from tests.nodes.media import FILMS, episode
from tests.nodes.servers import PASSWORD, nats_cluster
from tests.support.instance import Instance, eventually

OWNER = "projector scanner analyzer segments gateway"
MINTED = ("file_id", "item_id")


@contextmanager
def running(services, data, **settings):
    variables = {f"SHELFLIST_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "shelflist_cli", "run", *services.split(), "--data", data]
    data.mkdir()
    with (data / "log").open("w") as log:
        process = subprocess.Popen(command, env=os.environ | variables, stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def comparable(rows):
    """Drop the minted ids, but keep which rows share an item."""
    first_path = {row["item_id"]: row["path"] for row in reversed(rows)}
    return [
        {key: it for key, it in row.items() if key not in MINTED}
        | {"item": first_path[row["item_id"]]}
        for row in rows
    ]


def orders_done(data):
    lines = map(json.loads, (data / "log").read_text().splitlines())
    return [line["job"] for line in lines if line["event"] == "order done"]


async def test_two_owners_and_a_helper_equal_one_node_while_a_server_is_killed(
    shelflist, new_database, media, tmp_path
):
    volumes = media / "attic", media / "cellar"
    with nats_cluster(tmp_path) as servers, ExitStack() as processes:
        shared = {
            "nats_url": ",".join(server.url for server in servers.values()),
            "database_url": new_database(),
            "stream_replicas": 3,
        }

        def start(name, services, **settings):
            settings |= shared | {"node": name, "listen": "127.0.0.1:0", "log_level": "debug"}
            return processes.enter_context(running(services, tmp_path / name, **settings))

        nodes = [start("spare", "analyzer segments", lent_to="Movies,Shows")]
        nodes += [start(it.name, OWNER, movies=it / "Movies", shows=it / "Shows") for it in volumes]

        async with Instance(Settings(data=tmp_path / "observer", **shared)) as cluster:
            context = cluster.context
            await context.catalog_built()

            async def analysis_has_begun():
                return await cluster.query("SELECT FROM results WHERE job = 'crop'")

            await eventually(analysis_has_begun, 90)
            servers[(await context.bus.js.stream_info(FACTS)).cluster.leader].kill()
            assert await cluster.query("SELECT FROM gaps")

            # The node to compare with does its scan while the cluster elects new leaders.
            await shelflist.start("analyzer", "segments")
            await shelflist.scan(
                "analyzed",
                movies=[it / "Movies" for it in volumes],
                shows=[it / "Shows" for it in volumes],
            )
            alone = await shelflist.export()

            async def all_walked():
                return len(await cluster.query("SELECT FROM runs WHERE report IS NOT NULL")) >= 4

            await eventually(all_walked, 90)
            libraries = {library.id for library in await cluster.libraries()}
            await asyncio.wait_for(wait_for_stage(context, set(), "analyzed", libraries), 120)
            together = await cluster.export()

            assert comparable(together) == comparable(alone)
            assert (await cluster.status()).dead == 0
            assert not await cluster.query("SELECT FROM runs WHERE trigger = 'recovery'")
            holders = {
                it.node for it in await cluster.facts() if isinstance(it, AudioFingerprinted)
            }
            assert holders == {"attic", "cellar"}
        assert [node.poll() for node in nodes] == [None] * 3

    rows = {row["path"]: row for row in together}
    assert all(len(rows[episode(number)]["segments"]) == 2 for number in range(1, 5))
    assert sum(row.get("crop") == [320, 136, 0, 22] for row in together) == FILMS
    subtitled = [row for row in together if row.get("subtitles")]
    assert len(subtitled) == FILMS + 1
    for row in subtitled:
        (owner,) = [it.name for it in volumes if (it / "Movies" / row["path"]).exists()]
        file = row["subtitles"][0]["file"]
        assert (tmp_path / owner / file).read_text() == (shelflist.settings.data / file).read_text()
    assert orders_done(tmp_path / "spare")
    assert not any(PASSWORD[:6] in log.read_text() for log in tmp_path.glob("*/log"))
