"""The entry point. It imports only the command that is asked for, to start quickly."""

import argparse
import errno
import gc
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from shelflist_cli import commands
from shelflist_cli.embedded.errors import ServiceRefusedError
from shelflist_cli.terminal import warn
from shelflist_runtime.errors import ShelflistError

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        warn(f"{message}. See `{self.prog} --help`.")
        sys.exit(2)


def main() -> NoReturn:
    try:
        gc.disable()  # Imports make no garbage, and looking for it costs a tenth of their time.
        arguments = _parser(sys.argv[1:]).parse_args()
        gc.freeze()
        gc.enable()
        arguments.data = _data_folder(arguments)
        status = arguments.run(arguments)
        sys.stdout.flush()
    except ShelflistError as error:
        if not isinstance(error, ServiceRefusedError):  # That service has said why.
            warn(str(error))
        status = error.exit_status
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:  # As with `shelflist export | head`.
        _discard_output()
        status = 0
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _discard_output()
        warn(f"Cannot write {error.filename or 'the output'}: {error.strerror}. Free some space.")
        status = 1
    sys.exit(status)


def _discard_output() -> None:
    """Python would try again to write it on leaving, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="shelflist", description="Scan media folders into a catalog for players.")
    choices = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    _add_data_option(parser)
    for name in [word for word in words[:1] if word in names] or names:
        module = import_module(f"{commands.__name__}.{name}")
        summary = str(module.__doc__).partition("\n")[0]
        command = choices.add_parser(name, help=summary, description=module.__doc__)
        command.set_defaults(run=module.run)
        if configure := getattr(module, "configure", None):
            configure(command)
        _add_data_option(command)
    return parser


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
