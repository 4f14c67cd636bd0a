"""`cancel`, `pause` and `resume`, and what `scan` and `status` say of them."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE

from shelflist_catalog.open_work import open_runs
from tests.support.instance import eventually, lay_out


async def test_a_scan_that_waits_for_a_node_is_cancelled(shelflist, tmp_path):
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001)/Gale.mkv"]))
    await shelflist.stop("scanner", "projector")
    shelflist.configure(node="hub")
    await shelflist.start_only("projector")
    variables = os.environ | {
        "SHELFLIST_NATS_URL": shelflist.settings.nats_url,
        "SHELFLIST_DATABASE_URL": shelflist.settings.database_url,
        "SHELFLIST_NODE": "laptop",
    }

    async def run(*words):
        command = [sys.executable, "-m", "shelflist_cli", *words, "--data", tmp_path / "data"]
        process = await asyncio.create_subprocess_exec(*command, env=variables, stdout=PIPE)
        return (await process.communicate())[0].decode(), process.returncode

    scan = asyncio.create_task(run("scan"))
    await eventually(lambda: open_runs(shelflist.context.catalog), within_s=60)

    assert await run("pause") == ("analysis is paused until `shelflist resume`\n", 0)
    status, _ = await run("status")
    assert await run("resume") == ("analysis is resumed\n", 0)
    assert await run("cancel", "--library", "movies") == ("cancelled 1 scan\n", 0)

    said, exit_status = await scan
    assert (exit_status, said.splitlines()[-1][:24]) == (3, "scan cancelled: 1 titles")
    assert "paused: Analysis waits" in status
    assert "nodes: hub up, laptop up, main away" in status
