"""The logs that releases have written must stay readable, with the same ids.

If this fails, do not record again: give the new field a default, or upcast the fact on reading.
"""

import json
from pathlib import Path

import pytest

from shelflist_catalog.tokens import read_tokens
from shelflist_cli.backups.archive import read_parts
from shelflist_cli.backups.restoring import examine, restore
from shelflist_events.registry import FACT_TYPES

BACKUPS = sorted(Path(__file__).with_name("recorded").glob("*.backup"))
assert BACKUPS


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
async def test_a_recorded_log_restores_to_its_export(shelflist, backup):
    with backup.open("rb") as file:
        contents = examine(read_parts(file, backup), backup)
        await restore(contents, read_parts(file, backup), shelflist.context)

    expected = [*map(json.loads, backup.with_suffix(".jsonl").read_bytes().splitlines())]
    fields = {name for row in expected for name in row}  # A later release may export more.
    rows = await shelflist.export()
    assert [{name: row[name] for name in row.keys() & fields} for row in rows] == expected
    assert not await shelflist.query("SELECT * FROM skipped_facts")
    assert [token.name for token in await read_tokens(shelflist.context.catalog)] == ["Player"]


def test_every_kind_of_fact_is_in_a_recording():
    """A new kind needs a story in `record_log`, so that later releases are held to it."""
    recorded = set()
    for backup in BACKUPS:
        with backup.open("rb") as file:
            facts = (part for part in read_parts(file, backup) if part.kind == "fact")
            recorded |= {json.loads(part.body)["kind"] for part in facts}
    assert FACT_TYPES.keys() - recorded == set()
