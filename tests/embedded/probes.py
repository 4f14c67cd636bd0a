"""Looking at an instance from outside."""

import asyncio
import socket
import time
from contextlib import suppress
from urllib.parse import urlsplit

import nats
import psutil
import psycopg


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def query(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("SET synchronous_commit = on")
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def append(url):
    """Store one message, and return how many the stream now holds."""

    async def publish():
        async with await nats.connect(url, allow_reconnect=False) as client:
            await client.jetstream().add_stream(name="NOTES", subjects=["note"])
            return (await client.jetstream().publish("note", b"")).seq

    return asyncio.run(publish())


def listens(url):
    address = urlsplit(url)
    with socket.socket() as probe:
        return probe.connect_ex((address.hostname, address.port)) == 0


def answers(database_url):
    with suppress(psycopg.OperationalError):
        return query(database_url, "SELECT true")
    return False


def alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def starts(data_dir, service):
    """Return what each process of a service noted: its pid, its child's, and the two addresses."""
    path = data_dir / f"{service}.starts"
    lines = map(str.split, path.read_text().splitlines()) if path.exists() else []
    return [(int(pid), int(child), *urls) for pid, child, *urls in lines]
