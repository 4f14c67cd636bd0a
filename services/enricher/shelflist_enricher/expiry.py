"""Dropping the text that may no longer be kept."""

from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec
from nats.js import JetStreamContext
from nats.js.api import Header
from nats.js.errors import BadRequestError, NotFoundError

from shelflist_events.answers import Sheet, answer_for
from shelflist_events.base import Answer, Outcome
from shelflist_events.enrichment import Expired, Expiry
from shelflist_events.subjects import ANSWERS, answer_subject
from shelflist_events.work import Order


async def expire(js: JetStreamContext, order: Order[Expiry]) -> AsyncIterator[Expired]:
    """Empty each answer. Pictures need no work here: the fact alone lets go of them."""
    for task in order.tasks:
        if task.spec.record:
            await _empty(js, answer_for(task.spec.record, Sheet()), task.spec)
    yield Expired(
        outcomes=[Outcome(it.subject_id, it.input_key, it.spec.roles) for it in order.tasks]
    )


async def _empty(js: JetStreamContext, empty: Answer, expiry: Expiry) -> None:
    """Replace the overdue answer, but not a renewal that got there first."""
    subject, replaced = answer_subject(empty), 0
    with suppress(NotFoundError):
        stored = await js.get_last_msg(ANSWERS, subject)
        if msgspec.json.decode(stored.data or b"", type=Answer).at != expiry.answered_at:
            return
        replaced = stored.seq or 0
    with suppress(BadRequestError):  # The subject has moved on.
        only_if = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(replaced)}
        await js.publish(subject, msgspec.json.encode(empty), headers=only_if)
