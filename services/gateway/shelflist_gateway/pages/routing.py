"""What all pages share: their `visit`, and errors that people can read."""

from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urlencode

from litestar import Router
from litestar.di import Provide
from litestar.exceptions import HTTPException, NotAuthorizedException, NotFoundException
from litestar.types import ControllerRouterHandler

from shelflist_catalog.cursors import BadCursorError
from shelflist_gateway.access import AnyRequest
from shelflist_gateway.pages.rendering import Html, error_page, redirect
from shelflist_gateway.pages.visits import Visit
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError, UsageError


def page_router(context: Context, handlers: Sequence[ControllerRouterHandler]) -> Router:
    """A handler takes `visit: Visiting`, and returns `visit.page(template, ...)`."""

    async def visit(request: AnyRequest) -> Visit:
        token = request.scope.get("user") or await request.app.state.access.identify(request)
        if not token:
            raise NotAuthorizedException
        return await Visit.begin(context, request, token)

    return Router(
        "/",
        route_handlers=handlers,
        dependencies={"visit": Provide(visit)},
        exception_handlers={
            NotAuthorizedException: _ask_to_sign_in,
            HTTPException: _explain,
            NotFoundException: _explain,  # Or the application's own handler would take it.
            ShelflistError: _explain,
            BadCursorError: _explain,
        },
    )


def _ask_to_sign_in(request: AnyRequest, _error: Exception) -> Html:
    if request.method != "GET" or request.url.path == "/":
        return redirect("/sign-in")
    back = f"{request.url.path}?{request.url.query}".rstrip("?")
    return redirect(f"/sign-in?{urlencode({'back': back})}")


def _explain(_request: AnyRequest, error: Exception) -> Html:
    match error:
        case HTTPException():
            return error_page(error.status_code, error.detail)
        case UsageError() | BadCursorError():
            return error_page(HTTPStatus.BAD_REQUEST, str(error))
    return error_page(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
