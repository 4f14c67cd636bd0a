"""Where each message travels."""

from uuid import UUID

from shelflist_events.base import Answer, Fact

FACTS = "FACTS"
ANSWERS = "ANSWERS"
WORK = "WORK"

# Core NATS, never stored.
APPENDED = "notice.appended"
COMMITTED = "notice.committed"
LIBRARIES_CHANGED = "notice.libraries"


def rebuild_subject(generation: UUID) -> str:
    """Asks to replace one generation of the catalog, so asking again is harmless."""
    return f"request.rebuild.{generation}"


def fact_subject(fact: Fact) -> str:
    return kind_subject(fact.library_id, type(fact))


def kind_subject(library_id: UUID | None, kind: type[Fact]) -> str:
    name, _version = str(kind.__struct_config__.tag).split(".")
    return f"fact.{library_id or 'all'}.{name}"


def answer_subject(answer: Answer) -> str:
    return f"answer.{answer.provider}.{answer.record}"


def work_subject(job: str, scope: str) -> str:
    return f"work.{job}.{scope}"
