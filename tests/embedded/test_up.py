"""`up` with its real services."""

import os

import psutil

from tests.embedded.probes import alive
from tests.keeping.running import Up, command
from tests.support.instance import eventually


async def test_a_second_up_blames_the_first_and_not_its_port(tmp_path):
    async with Up(tmp_path / "data", tmp_path / "up.log") as up:
        second = await command(up.data, "up", "--listen", up.address.removeprefix("http://"))

    assert (second.status, "already up" in second.errors) == (1, True)


async def test_forked_hosts_hold_no_lock_and_end_with_a_killed_up(tmp_path):
    async with Up(tmp_path / "data", tmp_path / "up.log") as up:
        parts = up.processes()
        hosts = [parts[name] for name in ("projector", "workers", "gateway")]
        held = [file.path for host in hosts for file in host.open_files()]
        groups = {os.getpgid(process.pid) for process in (*hosts, psutil.Process(up.process.pid))}

        async def ended():
            return not any(alive(host.pid) for host in hosts)

        up.process.kill()
        await eventually(ended)

    assert not [path for path in held if path.endswith(".lock")]
    assert len(groups) == 4
