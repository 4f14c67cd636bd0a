"""One pass over full-size episodes: the time of each job, and the bytes that it reads per file.

python -m benchmarks.full_size [--minutes 22] [--episodes 3]

The files are 1080p H.264 at 8 Mbit/s with AAC and one subtitle track. Their sound has nothing in
common, so the search for intros reads as much as it ever does. Bytes are those that the parser
asks for; a mount's read-ahead comes on top. Linux only.
"""

import argparse
import asyncio
import pickle
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import psutil

from shelflist_cli.embedded.instance import use_instance
from shelflist_media import sandbox
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.settings import Settings
from tests.support.instance import Instance
from tests.support.videos import ffmpeg, srt

PICTURE = (
    "-f lavfi -i testsrc2=size=1920x800:rate=24:duration=10"
    " -vf noise=alls=9:allf=t,pad=1920:1080:0:140"
    " -c:v libx264 -preset superfast -b:v 8M -g 96 -pix_fmt yuv420p"
)
_IMPORTS_S = 1.5


def make_season(folder: Path, minutes: int, episodes: int) -> list[Path]:
    seconds = minutes * 60
    loop = ffmpeg(PICTURE, folder / "loop.mkv")
    (folder / "text.srt").write_text(srt(*((at, at + 2, "Ahoy.") for at in range(0, seconds, 4))))
    return [
        ffmpeg(
            f"-stream_loop -1 -i {loop} -f lavfi -i anoisesrc=seed={number}:color=pink"
            f" -i {folder / 'text.srt'} -map 0 -map 1 -map 2 -t {seconds} -c copy -c:a aac"
            " -aac_coder fast",
            folder / f"TV/Voyage/Season 1/S01E{number:02}.mkv",
        )
        for number in range(1, episodes + 1)
    ]


async def measure(settings: Settings, root: Path) -> tuple[Counter, Counter]:
    read, cpu, ask = Counter(), Counter(), sandbox._Child.ask

    async def counting(child, request, replies) -> None:
        await asyncio.get_running_loop().sock_sendall(
            child._channel, pickle.dumps(request._replace(calls=[]))
        )
        await asyncio.sleep(_IMPORTS_S)  # So that loading the libraries is not counted.
        process, name = psutil.Process(child._process.pid), request.function.rpartition(":")[2]
        before = process.io_counters().read_chars, sum(process.cpu_times()[:4])
        await ask(child, request, replies)
        read[name] += process.io_counters().read_chars - before[0]
        cpu[name] += sum(process.cpu_times()[:4]) - before[1]

    async with Instance(settings) as instance:
        await instance.start("analyzer", "segments")
        with patch.object(sandbox._Child, "ask", counting):
            await instance.scan("analyzed", shows=root)
        assert all(row["crop"] and row["subtitles"] for row in await instance.export())
    return read, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=22)
    parser.add_argument("--episodes", type=int, default=3)
    arguments = parser.parse_args()
    configure_logs("warning")
    with tempfile.TemporaryDirectory() as scratch:
        folder, data = Path(scratch), Path(scratch, "data")
        files = make_season(folder, arguments.minutes, arguments.episodes)
        with use_instance(data, None, None, []) as servers:
            urls = {"nats_url": servers.nats_url, "database_url": servers.database_url}
            settings = Settings(data=data, watch=False, subtitle_read_mb_s=10_000, **urls)
            read, cpu = asyncio.run(measure(settings, folder / "TV"))
        count = len(files)
        print(f"{count} files of {sum(it.stat().st_size for it in files) / count / 1e6:.0f} MB")
    for name, size in read.items():
        print(f"{name:24}{size / count / 1e6:10.2f} MB {cpu[name] / count:8.2f} CPU s per file")


if __name__ == "__main__":
    main()
