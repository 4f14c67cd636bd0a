"""The three streams and the bucket of secrets, as this release needs them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from uuid import uuid4

from nats.js import JetStreamContext
from nats.js.api import RetentionPolicy, StreamConfig
from nats.js.errors import BadRequestError, NotFoundError

from shelflist_events.subjects import ANSWERS, FACTS, WORK

SECRETS = "SECRETS"  # A key-value bucket.


def _configs(replicas: int) -> list[StreamConfig]:
    return [
        StreamConfig(
            name=FACTS,
            subjects=["fact.>"],
            description=f"Shelflist log {uuid4()}",  # Tells this log from any other.
            deny_delete=True,
            deny_purge=True,
            allow_direct=True,
            num_replicas=replicas,
        ),
        StreamConfig(
            name=ANSWERS,
            subjects=["answer.>"],
            max_msgs_per_subject=1,
            allow_direct=True,
            num_replicas=replicas,
        ),
        StreamConfig(
            name=WORK,
            subjects=["work.>"],
            retention=RetentionPolicy.WORK_QUEUE,
            num_replicas=replicas,
        ),
    ]


async def ensure_streams(js: JetStreamContext, replicas: int) -> None:
    """Create the streams that are missing, and add replicas to those that have too few."""
    for config in _configs(replicas):
        await _ensure(js, str(config.name), replicas, partial(js.add_stream, config))
    create_secrets = partial(js.create_key_value, bucket=SECRETS, replicas=replicas)
    await _ensure(js, f"KV_{SECRETS}", replicas, create_secrets)


async def _ensure(
    js: JetStreamContext, name: str, replicas: int, create: Callable[[], Awaitable[object]]
) -> None:
    try:
        found = (await js.stream_info(name)).config
    except NotFoundError:
        with suppress(BadRequestError):  # Another service got there first.
            await create()
        found = (await js.stream_info(name)).config
    if (found.num_replicas or 1) < replicas:
        await js.update_stream(found.evolve(num_replicas=replicas))
