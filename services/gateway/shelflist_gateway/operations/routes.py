"""The health endpoints and the operations page."""

from litestar.types import ControllerRouterHandler

from shelflist_gateway.operations.health import health_routes
from shelflist_gateway.operations.page import page_routes
from shelflist_runtime.context import Context


def routes(context: Context) -> list[ControllerRouterHandler]:
    return [*health_routes(context), page_routes(context)]
