"""Kodi, on a display of its own, driven over JSON-RPC."""

import codecs
import json
import os
import socket
import sys
import time
from pathlib import Path

from benchmarks.time_peers.measuring import (
    Result,
    Row,
    apt,
    connect,
    cpu_seconds,
    daemon,
    need,
    peak_rss_mb,
    query,
    wait_for,
)

KODI_SETTINGS = {
    "services.zeroconf": "false",
    "services.wsdiscovery": "false",
    "services.upnp": "false",
    "services.airplay": "false",
    "services.webserver": "false",
    "services.esenabled": "true",  # also opens JSON-RPC, on loopback port 9090
    "services.esallinterfaces": "false",
    "general.addonupdates": "2",  # never
    "lookandfeel.enablerssfeeds": "false",
    "lookandfeel.startupwindow": "10004",  # not Home, whose widgets reload during a scan
    "audiooutput.guisoundmode": "0",
    "screensaver.mode": "",
}


class KodiRpc:
    """JSON-RPC over Kodi's TCP port, where messages follow each other with no separator."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.decode = codecs.getincrementaldecoder("utf-8")().decode
        self.pending = ""

    def send(self, method: str, **params: object) -> None:
        request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
        self.connection.sendall(json.dumps(request).encode())

    def receive(self, name: str) -> Row:
        """Return the next reply to this method, or the next notification of this name."""
        while True:
            try:
                message, end = json.JSONDecoder().raw_decode(self.pending)
            except json.JSONDecodeError:
                if not (data := self.connection.recv(1 << 16)):
                    raise RuntimeError("Kodi closed the connection") from None
                self.pending = (self.pending + self.decode(data)).lstrip()
                continue
            self.pending = self.pending[end:].lstrip()
            if "error" in message:
                raise RuntimeError(f"Kodi answered {message}")
            if name in (message.get("id"), message.get("method")):
                return dict(message)

    def scan(self) -> float:
        self.send("VideoLibrary.Scan", showdialogs=False)
        self.receive("VideoLibrary.OnScanStarted")
        start = time.perf_counter()
        self.receive("VideoLibrary.OnScanFinished")
        return time.perf_counter() - start


def kodi_rows(database: Path) -> list[Row]:
    rows = []
    for row in query(
        database,
        """SELECT strPath, strFileName, c00 AS title,
           CAST(substr(premiered, 1, 4) AS INTEGER) AS year FROM movie_view""",
    ):
        folder, name = row.pop("strPath"), row.pop("strFileName")
        if name.startswith("stack://"):  # one movie in several files
            for part, path in enumerate(name.removeprefix("stack://").split(" , "), 1):
                rows.append({"path": path.replace(",,", ",")} | row | {"part": part})
        else:
            rows.append({"path": folder + name} | row)
    files: dict[str, Row] = {}
    for row in query(
        database,
        """SELECT strPath || strFileName AS path, c00 AS title, strTitle AS series,
           CAST(substr(premiered, 1, 4) AS INTEGER) AS year, CAST(c12 AS INTEGER) AS season,
           CAST(c13 AS INTEGER) AS episode FROM episode_view ORDER BY episode""",
    ):
        episode = row.pop("episode")
        files.setdefault(row["path"], row | {"episodes": []})["episodes"].append(episode)
    return rows + list(files.values())


def kodi(roots: list[Path], work: Path) -> Result:
    how = apt("kodi xvfb libgl1-mesa-dri")
    need(["kodi", "Xvfb"], how)
    # The binary itself, not the launcher script, so that its own CPU time can be read.
    binary = next(Path("/usr/lib").glob("**/kodi/kodi.bin"), None)
    if binary is None:
        sys.exit(f"kodi.bin not found. Install with: {how}")
    userdata = work / ".kodi/userdata"
    userdata.mkdir(parents=True)
    settings = "".join(f'<setting id="{k}">{v}</setting>' for k, v in KODI_SETTINGS.items())
    (userdata / "guisettings.xml").write_text(f'<settings version="2">{settings}</settings>')

    # The display listens on an abstract socket only, which is private to the namespace.
    xvfb = "Xvfb -displayfd 1 -nolisten tcp -nolisten unix -screen 0 640x480x24".split()
    with daemon(work, *xvfb, pipe=True) as display:
        assert display.stdout
        os.environ["DISPLAY"] = f":{display.stdout.readline().decode().strip()}"
        with daemon(work, binary, "--windowing=x11") as process:
            rpc = KodiRpc(wait_for(process, lambda: connect(9090)))
            rpc.send("Application.GetProperties", properties=["version"])
            release = rpc.receive("Application.GetProperties")["result"]["version"]
            # JSON-RPC cannot give a folder a scraper, so that row goes in directly.
            database = max((userdata / "Database").glob("MyVideos*.db"))
            for root in roots:
                movies = root.name == "movies"
                query(
                    database,
                    """INSERT INTO path (strPath, strContent, strScraper, scanRecursive,
                       useFolderNames, strSettings, noUpdate, exclude)
                       VALUES (?, ?, 'metadata.local', ?, ?, '', 0, 0)""",
                    f"{root}/",
                    "movies" if movies else "tvshows",
                    2**31 - 1 if movies else 0,
                    movies,
                )
            time.sleep(3)  # let the skin finish loading
            before = cpu_seconds(process.pid)
            time.sleep(1)
            idle = cpu_seconds(process.pid) - before
            scan_s = rpc.scan()
            cpu_s = cpu_seconds(process.pid) - before - idle
            rows = kodi_rows(database)
            probed = query(database, "SELECT DISTINCT idFile FROM streamdetails")
            time.sleep(1)  # a scan asked for while the last job winds down is dropped
            rescan_s, rss = rpc.scan(), peak_rss_mb(process.pid)
    extra = {"with_stream_details": len(probed), "idle_cpu_s_per_s": round(idle, 2)}
    name = f"{release['major']}.{release['minor']}"
    return Result(name, rows, scan_s, cpu_s, rescan_s, rss, extra)
