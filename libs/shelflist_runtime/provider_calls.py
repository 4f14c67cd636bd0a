"""Measuring a request to a provider. Only the host is told, as a path or query can hold a key."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opentelemetry import trace

from shelflist_bus.instruments import SECONDS_BUCKETS, meter
from shelflist_events.activity import note_step
from shelflist_runtime.telemetry import tracer

_CALL_SECONDS = meter.create_histogram(
    "shelflist.provider.call.duration",
    "s",
    "How long a request to a provider took",
    explicit_bucket_boundaries_advisory=SECONDS_BUCKETS,
)


@dataclass
class ProviderCall:
    status: int | None = None


@contextmanager
def provider_call(host: str) -> Iterator[ProviderCall]:
    """The block sets the HTTP status once it has one."""
    call, started = ProviderCall(), time.monotonic()
    span = tracer.start_span(f"GET {host}", kind=trace.SpanKind.CLIENT)
    note_step("asking", host)
    try:
        yield call
    finally:
        note_step("working")
        attributes = {"provider": host, "status": str(call.status or "none")}
        _CALL_SECONDS.record(time.monotonic() - started, attributes)
        span.set_attributes(attributes)
        if call.status is None or call.status == 429 or call.status >= 500:
            span.set_status(trace.StatusCode.ERROR)
        span.end()
