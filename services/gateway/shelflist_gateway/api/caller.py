"""Who asks: one HTTP request, or one WebSocket with all its operations."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from litestar import WebSocket

from shelflist_catalog.browsing import Browser
from shelflist_catalog.tokens import Token
from shelflist_gateway.access import Access, Connection
from shelflist_gateway.signing import Signer
from shelflist_runtime.context import Context


@dataclass
class Caller:
    context: Context
    connection: Connection
    token: Token | None  # None until a WebSocket has sent one, and once that is revoked.
    connection_params: dict[str, Any] | None = None  # Strawberry fills it from a first message.

    @property
    def access(self) -> Access:
        access: Access = self.connection.app.state.access
        return access

    @property
    def signer(self) -> Signer:
        signer: Signer = self.connection.app.state.signer
        return signer

    @property
    def browser(self) -> Browser:
        browser: Browser = self.connection.app.state.browser
        return browser

    @property
    def origin(self) -> str:
        """The address by which the caller reaches this gateway."""
        url = self.connection.url
        return f"{url.scheme.replace('ws', 'http')}://{url.netloc}"

    @cached_property
    def language(self) -> str | None:
        preferred = self.connection.headers.get("accept-language", "").partition(",")[0]
        return preferred.partition(";")[0].strip() or None

    async def check_token(self) -> None:
        """A WebSocket can outlast its token."""
        if self.token and isinstance(self.connection, WebSocket):
            self.token = await self.access.by_id(self.token.id)
