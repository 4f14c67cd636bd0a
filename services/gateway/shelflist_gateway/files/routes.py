"""The route behind every signed address."""

import time
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import unquote
from uuid import UUID

from litestar import asgi
from litestar.enums import ScopeType
from litestar.types import ControllerRouterHandler, Receive, Scope, Send
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

from shelflist_catalog.servables import (
    Artifact,
    StoredFile,
    find_artwork,
    find_extracted_subtitle,
    find_file,
    frame_rate_for,
)
from shelflist_catalog.tokens import Token
from shelflist_gateway.access import PUBLIC, Access
from shelflist_gateway.files.ranges import respond
from shelflist_gateway.files.refusals import RefusalError, not_found
from shelflist_gateway.files.renditions import Resized, Subtitle
from shelflist_gateway.files.store import Store
from shelflist_gateway.files.targets import Target, read_target
from shelflist_gateway.files.urls import PREFIX, read_grant
from shelflist_gateway.nodes.forwarding import forward
from shelflist_gateway.signing import Signer
from shelflist_runtime.context import Context

# Whatever a file holds, it runs no script, sends no form and fetches nothing from elsewhere.
_HARMLESS = {
    "content-security-policy": (
        "sandbox allow-same-origin; default-src 'none'; img-src 'self' data:; media-src 'self'; "
        "font-src 'self' data:; style-src 'self' 'unsafe-inline'"
    ),
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
    "referrer-policy": "no-referrer",
}
_FOR_AN_HOUR = "private, max-age=3600"  # A file can be replaced under its id.


def routes(context: Context) -> list[ControllerRouterHandler]:
    store = Store(context)

    @asgi(PREFIX, is_mount=True, copy_scope=False, opt=PUBLIC)
    async def files(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return
        request = Request(scope)  # type: ignore[arg-type]
        try:
            response = await _answer(context, store, request)
        except RefusalError as refusal:
            response = PlainTextResponse(f"{refusal}\n", refusal.status, _HARMLESS)
        await response(scope, receive, send)  # type: ignore[arg-type]

    return [files]


async def _answer(context: Context, store: Store, request: Request) -> ASGIApp:
    if request.method not in ("GET", "HEAD"):
        return Response(None, HTTPStatus.METHOD_NOT_ALLOWED, {"allow": "GET, HEAD"})
    signed, subject_id, target = _read_address(request)
    token = await _holder(request.app.state.access, request.app.state.signer, signed, subject_id)
    source = await _find(context, token, subject_id, target)
    if isinstance(source, StoredFile) and source.node != context.node:
        return await forward(context, source.node, request)

    recipe = target.recipe
    if isinstance(source, StoredFile) and isinstance(recipe, Subtitle):
        frame_rate = await frame_rate_for(context.catalog.lookups, subject_id)
        recipe = Subtitle(recipe.form, source.language, frame_rate)
    if recipe:
        body = await store.rendition(source, recipe)
        return respond(request, *body, _HARMLESS | {"cache-control": _FOR_AN_HOUR})
    assert isinstance(source, StoredFile)
    headers = _HARMLESS | {"cache-control": "private, no-cache"}
    if source.kind not in ("video", "audio", "image"):
        headers["content-disposition"] = "attachment"
    return respond(request, *await store.original(source), headers)


def _read_address(request: Request) -> tuple[str, UUID, Target]:
    # From the raw path, since Litestar tidies the other, and a book's own paths must stay exact.
    path = unquote(request.scope["raw_path"].partition(b"?")[0])
    with suppress(ValueError):
        signed, subject, *rest = path.removeprefix(f"{PREFIX}/").split("/")
        if target := read_target(rest):
            return signed, UUID(subject), target
    raise not_found()


async def _holder(access: Access, signer: Signer, signed: str, subject_id: UUID) -> Token:
    if not (grant := read_grant(signer, signed, subject_id)):
        cause = "This address is not signed for this file"
    elif grant.expires < time.time():
        cause = "This address has expired"
    elif token := await access.by_id(grant.token_id):
        return token
    else:
        cause = "This address was made for a token that is now revoked"
    raise RefusalError(HTTPStatus.FORBIDDEN, f"{cause}. Ask for a new one.")


async def _find(
    context: Context, token: Token, subject_id: UUID, target: Target
) -> StoredFile | Artifact:
    sources: Sequence[StoredFile | Artifact] = ()
    if target.stream is not None:
        sources = await find_extracted_subtitle(context.catalog.lookups, subject_id, target.stream)
    elif file := await find_file(context.catalog.lookups, subject_id):
        sources = [file] if file.kind in target.kinds else []
    elif isinstance(target.recipe, Resized):
        sources = await find_artwork(context.catalog.lookups, subject_id)
    if not (seen := [it for it in sources if it.library_id is None or token.sees(it.library_id)]):
        raise not_found()
    return min(seen, key=lambda source: source.node != context.node)
