"""How a command reaches its instance, starting what it needs when none runs."""

import argparse
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import psycopg
import uvloop
from msgspec.structs import replace

from shelflist_bus.connection import BUS_FAULTS
from shelflist_catalog.layout import schema_version
from shelflist_catalog.progress import read_checkpoint
from shelflist_cli.embedded.instance import Servers, use_instance
from shelflist_cli.terminal import warn
from shelflist_runtime.context import Context, connect
from shelflist_runtime.data_folder import check_apart
from shelflist_runtime.errors import ShelflistError
from shelflist_runtime.nodes import is_new_node
from shelflist_runtime.settings import Settings
from shelflist_runtime.settings_sources import load_settings
from shelflist_runtime.telemetry import command_span

T = TypeVar("T")
Hosts = Sequence[Sequence[str]]

PROJECTOR: Hosts = [["projector"]]
PIPELINE: Hosts = [["projector"], ["scanner", "analyzer", "segments", "enricher"]]


def settings_of(arguments: argparse.Namespace) -> Settings:
    settings = load_settings(arguments.data)
    if is_new_node(settings):  # Only then, since a look at a dead mount hangs.
        for path in filter(None, settings.root_paths):
            check_apart(settings.data, path)
    return settings


def in_session(
    arguments: argparse.Namespace,
    hosts: Hosts,
    work: Callable[[Context], Awaitable[T]],
    check: Callable[[Settings], None] | None = None,
) -> T:
    """Do the work once there is a catalog; without hosts, once the servers answer.

    `check` may refuse before anything is started or written.
    """
    settings = settings_of(arguments)
    if check:
        check(settings)
    with (
        command_span(arguments.run.__module__.rpartition(".")[2], settings.node),
        use_instance(settings.data, settings.nats_url, settings.database_url, hosts) as servers,
    ):
        return connected(with_servers(settings, servers), work, needs_catalog=bool(hosts))


def connected(
    settings: Settings, work: Callable[[Context], Awaitable[T]], *, needs_catalog: bool = True
) -> T:
    async def main() -> T:
        async with connect(settings) as context:
            if needs_catalog:
                await _await_catalog(context)
            return await work(context)

    try:
        return uvloop.run(main())
    except (*BUS_FAULTS, psycopg.OperationalError) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ShelflistError(
            f"A server stopped answering: {cause}. Check `shelflist doctor` and the disk's free "
            "space, then try again."
        ) from error


async def _await_catalog(context: Context) -> None:
    checkpoint = await read_checkpoint(context.catalog)
    if checkpoint and checkpoint.schema_version != schema_version():
        warn(
            "The catalog is from another release, and is rebuilt first. "
            "If `shelflist up` still runs from before the upgrade, restart it."
        )
    await context.catalog_built()


def with_servers(settings: Settings, servers: Servers) -> Settings:
    return replace(settings, nats_url=servers.nats_url, database_url=servers.database_url)
