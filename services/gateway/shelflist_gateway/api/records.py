"""Showing a catalog's record as a GraphQL type, without copying it."""

from typing import Generic, Self, TypeVar

from shelflist_gateway.api.reader import Reader

Record = TypeVar("Record")


class Wrapper(Generic[Record]):
    """A field without a resolver is read from the record's attribute of that name."""

    record: Record
    reader: Reader

    @classmethod
    def of(cls, record: Record, reader: Reader) -> Self:
        wrapper = cls.__new__(cls)
        wrapper.record, wrapper.reader = record, reader
        return wrapper

    @classmethod
    def path_to(cls, name: str) -> str:
        return f"record.{name}"
