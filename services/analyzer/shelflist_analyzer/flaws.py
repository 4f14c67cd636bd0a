"""Files that can be described, but not played or opened in full."""

from typing import Any

from msgspec.structs import replace

from shelflist_events.base import Outcome
from shelflist_events.work import Task
from shelflist_media.sandbox_protocol import Reply
from shelflist_runtime.file_jobs import FileHandler, SomeFileSpec


class FlawReporter(FileHandler[SomeFileSpec]):
    """Makes a value's `flaw` its outcome's error: the file is reported, and keeps its tags."""

    def _outcome(self, task: Task[SomeFileSpec], reply: Reply) -> Outcome[Any]:
        outcome = super()._outcome(task, reply)
        flaw = outcome.value and outcome.value.flaw
        return replace(outcome, error=flaw) if flaw else outcome
