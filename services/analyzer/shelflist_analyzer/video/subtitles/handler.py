"""The subtitles job's handler: one file at a time on a node, each with the time its size needs."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence

from msgspec.structs import replace

from shelflist_bus.faults import PassingFaultError
from shelflist_bus.worker import SILENCE_LIMIT_S, Handler
from shelflist_events.base import Answer, Fact
from shelflist_events.subtitles import SUBTITLES, SubtitlesSpec
from shelflist_events.work import Order, Task
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.file_jobs import each_file

_EXTRACT = "shelflist_analyzer.video.subtitles.extraction:extract_subtitles"
_SHARE_BYTES = 500_000_000  # Results are published after about this much reading.
_LEAST_S = 120
_SLOWEST_VOLUME_BYTES_PER_S = 2_000_000
_OCR_S_PER_TRACK = 1_800
_MOST_S = SILENCE_LIMIT_S - 600


def subtitles_handler(sandbox: Sandbox, bytes_per_second: float) -> Handler[SubtitlesSpec]:
    turn = asyncio.Lock()  # The throttle is the node's, however many libraries it has.

    async def handle(order: Order[SubtitlesSpec]) -> AsyncIterator[Fact | Answer]:
        tasks = [
            replace(task, spec=replace(task.spec, bytes_per_second=bytes_per_second))
            for task in order.tasks
        ]
        faults: list[PassingFaultError] = []
        for share in _shares(tasks):
            limit_s = max(_time_limit_s(task.spec, bytes_per_second) for task in share)
            extract = each_file(SUBTITLES, _EXTRACT, sandbox, limit_s)
            try:
                async with turn:
                    async for fact in extract(replace(order, tasks=share)):
                        yield fact
            except PassingFaultError as fault:
                faults.append(fault)
        if faults:
            reasons = {subject: why for fault in faults for subject, why in fault.reasons.items()}
            retry = any(fault.retry for fault in faults)
            raise PassingFaultError(str(faults[0]), reasons=reasons, retry=retry)

    return handle


def _shares(tasks: Sequence[Task[SubtitlesSpec]]) -> Iterator[list[Task[SubtitlesSpec]]]:
    share: list[Task[SubtitlesSpec]] = []
    for task in sorted(tasks, key=lambda task: task.spec.size):
        if share and sum(each.spec.size for each in (*share, task)) > _SHARE_BYTES:
            yield share
            share = []
        share.append(task)
    yield share


def _time_limit_s(spec: SubtitlesSpec, bytes_per_second: float) -> float:
    reading = spec.size / min(bytes_per_second / 2, _SLOWEST_VOLUME_BYTES_PER_S)
    ocr = _OCR_S_PER_TRACK * sum(track.is_bitmap for track in spec.tracks)
    return round(min(_LEAST_S + reading + ocr, _MOST_S))
