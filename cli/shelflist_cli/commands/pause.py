"""Pause analysis on every node, until `shelflist resume`.

It holds covers, BlurHashes, crop, stills, subtitles and intros, and lasts across restarts.
Listing, probing and enrichment go on.
"""

import argparse

from shelflist_actions.controls import pause_analysis
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say


def run(arguments: argparse.Namespace) -> int:
    was_running = in_session(arguments, PROJECTOR, pause_analysis)
    say(f"analysis {'is' if was_running else 'was already'} paused until `shelflist resume`")
    return 0
