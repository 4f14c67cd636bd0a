"""Correct an item's fields, or choose its artwork.

Edits outrank every source, and outlast scans, refreshes and rebuilds.
"""

import argparse
from functools import partial
from typing import get_args
from uuid import UUID

from shelflist_actions.edits import EDITABLE_FIELDS, choose_artwork, edit_item
from shelflist_actions.items import find_item, get_item, label
from shelflist_catalog.subjects import pictures_of
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say, say_table
from shelflist_events.items import Role
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"Fields: {', '.join(it for it in EDITABLE_FIELDS if it != 'ratings')}. Separate genres "
        "and studios with commas; write credits as 'director:Ina Rook,actor:Teo Marsk'."
    )
    parser.add_argument("item", metavar="ITEM", help="its id, path or title")
    parser.add_argument("values", nargs="*", metavar="FIELD=VALUE", help="an empty value clears it")
    parser.add_argument(
        "--revert",
        action="append",
        default=[],
        metavar="FIELD",
        help="take it from the other sources again",
    )
    parser.add_argument("--pictures", action="store_true", help="list the item's pictures")
    parser.add_argument(
        "--art",
        metavar="ROLE=IMAGE",
        help="show this picture as poster, fanart, …; empty for the default",
    )


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.values or arguments.revert or arguments.pictures or arguments.art):
        raise UsageError("Nothing to change. Give a field and its value, as in year=1999.")
    in_session(arguments, PROJECTOR, partial(_edit, arguments))
    return 0


async def _edit(arguments: argparse.Namespace, context: Context) -> None:
    await context.caught_up()
    item = await find_item(context.catalog, arguments.item)
    if arguments.values or arguments.revert:
        await edit_item(
            context, item.id, dict(map(_assignment, arguments.values)), arguments.revert
        )
    if arguments.art:
        await choose_artwork(context, item.id, *_choice(arguments.art))
    if arguments.pictures:
        pictures = await pictures_of(context.catalog, item.id)
        say_table(
            [("IMAGE", "ROLE", "SOURCE"), *((it.image_id, it.role, it.source) for it in pictures)]
        )
    else:
        say(f"edited {label(await get_item(context.catalog, item.id))}")


def _assignment(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"{text!r} sets nothing. Write FIELD=VALUE, as in year=1999.")
    name, entries = name.strip().lower(), [it for it in value.split(",") if it.strip()]
    if name == "credits":
        pairs = (entry.rpartition(":") for entry in entries)
        return name, [{"part": part.strip() or "actor", "name": who} for part, _colon, who in pairs]
    return name, entries if name in ("genres", "studios") else value


def _choice(text: str) -> tuple[Role, UUID | None]:
    name, _equals, image = text.partition("=")
    try:
        (role,) = (role for role in get_args(Role) if role == name.lower())
        return role, UUID(image) if image else None
    except ValueError as error:
        raise UsageError(
            f"Cannot read {text!r}. Write poster=ID, with an id from --pictures."
        ) from error
