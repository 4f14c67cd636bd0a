"""Runs services in a process that is killed at one chosen point: `crashing.py POINT SERVICE…`."""

import os
import signal
import sys

from nats.aio.msg import Msg

from shelflist_bus.connection import Bus
from shelflist_cli.main import main


def die_before(owner, method, when):
    original = getattr(owner, method)

    async def dying(*arguments):
        if when(*arguments):
            os.kill(os.getpid(), signal.SIGKILL)
        return await original(*arguments)

    setattr(owner, method, dying)


point = sys.argv.pop(1)
if point == "publish":
    die_before(Bus, "send_order", lambda _bus, _id, job, *_rest: job == "probe")
else:
    die_before(Msg, "ack", lambda message: message.subject.split(".")[1] == point)
main()
