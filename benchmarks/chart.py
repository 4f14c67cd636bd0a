"""Draw the suite's comparisons with peers.

python -m benchmarks.chart FIGURES.json... > docs/performance.svg
"""

import json
import sys
from pathlib import Path

COMPARISONS = {
    "5,000 videos to probed": {"Shelflist": "videos to probed", "MiniDLNA": "videos, MiniDLNA"},
    "10,000 tracks to probed": {"Shelflist": "tracks to probed", "MPD": "tracks, MPD"},
    "Unchanged rescan of 30,000 files": {
        "Shelflist": "rescan, start to finish fact",
        "MiniDLNA and MPD": "rescan, MiniDLNA and MPD",
        "find": "rescan, find",
    },
}
WIDTH, LABELS, LONGEST_BAR, LINE = 660, 150, 430, 24


def main() -> None:
    figures = {k: v for file in sys.argv[1:] for k, v in json.loads(Path(file).read_text()).items()}
    shapes, y = [], 0
    for title, bars in COMPARISONS.items():
        y += LINE + 8
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{title}</text>')
        seconds = {label: figures[f"{name} (s)"] for label, name in bars.items()}
        for label, value in seconds.items():
            y += LINE
            width = round(LONGEST_BAR * value / max(seconds.values()))
            colour = "#c8442c" if label == "Shelflist" else "#9aa3ad"
            shapes += [
                f'<text x="12" y="{y}">{label}</text>',
                f'<rect x="{LABELS}" y="{y - 14}" width="{width}" height="18" fill="{colour}"/>',
                f'<text x="{LABELS + width + 8}" y="{y}">{value:.3g} s</text>',
            ]
    size = f'width="{WIDTH}" height="{y + 16}"'
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    print(f'<rect {size} fill="white"/>', *shapes, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
