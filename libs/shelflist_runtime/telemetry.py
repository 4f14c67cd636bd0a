"""Traces, and their export together with metrics.

The standard OTEL_* variables configure the export. Without an endpoint the SDK is not imported.
"""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from opentelemetry import propagate, trace
from opentelemetry.context import Context as TraceContext

from shelflist_runtime.errors import UsageError

Signal = Literal["TRACES", "METRICS"]

tracer = trace.get_tracer("shelflist")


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
