"""How long a file says it is, so that one which is cut short can be told from a whole one."""

import struct

from shelflist_analyzer.lengths import codecs, containers
from shelflist_analyzer.payloads import Payload

_BY_SIGNATURE = containers.BY_SIGNATURE | codecs.BY_SIGNATURE


def promised_size(payload: Payload) -> int:
    """Return the bytes that the file needs at least, or 0 if its format does not say."""
    if payload.head[4:8] in containers.FIRST_BOXES:
        return containers.mp4(payload)
    measure = _BY_SIGNATURE.get(payload.signature)
    try:
        return measure(payload) if measure else 0
    except struct.error:  # It stops inside a header.
        return payload.size + 1
