"""Ids are stored, so the way they are derived must not change."""

import random
from uuid import UUID

from shelflist_events.items import id_from_digest


def test_an_id_is_its_digest_marked_as_version_5():
    dice = random.Random(1)
    for digest in (bytes(16), b"\xff" * 16, *(dice.randbytes(16) for _ in range(100))):
        assert id_from_digest(digest) == UUID(bytes=digest, version=5)
