"""One data directory per name, and one node per folder."""

import asyncio
import os
import shutil
import subprocess
import sys

import pytest

from shelflist_actions.registration import Root, register
from shelflist_catalog.nodes import read_claims
from shelflist_runtime.errors import UsageError
from shelflist_runtime.nodes import NODE_ID_FILE, NameTakenError, claim_name
from tests.support.instance import eventually, lay_out

FILMS = {"Gale (2001)/Gale.mkv": "gale", "Reed (2002)/Reed.mkv": "reed too"}


@pytest.fixture
def movies(tmp_path):
    return lay_out(tmp_path / "volume" / "Movies", FILMS)


@pytest.fixture
def command(shelflist, tmp_path):
    """Run the command line on another data directory, with the same servers."""

    async def run(*words):
        servers = {
            "SHELFLIST_NATS_URL": shelflist.settings.nats_url,
            "SHELFLIST_DATABASE_URL": shelflist.settings.database_url,
            "SHELFLIST_LISTEN": "127.0.0.1:0",
        }
        line = [sys.executable, "-m", "shelflist_cli", *words, "--data", tmp_path / "second"]
        options = {"capture_output": True, "text": True, "timeout": 120}
        return await asyncio.to_thread(subprocess.run, line, env=os.environ | servers, **options)

    return run


@pytest.mark.parametrize("words", ["up", "run scanner analyzer janitor gateway"])
async def test_a_taken_name_is_refused_in_one_line(shelflist, movies, command, words):
    await shelflist.scan(movies=movies)
    before = await shelflist.facts()

    refused = await command(*words.split())

    assert refused.returncode == 2
    (line,) = refused.stderr.splitlines()
    assert f"'main' belongs to another data directory ({shelflist.settings.data} on " in line
    assert await shelflist.facts() == before


async def test_a_name_stays_with_its_data_directory_on_any_host(
    shelflist, node, tmp_path, monkeypatch
):
    await shelflist.start()
    await claim_name(shelflist.context)
    before = await shelflist.facts()
    moved = shutil.copytree(shelflist.settings.data, tmp_path / "moved")
    node_id = (moved / NODE_ID_FILE).read_text().strip()
    (moved / NODE_ID_FILE).write_text(f"{node_id}\r\n", encoding="utf-8-sig")
    monkeypatch.setattr("socket.gethostname", lambda: "another-host")

    await claim_name((await node("main", data=moved)).context)
    await claim_name((await node("main", node_id=node_id)).context)

    assert await shelflist.facts() == before


async def test_of_two_that_start_together_one_gets_the_name(shelflist, node):
    await shelflist.start_only("projector")
    rivals = [shelflist, await node("main")]

    claims = [claim_name(rival.context) for rival in rivals for _service in range(3)]
    refused = [bool(it) for it in await asyncio.gather(*claims, return_exceptions=True)]

    assert refused in ([False] * 3 + [True] * 3, [True] * 3 + [False] * 3)
    held = await read_claims(shelflist.context.catalog)
    await shelflist.rebuild()
    assert await read_claims(shelflist.context.catalog) == held


async def test_taking_over_keeps_the_ids_and_stops_the_former_holder(shelflist, movies, command):
    await shelflist.scan(movies=movies)
    before = await shelflist.export()

    assert (await command("node", "take-over")).returncode == 0

    with pytest.raises(NameTakenError):
        await asyncio.wait_for(shelflist.services.pop("scanner"), 30)
    assert (await command("scan", "--until", "listed")).returncode == 0
    kept = [(row["file_id"], row["item_id"]) for row in await shelflist.export()]
    assert kept == [(row["file_id"], row["item_id"]) for row in before]


@pytest.mark.parametrize("is_scanned", [False, True])
@pytest.mark.parametrize(
    "path", ["volume/Movies", "volume", "volume/Movies/Gale (2001)", "mount", "mount/Gale (2001)"]
)
async def test_another_nodes_folder_is_refused(shelflist, node, movies, tmp_path, path, is_scanned):
    await shelflist.start_only("projector")
    await register(shelflist.context, [Root("movies", str(movies))])
    if is_scanned:
        await shelflist.scan()
        lay_out(movies, ["Tarn (2003)/Tarn.mkv"])  # The folder is no longer as it was declared.
    (tmp_path / "mount").symlink_to(movies)
    before = await shelflist.libraries()

    with pytest.raises(UsageError, match="node main already has in library 'Movies'"):
        await register((await node("spare")).context, [Root("movies", str(tmp_path / path))])

    assert await shelflist.libraries() == before


async def test_one_path_with_other_files_is_no_clash(shelflist, node, movies):
    await shelflist.scan(movies=movies)
    await shelflist.stop("scanner")
    shutil.rmtree(movies)
    lay_out(movies, {"Tarn (2003)/Tarn.mkv": "tarn"})  # As another container would see /media.

    await register((await node("spare")).context, [Root("movies", str(movies))])

    (library,) = await shelflist.libraries()
    assert [it.node for it in library.directories] == ["main", "spare"]


async def test_work_waits_for_its_node(shelflist, node, movies, tmp_path):
    await shelflist.start()
    spare = await node("spare")
    other = lay_out(tmp_path / "other" / "Movies", ["Tarn (2003)/Tarn.mkv"])
    await register(spare.context, [Root("movies", str(other))])
    await register(shelflist.context, [Root("movies", str(movies))])

    async def has(count):
        return len(await shelflist.export()) == count

    await eventually(lambda: has(2))
    assert (await shelflist.status()).dead == 0
    await spare.start_only("scanner")
    await eventually(lambda: has(3))


async def test_the_list_shows_owners_helpers_and_a_misspelled_loan(
    shelflist, node, movies, command
):
    await shelflist.scan(movies=movies)
    await (await node("spare", lent_to=("movies", "Shoes"))).start_only("analyzer")
    await eventually(lambda: shelflist.query("SELECT FROM loans"))

    listed = await command("node", "list")

    rows = [line.split()[:3] for line in listed.stdout.splitlines()[1:]]
    assert rows == [["main", "Movies", "-"], ["spare", "-", "Movies"]]
    assert "its gateway is not running" in listed.stdout
    assert "names 'Shoes', which no other node has" in listed.stderr
