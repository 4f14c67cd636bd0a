"""Say what a file or folder became, by which rule and source, or why it was skipped."""

import argparse
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import msgspec

from shelflist_actions.explanations import Explanation, Finding, explain
from shelflist_catalog.explanations import ExplainedFile, ExplainedItem, FolderContents, JobState
from shelflist_catalog.libraries import read_libraries
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say
from shelflist_events.text import decode_path
from shelflist_runtime.context import Context

_VALUE_CHARS = 100
_ITEMS_IN_FULL = 3  # A folder with more only names them.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="from here, or from a library's root")
    parser.add_argument("--json", action="store_true", help="print one JSON object, uncut")


def run(arguments: argparse.Namespace) -> int:
    explanation = in_session(arguments, PROJECTOR, partial(_explain, arguments.path))
    if arguments.json:
        say(json.dumps(msgspec.to_builtins(explanation)))
        return 0
    for finding in explanation.findings:
        for line in _lines(explanation.path, finding):
            say(line)
    return 0


async def _explain(path: str, context: Context) -> Explanation:
    await context.caught_up(patience_s=1)
    here = await explain(context, os.path.abspath(path))
    if os.path.isabs(path) or here.findings[0].verdict != "outside":
        return here
    for library in await read_libraries(context.catalog):
        for directory in library.directories:
            there = await explain(context, os.path.join(decode_path(directory.root), path))
            if there.findings[0].verdict not in ("missing", "outside"):
                return there
    return here


def _lines(path: str, finding: Finding) -> Iterator[str]:
    yield f"{path}: {finding.verdict}" + (
        f" (library {finding.library})" if finding.library else ""
    )
    if finding.reason:
        yield f"  {finding.reason}"
    if finding.file:
        yield from _file_lines(finding.file)
    if finding.folder:
        yield from _folder_lines(finding.folder)
    for skip in finding.skipped:
        yield f"  skipped {skip.path}: {skip.reason}"
    is_shelf = finding.folder and len(finding.items) > _ITEMS_IN_FULL
    for item in finding.items:
        yield from islice(_item_lines(item), 1 if is_shelf else None)


def _file_lines(file: ExplainedFile) -> Iterator[str]:
    yield f"file {file.id}: {file.kind}" + (f", {file.role}" if file.role else "")
    yield f"  rule: {file.rule}"
    for name, value in file.details.items():
        yield f"  {name}: {_brief(value)}"
    if file.error:
        yield f"  error: {file.error}"
    yield from _job_lines(file.jobs)


def _folder_lines(folder: FolderContents) -> Iterator[str]:
    yield f"  files: {_counts(folder.files | ({'swept': folder.swept} if folder.swept else {}))}"
    if folder.rules:
        yield f"  rules: {_counts(folder.rules)}"


def _item_lines(item: ExplainedItem) -> Iterator[str]:
    yield f"{item.type} {item.id}: {item.title}" + (" (unidentified)" if item.unidentified else "")
    for it in item.values:
        yield f"  {it.field}: {_brief(it.value)}  [{it.source}]"
    if item.sidecars:
        yield f"  described by: {_brief(item.sidecars)}"
    yield from _job_lines(item.jobs)


def _job_lines(jobs: Sequence[JobState]) -> Iterator[str]:
    for it in jobs:
        detail = it.reason or (_brief(it.value) if it.value else "")
        yield f"  job {it.job}: {it.state}" + (f": {detail}" if detail else "")


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items())


def _brief(value: object) -> str:
    match value:
        case list():
            names = (it.get("name", it) if isinstance(it, dict) else it for it in value)
            text = ", ".join(map(_brief, names))
        case dict():
            text = " ".join(f"{name}={_brief(it)}" for name, it in value.items() if it != {})
        case _:
            text = " ".join(str(value).removesuffix(".0").split())
    return text if len(text) <= _VALUE_CHARS else f"{text[:_VALUE_CHARS]}…"
