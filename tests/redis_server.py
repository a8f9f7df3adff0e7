"""A throwaway Redis on loopback, which a test can stop, freeze and start again."""

import shutil
import signal
import socket
import subprocess
import tempfile
import time

import pytest
from loopback import free_port


class RedisServer:
    """Use as `with RedisServer() as redis`, then connect to `redis.url`."""

    def __init__(self):
        pytest.importorskip("redis", reason="needs the redis extra")
        self._program = shutil.which("redis-server")
        if not self._program:
            pytest.skip("needs the redis-server program")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._process = None

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(
            [self._program, *options, "--dir", self._folder.name], stdout=subprocess.DEVNULL
        )
        deadline = time.monotonic() + 20
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
                return
            except OSError:
                time.sleep(0.01)
        self.stop()
        pytest.fail("redis-server did not start")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        """Connections are still accepted, but nothing is answered."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()
