"""Run one or more services in this process.

They use the servers that SHELFLIST_NATS_URL and SHELFLIST_DATABASE_URL name, or else those of
the data directory.
"""

import argparse

from msgspec.structs import replace

from shelflist_cli.preloading import preload
from shelflist_cli.session import settings_of

SERVICES = ("projector", "scanner", "analyzer", "segments", "enricher", "janitor", "gateway")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "services", nargs="+", choices=SERVICES, metavar="SERVICE", help=", ".join(SERVICES)
    )
    parser.add_argument("--log-level", choices=("debug", "info", "warning", "error"))
    parser.add_argument("--no-watch", action="store_true", help="do not watch for changed files")
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    preload()
    from shelflist_cli.hosting import host_services

    settings = settings_of(arguments)
    if arguments.log_level and settings.log_level != "debug":
        settings = replace(settings, log_level=arguments.log_level)
    settings = replace(settings, watch=settings.watch and not arguments.no_watch)
    host_services(settings, arguments.services, supervised=arguments.supervised)
    return 0
