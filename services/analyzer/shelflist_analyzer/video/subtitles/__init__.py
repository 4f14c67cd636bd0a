"""Embedded subtitles, as UTF-8 SRT."""
