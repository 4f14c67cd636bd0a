"""Routes for other nodes: this node's videos and artifacts, for the holder of a pass."""

import asyncio
from http import HTTPStatus
from uuid import UUID

from litestar import asgi
from litestar.enums import ScopeType
from litestar.types import ControllerRouterHandler, Receive, Scope, Send
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

from shelflist_catalog.servables import find_file
from shelflist_gateway.access import PUBLIC
from shelflist_gateway.files.ranges import respond
from shelflist_gateway.files.refusals import RefusalError, not_found, unavailable
from shelflist_gateway.files.store import Store
from shelflist_gateway.nodes.passes import is_pass_for
from shelflist_runtime.artifacts import MAX_ARTIFACT_BYTES, is_named_after
from shelflist_runtime.context import Context
from shelflist_runtime.peers import PREFIX

_NOT_FOR_BROWSERS = {
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


def routes(context: Context) -> list[ControllerRouterHandler]:
    store = Store(context)

    @asgi(PREFIX, is_mount=True, copy_scope=False, opt=PUBLIC)
    async def nodes(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return
        try:
            response = await _answer(context, store, Request(scope, receive))  # type: ignore[arg-type]
        except RefusalError as refusal:
            response = PlainTextResponse(f"{refusal}\n", refusal.status, _NOT_FOR_BROWSERS)
        except ClientDisconnect:
            return
        await response(scope, receive, send)  # type: ignore[arg-type]

    return [nodes]


async def _answer(context: Context, store: Store, request: Request) -> ASGIApp:
    node_pass, *path = request.scope["path"].strip("/").split("/")
    if not is_pass_for(context.node, request.app.state.signer, node_pass):
        raise RefusalError(HTTPStatus.FORBIDDEN, "This needs a valid pass for this node.")
    try:
        match request.method, path:
            case "GET", ["hello"]:
                return Response(None, HTTPStatus.NO_CONTENT, _NOT_FOR_BROWSERS)
            case "GET" | "HEAD", ["files", file_id]:
                return await _send_video(context, store, request, UUID(file_id))
            case "GET", ["artifacts", name]:
                return await _send_artifact(context, name)
            case "PUT", ["artifacts", name]:
                return await _keep_artifact(context, name, await _contents(request))
    except ValueError:  # Neither an id nor the name of an artifact.
        pass
    except OSError as error:
        raise unavailable(f"Its cache cannot be used: {error.strerror}.") from error
    raise not_found()


async def _send_video(context: Context, store: Store, request: Request, file_id: UUID) -> ASGIApp:
    file = await find_file(context.catalog.lookups, file_id)
    if not file or (file.node, file.kind) != (context.node, "video"):
        raise not_found()
    return respond(request, *await store.original(file), _NOT_FOR_BROWSERS)


async def _send_artifact(context: Context, name: str) -> Response:
    """A missing one is empty, so that no proxy's 404 can be taken for a loss."""
    try:
        contents = await asyncio.to_thread(context.cache.path(name).read_bytes)
    except FileNotFoundError:
        return Response(None, HTTPStatus.NO_CONTENT, _NOT_FOR_BROWSERS)
    return Response(contents, HTTPStatus.OK, _NOT_FOR_BROWSERS, "application/octet-stream")


async def _keep_artifact(context: Context, name: str, contents: bytes) -> Response:
    if not is_named_after(name, contents):
        raise RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, "The contents do not match the name.")
    await asyncio.to_thread(context.cache.store, contents, name.partition(".")[2])
    return Response(None, HTTPStatus.NO_CONTENT, _NOT_FOR_BROWSERS)


async def _contents(request: Request) -> bytes:
    contents = bytearray()
    async for chunk in request.stream():
        contents += chunk
        if len(contents) > MAX_ARTIFACT_BYTES:
            limit = f"An artifact is limited to {MAX_ARTIFACT_BYTES // 1_000_000} MB."
            raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
    return bytes(contents)
