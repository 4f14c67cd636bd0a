"""Create, list and revoke the tokens that players and people sign in with."""

import argparse
from functools import partial
from typing import get_args

from shelflist_actions.tokens import create_token, revoke_token
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.tokens import Token, read_tokens
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say, say_table
from shelflist_events.tokens import TokenRole
from shelflist_runtime.context import Context


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    create = actions.add_parser("create", help="make a token, and print it this once")
    create.set_defaults(act=_create)
    create.add_argument("name", metavar="NAME", help="who or what will use it")
    create.add_argument(
        "--role", choices=get_args(TokenRole), default="viewer", help="default: %(default)s"
    )
    create.add_argument(
        "--library",
        action="append",
        metavar="NAME",
        help="limit a viewer to this library (may be repeated; default: all)",
    )
    actions.add_parser("list", help="list the valid tokens").set_defaults(act=_list)
    revoke = actions.add_parser("revoke", help="end a token, and the sessions made with it")
    revoke.set_defaults(act=_revoke)
    revoke.add_argument("name", metavar="NAME", help="its name or id")


def run(arguments: argparse.Namespace) -> int:
    in_session(arguments, PROJECTOR, partial(arguments.act, arguments))
    return 0


async def _create(arguments: argparse.Namespace, context: Context) -> None:
    say(await create_token(context, arguments.name, arguments.role, arguments.library or ()))


async def _list(_arguments: argparse.Namespace, context: Context) -> None:
    await context.caught_up()
    libraries = await read_libraries(context.catalog)

    def row(token: Token) -> list[object]:
        seen = ", ".join(it.name for it in libraries if token.sees(it.id)) or "none"
        reach = "all" if token.library_ids is None else seen
        return [token.name, token.role, reach, token.created_at.date(), token.id]

    heading = ["NAME", "ROLE", "LIBRARIES", "CREATED", "ID"]
    say_table([heading, *map(row, await read_tokens(context.catalog))])


async def _revoke(arguments: argparse.Namespace, context: Context) -> None:
    say(f"revoked {(await revoke_token(context, arguments.name)).name}")
