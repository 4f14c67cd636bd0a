"""Reading the command line. Only the command that is asked for is imported, to start quickly."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from shelflist_cli import commands
from shelflist_cli.terminal import say, warn

_DESCRIPTION = "Scan media folders into a catalog for players."
_FIRST_STEPS = """\
Begin with `shelflist up --demo`, or with `shelflist up --movies PATH` for your own.

`shelflist COMMAND --help` describes a command."""


class _Paragraphs(argparse.HelpFormatter):
    def _fill_text(self, text: str, width: int, indent: str) -> str:
        fill = super()._fill_text
        return "\n\n".join(fill(paragraph, width, indent) for paragraph in text.split("\n\n"))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        warn(f"{message}. See `{self.prog} --help`.")
        sys.exit(2)


def parse(words: Sequence[str]) -> argparse.Namespace:
    """Return the arguments, with the command as `run` and an absolute `data`."""
    if words and words[0] == "--version":
        _show_version()
    if not words or words[0] == "help":
        words = [*words[1:], "--help"]
    parser = _Parser("shelflist", None, _DESCRIPTION, _FIRST_STEPS, formatter_class=_Paragraphs)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    _add_data_option(parser)
    _add_commands(parser, _command_in(words))
    arguments, strays = parser.parse_known_args(words)
    if strays:
        arguments.parser.error(f"Unexpected on this command line: {' '.join(strays)}")
    arguments.data = _data_folder(arguments)
    return arguments


def _show_version() -> NoReturn:
    from importlib.metadata import version

    say(f"shelflist {version('shelflist')}")
    sys.exit(0)


def _command_in(words: Sequence[str]) -> str | None:
    first = next(iter(words[2:] if words[0] == "--data" else words), "-")
    return None if first.startswith("-") else first


def _add_commands(parser: argparse.ArgumentParser, wanted: str | None) -> None:
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if wanted and wanted not in names:
        guess = "".join(f"; the nearest is {it!r}" for it in get_close_matches(wanted, names, 1))
        parser.error(f"There is no command {wanted!r}{guess}")
    choices = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name in [wanted] if wanted else names:
        module = import_module(f"{commands.__name__}.{name}")
        summary = str(module.__doc__).partition("\n")[0]
        command = choices.add_parser(
            name, help=summary, description=module.__doc__, formatter_class=_Paragraphs
        )
        command.set_defaults(run=module.run, parser=command)
        if configure := getattr(module, "configure", None):
            configure(command)
        _add_data_option(command)


def _add_data_option(parser: argparse.ArgumentParser) -> None:
    """Add it to a command and to that command's own subcommands, so that it can stand anywhere."""
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        default=argparse.SUPPRESS,
        help="the data directory (default: $SHELFLIST_DATA, else your user's)",
    )
    for action in parser._actions:
        for subcommand in set(action.choices.values()) if isinstance(action.choices, dict) else ():
            _add_data_option(subcommand)


def _data_folder(arguments: argparse.Namespace) -> Path:
    chosen = getattr(arguments, "data", None) or os.environ.get("SHELFLIST_DATA")
    if not chosen:
        import platformdirs

        chosen = platformdirs.user_data_dir("shelflist")
    return Path(os.path.abspath(os.path.expanduser(chosen)))
