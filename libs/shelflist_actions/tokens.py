"""Making and revoking tokens."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

from shelflist_actions.scans import choose_libraries
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.tokens import Token, digest_of, read_tokens, token_by_secret
from shelflist_events.text import clean_name
from shelflist_events.tokens import TokenCreated, TokenRevoked, TokenRole
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError, UsageError

ADMIN_TOKEN_FILE = "admin-token"

_SECRET_BYTES = 32
_MAX_NAME_CHARS = 100


async def create_token(
    context: Context, name: str, role: TokenRole, library_names: Sequence[str] = ()
) -> str:
    """Return the new token's secret, which nothing keeps."""
    if not (name := clean_name(name, _MAX_NAME_CHARS)):
        raise UsageError("A token needs a name. Call it after whoever will use it.")
    if role == "admin" and library_names:
        raise UsageError("An admin sees every library. To choose libraries, make a viewer.")
    await context.caught_up()
    if any(token.name == name for token in await read_tokens(context.catalog)):
        raise UsageError(f"A token is already called {name!r}. Revoke it, or choose another name.")
    libraries = await read_libraries(context.catalog)
    chosen = {it.id for wanted in library_names for it in choose_libraries(libraries, wanted)}
    secret = _new_secret()
    await context.record(
        TokenCreated(
            name=name, role=role, library_ids=sorted(chosen) or None, digest=digest_of(secret)
        )
    )
    return secret


async def revoke_token(context: Context, name_or_id: str) -> Token:
    await context.caught_up()
    tokens = await read_tokens(context.catalog)
    named = [it for it in tokens if clean_name(name_or_id) in (it.name, str(it.id))]
    if len(named) != 1:
        raise UsageError(
            f"{len(named) or 'No'} tokens are called {name_or_id!r}. "
            "Give an id from `shelflist token list`."
        )
    await context.record(TokenRevoked(token_id=named[0].id))
    return named[0]


async def ensure_admin_token(context: Context) -> None:
    """Leave a valid token in the data directory, making one if it is missing or revoked."""
    await context.caught_up()
    if await admin_token(context):
        return
    secret = _new_secret()
    _write_secret(context.settings.data / ADMIN_TOKEN_FILE, secret)
    await context.record(
        TokenCreated(
            name=ADMIN_TOKEN_FILE, role="admin", library_ids=None, digest=digest_of(secret)
        )
    )


async def admin_token(context: Context) -> Token | None:
    """Return the token in the data directory, if it is valid."""
    path = context.settings.data / ADMIN_TOKEN_FILE
    try:
        secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ShelflistError(f"Cannot read {path}: {error.strerror}. Check its owner.") from error
    token = await token_by_secret(context.catalog, secret)
    return token if token and token.is_admin and not token.revoked else None


def _new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


def _write_secret(path: Path, secret: str) -> None:
    """A temporary file is readable by its owner alone from its first moment."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=path.parent, prefix=path.name, delete=False) as draft:
            draft.write(f"{secret}\n")
        os.replace(draft.name, path)
    except OSError as error:
        raise ShelflistError(
            f"Cannot write {path}: {error.strerror}. Choose a writable folder with --data."
        ) from error
