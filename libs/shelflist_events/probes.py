"""The job that reads a video's container and streams."""

from collections.abc import Sequence

from shelflist_events.base import Outcome
from shelflist_events.video import VideoProbe
from shelflist_events.work import FileSpec, Job, Results


class VideosProbed(Results, frozen=True, kw_only=True, tag="videos_probed.v1"):
    outcomes: Sequence[Outcome[VideoProbe]]


PROBE = Job(
    name="probe",
    version=3,
    stage="probed",
    spec=FileSpec,
    result=VideosProbed,
    about=("video",),
    tasks_per_order=200,
)
