"""Choose which of a provider's records an item is.

Without an item it lists what waits for a choice, and without an id that item's candidates. A choice
outranks an NFO, and outlasts scans, refreshes and rebuilds.
"""

import argparse
from functools import partial

from shelflist_actions.identities import IDENTIFIED_AT, identify
from shelflist_actions.items import find_item, get_item, label
from shelflist_catalog.enrichment import (
    Choice,
    is_enriched,
    read_choices,
    read_match_notes,
    read_providers,
)
from shelflist_catalog.subjects import Subject
from shelflist_cli.session import PIPELINE, PROJECTOR, in_session
from shelflist_cli.terminal import say, warn
from shelflist_events.enrichment import PROVIDERS
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("item", nargs="?", metavar="ITEM", help="its id, path or title")
    parser.add_argument("ids", nargs="*", metavar="PROVIDER=ID", help="as in tmdb=603")
    parser.add_argument("--revert", action="store_true", help="take an earlier choice back")


def run(arguments: argparse.Namespace) -> int:
    if arguments.revert and (arguments.ids or not arguments.item):
        raise UsageError("--revert takes an item, and no id.")
    if arguments.ids or arguments.revert:
        ids = dict(map(_id, arguments.ids))
        in_session(arguments, PIPELINE, partial(_choose, arguments.item, ids))
    else:
        in_session(arguments, PROJECTOR, partial(_list, arguments.item))
    return 0


async def _choose(reference: str, ids: dict[str, str], context: Context) -> None:
    await context.caught_up()
    item = await find_item(context.catalog, reference)
    await identify(context, item.id, ids)

    async def fetched() -> bool | None:
        return await is_enriched(context.catalog, item.id) or None

    await context.until(fetched)
    await _show(context, await get_item(context.catalog, item.id))
    for state in await read_providers(context.catalog):
        if state.message and state.name == PROVIDERS[IDENTIFIED_AT[item.type]].name:
            warn(f"The choice is kept, but {state.name} is {state.state}. {state.message}")


async def _list(reference: str | None, context: Context) -> None:
    await context.caught_up()
    if reference:
        return await _show(context, await find_item(context.catalog, reference))
    choices = await read_choices(context.catalog)
    for choice in sorted(choices, key=lambda it: it.title):
        item = Subject(choice.item_id, choice.library_id, choice.type, choice.title, choice.year)
        say(f"{item.id}  {label(item)}")
        _show_candidates(choice)
    say(
        "Choose with `shelflist identify ITEM PROVIDER=ID`."
        if choices
        else "Nothing waits for a choice."
    )
    return None


async def _show(context: Context, item: Subject) -> None:
    say(f"{item.id}  {label(item)}")
    for note in await read_match_notes(context.catalog, item.id):
        say(f"  {note.job}: {_spelled(note.provider_ids) or 'no match'} ({note.reason})")
    for choice in await read_choices(context.catalog, item_id=item.id):
        _show_candidates(choice)


def _show_candidates(choice: Choice) -> None:
    for it in choice.candidates:
        receipt = "; ".join(f"{rung}: {finding}" for rung, finding in it.receipt.items())
        say(f"    {_spelled(it.provider_ids)}  {it.title or '?'} ({it.year or '?'})  {receipt}")


def _spelled(ids: dict[str, str]) -> str:
    return " ".join(f"{provider}={value}" for provider, value in ids.items())


def _id(text: str) -> tuple[str, str]:
    provider, equals, value = text.replace(":", "=", 1).partition("=")
    if not equals:
        raise UsageError(f"{text!r} names no provider. Write PROVIDER=ID, as in tmdb=603.")
    return provider, value
