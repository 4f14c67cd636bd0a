"""Which trace an order joins, and what is told of a provider request."""

from uuid import uuid4

import pytest
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from shelflist_bus.reader import Stored
from shelflist_enricher.web.errors import AwayError
from shelflist_enricher.web.site import Site
from shelflist_enricher.web.wire import Wire
from shelflist_events.conditions import ConditionChanged
from shelflist_events.walks import ScanStarted
from shelflist_projector.decoding import Entry
from shelflist_projector.planning.outbox import OpenOrder
from shelflist_projector.tracing import continuing_traces
from shelflist_runtime import provider_calls
from tests.support.http_stand_in import Reply, StandIn
from tests.support.providers import CONTACT, Unhurried

LIBRARY = uuid4()


def carrier(digit):
    return {"traceparent": f"00-{digit * 32}-{digit * 16}-01"}


def causes_after(facts, open_traces=""):
    entries = [Entry(Stored(1, "fact.x.y", b"", carrier(digit)), fact) for digit, fact in facts]
    orders = [OpenOrder(uuid4(), "probe", "", LIBRARY, [], "", carrier(it)) for it in open_traces]
    causes = {}
    with continuing_traces(entries, orders, causes):
        return {owner: it["traceparent"][3] for owner, it in causes.items()}


def test_a_scan_keeps_its_work_until_the_next_scan():
    first, second = (ScanStarted(library_id=LIBRARY, directory_id=uuid4()) for _ in range(2))
    other = ConditionChanged(library_id=LIBRARY, topic="", message="")

    assert causes_after([("a", other)])[LIBRARY] == "a"
    assert causes_after([("a", other)], open_traces="b")[LIBRARY] == "b"
    assert causes_after([("c", first), ("a", other)], open_traces="b")[LIBRARY] == "c"
    both = causes_after([("c", first), ("d", second)])
    assert (both[first.id], both[second.id], both[LIBRARY], both[None]) == ("c", "d", "d", "d")


async def test_each_provider_request_is_measured_without_its_key(monkeypatch):
    spans, reader, traces = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
    traces.add_span_processor(SimpleSpanProcessor(spans))
    histogram = MeterProvider([reader]).get_meter("test").create_histogram("calls")
    monkeypatch.setattr(provider_calls, "tracer", traces.get_tracer("test"))
    monkeypatch.setattr(provider_calls, "_CALL_SECONDS", histogram)
    server, wire = StandIn(), Wire(CONTACT)
    server.override = lambda _request: Reply({}, status=503)
    site = Site(
        wire=wire, pace=Unhurried(), base_url=server.url, key_params={"k": "SECRET"}, backoff_s=[0]
    )

    with pytest.raises(AwayError):
        await site.ask("/search", dict)
    await wire.aclose()
    server.close()

    (point,) = (
        reader.get_metrics_data().resource_metrics[0].scope_metrics[0].metrics[0].data.data_points
    )
    assert (point.count, point.attributes) == (2, {"provider": "127.0.0.1", "status": "503"})
    assert [it.status.is_ok for it in spans.get_finished_spans()] == [False, False]
    assert "SECRET" not in "".join(it.to_json() for it in spans.get_finished_spans())
