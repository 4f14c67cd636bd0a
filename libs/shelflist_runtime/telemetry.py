"""Structured logs that carry the trace id, and the export of traces and metrics.

The standard OTEL_* variables configure the export. Without an endpoint the SDK is not imported.
"""

import logging
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import structlog
from opentelemetry import propagate, trace
from opentelemetry.context import Context as TraceContext
from structlog.typing import EventDict, WrappedLogger

from shelflist_runtime.errors import UsageError

Signal = Literal["TRACES", "METRICS"]

tracer = trace.get_tracer("shelflist")


def configure_logs(level: str) -> None:
    """Write to standard error: columns on a terminal, JSON Lines otherwise."""
    renderer = (
        structlog.dev.ConsoleRenderer(
            exception_formatter=structlog.dev.plain_traceback, repr_native_str=True
        )
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _add_trace_id,
            structlog.processors.format_exc_info,
            renderer,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    for library in ("nats", "psycopg"):  # They report each retry that the services expect.
        logging.getLogger(library).setLevel(logging.CRITICAL)


def configure_traces(service: str, node: str) -> None:
    """Give a host's work trace ids, and export its spans and metrics if there is an endpoint."""
    if exports("TRACES"):
        from shelflist_runtime.otlp import export_traces

        export_traces(service, node)
    else:
        trace.set_tracer_provider(_IdsOnlyProvider())
    if exports("METRICS"):
        from shelflist_runtime.otlp import export_metrics

        export_metrics(service, node)


@contextmanager
def command_span(name: str, node: str) -> Iterator[None]:
    """Make a command the root of the work that it causes, or a child of TRACEPARENT."""
    if exports("TRACES"):
        from shelflist_runtime.otlp import export_traces

        export_traces("cli", node)
    parent = propagate.extract({"traceparent": os.environ.get("TRACEPARENT", "")})
    with tracer.start_as_current_span(f"shelflist {name}", parent):
        yield


def exports(signal: Signal) -> bool:
    def option(name: str) -> str:
        prefix = "OTEL_EXPORTER_OTLP"
        return _variable(f"{prefix}_{signal}_{name}") or _variable(f"{prefix}_{name}")

    off = _variable("OTEL_SDK_DISABLED") == "true" or _variable(f"OTEL_{signal}_EXPORTER") == "none"
    if off or not option("ENDPOINT"):
        return False
    if not option("ENDPOINT").startswith(("http://", "https://")):
        raise UsageError(
            "The OTLP endpoint is not a web address. Set OTEL_EXPORTER_OTLP_ENDPOINT to one such "
            "as http://collector:4318."
        )
    if option("PROTOCOL") not in ("", "http/protobuf"):
        raise UsageError(
            f"Shelflist cannot export over {option('PROTOCOL')}. Set OTEL_EXPORTER_OTLP_PROTOCOL "
            "to http/protobuf, and name the collector's HTTP port, which is usually 4318."
        )
    return True


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip().lower()


def _add_trace_id(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    context = trace.get_current_span().get_span_context()
    if context.is_valid:
        event["trace_id"] = trace.format_trace_id(context.trace_id)
    return event


class _IdsOnlyTracer(trace.NoOpTracer):
    """Passes a parent on as it is, and gives a root an id for the logs."""

    def start_span(
        self, name: str, context: TraceContext | None = None, *_rest: Any, **_named: Any
    ) -> trace.Span:
        if (parent := super().start_span(name, context)).get_span_context().is_valid:
            return parent
        sampled = trace.TraceFlags(trace.TraceFlags.SAMPLED)  # Another node may export its part.
        return trace.NonRecordingSpan(
            trace.SpanContext(random.getrandbits(128), random.getrandbits(64), False, sampled)
        )


class _IdsOnlyProvider(trace.NoOpTracerProvider):
    def get_tracer(self, *_rest: Any, **_named: Any) -> trace.Tracer:
        return _IdsOnlyTracer()
