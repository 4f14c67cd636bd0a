"""Run everything until stopped: scanning, analysis, the API and the web pages.

The line that starts with `ready:` gives an address that signs you in for the next hour.
"""

import argparse
import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from msgspec.structs import replace

from shelflist_actions.registration import Root, configured_roots, register, roots_in
from shelflist_actions.tokens import admin_token
from shelflist_cli.embedded.directory import check_not_up
from shelflist_cli.embedded.host import host_command
from shelflist_cli.embedded.instance import own_instance
from shelflist_cli.library_options import add_library_options, check_first_roots
from shelflist_cli.preloading import preload
from shelflist_cli.session import connected, settings_of, with_servers
from shelflist_cli.terminal import say, warn
from shelflist_gateway.address import Address
from shelflist_gateway.signing import Signer
from shelflist_runtime.context import Context

_HOSTS = [["projector"], ["scanner", "analyzer", "segments", "enricher", "janitor"], ["gateway"]]


def configure(parser: argparse.ArgumentParser) -> None:
    add_library_options(parser)
    parser.add_argument("--demo", action="store_true", help="make a small library to look at")
    parser.add_argument(
        "--listen",
        metavar="HOST:PORT",
        help="default: 127.0.0.1:8484; host 0.0.0.0 admits other machines, port 0 picks a free one",
    )


def run(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    check_not_up(settings.data)  # Or its port would be blamed.
    address = _free_address(arguments.listen or settings.listen)
    roots = roots_in(vars(arguments))
    check_first_roots(roots, settings)
    if arguments.demo:
        with ProcessPoolExecutor(1, get_context("fork")) as child:  # Keeps codecs out of here.
            roots += child.submit(_make_demo, settings.data / "demo").result()
    os.environ["SHELFLIST_LISTEN"] = str(address)
    preload()
    with own_instance(
        settings.data,
        settings.nats_url,
        settings.database_url,
        _HOSTS,
        command=host_command(settings.log_level),
    ) as supervisor:
        settings = replace(with_servers(settings, supervisor.servers), listen=str(address))
        say(f"ready: {connected(settings, partial(_open_for_business, roots))}")
        supervisor.wait()
    return 0


def _free_address(text: str) -> Address:
    """Refuse a taken port at once, and settle port 0 so that it outlasts a gateway's restart."""
    address = Address.parse(text)
    with address.listen() as listener:
        return Address(address.host, listener.getsockname()[1])


def _make_demo(folder: Path) -> list[Root]:
    from shelflist_cli.demo import make_demo

    if not folder.exists():
        warn("Making the demo library, which takes a few seconds.")
    return [Root(kind, str(path)) for kind, path in make_demo(folder).items()]


async def _open_for_business(roots: Sequence[Root], context: Context) -> str:
    await register(context, [*roots, *configured_roots(context.settings)])
    address = Address.parse(context.settings.listen).local
    while not await _answers(address):
        await asyncio.sleep(0.02)
    token = await context.until(partial(admin_token, context))
    return f"http://{address}/?signin={(await Signer.load(context)).sign_in_code(token.id)}"


async def _answers(address: Address) -> bool:
    try:
        _reader, writer = await asyncio.open_connection(*address)
    except OSError:
        return False
    writer.close()
    return True
