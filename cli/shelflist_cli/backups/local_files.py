"""Putting a backup's settings, admin token and node id into the new data directory."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from shelflist_cli.backups.taking import Origin
from shelflist_cli.embedded.files import write_private
from shelflist_media.text import decode_text
from shelflist_runtime.errors import ShelflistError
from shelflist_runtime.settings_sources import FILE_NAME, load_settings

# These describe the former servers. Restored, they would point the new instance at the old log.
_SERVER_SETTING = r"(?:nats_\w+|database_url|stream_replicas)"
_SERVER_LINE = re.compile(
    rf"""(?<![^\r\n])(?=[ \t]*["']?{_SERVER_SETTING}["']?[ \t]*=)""", re.IGNORECASE
)
_SERVER_VARIABLE = re.compile(f"SHELFLIST_{_SERVER_SETTING}", re.IGNORECASE)


def put_back_files(data: Path, files: Mapping[str, bytes], origin: Origin) -> list[str]:
    """Write the files, and return what the operator must still see to."""
    advice: list[str] = []
    try:
        for name, contents in files.items():
            if name == FILE_NAME:
                advice += _put_back_settings(data / name, decode_text(contents))
            else:
                write_private(data / name, decode_text(contents), durable=True)
    except OSError as error:
        raise ShelflistError(
            f"Cannot write in {data}: {error.strerror}. Mend that, and restore again."
        ) from error
    return [*advice, *_missing_settings(data, origin)]


def _put_back_settings(path: Path, text: str) -> Iterator[str]:
    text, servers = _SERVER_LINE.subn("# ", text)
    if path.exists() and decode_text(path.read_bytes()) != text:
        path = path.with_name(f"{path.name}.restored")
        yield f"Your {FILE_NAME} was kept. Copy what you need from the backup's, in {path}."
    write_private(path, text, durable=True)
    if servers:
        yield f"The former servers' settings are commented out in {path}."


def _missing_settings(data: Path, origin: Origin) -> Iterator[str]:
    if variables := [name for name in origin.variables if not _SERVER_VARIABLE.fullmatch(name)]:
        yield f"A backup holds no variables. Set these as they were: {', '.join(variables)}."
    try:
        node = load_settings(data).node
    except ShelflistError as error:
        yield str(error)
    else:
        if node != origin.node:
            yield (
                f"The backup is of node {origin.node}, and this is {node}. "
                f'To take over its libraries, put node = "{origin.node}" in {FILE_NAME}.'
            )
