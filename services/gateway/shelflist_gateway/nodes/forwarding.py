"""Serving another node's file, by passing its signed address on to that node's gateway."""

from contextlib import aclosing, suppress
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from shelflist_gateway.files.refusals import RefusalError, unavailable
from shelflist_runtime.context import Context
from shelflist_runtime.peers import NodeAwayError, away

FORWARDED_BY = "shelflist-forwarded-by"

# Never the caller's token or cookie, and nothing that belongs to one connection or origin.
_ASKED = ("range", "if-range", "if-none-match")
_NOT_ANSWERED = (
    "connection", "keep-alive", "transfer-encoding", "date", "server", "set-cookie", "vary",
    "access-control-",
)  # fmt: skip


async def forward(context: Context, node: str, request: Request) -> ASGIApp:
    import httpx  # A node that is alone never needs it.

    if FORWARDED_BY in request.headers:
        reason = f"The file is on node {node}, not on {context.node}. Check `node_url` there."
        raise RefusalError(HTTPStatus.LOOP_DETECTED, reason)
    headers = [pair for pair in request.headers.raw if pair[0].decode() in _ASKED]
    try:
        gateway = httpx.URL((await context.peers.reach(node)).gateway)
        onward = httpx.Request(
            request.method,
            gateway,
            headers=[*headers, (FORWARDED_BY.encode(), context.node.encode())],
            # As it came: httpx would tidy the path, and a book's own paths must stay exact.
            extensions={"target": gateway.raw_path.rstrip(b"/") + request.scope["raw_path"]},
        )
        answer = await context.peers.send(node, onward)
    except NodeAwayError:  # Its cause names addresses that a viewer has no business with.
        raise unavailable(f"Try again later: {away(node)}.") from None

    async def relay(scope: Scope, receive: Receive, send: Send) -> None:
        kept = {k: v for k, v in answer.headers.items() if not k.startswith(_NOT_ANSWERED)}
        # Once the headers are out, the server says "cut short" by dropping the connection.
        with suppress(httpx.TransportError):
            async with aclosing(answer):
                await StreamingResponse(answer.aiter_raw(), answer.status_code, kept)(
                    scope, receive, send
                )

    return relay
