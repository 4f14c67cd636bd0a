"""The errors that people see. Each message gives the cause and the remedy, on one line."""


class ShelflistError(Exception):
    exit_status = 1


class UsageError(ShelflistError):
    """The command line, a request or the settings are wrong."""

    exit_status = 2


class IncompleteWalkError(ShelflistError):
    exit_status = 3


class HaltError(ShelflistError):
    """Going on could harm the catalog, and a restart would not help."""

    exit_status = 78
