"""An instance on a given data directory, and a client that adds little to what is measured."""

import http.client
import json
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.running import COMMAND

_PAGE = """query($after: String, $sort: Sort! = TITLE, $down: Boolean! = false, $filter: Filter) {
  %s(first: 50, after: $after, sort: $sort, descending: $down, filter: $filter) {
    totalCount pageInfo { endCursor hasNextPage }
    nodes { id title year images { url blurhash } %s } }
}"""
SEARCH = "query($text: String!) { search(query: $text) { nodes { id title images { url } } } }"


def page_query(root: str, of_files: str = "url durationMs segments { type }") -> str:
    has_files = root in ("movies", "episodes", "tracks")
    return _PAGE % (root, f"files {{ {of_files} }}" if has_files else "")


class WrongAnswerError(Exception):
    pass


class Client:
    def __init__(self, address: str, token: str) -> None:
        self._connection = http.client.HTTPConnection(address, timeout=60)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def query(self, query: str, **variables: object) -> dict:
        body = json.dumps({"query": query, "variables": variables}).encode()
        answer = json.loads(self._ask("POST", "/graphql", body))
        if "errors" in answer:
            raise WrongAnswerError(answer["errors"])
        return next(iter(answer["data"].values()))

    def open(self, path: str) -> bytes:
        return self._ask("GET", path, None)

    def _ask(self, method: str, path: str, body: bytes | None) -> bytes:
        try:
            self._connection.request(method, path, body, self._headers)
            response = self._connection.getresponse()
            contents = response.read()
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            raise WrongAnswerError(path, error) from error
        if response.status != http.HTTPStatus.OK:
            raise WrongAnswerError(path, response.status, contents[:300])
        return contents


class Instance:
    def __init__(self, data: Path, address: str) -> None:
        self.data = data
        self._address = address

    def client(self, token: str | None = None) -> Client:
        return Client(self._address, token or (self.data / "admin-token").read_text().strip())

    def run(self, *words: object) -> str:
        command = [*COMMAND, *map(str, words), "--data", str(self.data)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"`{words[0]}` failed: {done.stderr[-1000:]}")
        return done.stdout.strip()


@contextmanager
def instance(data: Path) -> Iterator[Instance]:
    data.mkdir(parents=True, exist_ok=True)
    command = [*COMMAND, "up", "--data", str(data), "--listen", "127.0.0.1:0"]
    with (
        (data / "up.log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as up,
    ):
        try:
            yield Instance(data, urlsplit(up.stdout.readline().split()[1]).netloc)
        finally:
            up.send_signal(signal.SIGINT)
