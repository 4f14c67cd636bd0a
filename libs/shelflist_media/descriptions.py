"""The small steps by which values found in a file become a description that fits a message."""

import re
from collections.abc import Iterable

import msgspec

from shelflist_events.items import MAX_CREDITS, MAX_LIST_ENTRIES, Description
from shelflist_events.text import clean_name

MAX_DESCRIPTION_BYTES = 200_000
MAX_LABEL_CHARS = 100

_NUMBER = re.compile(r"\s*([0-9]{1,9}(?:[.,][0-9]{1,20})?)\s*")


def read_number(text: str) -> float | None:
    """Return a number that is not negative, written with a decimal point or comma."""
    found = _NUMBER.fullmatch(text)
    return float(found[1].replace(",", ".")) if found else None


def distinct_labels(texts: Iterable[str]) -> tuple[str, ...]:
    """Return genres or studios: clean, capped, and each in its first spelling only."""
    labels: dict[str, str] = {}
    for text in texts:
        if label := clean_name(text, MAX_LABEL_CHARS):
            labels.setdefault(label.casefold(), label)
    return tuple(labels.values())[:MAX_LIST_ENTRIES]


def fit_message(description: Description) -> Description:
    """Drop the last credits until the description fits. The other fields' caps leave room."""
    while description.credits and (
        len(description.credits) > MAX_CREDITS
        or len(msgspec.json.encode(description)) > MAX_DESCRIPTION_BYTES
    ):
        count = len(description.credits)
        kept = MAX_CREDITS if count > MAX_CREDITS else count * 9 // 10
        description = msgspec.structs.replace(description, credits=description.credits[:kept])
    return description
