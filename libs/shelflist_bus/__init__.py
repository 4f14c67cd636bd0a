"""Streams, publishing, and the one worker loop."""
