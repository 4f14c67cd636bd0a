"""What the worker loop measures. Without an exporter each call does nothing."""

from opentelemetry import metrics

SECONDS_BUCKETS = (0.01, 0.05, 0.25, 1, 2.5, 5, 15, 60, 300, 1800)

meter = metrics.get_meter("shelflist")

ORDER_SECONDS = meter.create_histogram(
    "shelflist.order.duration",
    "s",
    "How long an order took, retries included",
    explicit_bucket_boundaries_advisory=SECONDS_BUCKETS,
)
TASKS = meter.create_counter("shelflist.tasks", "{task}", "Tasks ended: done, failed or parked")
RETRIES = meter.create_counter("shelflist.retries", "{retry}", "Orders tried again after a fault")
