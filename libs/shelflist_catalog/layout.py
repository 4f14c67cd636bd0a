"""The schema as text, and the version that follows from it."""

import hashlib
from functools import cache
from pathlib import Path

LIVE_SCHEMA = "catalog"

# Raise it when a projection changes its meaning while the tables stay as they are.
_PROJECTION_VERSION = 1


@cache
def schema_sql() -> str:
    files = sorted((Path(__file__).parent / "schema").glob("*.sql"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def schema_version() -> str:
    """A catalog of any other version is rebuilt from the log."""
    return hashlib.sha256(f"{_PROJECTION_VERSION}{schema_sql()}".encode()).hexdigest()[:16]
