"""What each kind of fact does to the catalog. Every module here is loaded.

A projection gets consecutive facts of its kind, in log order, and must leave the same rows
however they are grouped. It reads no disk, clock, network or random source.
"""

import pkgutil
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from shelflist_events.base import Answer, Fact
from shelflist_projector.batch import Batch

Message = TypeVar("Message", bound=Fact | Answer)
Projection = Callable[[Batch, Sequence[Message]], Awaitable[None]]

_REGISTERED: list[tuple[type, Projection[Any]]] = []
_REPLACED: set[tuple[type, Projection[Any] | None]] = set()


def projects(
    kind: type[Message], *, instead_of: Projection[Any] | None = None
) -> Callable[[Projection[Message]], Projection[Message]]:
    """`instead_of` names a base class's projection whose work this one takes over."""

    def register(projection: Projection[Message]) -> Projection[Message]:
        _REGISTERED.append((kind, projection))
        _REPLACED.add((kind, instead_of))
        return projection

    return register


@cache
def projections_of(kind: type) -> list[Projection[Any]]:
    """Return a kind's projections, those of its base classes first."""
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        import_module(module.name)
    matching = [(base, projection) for base, projection in _REGISTERED if issubclass(kind, base)]
    matching.sort(key=lambda it: (len(it[0].__mro__), it[1].__module__))
    return [projection for _base, projection in matching if (kind, projection) not in _REPLACED]
