"""Putting the services of one process together, and running them."""

import asyncio
from collections.abc import Sequence
from functools import partial
from importlib import import_module

import uvloop

from shelflist_actions.providers import offer_providers
from shelflist_actions.registration import configured_roots, register
from shelflist_cli.embedded.instance import use_instance
from shelflist_cli.session import with_servers
from shelflist_runtime.context import Context
from shelflist_runtime.host import Service, host
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.memory import tune_memory
from shelflist_runtime.nodes import NameTakenError, claim_name
from shelflist_runtime.settings import Settings
from shelflist_runtime.telemetry import configure_traces

_LET_COMMAND_SPEAK_S = 5


def host_services(settings: Settings, names: Sequence[str], *, supervised: bool) -> None:
    configure_logs(settings.log_level)
    configure_traces("-".join(names), settings.node)
    services = _services(names, supervised=supervised)
    tune_memory()
    if settings.nats_url and settings.database_url:
        uvloop.run(host(settings, services))
    else:
        with use_instance(settings.data, settings.nats_url, settings.database_url, []) as servers:
            uvloop.run(host(with_servers(settings, servers), services))


def _services(names: Sequence[str], *, supervised: bool) -> dict[str, Service]:
    services: dict[str, Service] = {
        name: import_module(f"shelflist_{name}.service").run for name in names
    }
    if "scanner" in services and "enricher" in services:
        services["scanner"] = partial(_once_providers_are_known, services["scanner"])
    if "scanner" in services and not supervised:
        services["registration"] = _register
    for name in services.keys() - {"projector"}:
        services[name] = partial(_as_node, services[name], supervised)
    return services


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
