"""A node's name belongs to one data directory, on whichever host that is."""

import fcntl
import os
import socket
from pathlib import Path
from uuid import NAMESPACE_OID, uuid4, uuid5

from shelflist_catalog.nodes import read_claims
from shelflist_events.libraries import NodeRegistered
from shelflist_events.text import clean_name, encode_path
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError, UsageError
from shelflist_runtime.settings import Settings

NODE_ID_FILE = "node-id"


class NameTakenError(UsageError):
    def __init__(self, node: str, place: str) -> None:
        super().__init__(
            f"The node name {node!r} belongs to another data directory ({place}). "
            "Give this node a name of its own with SHELFLIST_NODE, or, if it replaces that one, "
            "run `shelflist node take-over`."
        )


def is_new_node(settings: Settings) -> bool:
    """Say whether this data directory has yet to claim a name."""
    return not (settings.node_id or os.path.exists(settings.data / NODE_ID_FILE))


async def claim_name(context: Context) -> None:
    """Return once this node holds its name. Without it, it would walk another node's roots."""
    await context.catalog_built()
    node, holder = context.node, _holder(context.settings)
    while not ((claim := (await read_claims(context.catalog)).get(node)) and claim.holder):
        once = uuid5(NAMESPACE_OID, f"{node} {holder}")  # All its services claim it together.
        await context.record(
            NodeRegistered(id=once, node=node, holder=holder, place=_place(context.settings))
        )
    if claim.holder != holder:
        raise NameTakenError(node, claim.place)


async def take_over_name(context: Context) -> None:
    """Make the name, and so its directories, this data directory's. The former holder stops."""
    holder, place = _holder(context.settings), _place(context.settings)
    await context.record(
        NodeRegistered(node=context.node, holder=holder, place=place, takes_over=True)
    )


def _place(settings: Settings) -> str:
    return clean_name(f"{encode_path(str(settings.data))} on {socket.gethostname()}")


def _holder(settings: Settings) -> str:
    path = settings.data / NODE_ID_FILE
    try:
        return clean_name(settings.node_id or "") or _read_or_mint(path)
    except OSError as error:
        raise ShelflistError(
            f"Cannot keep {path}: {error.strerror}. Choose a writable folder with --data."
        ) from error


def _read_or_mint(path: Path) -> str:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Of the processes that start together, one mints it.
        file.seek(0)
        if not (holder := clean_name(file.read().decode("utf-8-sig", "replace"))):
            holder = str(uuid4())
            file.write(f"{holder}\n".encode())
            file.flush()
            os.fsync(file.fileno())
    return holder
