"""A throwaway PostgreSQL cluster on a free loopback port.

Import the fixtures into a test module: `from postgres_server import postgres, postgres_url`.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest


class PostgresServer:
    """Skips the test if PostgreSQL or its driver is absent."""

    def __init__(self):
        pytest.importorskip("psycopg", reason="needs the postgres extra")
        found = shutil.which("pg_ctl") or max(
            Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None
        )
        if not found:
            pytest.skip("needs PostgreSQL: apt-get install postgresql")
        self._pg_ctl = found
        # PostgreSQL refuses to run as root, and other users cannot enter pytest's folders.
        self._user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="moviefinder-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._run("initdb", "-o", "-U postgres -A trust -E UTF8 --locale=C --no-sync")
        self.start()

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        base, name = f"postgresql://postgres:hunter2@127.0.0.1:{self.port}", f"t{uuid.uuid4().hex}"
        with psycopg.connect(f"{base}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{base}/{name}"

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        self._run("start", "-w", "-l", str(self._folder / "log"), "-o", options)

    def stop(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("stop", "-w", "-m", "fast")

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, *arguments):
        command = [self._pg_ctl, "-s", "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, cwd=self._folder, user=self._user, timeout=120)


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    yield server
    server.close()


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()
