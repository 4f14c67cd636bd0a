"""Reading settings from `shelflist.toml` and the environment, which overrides it."""

import difflib
import os
import re
import sys
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec.inspect import CollectionType, DictType, type_info

from shelflist_events.items import LibraryType
from shelflist_media.text import decode_text
from shelflist_runtime.errors import UsageError
from shelflist_runtime.settings import LibrarySettings, Settings

FILE_NAME = "shelflist.toml"
_PREFIX = "SHELFLIST_"


def load_settings(data: Path, environment: Mapping[str, str] = os.environ) -> Settings:
    path = data / FILE_NAME
    from_file = _read_file(path)
    _convert(from_file, str(path))
    settings = _convert(from_file | _read_environment(environment), f"the {_PREFIX} variables")
    return msgspec.structs.replace(settings, data=data)


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = _lower_keys(tomllib.loads(re.sub("\r\n?", "\n", decode_text(path.read_bytes()))))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    if "data" in values:
        raise UsageError(f"{path} cannot set `data`. Use --data or {_PREFIX}DATA instead.")
    tables = values.get("libraries")
    for table in tables if isinstance(tables, list) else ():
        if isinstance(table, dict):
            _anchor_paths(table, ["paths"], path.parent)
    _anchor_paths(values, get_args(LibraryType), path.parent)
    return dict(values)


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    """Setting names ignore case; the keys of a table that a setting holds are data."""
    return {
        name.lower(): [_lower_keys(it) if isinstance(it, dict) else it for it in value]
        if isinstance(value, list)
        else value
        for name, value in table.items()
    }


def _anchor_paths(table: dict[str, Any], names: Collection[str], folder: Path) -> None:
    """Accept one path for a list, and read relative paths from the file's own folder."""
    for name in table.keys() & names:
        paths = table[name] if isinstance(table[name], list) else [table[name]]
        table[name] = [
            str(folder / os.path.expanduser(path)) if isinstance(path, str) and path else path
            for path in paths
        ]


def _read_environment(environment: Mapping[str, str]) -> dict[str, object]:
    fields = {field.name: field.type for field in msgspec.structs.fields(Settings)}
    values: dict[str, object] = {}
    for variable, text in environment.items():
        name = variable.removeprefix(_PREFIX).lower()
        if not variable.startswith(_PREFIX) or not text or name == "data":
            continue
        if name in fields:
            values[name] = _from_text(name, fields[name], text)
        elif meant := difflib.get_close_matches(name, fields, 1, cutoff=0.8):
            raise UsageError(
                f"Unknown setting {variable}. Did you mean {_PREFIX}{meant[0].upper()}?"
            )
        else:  # Not fatal, because Kubernetes sets variables that start with a service's name.
            print(f"shelflist: {variable} is not a setting, and is ignored.", file=sys.stderr)
    return values


def _from_text(name: str, annotation: object, text: str) -> object:
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if name in get_args(LibraryType):
        return [path for path in text.split(os.pathsep) if path]
    match type_info(annotation):
        case DictType():
            return dict(part.partition("=")[::2] for part in parts)
        case CollectionType():
            return parts
    return text.strip()


def _convert(values: Mapping[str, object], origin: str) -> Settings:
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        if unknown := re.search(r"unknown field `(.*?)`", str(error), re.DOTALL):
            known = Settings.__struct_fields__ + LibrarySettings.__struct_fields__
            meant = difflib.get_close_matches(unknown[1], set(known) - {unknown[1]}, 1)
            remedy = f"Did you mean {meant[0]!r}?" if meant else "Remove it; see docs/settings.md."
            raise UsageError(f"Unknown setting {unknown[1]!r} in {origin}. {remedy}") from error
        cause = str(error).replace("`$.", "`")
        raise UsageError(f"Wrong setting in {origin}: {cause}. See docs/settings.md.") from error
