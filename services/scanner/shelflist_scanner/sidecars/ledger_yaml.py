"""One of liken's YAML files as a typed value, within limits on size, nesting and aliases."""

import re
from typing import TypeVar

import msgspec
import yaml

from shelflist_events.text import clean_name
from shelflist_media.errors import BadMediaError
from shelflist_media.text import decode_text

MAX_LEDGER_BYTES = 2 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 100_000  # Arrivals for 15,000 files, and a second of parsing.

Shape = TypeVar("Shape")


class _TextLoader(yaml.CBaseLoader):
    """Leaves each value as text, so that the title 1917 and the role "No" stay what they are."""


_NULL_TAG = "tag:yaml.org,2002:null"
_TextLoader.add_implicit_resolver(_NULL_TAG, re.compile("(?:~|null|)$"), ["~", "n", ""])
_TextLoader.add_constructor(_NULL_TAG, lambda loader, node: None)


def load_yaml(name: str, contents: bytes, shape: type[Shape]) -> Shape:
    """Return the file as `shape`, or raise `BadMediaError` with its name and the cause."""
    check_size(name, contents)
    text = decode_text(contents).rstrip("\x00\x1a")
    try:
        _check_structure(name, text)
        return msgspec.convert(yaml.load(text, _TextLoader) or {}, shape, strict=False)
    except yaml.MarkedYAMLError as error:
        raise malformed(name, f"{error.problem}{_place(error, text)}") from error
    except (yaml.YAMLError, msgspec.ValidationError, UnicodeError) as error:
        raise malformed(name, str(error)) from error


def check_size(name: str, contents: bytes) -> None:
    if len(contents) > MAX_LEDGER_BYTES:
        raise malformed(name, f"it is larger than {MAX_LEDGER_BYTES // 2**20} MiB")


def malformed(name: str, cause: str) -> BadMediaError:
    return BadMediaError(
        f"Cannot read {clean_name(name)}: {clean_name(cause, 300)}. "
        "Correct the file, or remove it so that liken writes it again."
    )


def _place(error: yaml.MarkedYAMLError, text: str) -> str:
    """Quote the line at fault, so that a tab or a no-break space in it shows."""
    if error.problem_mark is None:
        return ""
    index = error.problem_mark.line
    line = "".join(text.splitlines()[index : index + 1])
    return f" on line {index + 1}, {line[:60]!r}"


def _check_structure(name: str, text: str) -> None:
    """Measure the file from its events, before the loader's recursion in C gets to see it."""
    size = 0
    sizes_by_anchor: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for count, event in enumerate(yaml.parse(text, _TextLoader)):
        if count > MAX_VALUES:
            raise malformed(name, f"it holds more than {MAX_VALUES:,} keys and values")
        if isinstance(event, yaml.ScalarEvent):
            sizes_by_anchor[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = open_collections.pop()
            sizes_by_anchor[anchor] = size - size_before
        elif isinstance(event, yaml.AliasEvent):
            size += sizes_by_anchor.get(event.anchor, 0)
        if len(open_collections) > MAX_DEPTH:
            raise malformed(name, f"it nests more than {MAX_DEPTH} deep")
        if size > MAX_LEDGER_BYTES:
            raise malformed(name, f"its aliases expand past {MAX_LEDGER_BYTES // 2**20} MiB")
