"""Show the facts in the log, and follow new ones."""

import argparse
import json
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from shelflist_actions.history import Filter, read_log, start_of_last
from shelflist_actions.scans import choose_libraries
from shelflist_catalog.libraries import Library, read_libraries
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say
from shelflist_events.registry import FACT_TYPES
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

_KINDS = sorted({tag.partition(".")[0] for tag in FACT_TYPES})
_HEADING = ("position", "kind", "at", "library_id", "id", "closes")
_VALUE_CHARS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-f", "--follow", action="store_true", help="go on until Ctrl-C")
    parser.add_argument("--library", metavar="NAME", help="a name, or the id of a removed one")
    parser.add_argument(
        "--kind", action="append", choices=_KINDS, metavar="KIND", help=", ".join(_KINDS)
    )
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--from", dest="start", type=int, metavar="POSITION", help="1 for all")
    start.add_argument("-n", "--last", type=int, default=50, metavar="N", help="default: 50")
    parser.add_argument("--json", action="store_true", help="print whole facts as JSON Lines")


def run(arguments: argparse.Namespace) -> int:
    if arguments.last < 0 or (arguments.start or 0) < 0:
        raise UsageError("--from and --last cannot be negative. Positions start at 1.")
    in_session(arguments, PROJECTOR, partial(_show, arguments))
    return 0


async def _show(arguments: argparse.Namespace, context: Context) -> None:
    libraries = await read_libraries(context.catalog)
    names = {str(library.id): library.name for library in libraries}
    wanted = Filter(_library_ids(libraries, arguments.library), set(arguments.kind or ()))
    if arguments.start is None:
        arguments.start = await start_of_last(context, wanted, arguments.last)
    async for fact in read_log(context, wanted, max(arguments.start, 1), follow=arguments.follow):
        say(json.dumps(fact) if arguments.json else _line(fact, names))


def _library_ids(libraries: list[Library], name_or_id: str | None) -> set[UUID]:
    if name_or_id is None:
        return set()
    with suppress(ValueError):
        return {UUID(name_or_id)}
    return {library.id for library in choose_libraries(libraries, name_or_id)}


def _line(fact: dict[str, Any], names: dict[str, str]) -> str:
    library = str(fact.get("library_id") or "-")
    heading = [
        f"{fact['position']:>6}",
        str(fact.get("at", "-")).partition(".")[0].removesuffix("Z") + "Z",
        names.get(library, library[:8]),
        str(fact.get("kind")).partition(".")[0],
    ]
    rest = [f"{name}={_brief(value)}" for name, value in fact.items() if name not in _HEADING]
    return "  ".join([*heading, *rest])


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if len(text) <= _VALUE_CHARS:
        return text
    return f"[{len(value)}]" if isinstance(value, list) else f"{text[:_VALUE_CHARS]}…"
