"""The schema as text, and the version that follows from it."""

import hashlib
from functools import cache
from pathlib import Path

LIVE_SCHEMA = "catalog"

# Raise it when a projection changes its meaning while the tables stay as they are.
_PROJECTION_VERSION = 1


def tables_sql() -> str:
    """Return all that projections need."""
    return _joined("[0-8]*.sql")


def indexes_sql() -> str:
    """Return the indexes that only readers need, which are cheapest to build on full tables."""
    return _joined("9*.sql")


def schema_version() -> str:
    """A catalog of any other version is rebuilt from the log."""
    return hashlib.sha256(f"{_PROJECTION_VERSION}{_joined('*.sql')}".encode()).hexdigest()[:16]


@cache
def _joined(pattern: str) -> str:
    files = sorted((Path(__file__).parent / "schema").glob(pattern))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
