"""Who is calling. Every route needs a token, unless its `opt` says otherwise.

A handler finds the caller's `Token` in `request.user`, and gets `access` and `signer` by name.
"""

from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.handlers import BaseRouteHandler

from shelflist_catalog.database import Queries
from shelflist_catalog.tokens import Token, token_by_id, token_by_secret
from shelflist_gateway.signing import Signer
from shelflist_runtime.settings import Settings

Connection = ASGIConnection[Any, Any, Any, Any]
AnyRequest = Request[Token, Any, Any]

PUBLIC = {"access": "public"}  # For a route that checks a signature, or reveals nothing.
ADMINS = {"access": "admin"}

CSRF_HEADER = "X-CSRF-Token"
CSRF_FIELD = "csrf"

_SESSION_LIFETIME_S = 30 * 24 * 3600
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Access:
    def __init__(self, catalog: Queries, signer: Signer) -> None:
        self._catalog = catalog
        self._signer = signer
        # Browsers share cookies between ports, so each instance names its own.
        self.cookie_name = f"shelflist-{signer.sign('cookie name')[:8]}"

    async def guard(self, connection: Connection, handler: BaseRouteHandler) -> None:
        level = handler.opt.get("access")
        if level == PUBLIC["access"]:
            return
        if not (token := await self.identify(connection)):
            raise NotAuthorizedException(
                "This needs a valid token. Send `Authorization: Bearer TOKEN`; the first one is "
                "in the file admin-token in the data directory.",
                headers={"WWW-Authenticate": "Bearer"},
            )
        if "authorization" not in connection.headers:
            await self._check_csrf(connection, token)
        if level == ADMINS["access"] and not token.is_admin:
            raise PermissionDeniedException("This needs an admin token.")
        connection.scope["user"] = token

    async def identify(self, connection: Connection) -> Token | None:
        """Return the valid token behind the Authorization header, or else behind the cookie."""
        if (authorization := connection.headers.get("authorization")) is not None:
            return await self._by_authorization(authorization)
        cookie = connection.cookies.get(self.cookie_name, "")
        return await self.by_id(self._signer.unseal("session", cookie))

    async def identify_socket(self, socket: Connection, sent: Mapping[str, object]) -> Token | None:
        """Do the same for a WebSocket, whose first message can stand in for headers."""
        if isinstance(authorization := sent.get("authorization"), str):
            return await self._by_authorization(authorization)
        token = await self.identify(socket)
        if not token or "authorization" in socket.headers:
            return token
        return token if self._is_csrf_token(sent.get(CSRF_HEADER.lower()), token) else None

    async def _by_authorization(self, authorization: str) -> Token | None:
        return await self.by_secret(_secret_in(authorization))

    async def by_secret(self, secret: str) -> Token | None:
        return _if_valid(await token_by_secret(self._catalog, secret.strip()))

    async def by_sign_in_code(self, code: str) -> Token | None:
        return await self.by_id(self._signer.read_sign_in_code(code))

    async def by_id(self, token_id: UUID | None) -> Token | None:
        return _if_valid(await token_by_id(self._catalog, token_id)) if token_id else None

    def session_cookie(self, connection: Connection, token: Token) -> Cookie:
        return Cookie(
            key=self.cookie_name,
            value=self._signer.seal("session", token.id, _SESSION_LIFETIME_S),
            max_age=_SESSION_LIFETIME_S,
            httponly=True,
            secure=connection.url.scheme == "https",
            samesite="lax",
        )

    def csrf_token(self, token: Token) -> str:
        """Return what a request that rests on the cookie must repeat, unless it only reads."""
        return self._signer.sign("csrf", token.id)

    def _is_csrf_token(self, text: object, token: Token) -> bool:
        return isinstance(text, str) and self._signer.verifies(text, "csrf", token.id)

    async def _check_csrf(self, connection: Connection, token: Token) -> None:
        if connection.scope.get("method") in _SAFE_METHODS:
            return
        given = connection.headers.get(CSRF_HEADER)
        if not given and isinstance(connection, Request):
            given = (await connection.form()).get(CSRF_FIELD)
        if not self._is_csrf_token(given, token):
            raise PermissionDeniedException(
                "This request did not come from Shelflist's own page. Reload it, and try again."
            )


def foreign_origins(settings: Settings) -> list[str]:
    """Return the other sites whose pages may call, as browsers spell them."""
    return [origin.rstrip("/").lower() for origin in settings.cors_origins]


def _secret_in(authorization: str) -> str:
    scheme, _, credentials = authorization.strip().partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(credentials).partition(b":")[2].decode()
    return credentials if scheme.lower() == "bearer" else ""


def _if_valid(token: Token | None) -> Token | None:
    return None if token is None or token.revoked else token
