import os
import pwd
import shutil
import signal
from contextlib import suppress

import psutil
import pytest

from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.restarts import Backoff
from tests.embedded.probes import alive, answers, append, eventually, listens, query, starts

# Only root can become someone else; anyone else is an ordinary user already.
USERS = [None, pwd.getpwnam("nobody").pw_uid] if os.geteuid() == 0 else [None]
# For tests of hosts alone, which never connect.
NO_SERVERS = {"OUTSIDE_NATS": "nats://unused.invalid", "OUTSIDE_DATABASE": "postgresql:///unused"}


def assert_gone(processes):
    eventually(lambda: not any(alive(process.pid) for process in processes))


@pytest.mark.parametrize("user", USERS)
def test_runs_on_an_awkward_path_and_opens_no_folder(start, private_folder, user):
    if user:
        os.chown(private_folder, user, user)
    data_dir = private_folder / ("long name " * 20) / 'it\'s "é" $HOME; 100%\n\\' / "data"
    command = start("use", data_dir, [["a", "b"]], user=user).ready()
    assert query(command.database_url, "SELECT 1") == [(1,)]
    assert append(command.nats_url) == 1
    assert eventually(lambda: starts(data_dir, "b"))[0][2:] == command.urls
    processes = command.descendants()
    assert command.finish() == (0, [])
    assert_gone(processes)
    assert (data_dir / "postgres/cluster/PG_VERSION").exists()
    assert {path.stat().st_mode & 0o777 for path in (private_folder, data_dir)} == {0o700}


def test_directories_run_side_by_side(start, private_folder):
    commands = [start("up", private_folder / name) for name in "ab"]
    assert [append(command.ready().nats_url) for command in commands] == [1, 1]
    assert commands[0].database_url != commands[1].database_url


def test_every_stop_signal_stops_everything(start, data_dir):
    for mode, status in (("up", 0), ("use", 130)):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            name = f"{mode}{number}"
            command = start(mode, data_dir, [[name]]).ready()
            eventually(lambda name=name: starts(data_dir, name))
            processes = command.descendants()
            command.send_signal(number)
            command.wait()
            assert command.finish() == (status, [])
            assert_gone(processes)
            assert (data_dir / f"{name}.stopped").exists()


def test_crashed_hosts_and_servers_restart(start, data_dir):
    up = start("up", data_dir, [["a"]]).ready()
    [(host, parser, *_)] = eventually(lambda: starts(data_dir, "a"))
    servers = [up.child("postgres"), up.child("nats-server")]
    for process in (psutil.Process(host), *servers):
        process.kill()
    assert_gone(servers)
    eventually(lambda: len(starts(data_dir, "a")) == 2)
    eventually(lambda: answers(up.database_url) and listens(up.nats_url))
    assert append(up.nats_url) == 1
    assert not alive(parser)


@pytest.mark.parametrize("user", USERS)
def test_the_next_start_cleans_up_after_kill_9(start, data_dir, private_folder, user):
    if user:
        os.chown(private_folder, user, user)
    left_over = []
    for run, everything in enumerate((False, True, False), start=1):
        up = start("up", data_dir, [["a"]], user=user).ready()
        assert_gone(left_over)
        assert append(up.nats_url) == run
        assert answers(up.database_url)
        host = eventually(lambda run=run: starts(data_dir, "a")[run - 1 :])[0]
        left_over = up.descendants()
        up.kill()
        for process in left_over if everything else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        eventually(lambda host=host: not alive(host[0]) and not alive(host[1]))


@pytest.mark.parametrize("first_leaves_by", ["finish", "kill"])
def test_a_second_command_adds_what_it_lacks_and_takes_over(start, data_dir, first_leaves_by):
    first = start("use", data_dir, [["a"]]).ready()
    second = start("use", data_dir, [["a", "b"]]).ready()
    assert second.urls == first.urls
    eventually(lambda: starts(data_dir, "a") and starts(data_dir, "b"))
    assert len(starts(data_dir, "a")) == 1
    postgres, bus = first.child("postgres"), first.child("nats-server")

    getattr(first, first_leaves_by)()
    eventually(lambda: len(starts(data_dir, "a")) == 2)
    assert alive(postgres.pid)
    bus.kill()
    assert_gone([bus])
    eventually(lambda: listens(second.nats_url))

    assert second.finish()[0] == 0
    assert_gone([postgres])
    assert not listens(second.nats_url)


def test_commands_that_start_together_share_one_instance(start, data_dir):
    commands = [start("use", data_dir, [["a"]]) for _ in range(3)]
    assert [append(command.ready().nats_url) for command in commands] == [1, 2, 3]
    for command in commands:
        command.stdin.close()
    assert [command.wait() for command in commands] == [0, 0, 0]
    assert not any(map(listens, commands[0].urls))


def test_up_waits_for_a_command_serves_others_and_refuses_a_second_up(start, data_dir):
    short = start("use", data_dir).ready()
    up = start("up", data_dir, [["a"]])
    assert up.stderr.readline().startswith("Waiting for another command")
    assert short.finish() == (0, [])
    up.ready()

    status, [line] = start("up", data_dir).finish()
    assert status == 1
    assert f"already up on {data_dir}" in line

    guest = start("use", data_dir, [["a"]]).ready()
    assert guest.descendants() == []
    assert guest.finish() == (0, [])
    assert answers(up.database_url)


@pytest.mark.parametrize(
    ("mode", "service", "status", "words"),
    [
        ("use", "exit-2", 2, "cannot run"),
        ("up", "exit-78", 1, "cannot run"),
        ("use", "exit-1", 1, "times in a row"),
    ],
)
def test_a_host_that_cannot_run_fails_the_command(start, data_dir, mode, service, status, words):
    command = start(mode, data_dir, [["a"], [service]], variables=NO_SERVERS)
    assert command.wait() == status
    assert words in command.finish()[1][-1]
    assert not any(alive(pid) for pid, *_ in starts(data_dir, "a"))


def test_an_outside_server_is_used_shared_and_left_running(start, data_dir, private_folder):
    outside = Nats(private_folder / "nats")
    outside.start()
    first = start("use", data_dir, variables={"OUTSIDE_NATS": outside.url}).ready()
    second = start("use", data_dir).ready()
    assert first.nats_url == second.nats_url == outside.url
    status, [line] = start("use", data_dir, variables=NO_SERVERS).finish()
    assert status == 2
    assert "other servers" in line
    assert first.finish() == second.finish() == (0, [])
    assert not (data_dir / "nats").exists()
    assert outside.is_running()


def test_servers_are_stopped_even_if_the_directory_was_deleted(start, data_dir):
    command = start("use", data_dir).ready()
    processes = command.descendants()
    shutil.rmtree(data_dir)
    assert command.finish() == (0, [])
    assert_gone(processes)


def test_an_unusable_directory_is_one_line(start, data_dir):
    data_dir.touch()
    for path in (data_dir, data_dir / "below"):
        status, [line] = start("use", path).finish()
        assert status == 1
        assert line.startswith(f"Cannot use the data directory {path}: ")


def test_restarts_slow_down_until_a_healthy_run():
    backoff, now, delays = Backoff(0), 0, []
    for lifetime in [0] * 10 + [60]:
        now += lifetime
        backoff.crashed(now)
        delays.append(round(backoff.restart_at - now, 1))
        now = backoff.restart_at
        backoff.restarted(now)
    assert delays == [0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8, 15, 15, 0.1]
