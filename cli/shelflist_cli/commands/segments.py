"""List or correct intros and outros, or change how a show is searched for them.

Corrections outlast scans, refreshes and rebuilds.
"""

import argparse
import re
from functools import partial

from msgspec.structs import replace

from shelflist_actions.items import find_item, label
from shelflist_actions.scans import wait_for_stage
from shelflist_actions.segments import (
    clear_bounds,
    find_episodes,
    revert_bounds,
    set_bounds,
    set_search,
)
from shelflist_catalog.segments import HeldEpisode, read_search
from shelflist_cli.scan_progress import showing_progress
from shelflist_cli.session import PIPELINE, PROJECTOR, in_session
from shelflist_cli.terminal import say, say_table
from shelflist_events.segments import INTRO_WITHIN_SECONDS, SEGMENT_TYPES
from shelflist_runtime.context import Context

_TIME = re.compile(r"[0-9]{1,6}(?::[0-5]?[0-9]){0,2}(?:[.,][0-9]{1,9})?")
_ACTIONS = {
    "list": "show the segments, and where each came from",
    "set": "set one episode's bounds",
    "clear": "say that there is no such segment",
    "revert": "go back to what was found",
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", required=True, metavar="ACTION")
    for name, summary in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument("item", metavar="ITEM", help="a file, or an id, folder or title")
        action.add_argument("--episode", type=float, metavar="N", help="only this episode of it")
        if name != "list":
            action.add_argument("type", type=str.upper, choices=SEGMENT_TYPES)
        if name == "set":
            action.add_argument("start", type=_time_ms, metavar="START", help="as 90.5 or 1:30.5")
            action.add_argument("end", type=_time_ms, metavar="END", help="both in file time")
    search = actions.add_parser("search", help="search a show again; what is left out stays")
    search.add_argument("item", metavar="SHOW", help="its id, folder or title")
    search.add_argument(
        "--intro-within", type=_time_ms, metavar="TIME", help="how late an intro may start (8:00)"
    )
    search.add_argument("--language", help="the audio to compare, or 'auto'")


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "search":
        in_session(arguments, PIPELINE, partial(_search, arguments))
    else:
        in_session(arguments, PROJECTOR, partial(_correct, arguments))
    return 0


async def _correct(arguments: argparse.Namespace, context: Context) -> None:
    await context.caught_up()
    find = partial(find_episodes, context.catalog, arguments.item, arguments.episode)
    match arguments.action:
        case "set":
            span = arguments.start, arguments.end
            await set_bounds(context, await find(), arguments.type, span)
        case "clear":
            await clear_bounds(context, await find(), arguments.type)
        case "revert":
            await revert_bounds(context, await find(), arguments.type)
    say_table([("file", "episode", "intro", "outro"), *map(_row, await find())])


async def _search(arguments: argparse.Namespace, context: Context) -> None:
    await context.caught_up()
    show = await find_item(context.catalog, arguments.item)
    search = await read_search(context.catalog, show.id)
    if arguments.intro_within is not None:
        search = replace(search, intro_within_seconds=arguments.intro_within // 1000)
    if (language := arguments.language) is not None:
        search = replace(search, language=None if language.casefold() == "auto" else language)
    search = await set_search(context, show.id, search)
    library_ids = set(filter(None, [show.library_id]))
    async with showing_progress(context, library_ids, "analyzed"):
        await wait_for_stage(context, set(), "analyzed", library_ids)
    within = _clock((search.intro_within_seconds or INTRO_WITHIN_SECONDS) * 1000)
    say(f"searched {label(show)}: intros start within {within}, audio {search.language or 'auto'}")


def _row(episode: HeldEpisode) -> list[str]:
    cells = {
        it.type: f"{_clock(it.start_ms)} to {_clock(it.end_ms)} ({it.source})"
        for it in episode.segments
    }
    number = "-" if episode.number is None else f"{episode.number:g}"
    return [episode.path, number, *(cells.get(kind, "-") for kind in SEGMENT_TYPES)]


def _time_ms(text: str) -> int:
    if not _TIME.fullmatch(text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is no time; write 90.5, 1:30.5 or 1:02:03")
    parts = reversed(text.replace(",", ".").split(":"))
    return round(1000 * sum(float(part) * 60.0**place for place, part in enumerate(parts)))


def _clock(ms: int) -> str:
    minutes, tenths = divmod(round(ms / 100), 600)
    return f"{minutes}:{tenths / 10:04.1f}".removesuffix(".0")
