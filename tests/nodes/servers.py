"""NATS servers as an operator sets them up: with a password, TLS or peers."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

from shelflist_cli.embedded.programs import NATS_SERVER

PASSWORD = "s3cret/p@ss,word"
CREDENTIALS = f"shelf:{quote(PASSWORD, safe='')}"


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [it.getsockname()[1] for it in held]


class NatsServer:
    def __init__(self, folder, port, more=""):
        folder.mkdir()
        self.name, self.port, self._folder = folder.name, port, folder
        self.url = f"nats://{CREDENTIALS}@127.0.0.1:{port}"
        (folder / "nats.conf").write_text(f"""
            server_name: {self.name}
            listen: 127.0.0.1:{port}
            log_file: "{folder}/nats.log"
            jetstream {{ store_dir: "{folder}" }}
            authorization {{ user: shelf, password: "{PASSWORD}" }}
            {more}
        """)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_error):
        self.kill()

    def start(self):
        self.process = subprocess.Popen([NATS_SERVER.require(), "-c", self._folder / "nats.conf"])
        while True:
            assert self.process.poll() is None
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def nats_cluster(folder):
    """Yield three servers by name."""
    ports = free_ports(6)
    routes = ", ".join(f"nats://127.0.0.1:{port}" for port in ports[3:])
    with ExitStack() as stack:
        servers = {}
        for number, (port, route_port) in enumerate(zip(ports[:3], ports[3:], strict=True)):
            more = f"cluster {{ name: shelf, listen: 127.0.0.1:{route_port}, routes: [{routes}] }}"
            server = stack.enter_context(NatsServer(folder / f"nats{number}", port, more))
            servers[server.name] = server
        yield servers


def make_certificates(folder):
    """Write `NAME.pem` and `NAME.key` for two authorities, and for a server and a client of one."""

    def issue(name, *options):
        command = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        files = f"-subj /CN={name} -keyout {name}.key -out {name}.pem"
        words = " ".join([command, files, *options]).split()
        subprocess.run(words, cwd=folder, check=True, capture_output=True)

    for authority in ("ca", "stranger"):
        issue(authority, "-addext keyUsage=critical,keyCertSign")
    for name in ("server", "client"):
        issue(
            name,
            "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE",
            "-addext subjectAltName=IP:127.0.0.1",
        )
    return folder
