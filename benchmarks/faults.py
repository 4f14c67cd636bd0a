"""Kill processes at random during scans, renames, edits and rebuilds, and compare with a clean run.

    python benchmarks/faults.py --faults 200

The seed fixes the commands and the victims. The moment of a kill also depends on the machine.
After a failure, both data directories and their logs are kept.
"""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.keeping.faults import ACTIONS, VICTIMS, Trial


async def run(folder: Path, faults: int, seed: int) -> None:
    rng, started, action = random.Random(seed), time.monotonic(), "move_in"
    async with Trial(folder, seed) as trial:
        while (left := faults - trial.kills.total()) > 0:
            victims = rng.sample(VICTIMS, min(left, rng.randint(1, 4)))
            print(
                f"{time.monotonic() - started:5.0f} s  {action}: {', '.join(victims)}", flush=True
            )
            await trial.round(action, victims)
            action = rng.choice(ACTIONS)
    print(f"{faults} faults in {time.monotonic() - started:.0f} s, and no difference")
    print("killed:", ", ".join(f"{name} {count}" for name, count in trial.kills.most_common()))
    for outcome, count in trial.outcomes.most_common():
        print(f"{count} {outcome}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="shelflist-faults-"))
    print(f"working in {folder}")
    asyncio.run(run(folder, arguments.faults, arguments.seed))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
