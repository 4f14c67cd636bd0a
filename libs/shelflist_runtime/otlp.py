"""The SDK and its exporters, imported only where an endpoint is set."""

import atexit
import logging
import os
import secrets
import threading
from collections.abc import Callable
from functools import cache

import structlog
from opentelemetry import metrics, trace
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

_LAST_EXPORT_S = 1.0


def export_traces(service: str, node: str) -> None:
    provider = TracerProvider(resource=_resource(service, node), shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
    _finish_at_exit(provider.shutdown)


def export_metrics(service: str, node: str) -> None:
    reader = PeriodicExportingMetricReader(OTLPMetricExporter())
    provider = MeterProvider([reader], _resource(service, node), shutdown_on_exit=False)
    metrics.set_meter_provider(provider)
    _finish_at_exit(provider.shutdown)


@cache
def _resource(service: str, node: str) -> Resource:
    """What OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES say comes first."""
    ours: dict[str, str | int] = {
        "service.name": f"shelflist-{service}",
        "service.instance.id": f"{node}-{secrets.token_hex(4)}",
        "shelflist.node": node,
        "process.pid": os.getpid(),
    }
    return Resource.create(ours).merge(OTELResourceDetector().detect())


def _finish_at_exit(shut_down: Callable[[], object]) -> None:
    """Send what is left, without letting a collector that is away hold up the exit.

    The thread starts now, because Python 3.12 starts none while it exits.
    """
    exiting = threading.Event()
    last_export = threading.Thread(target=lambda: exiting.wait() and shut_down(), daemon=True)
    last_export.start()
    atexit.register(last_export.join, _LAST_EXPORT_S)
    atexit.register(exiting.set)


class _ExportFaults(logging.Handler):
    """Puts the SDK's errors in the structured log. Its warnings only announce retries."""

    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().warning("telemetry was not exported", cause=record.getMessage())


logging.getLogger("opentelemetry").addHandler(_ExportFaults(logging.ERROR))
