"""Keeping a peer off the network, and out of the user's session."""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.time_peers.measuring import apt, need, output

OUTER_NETWORK = "TIME_PEERS_OUTER_NETWORK"


def isolate() -> None:
    """Start this program again in new namespaces, and go on only if loopback alone is up."""
    need(["unshare", "ip"], apt("util-linux iproute2"))
    network = os.readlink("/proc/self/ns/net")
    if OUTER_NETWORK not in os.environ:
        unshare = ["unshare", "-n", "--pid", "--fork", "--kill-child", "--mount-proc"]
        unshare += [] if os.geteuid() == 0 else ["--map-root-user"]
        if subprocess.run([*unshare, "true"], check=False).returncode:
            sys.exit("Cannot make a network namespace; no peer is run without one.")
        os.environ[OUTER_NETWORK] = network
        os.execvp("unshare", [*unshare, sys.executable, *sys.orig_argv[1:]])
    up = {link.get("ifname") for link in json.loads(output("ip", "-j", "link", "show", "up"))}
    if network == os.environ[OUTER_NETWORK] or os.getpid() != 1 or up - {"lo", None}:
        sys.exit("Not in a private namespace with only loopback; refusing to run a peer.")
    output("ip", "link", "set", "lo", "up")


def use_private_home(work: Path) -> None:
    """Hide the user's settings, display and D-Bus (the way to Avahi) from the peer."""
    path, nowhere = os.environ["PATH"], f"unix:path={work}/none"
    os.environ.clear()
    os.environ.update(PATH=path, HOME=str(work), XDG_RUNTIME_DIR=str(work), LANG="C.UTF-8")
    os.environ.update(DBUS_SYSTEM_BUS_ADDRESS=nowhere, DBUS_SESSION_BUS_ADDRESS=nowhere)
    os.environ.update(PULSE_SERVER=f"unix:{work}/none")
