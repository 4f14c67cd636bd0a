"""Checking a library's options before they become a fact."""

from datetime import UTC, datetime

import msgspec
from cronsim import CronSim, CronSimError

from shelflist_events.libraries import LibraryOptions
from shelflist_runtime.errors import UsageError


def checked_options(given: LibraryOptions) -> LibraryOptions:
    fields = {name: getattr(given, name) for name in LibraryOptions.__struct_fields__}
    return msgspec.structs.replace(
        LibraryOptions(**fields),
        schedule=_schedule(given.schedule.strip()),
        subtitle_languages=tuple(
            checked_language("subtitle_languages", it) for it in given.subtitle_languages
        ),
    )


def _schedule(text: str) -> str:
    try:
        if text:
            CronSim(text, datetime.now(UTC))
    except CronSimError as error:
        raise UsageError(
            f'The schedule {text!r} is wrong: {error}. Write five cron fields, such as "0 * * * *".'
        ) from error
    return text


def checked_language(field: str, text: str) -> str:
    from shelflist_naming.languages import language_tag  # Most commands need no language data.

    if not (tag := language_tag(text)):
        raise UsageError(f"{field} holds {text!r}. Write codes such as en, nl or pt-BR.")
    return tag
