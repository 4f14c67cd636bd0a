"""The jobs that take covers out of media files, and that hash images."""

from collections.abc import Sequence
from typing import Literal

from shelflist_events.base import Outcome, Record
from shelflist_events.work import FileSpec, Job, Results


class CoverSpec(FileSpec, frozen=True, kw_only=True):
    holder: Literal["audio", "book", "comic"] | None  # None: a cover that was kept is to go.


class Cover(Record, frozen=True):
    artifact: str


class ImageHash(Record, frozen=True):
    blurhash: str
    width: int  # As displayed, after EXIF rotation.
    height: int


class CoversKept(Results, frozen=True, kw_only=True, tag="covers_kept.v1"):
    outcomes: Sequence[Outcome[Cover]]


class ImagesHashed(Results, frozen=True, kw_only=True, tag="images_hashed.v1"):
    outcomes: Sequence[Outcome[ImageHash]]


class ArtifactsHashed(Results, frozen=True, kw_only=True, tag="artifacts_hashed.v1"):
    outcomes: Sequence[Outcome[ImageHash]]


COVER = Job(
    name="cover",
    version=1,
    stage="analyzed",
    spec=CoverSpec,
    result=CoversKept,
    about=("album", "track", "book", "comic_volume"),
    library_types=("music", "books", "comics"),
    tasks_per_order=50,
)
BLURHASH = Job(
    name="blurhash",
    version=1,
    stage="analyzed",
    spec=FileSpec,
    result=ImagesHashed,
    about=("image",),
)
# An artifact's subject id is its hash, and its location is its name in the cache.
CACHE_BLURHASH = Job(
    name="cache_blurhash",
    version=BLURHASH.version,
    stage="analyzed",
    spec=FileSpec,
    result=ArtifactsHashed,
    about=("artifact",),
    scope="node",
)
