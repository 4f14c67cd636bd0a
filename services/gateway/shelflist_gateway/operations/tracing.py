"""A span for each request that can start work, as a child of the caller's `traceparent`."""

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Receive, Scope, Send
from opentelemetry import propagate, trace

from shelflist_runtime.telemetry import tracer


def trace_posts(app: ASGIApp) -> ASGIApp:
    async def traced(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await app(scope, receive, send)
        # Only this header: a caller's baggage would be copied into the log.
        parent = {"traceparent": Headers.from_scope(scope).get("traceparent", "")}
        with tracer.start_as_current_span(
            f"POST {scope['path_template']}", propagate.extract(parent), trace.SpanKind.SERVER
        ):
            return await app(scope, receive, send)

    return traced
