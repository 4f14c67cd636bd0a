"""Any text subtitle, in any common encoding, as SRT or WebVTT."""

import html
import re

from pysubs2 import SSAFile
from pysubs2.exceptions import UnknownFPSError

from shelflist_gateway.files.renditions import Subtitle
from shelflist_media.errors import BadMediaError
from shelflist_media.text import decode_text

# In order. pysubs2's own guess gives up when a line of dialogue resembles another format.
_FORMATS = {
    "vtt": r"\A\s*WEBVTT",
    "ssa": r"(?i)^\[V4 Styles\]",
    "ass": r"(?i)^\[(?:Script Info|V4\+ Styles)\]",
    "srt": r"\d *--> *\d|^\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+$",  # The second is SubViewer.
    "sami": r"(?i)<sami\b",
    "ttml": r"http://www\.w3\.org/ns/ttml",
    "microdvd": r"^ *\{ *\d+ *\} *\{ *\d+ *\}",
    "mpl2": r"^\[\d+\]\[\d+\]",
}
_LINE_END = re.compile(r"\r*\n|\r")
_VTT_CUE = re.compile(r"^.*-->.*(?:\n.+)*", re.MULTILINE)
_VTT_TIMING_TAG = re.compile(r"<[\d:.]+>")
_SPECIAL_IN_VTT = re.compile(r"&(?!#?\w+;)|<(?!/?[ius]>)")


def convert(contents: bytes, recipe: Subtitle) -> str:
    cues = _parse(_LINE_END.sub("\n", decode_text(contents, recipe.language)), recipe.frame_rate)
    cues.events.sort(key=lambda cue: cue.start)
    text = cues.to_string(recipe.form)
    if recipe.form == "srt":
        return text
    return _SPECIAL_IN_VTT.sub(lambda found: html.escape(found[0]), text)


def _parse(text: str, frame_rate: float | None) -> SSAFile:
    form = next((it for it, mark in _FORMATS.items() if re.search(mark, text, re.MULTILINE)), None)
    if form is None:
        raise BadMediaError(
            "These subtitles are empty, pictures, or in an unknown format. Convert them to SRT."
        )
    if form == "vtt":
        return _parse_vtt(text)
    try:
        return SSAFile.from_string(text, form)
    except UnknownFPSError:
        if not frame_rate:
            raise BadMediaError(
                "These subtitles count frames, and their video's frame rate is not known. "
                "Convert them to SRT."
            ) from None
        return SSAFile.from_string(text, form, frame_rate)


def _parse_vtt(text: str) -> SSAFile:
    """pysubs2 would take notes, cue names and entities for dialogue."""
    cues = SSAFile.from_string("\n\n".join(_VTT_CUE.findall(_VTT_TIMING_TAG.sub("", text))), "vtt")
    for cue in cues:
        cue.text = html.unescape(cue.text)
    return cues
