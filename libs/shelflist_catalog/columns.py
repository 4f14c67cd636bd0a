"""Many rows as one array per column, which the server reads twice as fast as one JSON document."""

from collections.abc import Callable, Container, Mapping, Sequence
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin
from uuid import UUID

import msgspec

from shelflist_catalog import wire

_JSON = msgspec.json.Encoder()


class Column(NamedTuple):
    kind: object  # The annotation of its values.
    values: Sequence[Any]


Table = dict[str, Column]


def table_of(records: Sequence[msgspec.Struct], *, without: Container[str] = ()) -> Table:
    """Return a column for each field of some records of one type. There must be one at least."""
    values = zip(*map(msgspec.structs.astuple, records), strict=True)
    fields = zip(_annotations(type(records[0])).items(), values, strict=True)
    return {name: Column(kind, column) for (name, kind), column in fields if name not in without}


def as_query(table: Mapping[str, Column]) -> tuple[str, dict[str, object]]:
    """Return a subquery that gives the rows, and its parameters."""
    outputs, parameters = [], {}
    for name, (kind, values) in table.items():
        expression, encode = _form(kind)
        outputs.append(f"{expression.format(f'%(column.{name})s')} AS {name}")
        parameters[f"column.{name}"] = encode(values)
    return f"(SELECT {', '.join(outputs)})", parameters


def _literal(values: Sequence[object]) -> wire.Untyped:
    """Of numbers, times and plain words, a JSON array differs only in its brackets."""
    return wire.Untyped(b"{" + _JSON.encode(values)[1:-1] + b"}")


def _json_lines(values: Sequence[object]) -> wire.Untyped:
    lines = _JSON.encode_lines(values)
    if rb"\u0000" in lines and rb"\u0000" in lines.replace(rb"\\", b""):
        raise ValueError("text holds a NUL")  # A json column would take it, and fail its readers.
    return wire.Untyped(memoryview(lines)[:-1])  # Less the last line's end.


_Form = tuple[str, Callable[[Sequence[Any]], object]]
_FORMS: Mapping[object, _Form] = {
    UUID: ("unnest({}::uuid[])", wire.Uuids.of),
    str: ("unnest({}::text[])", wire.Texts.of),
    Literal: ("unnest({}::text[])", _literal),
    int: ("unnest({}::bigint[])", _literal),
    float: ("unnest({}::float8[])", _literal),
    bool: ("unnest({}::boolean[])", _literal),
    datetime: ("unnest({}::timestamptz[])", _literal),
}
# As text, because a cast to json on the way to jsonb would parse it twice.
_AS_JSON_TEXT: _Form = (r"unnest(string_to_array({}, E'\n', 'null'))", _json_lines)


@cache
def _form(kind: object) -> _Form:
    if get_origin(kind) in (Union, UnionType):
        return _form(next(it for it in get_args(kind) if it is not NoneType))
    return _FORMS.get(get_origin(kind) or kind, _AS_JSON_TEXT)


@cache
def _annotations(record: type[msgspec.Struct]) -> dict[str, object]:
    return {field.name: field.type for field in msgspec.structs.fields(record)}
