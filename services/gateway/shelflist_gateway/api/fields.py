"""Declaring fields, each with its description."""

import inspect
from collections.abc import Callable
from typing import Any, NewType
from uuid import UUID

import strawberry

from shelflist_runtime.errors import UsageError

BigInt = NewType("BigInt", int)


def field(resolver: Callable[..., Any]) -> Any:
    """A field that a method resolves, and that its docstring describes."""
    return strawberry.field(resolver, description=description_of(resolver))


def field_of(graphql_type: object) -> Callable[[Callable[..., Any]], Any]:
    """The same, for a method that returns records with that type's fields, to spare a copy."""
    return lambda resolver: strawberry.field(
        resolver, description=description_of(resolver), graphql_type=graphql_type
    )


def about(description: str, **options: Any) -> Any:
    """A field that is read from the attribute of its name."""
    return strawberry.field(description=description, **options)


def description_of(resolver: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(resolver) or "").split())


def to_id(value: UUID) -> strawberry.ID:
    return strawberry.ID(str(value))


def from_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise UsageError(f"{text[:60]!r} is not an id. Pass one that the API gave.") from None


def optional_id(text: str | None) -> UUID | None:
    return None if text is None else from_id(text)
