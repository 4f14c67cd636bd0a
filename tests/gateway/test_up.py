"""`up` and `token` as people use them, with private servers."""

import signal
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.instance import lay_out

SHELFLIST = [sys.executable, "-m", "shelflist_cli"]


def run(data, *words):
    return subprocess.run([*SHELFLIST, *words, "--data", data], capture_output=True, text=True)


def test_up_serves_until_it_is_stopped(tmp_path):
    data, root = tmp_path / "data", lay_out(tmp_path / "Movies", ["Gale (2001).mkv"])
    command = [*SHELFLIST, "up", "--movies", root, "--listen", "127.0.0.1:0", "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as up:
        try:
            word, address = up.stdout.readline().split()
            assert word == "ready:"
            assert (data / "admin-token").read_text().strip() not in address
            with httpx.Client(
                base_url=f"http://{urlsplit(address).netloc}", trust_env=False
            ) as web:
                use_a_viewer_token(web, data)
                web.get(address, follow_redirects=True)
                assert "GraphiQL" in web.get("/graphql", headers={"Accept": "text/html"}).text
        finally:
            up.send_signal(signal.SIGINT)
    assert up.returncode == 0


def use_a_viewer_token(web, data):
    secret = run(data, "token", "create", "kids", "--library", "movies").stdout.strip()

    def ask():
        query = {"query": "{ movies { totalCount } }"}
        return web.post("/graphql", json=query, headers={"Authorization": f"Bearer {secret}"})

    while ask().json()["data"] != {"movies": {"totalCount": 1}}:
        time.sleep(0.05)
    listed = run(data, "token", "list").stdout
    assert [line.split()[:3] for line in listed.splitlines()[1:]] == [
        ["admin-token", "admin", "all"],
        ["kids", "viewer", "Movies"],
    ]
    assert run(data, "token", "create", "kids").returncode == 2
    assert run(data, "token", "revoke", "kids").stdout == "revoked kids\n"
    assert ask().status_code == 401


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--listen", "127.0.0.1:{taken}"], "already in use"),
        (["--listen", "127.0.0.1"], "HOST:PORT"),
        (["--listen", "127.0.0.1:0", "--shows", "absent"], "No such file"),
    ],
)
def test_up_refuses_in_one_line_before_it_starts_anything(tmp_path, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as other:
        words = [word.format(taken=other.getsockname()[1]) for word in options]
        refused = run(tmp_path / "data", "up", *words)
    (line,) = refused.stderr.splitlines()
    assert (refused.returncode, cause in line, refused.stdout) == (2, True, "")
    assert not (tmp_path / "data").exists()
