"""A stand-in for a command: enters an instance, prints its addresses and waits to be told to leave.

Usage: driver.py up|use DATA_DIR HOSTS_AS_JSON [UID]
"""

import asyncio
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

import psutil  # noqa: F401 (Loaded now: the other user may not be able to read this environment.)

from shelflist_cli.embedded.instance import own_instance, use_instance
from shelflist_runtime.errors import ShelflistError

# Each service notes its process and a child of it; a service named exit-N ends with that status.
HOST = """
cd "$0"
sleep 600 &
trap 'touch "$1.stopped"; exit' TERM
for name; do
    case $name in exit-*) exit "${name#exit-}" ;; esac
    echo "$$ $! $SHELFLIST_NATS_URL $SHELFLIST_DATABASE_URL" >>"$name.starts"
done
echo "not for the command's output"
wait
"""


def host_command(names, data_dir):
    return ["/bin/sh", "-c", HOST, str(data_dir), *names]


async def announce_and_wait(servers):
    print(json.dumps(asdict(servers)), flush=True)
    ended = asyncio.Event()
    asyncio.get_running_loop().add_reader(sys.stdin, ended.set)
    await ended.wait()


def main(mode, data_dir, hosts, user=None):
    if user:
        os.setgroups([])
        os.setgid(int(user))
        os.setuid(int(user))
    outside = os.environ.get("OUTSIDE_NATS"), os.environ.get("OUTSIDE_DATABASE")
    arguments = Path(data_dir), *outside, json.loads(hosts)
    if mode == "up":
        with own_instance(*arguments, command=host_command) as supervisor:
            print(json.dumps(asdict(supervisor.servers)), flush=True)
            supervisor.wait()
    else:
        with use_instance(*arguments, command=host_command) as servers:
            asyncio.run(announce_and_wait(servers))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except ShelflistError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)
