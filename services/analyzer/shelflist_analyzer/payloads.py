"""A media file's bytes, past the ID3 tag that taggers put before any kind of stream."""

import os
from typing import BinaryIO

_HEAD_BYTES = 256


class Payload:
    """Reads by offset, which leaves the file's position alone for its parser."""

    def __init__(self, file: BinaryIO) -> None:
        self._descriptor = file.fileno()
        self.start = 0
        self.size = os.fstat(self._descriptor).st_size
        self.head = head = self.read(0, _HEAD_BYTES)
        if head.startswith(b"ID3") and len(head) >= 10:
            self.start = 10 + (head[6] << 21 | head[7] << 14 | head[8] << 7 | head[9])
            self.size = max(0, self.size - self.start)
            self.head = self.read(0, _HEAD_BYTES)

    @property
    def signature(self) -> bytes:
        """The four bytes that name most formats."""
        return self.head[8:12] if self.head.startswith(b"RIFF") else self.head[:4]

    def read(self, offset: int, length: int) -> bytes:
        if offset >= self.size:  # A damaged header can name an offset that no system takes.
            return b""
        return os.pread(self._descriptor, length, self.start + offset)

    def tail(self, length: int) -> bytes:
        return self.read(max(0, self.size - length), length)
