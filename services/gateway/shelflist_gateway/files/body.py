"""An open file that is ready to be sent."""

from typing import BinaryIO, NamedTuple


class Body(NamedTuple):
    file: BinaryIO
    span: range  # The part of the file that is the body.
    media_type: str
    etag: str
