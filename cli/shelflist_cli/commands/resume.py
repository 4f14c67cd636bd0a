"""Resume the analysis that `shelflist pause` holds."""

import argparse

from shelflist_actions.controls import resume_analysis
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say


def run(arguments: argparse.Namespace) -> int:
    was_paused = in_session(arguments, PROJECTOR, resume_analysis)
    say("analysis is resumed" if was_paused else "analysis was not paused")
    return 0
