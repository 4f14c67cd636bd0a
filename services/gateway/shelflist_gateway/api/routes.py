"""GraphQL over HTTP and WebSocket."""

from typing import Any

import strawberry
from litestar import Request
from litestar.types import ControllerRouterHandler
from strawberry.litestar import make_graphql_controller

from shelflist_catalog.libraries import read_libraries
from shelflist_runtime.context import Context


def routes(context: Context) -> list[ControllerRouterHandler]:
    @strawberry.type
    class Library:
        id: strawberry.ID
        name: str

    @strawberry.type
    class Query:
        @strawberry.field
        async def libraries(self, info: strawberry.Info) -> list[Library]:
            request: Request[Any, Any, Any] = info.context["request"]
            return [
                Library(id=strawberry.ID(str(it.id)), name=it.name)
                for it in await read_libraries(context.catalog)
                if request.user.sees(it.id)
            ]

    return [make_graphql_controller(strawberry.Schema(Query), "/graphql", graphql_ide=None)]
