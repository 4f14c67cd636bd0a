"""What can go wrong in starting and keeping an instance."""

from pathlib import Path

from shelflist_runtime.errors import ShelflistError


class MissingProgramError(ShelflistError):
    def __init__(self, name: str, install_command: str) -> None:
        super().__init__(f"{name} is not installed. Install it with: {install_command}")


class ServerError(ShelflistError):
    """A private server cannot be started or stopped."""


class DataDirectoryError(ShelflistError):
    def __init__(self, data_dir: Path, cause: str) -> None:
        super().__init__(
            f"Cannot use the data directory {data_dir}: {cause}. "
            "Correct that, or choose another with --data."
        )


class AlreadyUpError(ShelflistError):
    def __init__(self, data_dir: Path) -> None:
        super().__init__(
            f"Shelflist is already up on {data_dir}. To add a library to it, use `shelflist scan`. "
            "Otherwise stop it first, or choose another directory with --data."
        )


class ServiceRefusedError(ShelflistError):
    """A service will not run, and has already told the user why."""

    def __init__(self, label: str, exit_status: int) -> None:
        super().__init__(f"Stopped, because {label} cannot run: see the line above.")
        self.exit_status = exit_status
