"""GraphQL over HTTP and WebSocket, both at /graphql."""

import json
from contextlib import suppress
from typing import Any

import msgspec
from litestar import MediaType, Response, WebSocket, get, post, websocket
from litestar.exceptions import PermissionDeniedException, ValidationException
from litestar.status_codes import HTTP_200_OK
from litestar.types import ControllerRouterHandler
from strawberry.exceptions import ConnectionRejectionError
from strawberry.http import GraphQLHTTPResponse
from strawberry.litestar.controller import GraphQLController
from strawberry.types import ExecutionResult

from shelflist_catalog.tokens import Token
from shelflist_gateway.access import PUBLIC, AnyRequest, Connection, foreign_origins
from shelflist_gateway.api import graphiql
from shelflist_gateway.api.caller import Caller
from shelflist_gateway.api.schema import schema
from shelflist_runtime.context import Context

_MAX_ERRORS = 10  # One cause can fail every item of a page.


def routes(context: Context) -> list[ControllerRouterHandler]:
    class Endpoint(_Endpoint):
        shelflist = context
        allowed_origins = foreign_origins(context.settings)

    return [Endpoint, graphiql.asset]


class _Endpoint(GraphQLController[Caller, None]):
    path = "/graphql"
    schema = schema
    dependencies = {}  # type: ignore[misc]  # Litestar and Strawberry declare it differently.
    shelflist: Context

    @get()
    async def handle_http_get(self, request: AnyRequest) -> Response[Any]:
        return await self.execute_request(request, self._caller(request, request.user), None)

    @post(status_code=HTTP_200_OK)
    async def handle_http_post(self, request: AnyRequest) -> Response[Any]:
        if request.content_type[0] != MediaType.JSON:
            raise ValidationException(
                'Send {"query": "…"} with the header `Content-Type: application/json`.'
            )
        return await self.execute_request(request, self._caller(request, request.user), None)

    @websocket(opt=PUBLIC)  # A browser can send its token only once the socket is open.
    async def websocket_endpoint(self, socket: WebSocket[Any, Any, Any]) -> None:
        await self.run(socket, context=self._caller(socket, None), root_value=None)

    async def on_ws_connect(self, context: Caller) -> dict[str, object]:
        given = {name.lower(): value for name, value in (context.connection_params or {}).items()}
        context.token = await context.access.identify_socket(context.connection, given)
        if context.token is None:
            raise ConnectionRejectionError
        return {}

    async def render_graphql_ide(self, request: AnyRequest) -> Response[str]:
        if not request.user.is_admin:
            raise PermissionDeniedException("GraphiQL is for admins. Send queries with POST.")
        return graphiql.page(request.app.state.access.csrf_token(request.user))

    async def get_sub_response(self, request: AnyRequest) -> Response[Any]:
        return Response(None, headers={"cache-control": "no-store"})

    async def process_result(
        self, request: AnyRequest, result: ExecutionResult
    ) -> GraphQLHTTPResponse:
        result.errors = result.errors and result.errors[:_MAX_ERRORS]
        return await super().process_result(request, result)

    def parse_json(self, data: str | bytes) -> Any:
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(data), dict):
                self.encode_json(parsed)  # Refuses half a surrogate pair, which nothing can store.
                return parsed
        raise ValidationException('The request is not a JSON object. Send {"query": "…"}.')

    def encode_json(self, data: object) -> str:
        return msgspec.json.encode(data).decode()

    def _caller(self, connection: Connection, token: Token | None) -> Caller:
        return Caller(self.shelflist, connection, token)
