"""Real PostgreSQL behind a real PgBouncer in transaction mode."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from loopback import free_port
from model_scripts import SHARK
from postgres_server import postgres, postgres_url  # noqa: F401
from waiting import eventually

from moviefinder import MovieFinder, Settings


@pytest.fixture
def pooled_url(postgres, postgres_url):  # noqa: F811
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("needs PgBouncer: apt-get install pgbouncer")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # It refuses to run as root.
        Path(folder, "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=postgres\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\nserver_round_robin = 1\n"
        )
        user = "postgres" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "-q", f"{folder}/pool.ini"], user=user) as process:
            eventually(lambda: is_listening(port))
            yield postgres_url.replace(f":{postgres.port}/", f":{port}/")
            process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_second_start_goes_on_and_no_lock_stays_behind(settings, pooled_url):
    import psycopg

    for turns in (4, 8):
        with MovieFinder(Settings(storage={"postgres_url": pooled_url})) as finder:
            chat = finder.conversation("one")
            for text in (SHARK, "1", "I loved Alien", "new search"):
                assert not chat.send(text).error
            assert len(chat.turns()) == turns
    with psycopg.connect(pooled_url) as connection:
        assert not connection.execute(
            "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"
        ).fetchall()
