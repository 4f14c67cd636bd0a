"""Print the catalog as JSON Lines, one object per file."""

import argparse
import sys
from contextlib import aclosing

import msgspec

from shelflist_catalog.export import export_rows
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_runtime.context import Context


def run(arguments: argparse.Namespace) -> int:
    in_session(arguments, PROJECTOR, _export)
    return 0


async def _export(context: Context) -> None:
    await context.caught_up()
    encode = msgspec.json.Encoder().encode_lines
    async with context.catalog.connection() as db, aclosing(export_rows(db)) as chunks:
        async for rows in chunks:
            sys.stdout.buffer.write(encode(rows))
