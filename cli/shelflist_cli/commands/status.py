"""Show each library's phase, titles and open work."""

import argparse

import msgspec

from shelflist_catalog.status import LibraryStatus, Status, read_status
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import counted, say, say_table
from shelflist_runtime.context import Context
from shelflist_runtime.presence import nodes_up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    status, up = in_session(arguments, PROJECTOR, _read)
    if arguments.json:
        print(msgspec.json.encode(msgspec.to_builtins(status) | {"nodesUp": up}).decode())
    else:
        _show(status, up)
    return 0


async def _read(context: Context) -> tuple[Status, list[str]]:
    status = await read_status(context.catalog, await context.caught_up(patience_s=1))
    return status, await nodes_up(context.bus, status.nodes)


def _show(status: Status, up: list[str]) -> None:
    if status.libraries:
        heading = (
            "LIBRARY",
            "TYPE",
            "PHASE",
            "TITLES",
            "UNIDENTIFIED",
            "WAITING",
            "REMOVED",
            "GAPS",
        )
        say_table([heading, *map(_cells, status.libraries)])
    else:
        say("There is no library yet. Add one, as in `shelflist scan --movies PATH`.")
    for library in status.libraries:
        for note in _notes(library):
            say(f"{library.name}: {note}")
    say(f"log: {counted(status.log.facts, 'fact')}, {status.log.bytes / 1e6:.1f} MB")
    for skipped in status.log.skipped:
        say(f"log: skipped an invalid record in fact {skipped.position}: {skipped.reason}")
    if status.log.halted:
        say(f"log: {status.log.halted}")
    if status.dead:
        say(f"parked: {counted(status.dead, 'task')}; see `shelflist dead list`")
    for topic, message in status.conditions.items():
        say(f"{topic}: {message}")
    off = [provider for provider in status.providers if provider.state == "off"]
    for remedy in dict.fromkeys(provider.message for provider in off):
        say(f"{', '.join(it.name for it in off if it.message == remedy)}: off. {remedy}")
    nodes = [f"{node} {'up' if node in up else 'away'}" for node in sorted({*status.nodes, *up})]
    say(f"nodes: {', '.join(nodes) or 'none'}")


def _cells(it: LibraryStatus) -> tuple[object, ...]:
    gaps = ", ".join(f"{job} {count}" for job, count in it.gaps.items()) or "none"
    return (
        it.name,
        it.type,
        it.phase,
        it.titles,
        it.unidentified,
        it.waiting,
        it.removed_last_sweep,
        gaps,
    )


def _notes(library: LibraryStatus) -> list[str]:
    return [
        *library.problems,
        *(f"{topic}: {message}" for topic, message in library.conditions.items()),
        *(
            f"{job} could not read {counted(count, 'file')}"
            for job, count in library.failed.items()
        ),
        *(f"{counted(it.count, f'{it.job} task')} held up: {it.reason}" for it in library.blocked),
    ]
