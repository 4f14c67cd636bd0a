from shelflist_analyzer.video.probe import probe_video
from shelflist_events.video import VideoProbe
from shelflist_events.work import FileSpec
from shelflist_media.cache import Cache


def probe(location: str, _spec: FileSpec, _cache: Cache) -> VideoProbe:
    return probe_video(location)
