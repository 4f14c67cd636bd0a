"""The jobs that look at a video's frames: stills and crop."""

from collections.abc import Sequence

from shelflist_events.base import Outcome, Record
from shelflist_events.video import Chapter
from shelflist_events.work import FileSpec, Job, Results


class StillsSpec(FileSpec, frozen=True, kw_only=True):
    duration_ms: int
    chapters: Sequence[Chapter]
    slice_count: int
    wanted: Sequence[int]  # The ordinals of the slices whose item has no local art.


class Still(Record, frozen=True):
    ordinal: int
    artifact: str


class Stills(Record, frozen=True):
    stills: Sequence[Still] = ()  # A slice that is black throughout has none.


class StillsTaken(Results, frozen=True, kw_only=True, tag="stills_taken.v1"):
    outcomes: Sequence[Outcome[Stills]]


STILLS = Job(
    name="stills",
    version=2,
    stage="analyzed",
    spec=StillsSpec,
    result=StillsTaken,
    about=("video",),
    library_types=("movies", "shows"),
    tasks_per_order=40,
)


class CropSpec(FileSpec, frozen=True, kw_only=True):
    duration_ms: int | None  # None when the file has no picture to sample.


class Rectangle(Record, frozen=True, array_like=True):
    width: int
    height: int
    x: int
    y: int


class Crop(Record, frozen=True):
    crop: Rectangle | None = None  # None when there are no bars, or none that are certain.


class CropsDetected(Results, frozen=True, kw_only=True, tag="crops_detected.v1"):
    outcomes: Sequence[Outcome[Crop]]


CROP = Job(
    name="crop",
    version=1,
    stage="analyzed",
    spec=CropSpec,
    result=CropsDetected,
    about=("video",),
    library_types=("movies", "shows"),
    tasks_per_order=40,
)
