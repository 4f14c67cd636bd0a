"""Signed, expiring addresses: `/files/TOKEN_ID.EXPIRY.SIGNATURE/ID/WHAT`.

The signature covers one file or image, but not WHAT. So it serves every size, format and page of
that file, and the relative links inside an EPUB work.
"""

import hmac
from bisect import bisect_left
from hashlib import blake2b
from typing import Literal, NamedTuple, get_args
from urllib.parse import quote
from uuid import UUID

from shelflist_gateway.signing import Signer

ImageWidth = Literal[160, 320, 640, 1280, 1920]
SubtitleFormat = Literal["srt", "vtt"]

PREFIX = "/files"
IMAGE_WIDTHS: tuple[ImageWidth, ...] = get_args(ImageWidth)
# An address stays the same for one period, so that browsers cache it, and works for one more.
PERIOD_S = 6 * 3600


class FileUrls:
    """Makes addresses for one token. Revoking or limiting the token holds for them too."""

    def __init__(self, signer: Signer, token_id: UUID, now: float, origin: str = "") -> None:
        """Players need an `origin`, such as "http://nas:8484". Pages do without."""
        terms = f"{token_id.hex}.{(int(now) // PERIOD_S + 2) * PERIOD_S}"
        self._start = f"{origin}{PREFIX}/{terms}."
        self._hash = _keyed_hash(signer, terms)

    def media(self, file_id: UUID, path: str) -> str:
        """The file as it is. Its name ends the address only for players to show."""
        return f"{self._of(file_id)}/media/{quote(path.rpartition('/')[2])}"

    def image(self, image_id: UUID, width: int | None = None) -> str:
        """The picture at the next cached width up, or else at the largest."""
        return f"{self._of(image_id)}/image/{cached_width(width)}"

    def subtitle(self, file_id: UUID, form: SubtitleFormat, stream: int | None = None) -> str:
        """A sidecar file, or what was extracted from a video's stream of that index."""
        track = "" if stream is None else f"/{stream}"
        return f"{self._of(file_id)}{track}/subtitle.{form}"

    def pages(self, file_id: UUID) -> str:
        """Add a page's number, counted from one, for its image."""
        return f"{self._of(file_id)}/pages/"

    def epub(self, file_id: UUID) -> str:
        """Add a path within the book, starting with `META-INF/container.xml`."""
        return f"{self._of(file_id)}/epub/"

    def _of(self, subject_id: UUID) -> str:
        return f"{self._start}{_sign(self._hash, subject_id)}/{subject_id.hex}"


class Grant(NamedTuple):
    token_id: UUID
    expires: int  # In seconds since 1970.


def read_grant(signer: Signer, signed: str, subject_id: UUID) -> Grant | None:
    """Return what the first part of an address grants, unless it was not made for this id."""
    terms, _, signature = signed.rpartition(".")
    if not signed.isascii():
        return None
    if not hmac.compare_digest(signature, _sign(_keyed_hash(signer, terms), subject_id)):
        return None
    token_id, expires = terms.split(".")
    return Grant(UUID(token_id), int(expires))


def cached_width(wanted: int | None) -> ImageWidth:
    return IMAGE_WIDTHS[
        bisect_left(IMAGE_WIDTHS, wanted, hi=len(IMAGE_WIDTHS) - 1) if wanted else -1
    ]


def _keyed_hash(signer: Signer, terms: str) -> blake2b:
    """A page of results has hundreds of addresses, and this signs each in a microsecond."""
    return blake2b(key=signer.sign("files", terms).encode(), digest_size=16)


def _sign(keyed_hash: blake2b, subject_id: UUID) -> str:
    signature = keyed_hash.copy()
    signature.update(subject_id.bytes)
    return signature.hexdigest()
