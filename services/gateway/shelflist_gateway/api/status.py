"""Libraries, and how their work stands. Whatever can name a path on the server is for admins."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

import strawberry

from shelflist_catalog import libraries, status
from shelflist_gateway.api.enums import LibraryType
from shelflist_gateway.api.fields import BigInt, about, field
from shelflist_gateway.api.reader import Reader
from shelflist_gateway.api.records import Wrapper


def _for_admins(
    name: str, graphql_type: object, description: str, show: Callable[[Any], object] = lambda it: it
) -> Any:
    def resolve(root: Wrapper[object]) -> object:
        root.reader.require_admin()
        return show(getattr(root.record, name))

    return strawberry.field(
        resolve, description=f"{description} For admins.", graphql_type=graphql_type
    )


@strawberry.type(description="What a walk found.")
class Report:
    folders: int = about("How many it listed.")
    files: int = about("How many it listed.")
    changed: int = about("Files that are new or different.")
    removed: int = about("Files that are gone.")
    held_back: int = about("Files that seem gone, and stay until a scan accepts removals.")
    offline: bool = about("Whether the volume was away.")
    cancelled: bool = about("Whether a person ended it.")
    problem: str | None = about("Why the walk is incomplete, and what to do.")


@strawberry.type(description="One walk of one directory.")
class Run:
    id: strawberry.ID = about("As the mutation that started it returned.")
    library_id: strawberry.ID = about("The library walked.")
    directory_id: strawberry.ID = about("The directory walked.")
    trigger: str = about("What started it.")
    folder: str = about("From the directory's root; empty for all of it.")
    started_at: datetime = about("When it was asked for.")
    finished_at: datetime | None = about("Null while it runs. Analysis may go on after it.")
    report: Report | None = about("Null while it runs.")


@strawberry.type(description="One root folder of a library.")
class Directory:
    id: strawberry.ID = about("Lasts through a move.")
    node: str = about("The machine that has it.")
    root: str = about("Its path there.")
    walking: bool = about("Whether a run is open.")
    last_run: Run | None = about("The latest that finished.")


@strawberry.type(description="A collection of one type of media.")
class Library(Wrapper[libraries.Library]):
    id: strawberry.ID = about("Never reused.")
    name: str = about("By default, its folder's.")
    type: LibraryType = about("What it holds.")
    directories = _for_admins("directories", list[Directory], "Its root folders.")


@strawberry.type(description="A number of tasks of one job.")
class JobCount:
    job: str = about("Such as `probe` or `crop`.")
    count: int = about("How many tasks.")


@strawberry.type(description="Tasks that cannot be done now.")
class Blocked:
    job: str = about("Such as `subtitles`.")
    count: int = about("How many tasks.")
    reason: str = about("Why, and what would help.")


@strawberry.type(description="Something that a service wants known.")
class Condition:
    topic: str = about("What it is about.")
    message: str = about("The cause and the remedy.")


def _conditions(description: str) -> Any:
    def show(by_topic: Mapping[str, str]) -> list[Condition]:
        return [Condition(topic=topic, message=text) for topic, text in by_topic.items()]

    return _for_admins("conditions", list[Condition], description, show)


@strawberry.type(description="How far the work on a library has got.")
class LibraryStatus(Wrapper[status.LibraryStatus]):
    id: strawberry.ID = about("The library's.")
    name: str = about("The library's.")
    phase: str = about(
        "Scanning, Probing, Analyzing, Enriching, Paused, Ready, Incomplete, Offline or Departing."
    )
    titles: int = about("Its movies, shows, albums, books or comic series.")
    unidentified: int = about("Titles of which only a name is known.")
    waiting: int = about("Titles with candidates to choose from.")
    removed_last_sweep: int = about("Files that the latest walks found gone.")
    held_back: int = about("Files that seem gone, and stay until a scan accepts removals.")
    problems = _for_admins("problems", list[str], "Why walks were incomplete.")
    blocked = _for_admins("blocked", list[Blocked], "What waits for a person.")
    conditions = _conditions("Messages about this library.")
    directories = _for_admins("directories", list[Directory], "Its roots, with their runs.")

    @field
    def gaps(self) -> list[JobCount]:
        """What is left to do."""
        return _counts(self.record.gaps)

    @field
    def failed(self) -> list[JobCount]:
        """Files that could not be read."""
        return _counts(self.record.failed)


@strawberry.type(description="The record that the catalog is made from.")
class Log:
    facts: BigInt = about("How many the catalog holds.")
    bytes: BigInt = about("Their size.")
    halted: str | None = about("Why the catalog has stopped following the log, if it has.")


@strawberry.type(description="A source of metadata.")
class Provider:
    name: str = about("Such as `TMDB`.")
    state: str = about("`on`, `off` or `paused`.")
    message: str | None = about("How to turn it on, or why it is paused.")


@strawberry.type(description="How the work stands.")
class Status(Wrapper[status.Status]):
    log = _for_admins("log", Log, "The log's size.")
    dead = _for_admins("dead", int, "How many tasks are parked.")
    conditions = _conditions("Messages about no one library.")
    providers = _for_admins("providers", list[Provider], "Which are asked.")
    nodes = _for_admins("nodes", list[str], "The machines that have ever joined.")

    @field
    def libraries(self) -> list[LibraryStatus]:
        """Those that the token sees."""
        seen = (it for it in self.record.libraries if self.reader.token.sees(it.id))
        return [LibraryStatus.of(it, self.reader) for it in seen]


@strawberry.type(description="A task that passing faults kept from finishing.")
class ParkedTask:
    subject_id: strawberry.ID = about("The file or item.")
    subject: str = about("Its path or title.")
    job: str = about("What was to be done.")
    library_id: strawberry.ID | None = about("Its library.")
    reason: str = about("The last fault.")
    parked_at: datetime = about("When it was given up.")


async def read_status(reader: Reader) -> status.Status:
    return await status.read_status(reader.context.catalog, await reader.context.catalog_built())


def _counts(by_job: Mapping[str, int]) -> list[JobCount]:
    return [JobCount(job=job, count=count) for job, count in by_job.items()]
