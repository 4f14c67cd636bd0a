"""Check that this machine has what Shelflist needs, and say how to get the rest."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from shelflist_cli.embedded.directory import check_owner
from shelflist_cli.embedded.errors import DataDirectoryError
from shelflist_cli.embedded.programs import NATS_SERVER, POSTGRESQL, Package, Program, version_of
from shelflist_cli.held_up import held_up_subtitles
from shelflist_media.tesseract import installed_models
from shelflist_runtime.errors import UsageError
from shelflist_runtime.settings import Settings
from shelflist_runtime.settings_sources import FILE_NAME, load_settings

TESSERACT = Program(name="Tesseract", apt="tesseract-ocr", brew="tesseract", executable="tesseract")
LANGUAGES = Package(name="OCR languages", apt="tesseract-ocr-eng", brew="tesseract-lang")
LIBARCHIVE = Package(name="libarchive", apt="libarchive-tools", brew="libarchive")
_LEAST_FREE_BYTES = 200_000_000  # An empty catalog with its write-ahead log, and room to start.


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "optional", "problem"]
    subject: str
    detail: str


def run(arguments: argparse.Namespace) -> int:
    settings, settings_finding = _settings(arguments.data)
    findings = [
        Finding("ok", "Python", _dotted(sys.version_info[:3])),
        _server(NATS_SERVER, "nats_url", settings.nats_url),
        _server(POSTGRESQL, "database_url", settings.database_url),
        *_tesseract(),
        _libarchive(),
        _data_directory(arguments.data.absolute()),
        settings_finding,
    ]
    if (arguments.data / "cache").is_dir() and all(it.verdict != "problem" for it in findings):
        findings += [Finding("optional", "Subtitles", it) for it in held_up_subtitles(settings)]
    for finding in findings:
        print(f"{finding.verdict:<9}{finding.subject:<16}{finding.detail}")
    return int(any(finding.verdict == "problem" for finding in findings))


def _settings(data_dir: Path) -> tuple[Settings, Finding]:
    try:
        settings = load_settings(data_dir)
    except UsageError as error:
        return Settings(), Finding("problem", "Settings", str(error))
    path = data_dir / FILE_NAME
    detail = str(path) if path.exists() else f"the defaults; {path} may change them"
    return settings, Finding("ok", "Settings", detail)


def _server(program: Program, setting: str, outside_url: str | None) -> Finding:
    if outside_url:
        return Finding("ok", program.name, f"not needed, since `{setting}` is set")
    remedy = f"Install it with: {program.install_command}"
    path = program.find()
    if path is None:
        return Finding("problem", program.name, f"missing. {remedy}")
    version = version_of(path)
    found = f"{_dotted(version) or 'unknown version'} at {path}"
    if version < program.floor:
        needed = f"{_dotted(program.floor)} or newer is needed"
        return Finding("problem", program.name, f"{found}, but {needed}. {remedy}")
    return Finding("ok", program.name, found)


def _tesseract() -> Iterator[Finding]:
    purpose = "to turn picture subtitles into text"
    path = TESSERACT.find()
    if path is None:
        yield _optional(TESSERACT, purpose)
        return
    yield Finding("ok", TESSERACT.name, f"{_dotted(version_of(path))} at {path}")
    if models := installed_models():
        yield Finding("ok", LANGUAGES.name, ", ".join(models))
    else:
        yield _optional(LANGUAGES, purpose)


def _libarchive() -> Finding:
    try:
        from libarchive import ffi
    except (OSError, AttributeError, TypeError):  # How the binding fails without its library.
        return _optional(LIBARCHIVE, "to read RAR and 7z comics")
    number = ffi.version_number()
    version = number // 1_000_000, number // 1000 % 1000, number % 1000
    return Finding("ok", LIBARCHIVE.name, _dotted(version))


def _optional(package: Package, purpose: str) -> Finding:
    detail = f"missing, and needed {purpose}. Install it with: {package.install_command}"
    return Finding("optional", package.name, detail)


def _data_directory(data_dir: Path) -> Finding:
    try:
        free = _free_bytes_if_usable(data_dir)
    except OSError as error:
        cause = error.strerror or str(error)
        return Finding("problem", "Data directory", str(DataDirectoryError(data_dir, cause)))
    except DataDirectoryError as error:
        return Finding("problem", "Data directory", str(error))
    return Finding("ok", "Data directory", f"{data_dir}, {free / 1e9:.1f} GB free")


def _free_bytes_if_usable(data_dir: Path) -> int:
    """Try out the directory, or the folder it would be made in, and leave nothing behind."""
    check_owner(data_dir)
    nearest = next(path for path in (data_dir, *data_dir.parents) if path.exists())
    with tempfile.TemporaryDirectory(dir=nearest) as trial:
        if os.stat(trial).st_mode & 0o077:
            raise DataDirectoryError(data_dir, "its file system cannot keep a folder private")
    free = shutil.disk_usage(nearest).free
    if free < _LEAST_FREE_BYTES:
        raise DataDirectoryError(data_dir, f"only {free // 1_000_000} MB are free")
    return free


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
