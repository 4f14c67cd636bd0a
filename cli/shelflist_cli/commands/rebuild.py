"""Replay the log into a fresh catalog, and swap it in while readers go on."""

import argparse
import time

from shelflist_actions.rebuilds import rebuild
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import counted, say


def run(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    progress = in_session(arguments, PROJECTOR, rebuild)
    say(f"rebuilt from {counted(progress.position, 'fact')} in {time.monotonic() - started:.1f} s")
    return 0
