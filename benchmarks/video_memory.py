"""The most memory that any process uses while 4K files are probed and analyzed.

python -m benchmarks.video_memory

It runs `shelflist scan --until analyzed` on letterboxed 10-bit HDR clips with 4K PGS subtitles,
and follows the peak resident size of each Python process, and of Tesseract, through /proc.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.videos import ffmpeg
from tests.video.pgs import Look, write_sup

TARGET_MB = 400
SECONDS = 30
PICTURE = "testsrc2=size=3840x1600:rate=24:duration=1,noise=alls=6:allf=t,pad=3840:2160:0:280"
HDR = "-pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc"
ENCODERS = {
    "Hevc (2001).mkv": "-c:v libx265 -preset ultrafast -refs 4 -x265-params log-level=none",
    "Avc (2002).mkv": "-c:v libx264 -preset superfast -refs 4",
}


def make_library(folder):
    cues = [(n / 4, n / 4 + 0.2, f"This is line {n},\nand the one below it.") for n in range(110)]
    write_sup(folder / "track.sup", cues, Look(screen=(3840, 2160), size=104))
    (folder / "Movies").mkdir()
    for name, encoder in ENCODERS.items():
        ffmpeg(f"-f lavfi -i {PICTURE} {encoder} {HDR}", folder / "part.mkv")
        inputs = "-stream_loop -1 -i ../part.mkv -i ../track.sup -map 0 -map 1"
        ffmpeg(f"{inputs} -t {SECONDS} -c copy", folder / "Movies" / name)


def peaks_mb(command):
    peaks = {}
    with psutil.Popen(command) as scan:
        while scan.poll() is None:
            with suppress(psutil.Error, OSError):
                for process in scan.children(recursive=True):
                    note_peak(process, peaks)
            time.sleep(0.05)
    return peaks


def note_peak(process, peaks):
    command = " ".join(process.cmdline())
    role = re.search(r"sandbox_child|^tesseract|(?<=shelflist_cli run )[a-z ]+(?= --)", command)
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    if role and peak:
        peaks[role[0]] = max(peaks.get(role[0], 0), int(peak[1]) * 1024 / 1e6)


def main():
    with tempfile.TemporaryDirectory() as name:
        make_library(folder := Path(name))
        shelflist, data = [sys.executable, "-m", "shelflist_cli"], ["--data", folder / "data"]
        scan = ["scan", "--movies", folder / "Movies", "--until", "analyzed"]
        peaks = peaks_mb([*shelflist, *scan, *data])
        export = subprocess.check_output([*shelflist, "export", *data])
    rows = [json.loads(line) for line in export.splitlines()]
    analyzed = sum("crop" in row and "subtitles" in row and "error" not in row for row in rows)
    for role, peak in sorted(peaks.items()):
        print(f"{peak:4.0f} MB  {role}")
    print(f"{analyzed} of {len(ENCODERS)} files analyzed; target {TARGET_MB} MB a process")
    return analyzed < len(ENCODERS) or max(peaks.values()) > TARGET_MB


if __name__ == "__main__":
    sys.exit(main())
