"""The three streams, as this release needs them."""

from contextlib import suppress
from uuid import uuid4

from nats.js import JetStreamContext
from nats.js.api import RetentionPolicy, StreamConfig
from nats.js.errors import BadRequestError, NotFoundError

from shelflist_events.subjects import ANSWERS, FACTS, WORK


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
    """Create the streams that are missing."""
    for config in _configs(replicas):
        try:
            await js.stream_info(str(config.name))
        except NotFoundError:
            with suppress(BadRequestError):  # Another service got there first.
                await js.add_stream(config)
            await js.stream_info(str(config.name))
