"""A local OTLP/HTTP receiver."""

import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

_INSTANCE = "service.instance.id"


class Span(NamedTuple):
    name: str
    trace: str
    id: str
    parent: str
    node: str
    service: str


def _values(attributes):
    return {it.key: it.value.string_value for it in attributes}


class Received:
    def __init__(self):
        self.spans = []
        self.points = defaultdict(dict)  # By metric and attributes, then by process.

    def take_spans(self, body):
        for sender in ExportTraceServiceRequest.FromString(body).resource_spans:
            resource = _values(sender.resource.attributes)
            origin = resource["shelflist.node"], resource["service.name"]
            self.spans += [
                Span(it.name, it.trace_id.hex(), it.span_id.hex(), it.parent_span_id.hex(), *origin)
                for scope in sender.scope_spans
                for it in scope.spans
            ]

    def take_metrics(self, body):
        for sender in ExportMetricsServiceRequest.FromString(body).resource_metrics:
            for metric in (it for scope in sender.scope_metrics for it in scope.metrics):
                kind = metric.WhichOneof("data")
                process = kind != "gauge" and _values(sender.resource.attributes)[_INSTANCE]
                for it in getattr(metric, kind).data_points:
                    value = it.count if kind == "histogram" else it.as_int or it.as_double
                    labels = frozenset(_values(it.attributes).values())
                    self.points[metric.name, labels][process] = value

    def value(self, metric, *attribute_values):
        """Return a gauge's latest value, or a count summed over the processes."""
        found = self.points.get((f"shelflist.{metric}", frozenset(attribute_values)))
        return found and sum(found.values())

    def ancestry(self, span):
        """Return the spans from the root down to this one, as far as they are connected."""
        parent = next((it for it in self.spans if it.id == span.parent), None)
        return [*self.ancestry(parent), span] if parent else [span]


@contextmanager
def otlp_receiver():
    received = Received()
    takers = {"/v1/traces": received.take_spans, "/v1/metrics": received.take_metrics}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            takers[self.path](self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        received.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield received
        finally:
            server.shutdown()
