"""Continuing each fact's trace, and choosing the trace that new orders belong to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from uuid import UUID

from opentelemetry import propagate, trace

from shelflist_catalog.work import NO_LIBRARY
from shelflist_events.base import Fact
from shelflist_events.walks import ScanStarted
from shelflist_projector.decoding import Entry
from shelflist_projector.planning.outbox import OpenOrder
from shelflist_runtime.telemetry import tracer

Carrier = Mapping[str, str]


@contextmanager
def continuing_traces(
    entries: Sequence[Entry], orders: Iterable[OpenOrder], causes: dict[UUID | None, Carrier]
) -> Iterator[None]:
    """Keep a span open for each fact, and update `causes`: by run, by library, and None for all.

    A library's orders hang from its latest scan, or from a fact that came while it had no work.
    So an edit during a scan does not take the rest of that scan into its own trace.
    """
    busy: set[UUID | None] = set()
    for order in orders:
        for owner in {order.library_id, None} - {NO_LIBRARY}:
            busy.add(owner)
            causes.setdefault(owner, order.trace)  # After a restart.
    with ExitStack() as spans:
        for entry in entries:
            if isinstance(fact := entry.message, Fact):
                span = _start_span(entry)
                spans.callback(span.end)
                owners = {fact.library_id, None}
                taken = {fact.id, *owners} if isinstance(fact, ScanStarted) else owners - busy
                causes.update((owner, _carrier(span)) for owner in taken)
                if isinstance(fact, ScanStarted):
                    busy |= owners
        yield


def _start_span(entry: Entry) -> trace.Span:
    return tracer.start_span(
        f"project {entry.stored.subject.rpartition('.')[2]}",
        propagate.extract(entry.stored.headers),
        trace.SpanKind.CONSUMER,
        {"position": entry.stored.position},
    )


def _carrier(span: trace.Span) -> Carrier:
    carrier: dict[str, str] = {}
    propagate.inject(carrier, trace.set_span_in_context(span))
    return carrier
