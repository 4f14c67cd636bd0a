"""A text track (SubRip, ASS, WebVTT, MP4 timed text), as cues."""

from __future__ import annotations

import re

from av.packet import Packet
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle
from pysubs2.formats.substation import parse_tags

from shelflist_analyzer.video.subtitles.cues import USUAL_LENGTH_MS, Cue, check_cue_count, tidy

_FIELDS_BEFORE_TEXT = 8
_OVERRIDES = re.compile(r"\{[^{}]*\}")
_MOST_OVERRIDES = 100  # Parsing them takes quadratic time, and so many are effects, not speech.


class TextTrack:
    def __init__(self, stream: SubtitleStream) -> None:
        self._decoder = stream.codec_context
        self._decoder.options = {"sub_charenc_mode": "ignore"}
        self._is_subrip = self._decoder.codec.canonical_name == "subrip"
        self._cues: list[Cue] = []

    def add(self, packet: Packet[SubtitleStream], start_ms: int, length_ms: int) -> None:
        end_ms = start_ms + (length_ms or USUAL_LENGTH_MS)
        self._cues += [Cue(start_ms, end_ms, tidy(text)) for text in self._texts(packet)]
        check_cue_count(len(self._cues))

    def finish(self) -> list[Cue]:
        return self._cues

    def _texts(self, packet: Packet[SubtitleStream]) -> list[str]:
        if self._is_subrip:
            return [bytes(packet).decode(errors="replace")]
        events = self._decoder.decode2(packet) or ()
        lines = (each.ass for each in events if isinstance(each, AssSubtitle))
        return [_from_ass(line.decode(errors="replace")) for line in lines]


def _from_ass(dialogue: str) -> str:
    """Keep the words and their italics, and drop drawings and every other effect."""
    text = dialogue.split(",", _FIELDS_BEFORE_TEXT)[-1]
    if text.count("{") > _MOST_OVERRIDES:
        text = _OVERRIDES.sub("", text)
    fragments = parse_tags(text, skip_empty_fragments=True)
    marked = "".join(
        f"<i>{words}</i>" if style.italic else words
        for words, style in fragments
        if not style.drawing
    )
    spaced = marked.replace("</i><i>", "").replace(r"\h", " ").replace(r"\n", " ")
    return spaced.replace(r"\N", "\n")
