"""A rebuilt catalog can be ahead of the one whose gaps it takes over."""

from shelflist_actions.scans import plan_scans, wait_for_stage
from shelflist_catalog.database import Database
from shelflist_catalog.work import stage_reached
from shelflist_events.walks import WalksFinished
from shelflist_projector.rebuilding import replayed, swap_in
from tests.support.audio import write_audio
from tests.support.instance import eventually


async def test_a_walk_that_ends_during_a_swap_still_owes_its_probes(shelflist, tmp_path):
    context, root = shelflist.context, tmp_path / "music"
    write_audio(root / "Ann/Tides/01.mp3")
    await shelflist.start("analyzer")
    await shelflist.scan("probed", music=root)
    await shelflist.stop("scanner", "analyzer")
    write_audio(root / "Ann/Tides/02.mp3", title="Ebb")
    (scan,) = plan_scans(await shelflist.libraries())
    await context.record(scan)
    await eventually(
        lambda: shelflist.query("SELECT FROM orders WHERE job = 'walk' AND sent_as > 0")
    )
    await shelflist.stop("projector")
    await shelflist.start_only("scanner")

    async def walked():
        return sum(isinstance(fact, WalksFinished) for fact in await shelflist.facts()) == 2

    await eventually(walked)
    async with Database.open(context.database_url) as live, replayed(context) as replica:
        await swap_in(replica, live)

    assert not await stage_reached(context.catalog, {scan.id}, set(), "probed")
    await shelflist.start("analyzer")
    await wait_for_stage(context, {scan.id}, "probed")
    assert (await shelflist.rows())["Ann/Tides/02.mp3"]["title"] == "Ebb"
