"""The `fingerprint` job's work on one file. It runs in a child process."""

import av
from av.container import InputContainer

from shelflist_events.segments import Excerpt, FingerprintSpec, SpanMs, is_about
from shelflist_media.cache import Cache
from shelflist_media.containers import open_container
from shelflist_media.errors import BadMediaError
from shelflist_segments.decoding import decode
from shelflist_segments.excerpts import frame_count, is_intact, load_excerpt, store_excerpt
from shelflist_segments.fingerprint import Frames, fingerprint, samples_in


def fingerprint_file(location: str, spec: FingerprintSpec, cache: Cache) -> list[Excerpt]:
    """Return the requested excerpts, decoding only those that this node does not have yet."""
    if not spec.request.spans:
        return []
    request = spec.request
    earlier = spec.earlier if is_about(spec.earlier_key, request.audio) else None
    kept = {each.span: each for each in earlier or () if is_intact(cache, each)}
    with open_container(location) as container:
        stream = _track(container, request.track)

        def frames(span: SpanMs) -> Frames:
            if span in kept:
                return load_excerpt(cache, kept[span])
            return fingerprint(
                decode(container, stream, span[0] / 1000, samples_in(frame_count(span)))
            )

        return [store_excerpt(cache, span, frames(span)) for span in request.spans]


def _track(container: InputContainer, index: int) -> av.AudioStream:
    for stream in container.streams.audio:
        if stream.index == index and stream.codec_context:
            return stream
    raise BadMediaError(f"It no longer has audio track {index}. Scan again.")
