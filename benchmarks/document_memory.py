"""Peak memory of any one process while huge comics and images are analyzed.

python benchmarks/document_memory.py [--command bin/shelflist]
"""

import argparse
import io
import json
import random
import shlex
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from PIL import Image

LIMIT_MB = 400
COMIC_BYTES = 500_000_000
# 100 megapixels in each costly encoding, and the largest of each that is still decoded.
IMAGES = {
    "baseline.jpg": (10_000, "RGB", {}),
    "progressive.jpg": (10_000, "RGB", {"progressive": True}),
    "progressive-444-largest.jpg": (7_000, "RGB", {"progressive": True, "subsampling": 0}),
    "deep.png": (10_000, "I;16", {}),
    "grey.png": (10_000, "L", {}),
    "colour.png": (10_000, "RGB", {}),
    "alpha-largest.png": (7_000, "RGBA", {}),
    "largest.webp": (3_400, "RGB", {"method": 0}),
    "largest.gif": (6_300, "P", {}),
}


def write_library(root: Path) -> None:
    for name, (side, mode, options) in IMAGES.items():
        folder = root / name.replace(".", " ")
        folder.mkdir(parents=True)
        picture = Image.linear_gradient("L").resize((side, side)).convert(mode)
        cover = folder / f"cover{Path(name).suffix}"
        picture.save(cover, **options)
        with zipfile.ZipFile(folder / "Volume 1.cbz", "w") as archive:
            archive.write(cover, cover.name)
    write_comics(root / "Large")


def write_comics(folder: Path) -> None:
    folder.mkdir()
    buffer = io.BytesIO()
    noise = Image.frombytes("RGB", (2000, 3000), random.Random(1).randbytes(18_000_000))
    noise.save(buffer, "JPEG", quality=90)
    page = buffer.getvalue()
    pages = COMIC_BYTES // len(page) + 1
    with zipfile.ZipFile(folder / "Volume 1.cbz", "w") as archive:
        for number in range(pages):
            archive.writestr(f"{number}.jpg", page)
    with tarfile.open(folder / "Volume 2.cbt", "w") as tar:
        for number in range(pages):
            entry = tarfile.TarInfo(f"{number}.jpg")
            entry.size = len(page)
            tar.addfile(entry, io.BytesIO(page))
    noise.save(folder / "Volume 3.pdf", save_all=True, append_images=[noise] * pages, quality=90)


def peak_mb(command: list[str]) -> float:
    """Run a command, and return the highest resident size that any of its processes reached."""
    peak_kb = 0
    with psutil.Popen(command, stdout=sys.stderr) as scan:
        while scan.poll() is None:
            with suppress(psutil.Error, OSError):
                for process in (scan, *scan.children(recursive=True)):
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peak_kb = max(peak_kb, int((status.partition("VmHWM:")[2] or "0").split()[0]))
            time.sleep(0.05)
    if scan.returncode:
        sys.exit("The scan failed.")
    return peak_kb * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=shlex.split, default="bin/shelflist")
    command = parser.parse_args().command
    with tempfile.TemporaryDirectory() as folder:
        root, data = Path(folder, "comics"), ["--data", f"{folder}/data"]
        with ProcessPoolExecutor(1) as pool:  # Or its memory would count towards the scan's.
            pool.submit(write_library, root).result()
        peak = peak_mb([*command, "scan", "--comics", str(root), "--until", "analyzed", *data])
        export = subprocess.check_output([*command, "export", *data])
    for row in map(json.loads, export.splitlines()):
        print(f"{row['path']}: {row.get('error') or row.get('blurhash') or row.get('pages')}")
    print(f"Peak of any process: {peak:.0f} MB (limit {LIMIT_MB} MB)")
    sys.exit(peak > LIMIT_MB)


if __name__ == "__main__":
    main()
