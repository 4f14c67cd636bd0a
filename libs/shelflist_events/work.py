"""Jobs, the orders that ask for them, and the facts that answer."""

from collections.abc import Sequence
from typing import Any, Generic, Literal, Self, TypeVar, get_args
from uuid import UUID, uuid5

import msgspec
from msgspec.structs import replace

from shelflist_events.base import Fact, Outcome, Record
from shelflist_events.items import LibraryType

Spec = TypeVar("Spec")
Stage = Literal["listed", "probed", "analyzed", "enriched"]

STAGES: tuple[Stage, ...] = get_args(Stage)
EARLY_STAGES: tuple[Stage, ...] = ("listed", "probed")
ANY_SCOPE = "any"
MISSING_PATH = "the file is no longer there"


class Results(Fact, frozen=True, kw_only=True):
    """A job's findings. Each job's subclass narrows the type of its outcomes."""

    outcomes: Sequence[Outcome[Any]]
    node: str | None = None  # Whose cache holds the outcomes' artifacts.

    def halves(self) -> Sequence[Self]:
        if not (middle := len(self.outcomes) // 2):
            return ()
        first = replace(self, id=uuid5(self.id, "1"), outcomes=self.outcomes[:middle], closes=None)
        return first, replace(self, id=uuid5(self.id, "2"), outcomes=self.outcomes[middle:])

    def rejected(self, reason: str) -> Self:
        """Return the same stamps with an error for a value, so that the gaps still close."""
        stamps = [Outcome[Any](it.subject_id, it.input_key, error=reason) for it in self.outcomes]
        return replace(self, outcomes=stamps)


class Task(Record, Generic[Spec], frozen=True):
    subject_id: UUID
    input_key: str
    spec: Spec


class Order(Record, Generic[Spec], frozen=True):
    id: UUID
    job: str
    scope: str
    library_id: UUID | None
    tasks: Sequence[Task[Spec]]


class FileSpec(Record, frozen=True, kw_only=True):
    node: str  # The node that owns the file.
    location: str  # Its encoded absolute path there.


class Job(msgspec.Struct, Generic[Spec], frozen=True, kw_only=True, eq=False):
    name: str
    version: int  # Raising it reruns the job everywhere.
    stage: Stage
    spec: type[Spec]
    result: type[Results]
    # What its subjects are: file kinds, item types, "artifact" or "run".
    about: tuple[str, ...]
    scope: Literal["directory", "node", "any"] = "directory"
    library_types: tuple[LibraryType, ...] = get_args(LibraryType)
    tasks_per_order: int = 100
    open_orders: int = 3  # Per library and scope. Few, so that new work never queues behind old.
    runs_last: bool = False  # Waits for the node's other analysis.


class WorkParked(Fact, frozen=True, kw_only=True, tag="work_parked.v1"):
    """Tasks that passing faults kept from finishing. Each outcome's error says why."""

    job: str
    outcomes: Sequence[Outcome[None]]


class WorkRetried(Fact, frozen=True, kw_only=True, tag="work_retried.v1"):
    job: str | None = None
    subject_ids: Sequence[UUID] | None = None


class ArtifactsLost(Fact, frozen=True, kw_only=True, tag="artifacts_lost.v1"):
    node: str
    artifacts: Sequence[str]


def node_scope(node: str) -> str:
    return f"node-{node}"
