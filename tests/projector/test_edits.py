"""Edits outrank every source, and refreshing redoes the rest."""

import os
from uuid import UUID

import pytest

from shelflist_actions.edits import choose_artwork, edit_item
from shelflist_actions.items import find_item
from shelflist_actions.refreshes import fill_gaps, refresh_item, refresh_libraries
from shelflist_actions.scans import wait_for_stage
from shelflist_events.probes import VideosProbed
from shelflist_runtime.errors import UsageError
from tests.support.instance import lay_out
from tests.support.videos import make_video

EPISODE = "Voyage/Season 1/S01E01.mkv"
NFO = "Voyage/Season 1/S01E01.nfo"
DETAILS = "<episodedetails><title>Ebb</title><plot>{}</plot><genre>Drama</genre></episodedetails>"


@pytest.fixture
async def root(shelflist, tmp_path):
    clip = make_video(tmp_path / "clip.mkv").read_bytes()
    files = {
        EPISODE: clip,
        NFO: DETAILS.format("One"),
        "Voyage/poster.jpg": "",
        "Lab/S01E01.mkv": clip,
    }
    root = lay_out(tmp_path / "TV", files)
    await shelflist.start("analyzer")
    await shelflist.scan("probed", shows=root)
    return root


async def episode(shelflist):
    return (await shelflist.rows())[EPISODE]


async def probes(shelflist):
    return sum(len(it.outcomes) for it in await shelflist.facts() if isinstance(it, VideosProbed))


async def test_an_edit_outlasts_a_new_nfo_and_a_rebuild_until_reverted(shelflist, root):
    item_id = (await episode(shelflist))["item_id"]
    await edit_item(shelflist.context, item_id, {"title": " My\0 title ", "genres": []})
    await shelflist.scan(shows=lay_out(root, {NFO: DETAILS.format("Second")}))
    await shelflist.rebuild()

    row = await episode(shelflist)
    assert (row["title"], row.get("genres"), row["plot"]) == ("My title", None, "Second")

    await edit_item(shelflist.context, item_id, {}, reverted=["genres"])
    row = await episode(shelflist)
    assert (row["title"], row["genres"]) == ("My title", ["Drama"])


async def test_wrong_edits_are_refused_with_their_cause(shelflist, root):
    item_id = (await episode(shelflist))["item_id"]
    for values, cause in [
        ({"colour": "red"}, "cannot be edited"),
        ({"year": "soon"}, "year"),
        ({"year": 10**12}, "between"),
        ({"date": "03/04/2015"}, "YYYY-MM-DD"),
        ({"title": " "}, "cannot be empty"),
    ]:
        with pytest.raises(UsageError, match=cause):
            await edit_item(shelflist.context, item_id, values)
    with pytest.raises(UsageError, match="not a picture"):
        await choose_artwork(shelflist.context, item_id, "poster", UUID(int=1))


async def test_refreshing_a_show_redoes_its_episodes_and_no_others(shelflist, root):
    before = (root / NFO).stat()
    lay_out(root, {NFO: DETAILS.format("Two")})
    os.utime(root / NFO, ns=(before.st_atime_ns, before.st_mtime_ns))
    await shelflist.scan("probed")
    assert (await episode(shelflist))["plot"] == "One"

    show = await find_item(shelflist.context.catalog, "voyage")
    await wait_for_stage(
        shelflist.context, await refresh_item(shelflist.context, show.id), "probed"
    )

    assert ((await episode(shelflist))["plot"], await probes(shelflist)) == ("Two", 3)


async def test_filling_gaps_redoes_nothing_and_forcing_redoes_all(shelflist, root):
    before, libraries = await shelflist.export(), await shelflist.libraries()
    await fill_gaps(shelflist.context, libraries)
    await shelflist.scan("probed")
    assert await probes(shelflist) == 2

    await shelflist.stop("analyzer")
    runs = await refresh_libraries(shelflist.context, libraries)
    assert (await episode(shelflist))["duration_ms"] == before[-3]["duration_ms"]
    await shelflist.start("analyzer")
    await wait_for_stage(shelflist.context, runs, "probed")
    assert await probes(shelflist) == 4


async def test_an_item_is_found_by_path_or_title(shelflist, root):
    async def found(reference):
        return (await find_item(shelflist.context.catalog, str(reference))).type

    assert await found(root / "Voyage") == "show"
    assert await found(root / "Voyage/Season 1") == "season"
    assert await found(root / EPISODE) == await found("EBB") == "episode"
    with pytest.raises(UsageError, match="fits 2 items"):
        await found("Season 1")
