"""The entry point, which turns every expected failure into one line and an exit status."""

import errno
import gc
import os
import sys
from typing import NoReturn

from shelflist_cli.embedded.errors import ServiceRefusedError
from shelflist_cli.parsing import parse
from shelflist_cli.terminal import warn
from shelflist_runtime.errors import ShelflistError

_INTERRUPTED = 130


def main() -> NoReturn:
    try:
        gc.disable()  # Imports make no garbage, and looking for it costs a tenth of their time.
        arguments = parse(sys.argv[1:])
        gc.freeze()
        gc.enable()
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
