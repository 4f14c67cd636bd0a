"""Rows that are sent by column arrive as they were."""

from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

import msgspec
import psycopg
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from shelflist_catalog import wire
from shelflist_catalog.columns import as_query, table_of

AWKWARD = st.sampled_from(["", "null", "NULL", "\n", '{"a,b"}', r"\u0000", "\\", "'", "%s"])
TEXT = AWKWARD | st.text(st.characters(codec="utf-8", exclude_characters="\0"))


class Sample(msgspec.Struct):
    id: UUID | None
    name: str | None
    part: Literal["a", "b"] | None
    size: int | None
    number: float | None
    live: bool
    moment: datetime | None
    details: dict[str, list[str]] | None


SAMPLES = st.builds(
    Sample,
    name=st.none() | TEXT,
    size=st.none() | st.integers(-(2**63), 2**63 - 1),
    number=st.none() | st.floats(allow_nan=False, allow_infinity=False),
    moment=st.none() | st.datetimes(timezones=st.just(UTC)),
    details=st.none() | st.dictionaries(TEXT, st.lists(TEXT, max_size=2), max_size=2),
)


def test_any_rows_arrive_unchanged(postgres_server):
    with psycopg.connect(postgres_server.url, options="-c timezone=UTC") as connection:
        wire.register(connection.adapters)

        @settings(derandomize=True, max_examples=60, deadline=None, phases=[Phase.generate])
        @given(st.lists(SAMPLES, min_size=1, max_size=5))
        def check(samples):
            rows, parameters = as_query(table_of(samples))
            columns = "id, name, part, size, number, live, moment, details::json"
            sql = f"SELECT json_agg(it) FROM (SELECT {columns} FROM {rows} sent) it"
            (found,) = connection.execute(sql, parameters).fetchone()
            assert msgspec.json.decode(found, type=list[Sample]) == samples

        check()


@pytest.mark.parametrize("text", ["\0", "\\\0"])
def test_a_nul_is_refused_before_a_json_column_takes_it(text):
    sample = Sample(None, None, None, None, None, True, None, {"plot": [text]})
    with pytest.raises(ValueError, match="NUL"):
        as_query(table_of([sample]))
