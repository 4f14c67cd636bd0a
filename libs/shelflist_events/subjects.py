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
    kind, _version = str(fact.__struct_config__.tag).split(".")
    return f"fact.{fact.library_id or 'all'}.{kind}"


def answer_subject(answer: Answer) -> str:
    return f"answer.{answer.provider}.{answer.record}"


def work_subject(job: str, scope: str) -> str:
    return f"work.{job}.{scope}"
