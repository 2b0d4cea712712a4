"""Real database servers, each on a private socket in a temporary folder that goes when it stops."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

_START_SECONDS = 60


def postgres_programs():
    """The folder of PostgreSQL's programs, which Debian keeps off the PATH; None if it is not installed."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


@contextmanager
def postgres_server(*initdb_options):
    """The URL of a superuser's connection. PostgreSQL refuses to run as root, so root runs it as nobody."""
    programs, user = postgres_programs(), "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="pg") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        usual = "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"
        run("initdb", *usual, *initdb_options)
        options = f"-k {folder} -c listen_addresses= -c fsync=off -c timezone=UTC"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options)
        try:
            yield f"postgresql://postgres@/postgres?host={folder}"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


@contextmanager
def mariadb_server():
    """The path of its socket. Table names ignore case, and text compares much as it does in MySQL 8."""
    with tempfile.TemporaryDirectory(prefix="maria") as folder:
        shared = ["--no-defaults", f"--datadir={folder}/data", "--lower-case-table-names=1"]
        shared += ["--user=root"] if os.geteuid() == 0 else []
        subprocess.run(["mariadb-install-db", *shared, "--skip-test-db"], check=True, capture_output=True)
        socket = Path(folder, "socket")
        command = [
            shutil.which("mariadbd") or "/usr/sbin/mariadbd",
            *shared,
            f"--socket={socket}",
            "--skip-networking",
            "--skip-grant-tables",
            "--innodb-flush-log-at-trx-commit=0",
            "--character-set-server=utf8mb4",
            "--collation-server=utf8mb4_general_nopad_ci",
            "--default-time-zone=+00:00",
        ]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                deadline = time.monotonic() + _START_SECONDS
                while not socket.exists():
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError("MariaDB did not start.")
                    time.sleep(0.1)
                yield str(socket)
            finally:
                server.terminate()
