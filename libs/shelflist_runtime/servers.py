"""Reaching NATS and PostgreSQL, and saying why not without repeating a password."""

import asyncio
import os
import re
import ssl
from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

import psycopg
from psycopg.conninfo import conninfo_to_dict

from shelflist_bus.connection import BUS_FAULTS, Bus, RefusedError
from shelflist_catalog.database import Database
from shelflist_runtime.errors import ShelflistError, UsageError
from shelflist_runtime.settings import Settings

CONNECT_PATIENCE_S = 30

_STREAMS_LOCK = 0x5E1F_0008
_ESCAPING = "In a password, write @ as %40, / as %2F, # as %23, ? as %3F, % as %25 and , as %2C."
_DATABASE_REFUSAL = re.compile(
    r"authentication failed|no password supplied|pg_hba\.conf|certificate|not support SSL"
)


async def reach_servers(settings: Settings, bus: Bus, nats_url: str, database_url: str) -> None:
    addresses, tls = _nats_addresses(nats_url), _tls_context(settings)
    _check_database_url(database_url)
    await _reach_database(database_url)
    try:
        async with asyncio.timeout(CONNECT_PATIENCE_S):
            await bus.connect(addresses, tls)
            await _make_streams(bus, settings.stream_replicas, database_url)
    except RefusedError as error:
        raise UsageError(
            f"Cannot sign in to NATS: {error}. Check the user and password in SHELFLIST_NATS_URL, "
            "and `nats_ca_file`, `nats_cert_file` and `nats_key_file`."
        ) from None
    except (*BUS_FAULTS, OSError) as error:
        servers = f" on {settings.stream_replicas} servers" if settings.stream_replicas > 1 else ""
        raise ShelflistError(
            f"Cannot reach NATS: {str(bus.last_error or error) or 'it does not answer'}. "
            f"Check that it runs with JetStream{servers}, and that SHELFLIST_NATS_URL is right."
        ) from None


async def _make_streams(bus: Bus, replicas: int, database_url: str) -> None:
    if replicas == 1:
        return await bus.wait_for_streams()
    # In turn: of those who ask a NATS 2.9 cluster for a stream at once, only one gets an answer.
    async with Database.open(database_url) as db:
        await db.execute("SELECT pg_advisory_lock(%(lock)s)", lock=_STREAMS_LOCK)
        return await bus.wait_for_streams()


def _nats_addresses(text: str) -> list[SplitResult]:
    """Refuse what could be misread, since part of a password would then pass for a host."""
    addresses = [part.strip() for part in text.split(",") if part.strip()]
    with suppress(ValueError):
        parts = [urlsplit(it if "://" in it else f"nats://{it}") for it in addresses]
        if len({(it.username, it.password) for it in parts}) == 1 and all(
            it.scheme in ("nats", "tls")
            and it.hostname
            and it.port != 0
            and not (it.path.strip("/") or it.query or it.fragment)
            for it in parts
        ):
            return parts
    raise UsageError(
        "SHELFLIST_NATS_URL cannot be read. Write nats://USER:PASSWORD@HOST:PORT for each server, "
        f"with the same credentials, and commas between them. {_ESCAPING}"
    )


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    authority, certificate, key = (
        name and settings.data / os.path.expanduser(name)
        for name in (settings.nats_ca_file, settings.nats_cert_file, settings.nats_key_file)
    )
    if key and not certificate:
        raise UsageError("`nats_key_file` is set without `nats_cert_file`. Set both.")
    if not (authority or certificate):
        return None
    reading = f"the certificate in {authority}"
    try:
        context = ssl.create_default_context(cafile=authority or None)
        if certificate:
            reading = f"{certificate} with the key in {key or certificate}"
            context.load_cert_chain(certificate, key or None, password="")  # Or it would prompt.
    except OSError as error:
        cause = "it is not what was expected" if isinstance(error, ssl.SSLError) else error.strerror
        raise UsageError(
            f"Cannot use {reading}: {cause}. "
            "Give PEM files, with a key that matches and has no passphrase."
        ) from None
    return context


def _check_database_url(url: str) -> None:
    with suppress(psycopg.ProgrammingError):
        parts = conninfo_to_dict(url)
        is_misread = "@" in f"{parts.get('host')}{parts.get('dbname')}"
        if not is_misread and re.fullmatch(r"[0-9,]*", str(parts.get("port", ""))):
            return
    raise UsageError(
        "SHELFLIST_DATABASE_URL cannot be read. "
        f"Write postgresql://USER:PASSWORD@HOST/NAME. {_ESCAPING}"
    )


async def _reach_database(url: str) -> None:
    deadline = asyncio.get_running_loop().time() + CONNECT_PATIENCE_S
    while True:
        try:
            async with Database.open(url):
                return
        except psycopg.OperationalError as error:
            cause = str(error).splitlines()[0]
            if _DATABASE_REFUSAL.search(cause):
                raise UsageError(
                    f"Cannot sign in to PostgreSQL: {cause}. Check SHELFLIST_DATABASE_URL."
                ) from None
            if asyncio.get_running_loop().time() > deadline:
                raise ShelflistError(
                    f"Cannot reach PostgreSQL: {cause}. "
                    "Check that it runs, and that SHELFLIST_DATABASE_URL is right."
                ) from None
            await asyncio.sleep(0.02)
