"""A bitmap track (PGS, VobSub, DVB), read by Tesseract as it goes by."""

from __future__ import annotations

import hashlib
import io

from av.packet import Packet
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import SubtitleSet
from PIL import Image

from shelflist_analyzer.video.subtitles.cues import USUAL_LENGTH_MS, Cue, check_cue_count, tidy
from shelflist_analyzer.video.subtitles.pages import PageMaker, bitmaps_of, indices_of
from shelflist_media.tesseract import TesseractError, read_pages

# Starting Tesseract costs as much as reading five pages. Those that wait are kept as PNG.
_BATCH_PAGES = 100
_BATCH_PIXELS = 20_000_000
_UNTIL_REPLACED_MS = 60_000  # FFmpeg gives a huge length to a picture that has none.


class BitmapTrack:
    def __init__(self, stream: SubtitleStream, model: str) -> None:
        self._decoder = stream.codec_context
        self._model = model
        self._maker = PageMaker()
        self._spans: list[tuple[int, int | None]] = []
        self._texts: list[str] = []
        self._waiting: list[bytes] = []
        self._waiting_pixels = 0
        self._showing = b""

    def add(self, packet: Packet[SubtitleStream], start_ms: int, length_ms: int) -> None:
        shown = self._decoder.decode2(packet)
        if shown is None:
            return
        length_ms = shown.end_display_time or length_ms
        end_ms = start_ms + length_ms if 0 < length_ms < _UNTIL_REPLACED_MS else None
        self._show(shown, start_ms + shown.start_display_time, end_ms)

    def finish(self) -> list[Cue]:
        self._read_waiting()
        return [
            Cue(start, start + USUAL_LENGTH_MS if end is None else end, text)
            for (start, end), text in zip(self._spans, self._texts, strict=True)
        ]

    def _show(self, shown: SubtitleSet, start_ms: int, end_ms: int | None) -> None:
        picture = _digest(shown)
        if self._showing:
            since, until = self._spans[-1]
            if until is None or until >= start_ms:
                is_same = picture == self._showing  # Each step of a fade shows it again.
                self._spans[-1] = since, end_ms if is_same else start_ms
                if is_same:
                    return
        page = self._maker.page(shown)
        self._showing = picture if page else b""
        if page:
            self._spans.append((start_ms, end_ms))
            check_cue_count(len(self._spans))
            self._queue(page)

    def _queue(self, page: Image.Image) -> None:
        png = io.BytesIO()
        page.save(png, "PNG", compress_level=1)
        self._waiting.append(png.getvalue())
        self._waiting_pixels += page.width * page.height
        if len(self._waiting) >= _BATCH_PAGES or self._waiting_pixels >= _BATCH_PIXELS:
            self._read_waiting()

    def _read_waiting(self) -> None:
        if not self._waiting:
            return
        first, *rest = (Image.open(io.BytesIO(png)) for png in self._waiting)
        tiff = io.BytesIO()
        first.save(tiff, "TIFF", save_all=True, append_images=rest)
        texts = read_pages(tiff.getvalue(), self._model)
        if len(texts) < len(self._waiting):
            raise TesseractError(f"Tesseract read {len(texts)} of {len(self._waiting)} pictures.")
        # Nobody says "|", and in a sans-serif face it looks just like "I".
        self._texts += [tidy(text.replace("|", "I")) for text in texts[: len(self._waiting)]]
        self._waiting, self._waiting_pixels = [], 0


def _digest(shown: SubtitleSet) -> bytes:
    digest = hashlib.sha256()
    for bitmap in bitmaps_of(shown):
        digest.update(indices_of(bitmap).data)
    return digest.digest()
