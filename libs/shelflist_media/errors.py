"""How a media parser says that a file is bad."""


class BadMediaError(Exception):
    """The file's contents are at fault: this is a result, and is not tried again.

    An `OSError` is not: it is a passing fault of the volume, and is retried.
    """
