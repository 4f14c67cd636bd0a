"""How a command gets a running instance. Enter these on the main thread, outside the event loop.

Inside either context, SIGTERM and SIGHUP raise KeyboardInterrupt as Ctrl-C does. If the instance
fails, the body is interrupted likewise and the context raises the ShelflistError that says why.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from shelflist_cli.embedded.directory import Directory
from shelflist_cli.embedded.errors import DataDirectoryError
from shelflist_cli.embedded.host import QUIETLY, Host, HostCommand
from shelflist_cli.embedded.signals import StopSignals
from shelflist_cli.embedded.supervisor import Servers, Supervisor

__all__ = ["Servers", "Supervisor", "own_instance", "use_instance"]

# `up` restarts a crashing process for ever; a command that someone waits for gives up.
_COMMAND_CRASH_LIMIT = 6


@contextmanager
def use_instance(
    data_dir: Path,
    outside_nats_url: str | None,
    outside_database_url: str | None,
    hosts: Sequence[Sequence[str]],
    *,
    command: HostCommand = QUIETLY,
) -> Iterator[Servers]:
    """Use the directory's instance, running whatever it lacks for as long as the body lasts."""
    with _take_part(
        data_dir, outside_nats_url, outside_database_url, hosts, command, owner=False
    ) as supervisor:
        yield supervisor.servers


@contextmanager
def own_instance(
    data_dir: Path,
    outside_nats_url: str | None,
    outside_database_url: str | None,
    hosts: Sequence[Sequence[str]],
    *,
    command: HostCommand,
) -> Iterator[Supervisor]:
    """Run the directory's instance, as `up` does, once other commands have finished with it."""
    with (
        _take_part(
            data_dir, outside_nats_url, outside_database_url, hosts, command, owner=True
        ) as supervisor,
        suppress(KeyboardInterrupt),
    ):  # Being stopped is how `up` ends well.
        yield supervisor


@contextmanager
def _take_part(
    data_dir: Path,
    nats_url: str | None,
    database_url: str | None,
    hosts: Sequence[Sequence[str]],
    command: HostCommand,
    *,
    owner: bool,
) -> Iterator[Supervisor]:
    signals = StopSignals()
    with ExitStack() as cleanup:
        cleanup.callback(signals.restore)
        signals.install()
        try:
            with _blaming(data_dir):
                directory = Directory(data_dir.absolute())
                cleanup.callback(directory.leave)
                if owner:
                    directory.own()
                servers = directory.enter(nats_url, database_url)
                supervisor = Supervisor(
                    servers,
                    directory.private,
                    hosts,
                    partial(_host, command, directory.path, servers),
                    directory.run_folder,
                    crash_limit=None if owner else _COMMAND_CRASH_LIMIT,
                )
                cleanup.callback(supervisor.stop)
                supervisor.start()
                directory.admit_others()
            with _raising_failure(supervisor):
                yield supervisor
        finally:
            signals.disarm()


def _host(command: HostCommand, data_dir: Path, servers: Servers, names: Sequence[str]) -> Host:
    variables = {
        "SHELFLIST_NATS_URL": servers.nats_url,
        "SHELFLIST_DATABASE_URL": servers.database_url,
    }
    return Host(f"the process of {', '.join(names)}", command(names, data_dir), variables)


@contextmanager
def _blaming(data_dir: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise DataDirectoryError(data_dir, f"{error.filename} is not a folder") from error
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise DataDirectoryError(data_dir, f"{error.strerror}{where}") from error


@contextmanager
def _raising_failure(supervisor: Supervisor) -> Iterator[None]:
    """Put the instance's failure in place of whatever it made the body raise."""
    try:
        yield
    finally:
        if supervisor.failure:
            raise supervisor.failure from None
