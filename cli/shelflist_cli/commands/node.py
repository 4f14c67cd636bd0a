"""List the nodes, or make this data directory the holder of its node's name."""

import argparse
import asyncio

from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.nodes import read_claims, read_lent_jobs, read_loans
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say, say_table, warn
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError
from shelflist_runtime.nodes import take_over_name
from shelflist_runtime.peers import NodeAwayError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    actions.add_parser(
        "list", help="show what each node owns and helps with, and whether it can be reached"
    ).set_defaults(act=_list)
    actions.add_parser(
        "take-over", help="take this node's name and directories from the data directory before"
    ).set_defaults(act=_take_over)


def run(arguments: argparse.Namespace) -> int:
    in_session(arguments, PROJECTOR, arguments.act)
    return 0


async def _list(context: Context) -> None:
    await context.caught_up()
    claims = await read_claims(context.catalog)
    rows = await asyncio.gather(*(_row(context, it.name, it.place) for it in claims.values()))
    say_table([["NODE", "OWNS", "HELPS WITH", "DATA", "GATEWAY"], *rows])


async def _row(context: Context, node: str, place: str) -> list[object]:
    owned = [
        library.name
        for library in await read_libraries(context.catalog)
        if any(directory.node == node for directory in library.directories)
    ]
    loans = [loan for loan in await read_loans(context.catalog) if loan.helper == node]
    wanted = set[str]().union(*(await read_lent_jobs(context.catalog, node)).values())
    for entry in sorted(wanted - {loan.wanted for loan in loans}):
        warn(f"`lent_to` on node {node} names {entry!r}, which no other node has.")
    try:
        gateway = (await context.peers.reach(node)).gateway
    except NodeAwayError as fault:
        gateway = str(fault)
    helped = sorted({loan.library for loan in loans})
    return [node, ", ".join(owned) or "-", ", ".join(helped) or "-", place, gateway]


async def _take_over(context: Context) -> None:
    await context.caught_up()
    claims = await read_claims(context.catalog)
    if context.node not in claims:
        raise UsageError(
            f"There is no node {context.node!r} to take over. Set SHELFLIST_NODE to one of: "
            f"{', '.join(claims) or 'none'}."
        )
    await take_over_name(context)
    say(f"took over node {context.node} from {claims[context.node].place}")
