"""Opening a library's file, so that a link named `Film.mkv` cannot stand for a private file.

A link may lead anywhere, as in a farm of links, but what it leads to must begin as media does.
The check is made on the opened file, so changing the link meanwhile gains nothing.
"""

import errno
import os
import re
import stat
from typing import BinaryIO

from shelflist_events.items import FileKind

_HEAD_BYTES = 0x8006  # A disc image names itself last of all.
_STREAM = rb"""
    \x1a\x45\xdf\xa3 | \0...(?:ftyp|moov|free|wide|skip) | ....mdat  # Matroska, MP4, QuickTime
    | (?:RIFF|RF64)....(?:AVI|WAVE|CDXA) | FORM....AIF | OggS\0 | fLaC | ID3[\x02-\x04]
    | \x30\x26\xb2\x75 | \xb7\xd8\x00\x20 | \x06\x0e\x2b\x34 | FLV\x01 | \.RMF  # ASF, WTV, MXF
    | MAC\x20.[\x0e-\x10] | wvpk | MPCK | MP\+ | TTA1 | tBaK | ajkg | caff\0 | DSD\x20\x1c | FRM8
    | \x0b\x77 | \x7f\xfe\x80\x01 | ....\xf8\x72\x6f\xba  # AC-3, DTS, TrueHD
    | \0*\xff[\xe2-\xfd] | \0{2,}\x01[\xb3\xba]  # MPEG audio and video
    | .{0,191}(?:G.{187}){12} | .{0,191}(?:G.{191}){12}  # Transport streams
    | .{32769}(?:CD001|BEA01)  # Disc images
"""
_SIGNATURES: dict[FileKind, bytes] = {
    "video": _STREAM,
    "audio": _STREAM,
    "image": rb"""
        \xff\xd8\xff | \x89PNG | GIF8 | RIFF....WEBP | \0...ftyp | BM....\0 | II\*\0 | MM\0\*
    """,
    "trickplay": rb"\x89BIF",
    "document": rb"""
        \W*%PDF- | PK\x03\x04.{26}mimetypeapplication/epub | .{60}(?:BOOKMOBI|TEXtREAd) | AT&TFORM
        | .{0,512}<FictionBook
    """,
    "subtitle": rb"""
        .{0,512}?(?::\d\d[,.]\d+\x20*--> | \[Script\x20Info\] | WEBVTT | (?i:<sami) | /ns/ttml)
        | \W*(?:\{\d+\}\{\d+\} | \[\d+\]\[\d+\] | VobSub\x20index) | PG.{0,8}\x16 | \xba\x44
    """,
}
# Any backup is an archive too, so these count only where their own name says that they are books.
_ARCHIVE = re.compile(rb"PK\x03\x04|Rar!|7z\xbc\xaf|.{257}ustar", re.DOTALL)
_PACKED_BOOKS = (".epub", ".kepub", ".cbz", ".cbr", ".cb7", ".cbt")


def open_media(location: str, kind: FileKind) -> BinaryIO:
    """Raises `FileNotFoundError` also for a link to something else, and for a pipe or device."""
    try:
        return _open_regular(location, os.O_NOFOLLOW)
    except OSError as error:
        if error.errno != errno.ELOOP:
            raise
    target = os.path.realpath(location)
    file = _open_regular(target, os.O_NOFOLLOW)
    if not _is_media(os.pread(file.fileno(), _HEAD_BYTES, 0), kind, target):
        file.close()
        raise FileNotFoundError(location)
    return file


def _open_regular(path: str, flags: int) -> BinaryIO:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | flags)  # A pipe would wait forever.
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise FileNotFoundError(path)
    os.set_blocking(descriptor, True)
    return open(descriptor, "rb")


def _is_media(head: bytes, kind: FileKind, target: str) -> bool:
    if kind == "document" and target.lower().endswith(_PACKED_BOOKS) and _ARCHIVE.match(head):
        return True
    if kind == "subtitle":
        head = head.replace(b"\0", b"").removeprefix(b"\x01")  # So that UTF-16 reads like ASCII.
    return bool(re.match(_SIGNATURES[kind], head, re.DOTALL | re.VERBOSE))
