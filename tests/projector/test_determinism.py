"""The same log gives the same catalog."""

import random
import shutil
from dataclasses import replace
from uuid import UUID

import pytest

from shelflist_catalog.database import Database
from shelflist_projector.batch import Batch
from shelflist_projector.decoding import decode
from shelflist_projector.items.settling import settle
from shelflist_projector.rebuilding import NEXT_SCHEMA, empty_replica
from shelflist_projector.replica import Stretch
from tests.projector.histories import live_through
from tests.support.audio import write_audio
from tests.support.videos import make_video

# The planner's tables, what counts commits, and words that include those of former titles.
NOT_FROM_THE_LOG = {"gaps", "orders", "progress", "item_changes", "vocabulary"}


@pytest.fixture
def media(tmp_path):
    tagged = [
        {},
        {"album": "One", "artist": "Ina Rook"},
        {"album": "Two", "artist": "Teo feat. Ina"},
    ]
    tracks = [write_audio(tmp_path / "track.mp3", **tags).read_bytes() for tags in tagged]
    return {"mkv": [make_video(tmp_path / "clip.mkv").read_bytes(), b""], "mp3": tracks}


async def contents(db):
    """Return all that facts wrote. What tags made and unmade within a batch is left out."""
    tables = await db.rows(
        dict, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema"
    )
    shown = {
        "items": "WHERE live",
        "named_items": "WHERE id IN (SELECT id FROM items WHERE live)",
        "layers": "WHERE item_id IN (SELECT id FROM items WHERE live)",
    }
    return {
        name: sorted(map(repr, await db.rows(dict, f"SELECT * FROM {name} {shown.get(name, '')}")))
        for name in {table["tablename"] for table in tables} - NOT_FROM_THE_LOG
    }


def batches(log, dice, size):
    """Cut the log at random, and repeat earlier facts in between."""
    entries = []
    for index, stored in enumerate(log):
        entries.append(decode(stored))
        if dice.random() < 0.2:
            again = dice.choice(log[: index + 1])
            entries.append(decode(replace(again, position=stored.position)))
    while entries:
        cut = dice.randint(1, size)
        yield Stretch(entries[:cut], entries[:cut][-1].stored.position, 0)
        del entries[:cut]


@pytest.mark.parametrize("seed", [1, 2, 3])
async def test_any_batching_and_repetition_gives_the_same_catalog(shelflist, tmp_path, media, seed):
    await live_through(shelflist, tmp_path / "volume", seed, media)
    await shelflist.context.caught_up()
    assert (await shelflist.status()).log.skipped == []
    await shelflist.stop("projector")
    log, dice = await shelflist.log(), random.Random(seed)
    async with Database.open(shelflist.context.database_url) as live:
        expected = await contents(live)
    assert len(expected["files"]) > 10

    for size in (1, 8, 1000):
        async with Database.open(shelflist.context.database_url, NEXT_SCHEMA) as db:
            replica = await empty_replica(db, shelflist.context.bus)
            for stretch in batches(log, dice, size):
                async with replica.advance(stretch):
                    pass
            assert await contents(db) == expected
    async with Database.open(shelflist.context.database_url, NEXT_SCHEMA) as db:
        await (await empty_replica(db, shelflist.context.bus)).replay()
        assert await contents(db) == expected
        # New items were settled from their facts. The tables must lead to the same rows.
        every_item = await db.value(set[UUID], "SELECT json_agg(id) FROM named_items")
        await settle(Batch(db, redescribed=every_item))
        assert await contents(db) == expected


async def test_a_rebuild_needs_no_media(shelflist, tmp_path, media):
    await live_through(shelflist, tmp_path / "volume", 4, media, rounds=2)
    before = await shelflist.export()
    shutil.rmtree(tmp_path / "volume")

    await shelflist.rebuild()

    assert await shelflist.export() == before != []
