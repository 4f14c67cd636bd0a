"""Parsers for a sandbox child."""

import signal

from shelflist_events.video import VideoProbe


def probe(_location, _spec, _cache):
    return VideoProbe(container="mkv", duration_ms=600_000, picture_signature="1")


def hang(_location, _spec, _cache):
    signal.pause()
