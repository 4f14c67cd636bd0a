"""Run one or more services in this process.

They use the servers that SHELFLIST_NATS_URL and SHELFLIST_DATABASE_URL name, or else those of
the data directory.
"""

import argparse
import asyncio
from functools import partial
from importlib import import_module

import uvloop
from msgspec.structs import replace

from shelflist_actions.providers import offer_providers
from shelflist_actions.registration import configured_roots, register
from shelflist_cli.embedded.instance import use_instance
from shelflist_cli.session import settings_of, with_servers
from shelflist_runtime.context import Context
from shelflist_runtime.host import Service, host
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.memory import tune_memory
from shelflist_runtime.nodes import NameTakenError, claim_name
from shelflist_runtime.telemetry import configure_traces

SERVICES = ("projector", "scanner", "analyzer", "segments", "enricher", "janitor", "gateway")

_LET_COMMAND_SPEAK_S = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "services", nargs="+", choices=SERVICES, metavar="SERVICE", help=", ".join(SERVICES)
    )
    parser.add_argument("--log-level", choices=("debug", "info", "warning", "error"))
    parser.add_argument("--no-watch", action="store_true", help="do not watch for changed files")
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    settings = replace(settings, watch=settings.watch and not arguments.no_watch)
    configure_logs(
        "debug" if settings.log_level == "debug" else arguments.log_level or settings.log_level
    )
    configure_traces("-".join(arguments.services), settings.node)
    services: dict[str, Service] = {
        name: import_module(f"shelflist_{name}.service").run for name in arguments.services
    }
    if "scanner" in services and "enricher" in services:
        services["scanner"] = partial(_once_providers_are_known, services["scanner"])
    if "scanner" in services and not arguments.supervised:
        services["registration"] = _register
    for name in services.keys() - {"projector"}:
        services[name] = partial(_as_node, services[name], arguments.supervised)
    tune_memory()
    if settings.nats_url and settings.database_url:
        uvloop.run(host(settings, services))
    else:
        with use_instance(settings.data, settings.nats_url, settings.database_url, []) as servers:
            uvloop.run(host(with_servers(settings, servers), services))
    return 0


async def _once_providers_are_known(service: Service, context: Context) -> None:
    """Or a short scan could end before the catalog knows that a provider owes anything."""
    await offer_providers(context)
    await service(context)


async def _as_node(service: Service, supervised: bool, context: Context) -> None:
    try:
        await claim_name(context)
    except NameTakenError:
        if supervised:
            await asyncio.sleep(_LET_COMMAND_SPEAK_S)  # So that it is said once, not per process.
        raise
    await service(context)


async def _register(context: Context) -> None:
    await context.catalog_built()
    await register(context, configured_roots(context.settings))
